import datetime as dt
import os
from zoneinfo import ZoneInfo

import pytest

from bot.alerts.reports import last_due, queue_reports
from bot.service import Service
from bot.settings import Settings, load_settings
from tests.support.alerts import posted
from tests.support.processes import Server

GOOD, BAD = "s 80 20 20", "s 60 20 40"


def watching(slack, evalbot, options=""):
    for _ in range(8):
        evalbot(GOOD)
    assert "now watches s" in slack.command(f"watch s {options}").text


def test_a_drop_posts_one_alert_and_the_rest_goes_in_its_thread(database, slack, evalbot):
    watching(slack, evalbot)
    for night in (f"{BAD} note=deploy", BAD, GOOD, GOOD, GOOD):
        evalbot(night)
    alert, *thread = posted(slack)
    assert "🔴 s: recall fell from 80.0% to 60.0% today" in alert.text
    assert "deploy" in alert.text
    assert [each.post.body["thread_ts"] for each in thread] == [alert.post.ts] * 3
    assert [each.text.split(":")[0].lstrip("🔴🟢 ") for each in thread] == [
        "Still down",
        "Looking better",
        "Recovered",
    ]


def test_mute_silences_one_alert_only(slack, evalbot):
    watching(slack, evalbot)
    evalbot(BAD)
    assert "muted" in posted(slack)[0].click("Mute").text
    for night in (BAD, GOOD, GOOD, BAD):
        evalbot(night)
    assert ["thread_ts" in each.post.body for each in posted(slack)] == [False, False]


def test_accepting_a_drop_ends_its_alert(slack, evalbot):
    watching(slack, evalbot)
    for words in (BAD, "baseline 9", BAD):
        evalbot(words)
        messages = posted(slack)
    assert [each.text[:8] for each in messages[1:]] == ["Accepted"]


def test_an_experiment_trips_no_floor(slack, evalbot):
    slack.command("watch s min=recall:0.7").message()
    evalbot(GOOD)
    evalbot(f"{BAD} tag=an-idea")
    assert posted(slack) == []


def test_every_evaluation_and_a_floor(slack, evalbot):
    slack.command("watch s new=yes every=yes min=recall:0.7").message()
    evalbot(GOOD)
    evalbot(BAD)
    each, alert = posted(slack)
    assert ("s #1" in each.text, "recall is 60.0%, under its floor" in alert.text) == (True, True)
    slack.command("unwatch s")
    evalbot(BAD)
    assert len(posted(slack)) == 2


def test_it_says_at_once_if_it_cannot_post(slack, evalbot):
    evalbot(GOOD)
    assert "/invite" in slack.command("watch s", channel="CUNSEEN").text
    assert "does not watch" in slack.command("unwatch s", channel="CUNSEEN").text


def test_it_asks_first_in_a_shared_channel(slack, evalbot):
    evalbot(GOOD)
    question = slack.command("watch s", channel="CSHARED")
    assert ("another organisation" in question.text, slack.seen_in("CSHARED")) == (True, [])
    assert "now watches" in question.click("Watch it here").text


def test_a_suite_made_private_again_is_not_posted_elsewhere(slack, evalbot):
    for words in (GOOD, "publish s"):
        slack.command(words, channel="CSECRET")
    slack.command("watch s every=yes").message()
    for words in ("unpublish s", GOOD):
        slack.command(words, channel="CSECRET")
    [notice] = posted(slack)
    assert "no longer watches" in notice.text
    assert "%" not in notice.text


def test_delivery_honours_retry_after_and_outlasts_an_outage(slack, evalbot):
    watching(slack, evalbot)
    slack.faults["chat.postMessage"].extend([429, 500])
    evalbot(BAD)
    evalbot(BAD)
    alert, follow_up = posted(slack)
    assert follow_up.post.body["thread_ts"] == alert.post.ts
    _, limited, failed, *_ = (at for method, at in slack.calls if method == "chat.postMessage")
    assert failed - limited >= 1


def test_an_alert_outlasts_a_kill(fake, start_bot, evalbot, tmp_path):
    settings = fake.environment | {"EVALBOT_DATABASE_URL": os.environ["EVALBOT_DATABASE_URL"]}
    with Server(tmp_path, EVALBOT_ACK_SECONDS=15, **settings):
        watching(fake, evalbot)
    evalbot(BAD)
    assert len(posted(start_bot())) == 1


def test_a_channel_that_is_gone_is_dropped_and_its_subscriber_told(slack, evalbot):
    watching(slack, evalbot)
    slack.channels["CMAIN"]["is_archived"] = True
    evalbot(BAD)
    evalbot(BAD)
    posted(slack)
    [told] = slack.seen_in("DUANN")
    assert "stopped watching s" in told.text


def test_the_digest_goes_once_between_two_replicas(database, start_bot, evalbot):
    start_bot()
    slack = start_bot()
    today = dt.datetime.now(dt.UTC).date()
    evalbot(f"{GOOD} date={today - dt.timedelta(days=8)}")
    evalbot(BAD)
    evalbot("idle 1 1 1 date=2026-01-01")
    for suite in ("s", "idle"):
        slack.command(f"watch {suite}").message()
    for _ in range(2):
        with Service(load_settings()) as service:
            queue_reports(service.database, "weekly", service.settings.now())
    [digest] = posted(slack)
    assert "recall 80.0% → 60.0%" in digest.text
    assert "idle: no evaluations" in digest.text


