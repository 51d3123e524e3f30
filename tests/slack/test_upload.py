import json
import os
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.processes import Server
from tests.support.runs import judgments, run
from tests.support.slack_server import SlackServer

RUN, JUDGMENTS = (
    ("bm25.json", json.dumps(run(hurt=1)).encode()),
    ("qrels", json.dumps(judgments()).encode()),
)


def upload(slack, words="upload s", **fields):
    return slack.submit(slack.command(words), **fields)


def test_a_run_is_scored_and_its_queries_can_be_paged(database, slack):
    sent = upload(slack, files=[RUN, JUDGMENTS], options="tag=bm25", note="first")
    slack.redeliver(sent)
    card = slack.until(lambda: [each for each in sent.messages if "s #1" in each.text], 60)[0]
    for expected in ("precision 70.0%, recall 70.0%", "nDCG@10", "in 4 results a query", "<@UANN>"):
        assert expected in card.text
    assert card.click("Queries").message().blocks("table")[0]["rows"][1][0]["text"] == "q0"
    assert "1 evaluation" in slack.command("history s").text


def test_one_picker_takes_the_files_in_any_order(slack):
    assert "recall 70.0%" in upload(slack, files=[JUDGMENTS, RUN]).message(2).text
    assert json.dumps(slack.views[-1]).count("file_input") == 1


def test_judgments_may_come_alone(slack):
    assert "saved as version 1" in upload(slack, files=[JUDGMENTS]).message(2).text
    assert "recall 25.0%" in slack.command("s query=q1 retrieved=r0").text


def test_what_is_wrong_with_the_form_stays_in_the_form(start_bot):
    slack = start_bot(max_file_bytes=1000)
    for fields, blamed in (
        ({}, "files"),
        ({"files": [RUN], "options": "k=0"}, "options"),
        ({"files": [RUN], "options": "judgments=/etc/passwd"}, "options"),
        ({"files": [RUN, ("big", b"x" * 1001)]}, "files"),
    ):
        assert list(upload(slack, **fields).ack["errors"]) == [blamed]


def test_a_failure_after_the_form_is_read_stands_beside_a_field_that_it_has(slack):
    slack.faults["users.info"].append(500)
    assert "Slack did not answer" in upload(slack, files=[RUN]).ack["errors"]["files"]


def test_a_refusal_names_the_file_as_its_sender_knows_it(slack):
    assert (
        "mine.run, line 1" in upload(slack, files=[("mine.run", b"q Q0 d 1 x t\n")]).message(2).text
    )


def test_a_question_about_an_upload_is_answered_with_a_click(slack):
    question = upload(
        slack, files=[("p.csv", b"y_true,y_pred,score\nspam,spam,.9\nham,spam,.6\n")]
    ).message(2)
    assert "someone else's" in question.click("spam", user="UBOB").text
    card = question.click("spam").message(2)
    assert "Precision 50.0%, recall 100.0%" in card.text
    assert card.click("Details").message().blocks("data_visualization")


def test_the_answer_comes_after_the_response_url_has_expired_and_slack_has_failed(slack):
    slack.faults["files"].append(500)
    opened = slack.command("upload s", channel="COTHER")
    slack.expire_response_urls()
    slack.submit(opened, files=[RUN, JUDGMENTS])
    slack.until(lambda: any("s #1" in each.text for each in slack.seen_in("DUANN")), 60)


def test_it_gives_up_with_a_message(start_bot, monkeypatch):
    monkeypatch.setattr("bot.slack.upload._ATTEMPTS", 2)
    slack = start_bot()
    slack.faults["files"].extend([500, 500])
    assert "gave up on bm25.json" in upload(slack, files=[RUN]).message(2).text


@pytest.mark.parametrize("trouble", ["elsewhere", "sign-in", "swells"])
def test_downloads_are_guarded(start_bot, trouble):
    slack = start_bot(max_file_bytes=1000)
    slack.faults["files"].append(429)
    sent = upload(slack, files=[RUN])
    [number] = slack.files
    if trouble == "sign-in":
        del slack.files[number]
    else:
        # The same fake under another name, so a request that should not be made would be seen.
        elsewhere = slack.url.replace("127.0.0.1", "localhost") + "/elsewhere/x"
        slack.files[number] = elsewhere if trouble == "elsewhere" else b"x" * 1001
    said = {"elsewhere": "not kept by Slack", "sign-in": "files:read", "swells": "over the limit"}
    assert said[trouble] in sent.message(2).text
    assert "elsewhere" not in dict(slack.calls)


