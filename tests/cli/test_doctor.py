import importlib
import os
import sqlite3
from contextlib import closing

import pytest

from bot.cli import samples
from bot.settings import load_settings
from bot.slack import forms, upload
from bot.verbs.base import families
from bot.verbs.base.views import card_of
from tests.support.block_limits import walk
from tests.support.postgres import free_port


def failures(evalbot):
    return {
        each["name"]: each["reason"]
        for each in evalbot("doctor", status=1)["checks"]
        if not each["passed"]
    }


@pytest.mark.unmigrated
def test_each_fault_comes_with_its_mending(fake, evalbot, monkeypatch):
    assert "will run at the next start" in evalbot("doctor")["message"]
    evalbot("migrate")
    assert len(evalbot("doctor")["checks"]) == 7

    fake.scopes = fake.scopes.replace("files:read,", "")
    assert "Add files:read" in failures(evalbot)["scopes"]
    monkeypatch.setenv("SLACK_BOT_TOKEN", "xoxb-wrong")
    monkeypatch.setenv("SLACK_APP_TOKEN", "xapp-wrong")
    monkeypatch.setenv("EVALBOT_DATABASE_URL", f"postgresql://me@127.0.0.1:{free_port()}/x")
    found = failures(evalbot)
    assert list(found) == ["database", "bot token", "transport"]
    assert "connections:write" in found["transport"]
    assert "wrong" not in str(found)


def test_it_opens_the_socket_and_hangs_up(fake, evalbot):
    assert "app_home_opened" in evalbot("doctor")["message"]
    assert [name for name, _ in fake.calls].count("handshake") == 1
    fake.until(lambda: not fake.sockets)


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [("closed", "Connect call failed"), ("blocked", "HTTP 403"), ("off", "link_disabled")],
)
def test_a_socket_that_does_not_connect_is_a_failure(fake, evalbot, trouble, reason):
    if trouble == "closed":
        fake.socket_port = free_port()
    elif trouble == "blocked":
        fake.faults["handshake"].append(403)
    else:
        fake.greeting = {"type": "disconnect", "reason": "link_disabled"}
    found = failures(evalbot)
    assert list(found) == ["transport"]
    assert reason in found["transport"]
    assert "ticket" not in found["transport"]


def test_slack_is_shown_every_form_and_element_and_nothing_is_stored_or_posted(fake, evalbot):
    def stored():
        path = os.environ["EVALBOT_DATABASE_URL"].removeprefix("sqlite:///")
        with closing(sqlite3.connect(path)) as database:
            return list(database.iterdump())

    evalbot("search 8 10 12")
    before = stored()
    fake.faults["blocks.validate"].append(429)
    said = evalbot("doctor")["message"]
    assert f"takes all {len(fake.validated)} samples" in said
    assert (stored(), fake.posts, fake.views) == (before, [], [])

    parts = list(walk(fake.validated))
    assert {part.get("type") for part in parts} >= {
        *("modal", "home", "table", "data_visualization", "rich_text_preformatted", "user"),
        *("button", "overflow", "conversations_select", "file_input", "plain_text_input"),
    }
    every_form = {
        value
        for module in (forms, upload)
        for name, value in vars(module).items()
        if name.endswith("_FORM")
    }
    assert {part["callback_id"] for part in parts if "callback_id" in part} == every_form


@pytest.mark.parametrize("language", ["en", "id"])
def test_every_kind_of_card_has_a_sample(monkeypatch, language):
    for module in families.every_module():
        importlib.import_module(module)
    drawn = set()

    def noting(result, draw=samples.card_for, **options):
        drawn.add(card_of.dispatch(type(result)))
        return draw(result, **options)

    monkeypatch.setattr(samples, "card_for", noting)
    monkeypatch.setenv("EVALBOT_LANGUAGE", language)
    assert {"a refusal", "a question"} <= samples.draw_samples(load_settings()).messages.keys()
    lacking = {kind for kind, draw in card_of.registry.items() if draw not in drawn}
    assert lacking == {object}, "give each of these a command in bot/cli/samples.py"


def test_each_sample_that_slack_refuses_is_named_with_its_reason(fake, evalbot, monkeypatch):
    fake.refuses_rich_blocks = "invalid_blocks"
    monkeypatch.setattr(forms, "say", lambda words, **_: words * 2)  # A title holds 24 characters.
    said = failures(evalbot)["cards and forms"]
    assert "trend search 2w, with Slack's table or chart (invalid_blocks; /" in said
    assert "/type: unsupported type" in said
    assert "the form for counts (invalid_view" in said
    assert "history search" not in said

    monkeypatch.setenv("EVALBOT_SLACK_CHARTS", "false")
    assert "invalid_blocks" not in failures(evalbot)["cards and forms"]


@pytest.mark.parametrize("fault", [503, "unknown_method"])
def test_samples_that_slack_did_not_judge_do_not_pass(fake, evalbot, fault):
    fake.faults["blocks.validate"].append(fault)
    assert "refuses" not in failures(evalbot)["cards and forms"]