@pytest.mark.parametrize(
    ("now", "due"),
    [
        ("2026-10-24T23:59Z", "2026-10-18T02:00+02:00"),
        ("2026-10-25T00:00Z", "2026-10-25T02:00+02:00"),
        ("2026-10-25T01:30Z", "2026-10-25T02:00+02:00"),  # the second 02:30 of that night
        ("2026-03-29T01:00Z", "2026-03-29T03:00+02:00"),  # that night has no 02:00
    ],
)
def test_the_digest_is_due_once_across_a_clock_change(now, due):
    settings = Settings(timezone=ZoneInfo("Europe/Berlin"), digest_day="sunday", digest_hour=2)
    assert (
        last_due(settings, dt.datetime.fromisoformat(now))["weekly"].timestamp()
        == dt.datetime.fromisoformat(due).timestamp()
    )


@pytest.mark.parametrize("fake", ["socket", "http"], indirect=True)
def test_the_home_tab_shows_members_the_workspaces_suites(slack, evalbot):
    evalbot("catalogue 8 10 12")
    slack.command("plans 1 1 1", channel="CSECRET")
    home, guests = slack.open_home("UANN").text, slack.open_home("UGUEST").text
    assert "catalogue: precision 44.4%, recall 40.0%" in home
    assert ("plans" in home, "catalogue" in guests, "Try an example" in guests) == (
        False,
        False,
        True,
    )


def test_deleting_a_typo_ends_its_alert_so_that_a_real_drop_is_told(slack, evalbot):
    watching(slack, evalbot)
    evalbot(BAD)
    posted(slack)[0].click("Mute").message()
    evalbot("delete 9")
    evalbot(BAD)
    assert "as of #10" in posted(slack)[1].text


def test_a_value_that_is_undefined_is_no_recovery(slack, evalbot):
    slack.command("watch s new=yes min=precision:0.7").message()
    evalbot("s 1 9 1")
    evalbot("s 0 0 20")
    assert posted(slack)[1].text.startswith("Could not be checked")


def test_a_post_that_slack_will_never_take_holds_up_no_other(slack, evalbot):
    slack.command("watch s new=yes every=yes").message()
    slack.faults["chat.postMessage"].append("msg_too_long")
    evalbot(GOOD)
    evalbot(GOOD)
    assert ["s #2" in each.text for each in posted(slack)] == [True]


def test_it_asks_first_in_a_channel_that_is_about_to_be_shared(slack, evalbot):
    slack.command(GOOD).message()
    slack.channels["CMAIN"]["is_pending_ext_shared"] = True
    assert "another organisation" in slack.command("watch s").text
    assert slack.seen_in("CMAIN") == []


def test_a_guest_cannot_silence_a_workspace_suite(slack, evalbot):
    slack.command("watch s new=yes min=recall:0.7").message()
    evalbot(BAD)
    [alert] = posted(slack)
    assert "There is no alert" in alert.click("Mute", user="UGUEST").text
    assert "There is no suite" in slack.command("unwatch s", user="UGUEST").text


def test_publishing_again_brings_back_no_other_channels_watch(slack):
    slack.command(GOOD, channel="CSECRET")
    slack.command("publish s", channel="CSECRET")
    slack.command("watch s").message()
    slack.command("unpublish s", channel="CSECRET")
    slack.command("publish s", channel="CSECRET")
    assert "does not watch" in slack.command("unwatch s").text


def test_a_channel_that_is_gone_ends_no_other_channels_watch(slack, evalbot):
    slack.command("watch s new=yes every=yes").message()
    slack.command("watch s", channel="COTHER").message()
    slack.channels["CMAIN"]["is_archived"] = True
    evalbot(GOOD)
    assert "stopped watching s" in slack.after(1, "DUANN").text
    assert "no longer watches" in slack.command("unwatch s", channel="COTHER").text


def test_a_digest_holds_only_what_its_own_channel_watches(slack, evalbot):
    slack.command("watch catalogue new=yes").message()
    slack.command("watch billing", channel="COTHER").message()
    with Service(load_settings()) as service:
        queue_reports(service.database, "weekly", service.settings.now())
    [digest] = posted(slack)
    assert "catalogue" in digest.text
    assert "billing" not in digest.text


def test_an_evaluation_deleted_while_its_post_waits_is_not_posted(slack, evalbot):
    slack.command("watch s every=yes").message()
    slack.faults["chat.postMessage"].extend([429] * 4)
    evalbot(GOOD)
    evalbot("delete 1")
    assert posted(slack) == []


def test_an_alert_muted_while_its_follow_up_waits_says_no_more(slack, evalbot):
    slack.command("watch s new=yes min=recall:0.7").message()
    evalbot(BAD)
    [alert] = posted(slack)
    slack.faults["chat.postMessage"].extend([429] * 4)
    evalbot(BAD)
    alert.click("Mute").message()
    assert len(posted(slack)) == 1
