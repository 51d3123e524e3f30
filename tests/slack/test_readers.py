"""Who will read a post, and what they may be shown."""

import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from tests.support.alerts import posted


def watched(slack, evalbot):
    evalbot("search 80 20 20")
    slack.command("watch search min=recall:0.7").message()


def stored_anywhere(text):
    with closing(sqlite3.connect("evalbot.db")) as connection:
        return any(text in line for line in connection.iterdump())


@pytest.mark.parametrize("flag", ["is_ext_shared", "is_pending_ext_shared"])
def test_a_watch_is_paused_when_its_channel_is_shared_until_its_maker_agrees(slack, evalbot, flag):
    watched(slack, evalbot)
    slack.channels["CMAIN"][flag] = True
    for _ in range(2):
        evalbot("search 40 20 60")
    assert posted(slack) == []
    [question] = slack.seen_in("DUANN")
    assert "someone else's" in question.click("Go on", user="UBOB").text
    question.click("Go on").message()
    assert ["under its floor" in each.text for each in posted(slack)] == [True]


def test_a_post_is_held_while_slack_cannot_say_what_its_channel_is(slack, evalbot):
    watched(slack, evalbot)
    slack.channels["CMAIN"]["is_ext_shared"] = True
    slack.fail("conversations.info", 500, 1)
    evalbot("search 40 20 60")
    assert posted(slack) == []


def test_a_channel_that_was_just_shared_gets_no_public_answer_and_share_asks(slack):
    slack.command("search 8 10 12 note=secret")
    slack.channels["CMAIN"]["is_ext_shared"] = True
    slack.say("show 1", channel="CMAIN")
    assert slack.after(2, "CMAIN").post.private
    question = slack.command("share 1")
    assert ("another organisation" in question.text, slack.seen_in("CMAIN")) == (True, [])
    question.click("Share it anyway").message()
    assert ["secret" in each.text for each in slack.seen_in("CMAIN")] == [True]


def test_a_typed_recording_asks_before_it_alerts_another_channel(database, slack, evalbot):
    watched(slack, evalbot)
    slack.say("search tp=8 fp=10 fn=12 note=trying")
    question = slack.after(1)
    assert "(not saved)" in question.click("Just the numbers").text
    assert (posted(slack), evalbot("history search")["total"]) == ([], 1)
    assert "search is the whole workspace's" in question.click("Record it").text
    assert len(posted(slack)) == 1


def test_a_recording_that_alerts_nobody_or_its_own_channel_asks_nothing(slack, evalbot):
    watched(slack, evalbot)
    assert "#2" in slack.command("search 80 20 20", channel="COTHER").text
    assert "#3" in slack.command("search 8 10 12").text


def tickets(wrong):
    rows = [f"t{n},my card {n} was stolen,1,{int(n >= wrong)}" for n in range(40)]
    Path("tickets.csv").write_text("\n".join(["id,text,label,prediction", *rows, "x,hello,0,0"]))
    return "predictions=tickets.csv"


@pytest.mark.parametrize("quote", ["no", "yes"])
def test_alerts_and_reports_quote_items_only_if_the_suite_says_so(slack, evalbot, quote):
    evalbot(f"s {tickets(0)}")
    evalbot(f"configure s quote={quote}")
    slack.command("watch s min=recall:0.9").message()
    evalbot(f"s {tickets(20)}")
    [alert] = posted(slack)
    reports = [evalbot.run(f"--markdown {words}") for words in ("gate s", "compare s")]
    for text in (str(alert.post.body), *reports):
        assert ("t0" in text, "stolen" in text) == (True, quote == "yes")
    assert "stolen" in slack.command("compare s").text


def test_purging_rankings_takes_items_texts_and_leaves_them_comparable(database, evalbot):
    evalbot(f"s {tickets(0)}")
    evalbot(f"s {tickets(20)}")
    evalbot("purge rankings --older-than all --yes")
    found = evalbot("compare s")
    assert (found["paired"], found["losers"][0]["text"]) == (True, None)


def test_purging_what_was_deleted_leaves_no_note_in_a_job(slack, evalbot):
    slack.say("s note=regrettable", files=[("run", b"q Q0 a 1 2 t\n"), ("qrels", b"q 0 a 1\n")])
    slack.after(2)
    posted(slack)
    evalbot("delete 1")
    evalbot("purge deleted --yes")
    assert not stored_anywhere("regrettable")


@pytest.mark.unmigrated
def test_a_new_database_file_is_its_owners_alone(evalbot):
    evalbot("s 1 1 1")
    assert stat.S_IMODE(Path("evalbot.db").stat().st_mode) == 0o600


def test_a_token_asked_for_in_a_dm_lasts_in_no_message_or_job(slack):
    slack.faults["chat.postEphemeral"].append(500)
    slack.say("token s new=yes")
    card = slack.after(1)
    secret = card.text.splitlines()[1]
    assert (card.post.private, len(secret) > 40, stored_anywhere(secret)) == (True, True, False)


def test_a_token_ends_with_its_makers_account(slack, evalbot):
    watched(slack, evalbot)
    secret = slack.command("token search", user="UBOB").text.splitlines()[1]
    slack.users["UBOB"]["deleted"] = True
    url = f"http://127.0.0.1:{slack.ports[0]}/api/v1/history"
    for _ in range(2):
        answer = httpx.get(url, headers={"Authorization": f"Bearer {secret}"})
        assert (answer.status_code, "deactivated" in answer.json()["message"]) == (401, True)
    assert ["Token 1 of search has ended" in each.text for each in posted(slack)] == [True]


@pytest.mark.parametrize("words", ["show 1", "--markdown show 1", "export s", "note 1 more"])
def test_a_note_gives_ci_no_command(evalbot, words):
    evalbot(["s", "1", "1", "1", "note=fine\n::error::bad\n  ::stop-commands::x"])
    assert not any(line.strip().startswith("::") for line in evalbot.run(words).splitlines())


def test_a_note_cannot_grow_without_end(evalbot):
    evalbot(f"s 1 1 1 note={'a' * 3000}")
    assert "over 4,000" in evalbot.refusal(f"note 1 {'b' * 3000}")
