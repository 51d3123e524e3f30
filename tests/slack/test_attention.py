"""What brings people to a drop: alerts, Home, the digest and status."""

import json

from bot.alerts.posts import channel_asker
from bot.service import Service
from bot.settings import load_settings
from bot.verbs.report.work import report_for_a_channel
from tests.support.alerts import posted

GOOD, BAD = "80 20 20", "60 20 40"


def drop(evalbot, suite, options=""):
    for _ in range(8):
        evalbot(f"{suite} {GOOD}")
    evalbot(f"{suite} {BAD} {options}")


def test_an_alert_carries_the_commit_the_link_and_a_chart(slack, evalbot):
    slack.command("watch s new=yes")
    drop(evalbot, "s", "commit=4be81c0 link=https://ci.example.com/7")
    [alert] = posted(slack)
    assert "4be81c0" in alert.text
    assert "https://ci.example.com/7" in json.dumps(alert.post.body)
    [line] = alert.blocks("data_visualization")[0]["chart"]["series"]
    assert [point["value"] for point in line["data"]] == [80] * 8 + [60]
    assert "<@" not in alert.text


def test_an_alert_pings_only_whom_watch_named_and_says_who_took_it(slack, evalbot):
    slack.may_ping.add("SONCALL")
    slack.command("watch s new=yes <@UBOB|bob> <!subteam^SONCALL|@oncall>")
    drop(evalbot, "s")
    [alert] = posted(slack)
    assert ("<@UBOB>" in alert.text, "SONCALL" in json.dumps(alert.post.body)) == (True, True)
    for _ in range(2):
        alert.click("I'm on it").message()
    _, taken = posted(slack)
    assert "<@UANN> took this alert" in taken.text
    assert taken.post.body["thread_ts"] == alert.post.ts


def test_watch_does_not_ping_a_whole_channel(slack):
    assert "not a whole channel" in slack.command("watch s mention=<!channel>").text


def test_watch_on_a_suite_that_is_already_down_says_so(slack, evalbot):
    drop(evalbot, "s")
    assert "fell from 80.0% to 60.0%" in slack.command("watch s").text


def test_a_note_is_added_by_a_command_or_a_form(slack, evalbot):
    card = slack.command("s 8 10 12 note=first")
    slack.command("note 1 the index was half built")
    slack.submit(card.click("Add a note"), note="rebuilt").message()
    note = evalbot("show 1")["note"]
    assert all(part in note for part in ("first", "the index was half built", "rebuilt"))


def test_home_puts_the_worst_first_and_pages_through_every_suite(slack, evalbot):
    for number in range(21):
        evalbot(f"a{number:02} 1 1 1 new=yes")
    drop(evalbot, "zebra")
    home = slack.open_home("UANN")
    assert home.text.splitlines()[0] == "1 of 22 suites needs attention"
    assert home.text.splitlines()[1].startswith("🔴 zebra")
    home.click("Next")
    assert "a20" in slack.home("UANN").text
    home.click("Why?")
    assert "Misses grew" in slack.home("UANN").text
    home.click("Try an example")
    assert "44.4%" in slack.home("UANN").text
    home.click("Upload a file")
    assert slack.until(lambda: slack.views)[0]["callback_id"] == "upload"


def test_the_digest_puts_the_worst_first(slack, evalbot):
    evalbot("apple 1 1 1")
    drop(evalbot, "zebra")
    for suite in ("apple", "zebra"):
        slack.command(f"watch {suite}")
    with Service(load_settings()) as service:
        digest = report_for_a_channel(service.context(channel_asker("CMAIN")), "weekly")
    assert [each.summary.suite.name for each in digest.entries] == ["zebra", "apple"]


def test_a_bare_name_and_status_give_the_state(evalbot):
    drop(evalbot, "search")
    assert evalbot("search")["state"] == evalbot("status search")["state"] == "dropped"
    assert evalbot.run("status").startswith("1 suite needs attention")


def test_an_unknown_verb_is_blamed_and_not_the_suite_after_it(evalbot):
    assert "verb “analyse”" in evalbot.refusal("analyse search")


def test_helps_buttons_try_an_example_and_open_the_form(slack, evalbot):
    card = slack.command("help")
    assert all(
        word in card.text for word in ("TP", "suite", "run", "judgments", "intervals", "classifier")
    )
    assert "44.4%" in card.click("Try an example").text
    assert "44.4%" in slack.submit(card.click("New evaluation"), paste="8 10 12").text
