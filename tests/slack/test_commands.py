import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.block_limits import walk

both_transports = pytest.mark.parametrize("fake", ["socket", "http"], indirect=True)


@both_transports
def test_evaluate_share_and_see_the_trend(database, slack):
    first = slack.command("tp=8 fp=10 fn=12 tn=70")
    assert first.ack["text"].startswith("Precision 44.4%, recall 40.0%\n")
    card = slack.command('search retrieved=d1,d2,d3 relevant=d1,d4 note="bm25 baseline"').message()
    assert card.post.private
    assert "Missed: d4" in card.text

    shared = card.click("Share", user="UBOB").message()
    assert not shared.post.private
    assert (shared.post.body["replace_original"], shared.post.body["delete_original"]) == (
        False,
        True,
    )
    assert "Shared by <@UBOB>" in shared.text
    assert list(shared.buttons) == ["Trend", "Details", "Curve"]

    [chart] = slack.command("trend search 30d").message().blocks("data_visualization")
    assert [line["data"][0]["value"] for line in chart["chart"]["series"]] == [33.3333, 50]


def test_a_double_click_posts_once_and_records_nothing(slack, evalbot):
    card = slack.command("s 8 10 12", channel="COTHER")
    card.click("Share").message()
    second = card.click("Share")
    assert "1 evaluation" in slack.command("history s").text
    assert (len(slack.seen_in("COTHER")), second.messages) == (1, [])


def test_share_posts_at_once_without_publishing_what_was_typed(slack):
    exchange = slack.command("share s 8 10 12")
    assert not exchange.message().post.private
    assert exchange.ack is None
    for words in ("1", "trend s", "history s"):
        assert "Shared by" in slack.command(f"share {words}").text
    assert slack.command("share 99").message().post.private


def test_a_share_that_slack_refuses_can_be_tried_again(slack):
    card = slack.command("s 8 10 12")
    slack.faults["response_url"].append(403)
    assert "did not take the post" in card.click("Share").text
    assert not card.click("Share").message().post.private


def test_a_click_on_a_shared_card_answers_privately_and_leaves_it(slack):
    reply = slack.command("share s 8 10 12").click("Trend", user="UBOB").message().post
    assert (reply.private, reply.body["replace_original"]) == (True, False)


def test_delete_and_undo_are_buttons(slack):
    deleted = slack.command("s 8 10 12").click("Delete")
    assert "0 evaluations" in slack.command("history s").text
    assert "you deleted #1" in deleted.click("Undo").text
    assert "1 evaluation" in slack.command("history s").text
    slack.command("delete 1").message()
    assert "<@UANN> deleted #1" in slack.command("history s").click("Details").text


def test_history_pages_replace_each_other(slack, evalbot):
    for number in range(12):
        evalbot(f"s 1 2 3 note=n{number}")
    page = slack.command("history s").click("Next page").message()
    assert page.post.body["replace_original"]
    assert ("· n1" in page.text, "#3," in page.text) == (True, False)


def test_export_arrives_in_the_askers_dm(slack):
    slack.command("s 8 10 12")
    assert "direct message" in slack.command("export s", user="UBOB").text
    [(channel, name, content)] = slack.uploads
    assert (channel, name) == ("DUBOB", "s.csv")
    assert b",8,10,12," in content
    slack.faults["files.getUploadURLExternal"].append("file_uploads_disabled")
    assert "file_uploads_disabled" in slack.command("export s").text


def test_past_twenty_points_the_chart_is_coarser_and_says_so(slack, evalbot):
    for day in range(1, 29):
        evalbot(f"s 1 2 3 date=2026-02-{day:02}")
    card = slack.command("trend s by=day").message()
    assert "so this is by week" in card.text
    assert len(card.blocks("data_visualization")[0]["chart"]["axis_config"]["categories"]) == 5