def test_a_job_survives_a_kill_and_runs_once(database, fake, start_bot, evalbot, tmp_path):
    settings = fake.environment | {"EVALBOT_DATABASE_URL": os.environ["EVALBOT_DATABASE_URL"]}
    with Server(tmp_path, EVALBOT_ACK_SECONDS=15, EVALBOT_LEASE_SECONDS=1, **settings):
        sent = upload(fake, files=[RUN, JUDGMENTS])
        fake.until(lambda: "files" in dict(fake.calls))
    assert len(sent.messages) <= 1
    start_bot()
    start_bot()
    fake.until(lambda: any("s #1" in each.text for each in sent.messages), 60)
    assert evalbot("history s")["total"] == 1


def test_rerun_keeps_the_uploads_suite_and_refuses_what_has_no_place(slack, evalbot):
    labels = ("p.csv", b"y_true,y_pred\nspam,spam\nham,spam\n")
    slack.submit(slack.command("upload mail"), files=[labels]).message(2)
    slack.command("rerun 1 positive=spam").message(2)
    assert [each["name"] for each in evalbot("suites")["suites"]] == ["mail"]
    queued = slack.submit(slack.command("upload mail"), files=[("j.qrels", b"q 0 d 1\n")])
    queued.message(2)
    assert "only judgments or text" in slack.command("rerun 5 positive=spam").message(2).text


def test_a_question_about_columns_is_answered_in_slack(slack):
    rows = "".join(f"{query},{name}\n" for query, names in run().items() for name in names)
    question = upload(
        slack, files=[("mine.csv", f"frage,artikel\n{rows}".encode()), JUDGMENTS]
    ).message(2)
    assert "r0, r1, r2" in question.text
    assert "precision 75.0%" in question.click("frage").message(2).text


def test_an_upload_cannot_be_rerun_from_another_channel(slack):
    labels = ("p.csv", b"y_true,y_pred\nspam,spam\nham,spam\n")
    slack.submit(slack.command("upload mail", channel="CSECRET"), files=[labels]).message(2)
    assert "someone else's" in slack.command("rerun 1 positive=spam", channel="CMAIN").text
    # Job 2 is the reply to that upload.
    assert "has expired" in slack.command("rerun 2 positive=spam", channel="CSECRET").text


def test_a_download_follows_no_redirect_to_another_port(slack):
    with closing(SlackServer()) as neighbour:
        slack.faults["files"].append(429)
        sent = upload(slack, files=[RUN])
        [number] = slack.files
        slack.files[number] = f"{neighbour.url}/files/{number}"
        assert "not kept by Slack" in sent.message(2).text
        assert neighbour.calls == []


def test_a_questions_other_buttons_work_until_an_answer_is_stored(database, slack, evalbot):
    rows = "".join(f"{query},{name}\n" for query, names in run().items() for name in names)
    question = upload(
        slack, files=[("mine.csv", f"frage,artikel\n{rows}".encode()), JUDGMENTS]
    ).message(2)
    wrong = question.click("artikel")
    assert not wrong.message().post.body["replace_original"]
    assert "s #1" not in wrong.message(2).text
    assert "precision 75.0%" in question.click("frage").message(2).text
    assert "has had its answer" in question.click("artikel").text
    assert evalbot("history s")["total"] == 1


def test_a_wrong_answer_about_dropped_files_leaves_the_others_too(slack, evalbot):
    evalbot("other retrieved=x relevant=x")
    for name, grades in (("other", {"z": {"x": 1}}), ("search", judgments())):
        Path("j.json").write_text(json.dumps(grades))
        evalbot(f"judgments {name} file=j.json")
    slack.say("", files=[("new.run", b"q1 Q0 r0 1 2 t\nq1 Q0 r1 2 1 t\n")])
    question = slack.after(2)
    question.click("other").message()
    assert "#2" not in slack.after(4).text
    question.click("search").message()
    assert "search #2" in slack.after(6).text


def test_a_message_whose_file_was_refused_can_be_edited(slack):
    said = slack.say("s positive=spim", files=[("p.csv", b"y_true,y_pred\nspam,spam\nham,spam\n")])
    assert "spim" in slack.after(2).text
    slack.edit(said, "s positive=spam")
    slack.after(3)
    assert "Precision 50.0%, recall 100.0%" in slack.after(4).text


@pytest.mark.parametrize(("answer", "items"), [("No", 3), ("Yes", 4)])
def test_a_question_about_unlabelled_items_is_answered_in_slack(slack, evalbot, answer, items):
    labels = ("p.csv", b"y_true,y_pred\n1,1\n1,0\n0,0\nunsure,1\n")
    upload(slack, files=[labels], options="positive=1").message(2).click(answer).message(2)
    assert sum(evalbot("show 1")["counts"].values()) == items
