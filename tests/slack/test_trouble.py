"""Slack when it is slow, down, or given the wrong token."""

import datetime as dt
import logging
import threading

import httpx
import pytest

from bot.alerts.reports import queue_reports
from bot.errors import Refusal
from bot.service import Service
from bot.settings import load_settings
from tests.support.alerts import posted
from tests.support.slack_server import APP_TOKEN, BOT_TOKEN


def test_a_slow_look_up_is_waited_for_and_the_suite_is_the_workspaces(start_bot, evalbot):
    slack = start_bot(ack_seconds=0.1)
    slack.delays = {"users.info": 1.2, "conversations.info": 1.2}
    command = slack.command("search 8 10 12")
    assert "not saved yet" in command.text
    assert "database" not in command.text
    slack.until(lambda: {"users.info", "conversations.info"} <= {name for name, _ in slack.calls})
    assert "search #1" in command.message(2).text
    assert not evalbot("suites")["suites"][0]["private"]


def test_the_two_look_ups_are_made_at_once(slack, monkeypatch):
    both = threading.Barrier(2, timeout=10)
    for name in ("users_info", "conversations_info"):

        def meeting(arguments, method=getattr(slack, name)):  # noqa: B008
            both.wait()
            return method(arguments)

        monkeypatch.setattr(slack, name, meeting)
    assert "search #1" in slack.command("search 8 10 12").text


def test_a_form_that_opens_slowly_is_not_called_a_failure(start_bot):
    slack = start_bot(ack_seconds=0.1)
    slack.delays["views.open"] = 0.5
    command = slack.command("upload s")
    slack.until(lambda: slack.views)
    assert command.messages == []


@pytest.mark.parametrize(
    ("bot", "app", "words"),
    [
        (APP_TOKEN, BOT_TOKEN, "are swapped"),
        ("xoxb-wrong", APP_TOKEN, r"SLACK_BOT_TOKEN \(invalid_auth"),
        (BOT_TOKEN, "xapp-wrong", r"SLACK_APP_TOKEN \(invalid_auth"),
        (BOT_TOKEN, BOT_TOKEN, "SLACK_APP_TOKEN holds the wrong kind"),
    ],
)
def test_a_wrong_token_is_named_and_stops_the_server(start_bot, monkeypatch, bot, app, words):
    monkeypatch.setenv("SLACK_BOT_TOKEN", bot)
    monkeypatch.setenv("SLACK_APP_TOKEN", app)
    with pytest.raises(Refusal, match=words):
        start_bot()


def test_doctor_tells_an_expired_token_from_an_outage(fake, evalbot):
    fake.faults["auth.test"].append("token_expired")
    assert "it has expired" in evalbot.run("doctor")


def test_a_first_frame_of_disconnect_is_no_connection(fake, start_bot):
    fake.greeting = {"type": "disconnect", "reason": "link_disabled"}
    assert not httpx.get(f"http://127.0.0.1:{start_bot().ports[0]}/readyz").json()["slack"]


def test_a_stalled_handshake_holds_up_no_other_call(slack):
    slack.command("s 1 2 3")
    released = slack.stall_a_handshake()
    slack.say("help")
    slack.until(lambda: slack.is_stalling)
    slack.command("upload s")
    assert slack.views
    released.set()


def test_an_app_from_the_released_manifest_works_and_learns_what_it_lacks(fake, evalbot):
    fake.scopes = fake.scopes.removesuffix(",im:history,app_mentions:read")
    evalbot("migrate")
    assert "would add answering a DM" in evalbot.run("doctor")
    assert evalbot.status == 0


def test_the_api_serves_while_slack_is_down_and_slack_joins_later(fake, start_bot, evalbot):
    fake.faults["auth.test"].extend([503] * 100)
    slack = start_bot()
    server, token = f"http://127.0.0.1:{slack.ports[0]}", evalbot("token s")["token"]
    ready = httpx.get(f"{server}/readyz")
    assert (ready.status_code, ready.json()["slack"]) == (200, False)
    answer = httpx.post(
        f"{server}/api/v1/evaluations",
        json={"counts": {"tp": 1, "fp": 1, "fn": 1}},
        headers={"Authorization": f"Bearer {token}"},
    )
    assert answer.status_code == 201
    fake.faults["auth.test"].clear()
    assert "1 evaluation" in slack.command("history s").text


def test_readyz_does_not_call_slack(slack):
    calls = len(slack.calls)
    assert httpx.get(f"http://127.0.0.1:{slack.ports[0]}/readyz").json()["slack"]
    assert len(slack.calls) == calls


@pytest.mark.parametrize("code", ["account_inactive", "internal_error", "never_heard_of"])
def test_a_post_outlasts_an_error_that_may_pass_and_the_log_says_why(
    slack, evalbot, caplog, monkeypatch, code
):
    monkeypatch.setattr(logging.getLogger("bot.slack.deliveries"), "handlers", [caplog.handler])
    slack.command("watch s new=yes every=yes")
    slack.faults["chat.postMessage"].append(code)
    evalbot("s 8 10 12")
    assert ["s #1" in each.text for each in posted(slack)] == [True]
    assert code in caplog.text


def test_a_socks_proxy_setting_is_survived(start_bot, monkeypatch):
    for name in ("ALL_PROXY", "https_proxy", "socks_proxy"):
        monkeypatch.setenv(name, "socks5://127.0.0.1:1")
    assert "44.4%" in start_bot().command("8 10 12").text


def test_a_renewed_socket_stays_open_for_a_command_in_flight(start_bot):
    slack = start_bot(socket_renew_seconds=1)
    slack.delays["users.info"] = 5.5
    assert "44.4%" in slack.command("s 8 10 12").ack["text"]


def test_watch_in_a_dm_between_people_advises_no_invite(slack):
    slack.faults["chat.postMessage"].append("channel_not_found")
    text = slack.command("watch s new=yes", channel="DPAIR").text
    assert ("nothing is watched" in text, "/invite" in text) == (True, False)


@pytest.mark.parametrize("code", ["msg_too_long", "never_heard_of"])
def test_a_watchs_author_is_told_of_a_post_that_is_given_up(start_bot, evalbot, monkeypatch, code):
    monkeypatch.setattr("bot.slack.deliveries._ATTEMPTS", 1)
    slack = start_bot()
    slack.command("watch s every=yes new=yes", user="UBOB").message()
    slack.faults["chat.postMessage"].append(code)
    evalbot("s 8 10 12")
    assert posted(slack) == []
    [told] = slack.seen_in("DUBOB")
    assert all(words in told.text for words in ("about s", code, "CMAIN"))
    evalbot("s 8 10 12")
    assert ["s #2" in each.text for each in posted(slack)] == [True]


def test_each_author_in_a_channel_is_told_of_a_lost_digest(slack, evalbot):
    for person, suite in (("UANN", "shop"), ("UBOB", "mail")):
        evalbot(f"{suite} 8 10 12")
        slack.command(f"watch {suite}", user=person).message()
    slack.faults["chat.postMessage"].append("msg_too_long")
    with Service(load_settings()) as service:
        queue_reports(service.database, "weekly", dt.datetime.now(dt.UTC))
    assert "digest about shop," in slack.after(1, "DUANN").text
    assert "digest about mail," in slack.after(1, "DUBOB").text


def test_a_watch_that_ends_with_its_channel_says_to_invite_the_bot(slack, evalbot):
    slack.command("watch s every=yes new=yes").message()
    slack.faults["chat.postMessage"].append("not_in_channel")
    evalbot("s 8 10 12")
    assert "/invite @evalbot" in slack.after(1).text
