import json
import os
import re
from urllib.parse import urlencode

import httpx
import pytest

from bot.errors import Refusal
from tests.support.processes import Server, locked


def test_a_command_delivered_twice_is_stored_once(database, slack):
    command = slack.command("tp=8 fp=10 fn=12")
    assert slack.redeliver(command).ack == command.ack
    assert "1 evaluation" in slack.command("history").text


@pytest.mark.parametrize("fake", ["http"], indirect=True)
def test_a_bad_signature_or_an_old_timestamp_is_refused(slack, evalbot):
    body = urlencode(slack.command_payload("s 1 2 3"))
    assert slack.post_signed(body, secret="wrong")[0] == 401
    assert slack.post_signed(body, age=400)[0] == 401
    assert evalbot("suites")["total"] == 0
    assert slack.post_signed(body)[0] == 200


def test_socket_mode_has_no_route_for_slack(slack):
    assert slack.post_signed(urlencode(slack.command_payload("1 2 3")), secret="")[0] == 404


def test_a_locked_database_gives_the_numbers_first_and_the_outcome_later(database, start_bot):
    slack = start_bot(ack_seconds=0.2)
    with locked(database):
        command = slack.command("s 8 10 12")
        assert command.ack["text"].startswith("Precision 44.4%, recall 40.0% (not saved yet)")
    assert "s #1" in command.message(2).text


def test_a_frozen_postgres_delays_nothing_but_the_saving(own_postgres, start_bot, evalbot):
    slack = start_bot(ack_seconds=0.2)
    evalbot("s 1 1 1")
    with own_postgres.frozen():
        command = slack.command("s 8 10 12")
        assert "not saved yet" in command.text
        assert "how useful" in slack.command("help").text
        assert httpx.get(f"http://127.0.0.1:{slack.ports[0]}/readyz").status_code == 503
    assert "s #2" in command.message(2).text


def test_with_postgres_down_the_user_is_told_and_can_try_again(own_postgres, slack):
    server = f"http://127.0.0.1:{slack.ports[0]}"
    own_postgres.crash()
    card = slack.command("s 8 10 12")
    assert "recall 40.0% (not saved)" in card.text
    assert "could not be reached" in slack.command("history s").text
    assert httpx.get(f"{server}/readyz").json() == {"database": False, "slack": True}
    assert httpx.get(f"{server}/healthz").status_code == 200
    own_postgres.start()
    assert "s #1" in card.click("Try again").text
    assert "s #1" in card.click("Try again").text
    assert httpx.get(f"{server}/readyz").status_code == 200


def test_a_bug_gives_a_reference_that_is_in_the_log(slack, monkeypatch, caplog):
    monkeypatch.setattr("bot.verbs.record.saving.join", lambda *_: 1 / 0)
    reference = re.search(r"log is (\w+)", slack.command("s 1 2 3").text)[1]
    assert [record.reference for record in caplog.records if record.exc_info] == [reference]
    assert "No suites" in slack.command("suites").text


def test_another_workspaces_token_is_refused(start_bot):
    start_bot().team = "T9"
    with pytest.raises(Refusal, match="serves the workspace T1"):
        start_bot()


def test_a_reply_outlasts_a_rate_limit_and_a_server_error(slack):
    slack.command("s 1 2 3")
    slack.faults["response_url"].extend([429, 500])
    assert "1 evaluation" in slack.command("history s").text


@pytest.mark.parametrize("ending", ["told", "dropped", "old"])
def test_the_socket_is_replaced(start_bot, ending):
    slack = start_bot(socket_renew_seconds=1 if ending == "old" else 900)
    [first] = slack.until(lambda: list(slack.sockets))
    if ending == "told":
        first.send(json.dumps({"type": "disconnect", "reason": "refresh_requested"}))
    elif ending == "dropped":
        first.close()
    slack.until(lambda: set(slack.sockets) - {first})
    assert "#1" in slack.command("1 2 3").text


@pytest.mark.parametrize("step", ["apps.connections.open", "handshake"])
@pytest.mark.parametrize("when", ["at the start", "later"])
def test_connecting_waits_as_long_as_slack_asks(fake, start_bot, step, when):
    fake.retry_after = 2
    if when == "later":
        [first] = start_bot().until(lambda: list(fake.sockets))
        fake.calls.clear()
        fake.faults[step].append(429)
        first.close()
    else:
        fake.faults[step].append(429)
        start_bot()
    fake.until(lambda: [name for name, _ in fake.calls].count(step) == 2)
    refused, again = (at for name, at in fake.calls if name == step)
    assert again - refused >= 2  # A slow machine can only make this more true.


def test_a_frame_that_is_no_envelope_costs_only_its_connection(slack):
    [first] = slack.until(lambda: list(slack.sockets))
    first.send("[]")
    slack.until(lambda: set(slack.sockets) - {first})
    assert "#1" in slack.command("1 2 3").text


def test_an_answer_whose_connection_has_gone_is_sent_another_way(slack):
    slack.delays["users.info"] = 1
    slack.send("slash_commands", slack.command_payload("s 8 10 12"))
    slack.until(lambda: "users.info" in dict(slack.calls))
    slack.sockets[0].close()
    assert "s #1" in slack.after(1, "CMAIN").text


def test_a_socket_that_answers_no_pings_is_replaced(start_bot):
    slack = start_bot(socket_ping_seconds=0.3)
    [first] = slack.until(lambda: list(slack.sockets))
    with first.protocol_mutex:  # it can now neither read nor answer
        slack.until(lambda: set(slack.sockets) - {first})
    assert "#1" in slack.command("1 2 3").text


def test_sigterm_finishes_the_work_in_hand_and_the_log_keeps_secrets(fake, evalbot, tmp_path):
    url = os.environ["EVALBOT_DATABASE_URL"]
    settings = fake.environment | {"SLACK_CLIENT_ID": "1", "SLACK_CLIENT_SECRET": "2"}
    with Server(
        tmp_path, EVALBOT_DATABASE_URL=url, EVALBOT_LOG_LEVEL="DEBUG", **settings
    ) as server:
        fake.command("tp=pasted-text")
        with locked(url):
            command = fake.command("s 8 10 12 note=pasted-text")
            server.process.terminate()
            fake.until(lambda: any("Finishing" in line for line in server.log))
        assert server.process.wait(30) == 0
    assert "s #1" in command.message(2).text
    assert all(json.loads(line)["message"] for line in server.log)
    assert not re.search("pasted-text|xoxb|xapp|ticket", "".join(server.log))


def test_numbers_that_could_not_be_saved_are_not_shared(own_postgres, slack):
    own_postgres.crash()
    assert "recall 40.0% (not saved)" in slack.command("share s 8 10 12").text
    assert slack.seen_in("CMAIN") == []
