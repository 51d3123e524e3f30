import json
import re
import shlex
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.cli.main import OPERATORS
from bot.cli.operator import operator
from bot.commands.requests import VERBS
from bot.metrics.measures import examples
from bot.settings import Settings
from tests.support.postgres import free_port
from tests.support.processes import ROOT, environment


def test_the_card(evalbot):
    evalbot("search 10 10 10")
    text = evalbot.run("search tp=8 fp=10 fn=12 note='two words'")
    assert text.startswith("Precision 44.4%, recall 40.0%\n")
    for expected in (
        "precision down from 50.0%",
        "8 of the 18 results",
        "TN unknown",
        "search #2",
        "note: two words",
    ):
        assert expected in text
    assert "24.6–66.3" not in text
    assert "24.6–66.3" in evalbot.run("show 2 --details")


def test_undefined_and_unknown_are_told_apart(evalbot):
    assert "Precision undefined, recall unknown" in evalbot.run("tp=0 fp=0 tn=3")


def test_each_argument_is_one_word(evalbot):
    found = evalbot(["retrieved=red shoes.pdf,b", "relevant=red shoes.pdf", "note=tp=3 'x' \"y\""])
    assert (found["found"], found["note"]) == (["red shoes.pdf"], "tp=3 'x' \"y\"")


def test_a_questions_choices_can_be_copied_into_a_shell(evalbot):
    text = evalbot.run(["s", "70 10 12 8", "note=it's $HOME"])
    assert evalbot.status == 2
    found = evalbot(shlex.split(re.search(r"evalbot (.*)", text)[1]))
    assert (found["id"], found["counts"]["tp"], found["note"]) == (1, 8, "it's $HOME")


def test_a_note_cannot_drive_the_terminal(evalbot):
    evalbot(["1", "2", "3", "note=\x1b]0;x\x07\x9b"])
    for command in ("show 1", "history"):
        assert "\\x1b]0;x\\x07\\x9b" in evalbot.run(command)


def test_with_the_database_down_the_numbers_still_come(evalbot, monkeypatch):
    monkeypatch.setenv("EVALBOT_DATABASE_URL", f"postgres://me:hunter2@127.0.0.1:{free_port()}/x")
    found = evalbot("8 10 12", status=3)
    assert (found["saved"], found["id"], found["measures"]["recall"]) == (False, None, 0.4)
    assert "hunter2" not in evalbot.run("history")
    assert evalbot.status == 3


def test_a_bad_setting_is_named_without_its_value(evalbot, monkeypatch):
    monkeypatch.setenv("EVALBOT_DATABASE_URL", "mysql://me:hunter2@host/x")
    message = evalbot.refusal("history")
    assert "EVALBOT_DATABASE_URL" in message
    assert "hunter2" not in message


@pytest.mark.parametrize("words", ["share 1", "watch s", "upload s"])
def test_what_needs_slack_says_so(evalbot, words):
    assert "needs Slack" in evalbot.refusal(words)


def test_every_verb_and_measure_has_help(evalbot):
    assert "TP / (TP + FP)" in evalbot("help precision")["text"]
    for topic in [*VERBS, *examples(), "counts", "lists", "files", "options", "verbs", "measures"]:
        assert len(evalbot(["help", topic])["text"]) > 40
    assert evalbot("help precison", status=2)["choices"][0]["command"] == "help precision"


def test_serve_without_tokens_prints_the_steps(evalbot):
    assert "evalbot manifest" in evalbot.run("serve")
    assert evalbot.status == 2


def test_the_manifests_link_carries_the_manifest(evalbot, monkeypatch):
    monkeypatch.setenv("EVALBOT_COMMAND", "/score")
    found = evalbot("manifest --url https://bot.example")
    assert (
        json.loads(parse_qs(urlsplit(found["link"]).query)["manifest_json"][0]) == found["manifest"]
    )
    [command] = found["manifest"]["features"]["slash_commands"]
    assert (command["command"], command["url"]) == ("/score", "https://bot.example/slack/events")


def test_env_example_lists_every_setting():
    listed = set(re.findall(r"(?m)^#? ?([A-Z_]+)=", (ROOT / ".env.example").read_text()))
    fields = Settings.model_fields.items()
    assert listed >= {field.validation_alias or f"EVALBOT_{name.upper()}" for name, field in fields}


def test_a_typed_command_loads_no_heavy_library(evalbot, tmp_path):
    evalbot("migrate")
    env = environment(EVALBOT_DATABASE_URL=f"sqlite:///{tmp_path}/evalbot.db")
    command = [sys.executable, "-X", "importtime", "-m", "bot", "8 10 12"]
    imports = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stderr
    assert "sqlalchemy" in imports
    assert not re.search(
        r"\| +(polars|numpy|scipy|matplotlib|alembic|fastapi|slack_sdk)$", imports, re.M
    )


def test_the_way_in_knows_every_command_of_the_operator():
    assert set(OPERATORS) == set(operator.commands)


def test_help_loads_no_library_but_click():
    code = (
        "import sys, atexit, evalbot; atexit.register(lambda: print(*sys.modules)); evalbot.main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, "help"],
        env=environment(),
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = set(done.stdout.splitlines()[-1].split())
    assert loaded & {"click", "pydantic", "sqlalchemy", "numpy", "polars", "psutil"} == {"click"}