@pytest.mark.parametrize("why", ["refused", "setting"])
def test_the_chart_falls_back_to_text(start_bot, why):
    slack = start_bot(slack_charts=why != "setting")
    slack.refuses_rich_blocks = why == "refused"
    slack.command("s 1 9 1")
    slack.command("s 9 1 1")
    card = slack.command("trend s").message()
    assert not card.blocks("data_visualization")
    assert "▁█" in card.text


def test_a_question_is_finished_by_one_click(slack, evalbot):
    question = slack.command('s [[70 10] [12 8]] note="kept" tag=t').message()
    assert "(scikit-learn): precision 44.4%" in question.text
    assert max(map(len, question.buttons)) <= 40
    assert evalbot("suites")["total"] == 0
    assert "Precision 44.4%" in question.click("TN FP").text
    question.click("TP FP").message()
    [stored] = evalbot("history s")["evaluations"]
    assert (stored["counts"]["tp"], stored["note"], stored["tag"]) == (8, "kept", "t")


def test_a_choice_too_long_for_a_button_is_its_owners_draft(slack):
    ids = ",".join(f"d{number}" for number in range(3000))
    question = slack.command(f"{ids} vs d1,x").message()
    assert "someone else's" in question.click("The first", user="UBOB").text
    assert "1 of the 3,000 results" in question.click("The first").text


@both_transports
def test_the_form_keeps_errors_beside_their_fields(slack):
    opened = slack.command("")
    assert list(slack.submit(opened, paste="tp=-8 fp=1").ack["errors"]) == ["paste"]
    assert list(slack.submit(opened, paste="retrieved=a,b relevant=c total=1").ack["errors"]) == [
        "paste"
    ]
    assert list(slack.submit(opened, suite="two words", paste="1 2 3").ack["errors"]) == ["suite"]
    done = slack.submit(opened, suite="s", paste="TP\tFP\tFN\n8\t10\t12", note='say "tp=1"')
    assert done.ack is None
    assert "s #1" in done.text
    assert 'note: say "tp=1"' in done.text
    slack.redeliver(done)
    assert "1 evaluation" in slack.command("history s").text


def test_what_slack_did_to_the_text_is_undone(slack, evalbot):
    slack.command(
        "s 1 2 3 link=<https://ci.example/?a=1&amp;copy=2|build> note=&amp;lt; <@U7|ann> "
        "<http://a.md|a.md>"
    )
    found = evalbot("show 1")
    assert (found["link"], found["note"]) == ("https://ci.example/?a=1&copy=2", "&lt; @ann a.md")


def test_nothing_typed_can_ping_and_nothing_is_too_big(slack):
    ping = "&lt;!channel&gt; @here &lt;@UBOB&gt; ``` *b* :100:"
    ids = ",".join(f'"{ping}{"x" * 100}{number}"' for number in range(100))
    for text in (
        f'retrieved={ids} relevant=z note="{ping * 300}" query="{ping}" tag=@here',
        f"tp=1 fp=1 {ping * 500}",
        f'history suite="{ping}"',
        *(
            "history",
            "trend",
            "share 1",
            "suites",
            "help verbs",
            "help measures",
            "trend tag=@here",
        ),
    ):
        body = slack.command(text).message().post.body
        assert len(json.dumps(body["blocks"], ensure_ascii=False)) < 11_000
        parsed = [each for each in walk(body) if each.get("type") in ("mrkdwn", "user")]
        assert "UBOB" not in json.dumps(parsed)


def test_a_pasted_secret_is_not_echoed(slack):
    assert "1234" not in slack.command("tp=xoxb-1234-abcd fp=1 xoxb-1234-abcd").text


def test_a_button_whose_draft_has_expired_does_nothing(slack):
    ids = ",".join(f"d{number}" for number in range(3000))
    question = slack.command(f"{ids} vs d1,x").message()
    with closing(sqlite3.connect("evalbot.db")) as database, database:
        database.execute("UPDATE drafts SET expires_at = '2020-01-01 00:00:00.000000'")
    assert "has expired" in question.click("The first").text
