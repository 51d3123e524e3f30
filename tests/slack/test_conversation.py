import json

import pytest

from tests.support.alerts import posted
from tests.support.fake_slack import Seen, text_of
from tests.support.runs import files, judgments, run

RUN = ("bm25.json", json.dumps(run()).encode())
QRELS = (
    "labels.txt",
    "".join(f"{q} 0 {d} 1\n" for q, ds in judgments().items() for d in ds).encode(),
)


def trec(name, lists):
    lines = (
        f"{q} Q0 {d} {rank} {9 - rank} x\n"
        for q, ds in lists.items()
        for rank, d in enumerate(ds, 1)
    )
    return name, "".join(lines).encode()


def answer_with(slack, words, channel="DUANN"):
    def found():
        return [
            Seen(slack, p) for p in slack.posts if p.channel == channel and words in text_of(p.body)
        ]

    return slack.until(found, 60)[0]


@pytest.mark.parametrize("fake", ["socket", "http"], indirect=True)
def test_a_dm_takes_the_commands_language_and_acts_once(slack, evalbot):
    sent = slack.say("search tp=8 fp=10 fn=12")
    assert "Precision 44.4%" in slack.after(1).text
    slack.redeliver(sent)
    slack.say("history search")
    assert "1 evaluation" in slack.after(2).text
    assert evalbot("suites")["suites"][0]["private"]


@pytest.mark.parametrize(
    "event",
    [
        {"bot_id": "B1"},
        {"user": "UBOT"},
        {"subtype": "message_changed"},
        {"user": "UALIEN"},
        {"type": "message", "channel_type": "channel"},
    ],
)
def test_bots_outsiders_and_a_channels_chatter_get_no_answer(slack, evalbot, event):
    slack.say("tp=1 fp=1 fn=1", channel="CMAIN", **event)
    slack.say("tp=8 fp=10 fn=12", channel="CMAIN")
    assert "44.4%" in slack.after(1, "CMAIN").text
    assert evalbot("history CMAIN")["total"] == 1


def test_a_mention_is_answered_in_its_thread_with_nothing_that_acts(slack):
    sent = slack.say("search 8 10 12", channel="CMAIN")
    card = slack.after(1, "CMAIN")
    assert (card.post.private, card.post.body["thread_ts"]) == (False, sent.payload["event"]["ts"])
    assert "Delete" not in card.buttons


@pytest.mark.parametrize(
    "words", ["token search", "tokens search", "suites", "tp=8 tp=9", "show 9"]
)
def test_what_could_not_be_shared_stays_private_under_a_mention(slack, evalbot, words):
    evalbot("search 1 1 1")
    slack.say(words, channel="CMAIN")
    assert slack.after(1, "CMAIN").post.private


def test_a_mention_reaches_no_other_channels_suite(slack):
    slack.command("plans 8 10 12", channel="CSECRET")
    slack.say("show 1", channel="CMAIN")
    assert "44.4%" not in slack.after(1, "CMAIN").text


def test_in_an_alerts_thread_the_suite_is_understood(slack, evalbot):
    evalbot("search 80 20 20")
    slack.command("watch search min=recall:0.7")
    evalbot("search 60 20 40")
    [alert] = posted(slack)
    slack.say("history", channel="CMAIN", thread_ts=alert.post.ts)
    assert (
        answer_with(slack, "search: 2 evaluations", "CMAIN").post.body["thread_ts"] == alert.post.ts
    )


def test_dropped_files_are_told_apart_by_what_they_hold(slack, evalbot):
    slack.say("search", files=[QRELS, trec("a.txt", run())])
    assert "precision 75.0%" in answer_with(slack, "search #1").text


def test_several_runs_become_variants_named_after_their_files(slack, evalbot):
    slack.say(
        "search",
        channel="CMAIN",
        files=[trec("bm25.run", run()), QRELS, trec("splade.run", run(hurt=6))],
    )
    assert not answer_with(slack, "bm25 has the highest", "CMAIN").post.private
    assert {each["tag"] for each in evalbot("history search")["evaluations"]} == {"bm25", "splade"}


def test_the_best_of_several_runs_may_be_the_lowest(slack):
    files = [
        (f"{name}.csv", f"query,retrieved,relevant,latency_ms\nq1,d1,d1,{ms}\n".encode())
        for name, ms in (("slow", 900), ("quick", 100))
    ]
    slack.say("search scores=latency_ms measures=latency_ms", files=files)
    assert "quick has the lowest latency_ms" in answer_with(slack, "of 2 variants").text


def test_files_that_could_be_either_raise_a_question(slack, evalbot):
    slack.say("search", files=[RUN, ("june.json", json.dumps(judgments()).encode())])
    question = answer_with(slack, "can't tell")
    assert evalbot("suites")["total"] == 0
    question.click("june.json is the judgments")
    assert "recall 75.0%" in answer_with(slack, "search #1").text


def test_a_run_that_comes_alone_is_asked_for_its_suite(slack, evalbot):
    evalbot(f"search {files(run=run(), judgments=judgments())}")
    slack.say("", files=[trec("new.run", run(hurt=6))])
    answer_with(slack, "Which suite").click("search")
    assert "recall 45.0%" in answer_with(slack, "search #2").text


def test_dropped_predictions_are_scored(slack):
    slack.say("", files=[("p.csv", b"y_true,y_pred\n1,1\n1,0\n0,0\n")])
    answer_with(slack, "Precision 100.0%, recall 50.0%")


def test_an_alerts_thread_means_nothing_in_another_channel(slack, evalbot):
    slack.command("watch plans new=yes min=recall:0.7", channel="CSECRET").message()
    evalbot("plans 60 20 40")
    [alert] = posted(slack, "CSECRET")
    slack.say("history", channel="CMAIN", thread_ts=alert.post.ts)
    assert "plans" not in slack.after(1, "CMAIN").text
