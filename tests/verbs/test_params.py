import csv
import io
import json
from pathlib import Path

import httpx
import pytest
from evalbot_client import Client
from hypothesis import given
from hypothesis import strategies as st

from bot.commands.params import checked_params
from bot.commands.parse import parse
from bot.commands.requests import Record
from bot.commands.write import write
from bot.metrics.counts import Counts
from tests.support.alerts import posted
from tests.support.runs import files, judgments, run

GOOD, BAD = "tp=800 fp=200 fn=200", "tp=600 fp=200 fn=400"


@pytest.mark.parametrize(
    ("typed", "params"),
    [
        ("model:small,top_k:5", {"model": "small", "top_k": "5"}),
        ("model:llama3:8b,layers:64,32", {"model": "llama3:8b", "layers": "64,32"}),
        ("k:5,tag:x,tp:3,recall:0.9", {"k": "5", "tag": "x", "tp": "3", "recall": "0.9"}),
        ("Model:GPT, lr:1e-3", {"Model": "GPT", "lr": "1e-3"}),
        ("hosts:http://a,http://b", {"hosts": "http://a,http://b"}),
        ("""'{"p": "Be brief, tone: dry", "n": 5}'""", {"p": "Be brief, tone: dry", "n": "5"}),
    ],
)
def test_params_are_kept_as_typed_and_change_nothing_else(typed, params):
    found = parse(f"s tp=8 fp=10 fn=12 params={typed}", "s").request
    assert found == Record("s", Counts(8, 10, 12), params=tuple(params.items()))


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("small", "a name, a colon and a value"),
        ("model:,k:5", "a name, a colon and a value"),
        ("a:1,a:2", "twice"),
        ('{"a": 1, "a": 2}', "twice"),
        ('{"a": ', "no JSON object"),
        ('{"a": "\\u0000"}', "NUL"),
        ("a:" + "x" * 201, "over 200"),
        ("a" * 65 + ":1", "1 to 64"),
        (",".join(f"p{number}:1" for number in range(51)), "at most 50"),
    ],
)
def test_what_cannot_be_kept_whole_is_refused(evalbot, typed, reason):
    assert reason in evalbot.refusal(["s", "8", "10", "12", f"params={typed}"])


def test_a_param_with_an_equals_sign_is_not_taken_for_an_option(evalbot):
    said = evalbot.refusal("'s retrieved=a,b relevant=a params=model:small,top_k=1'")
    assert "and a colon after" in said


@given(
    st.dictionaries(
        st.sampled_from(["k", "tag", "a b", "-x", "é"]),
        st.text("a1:,/ \"'\\{`=\n", max_size=12),
        min_size=1,
    )
)
def test_a_button_carries_any_params(params):
    request = Record("s", Counts(8, 10, 12), params=checked_params(params.items()))
    assert parse(write(request), "s").request == request


def test_a_dict_becomes_text_in_the_api_and_the_client(slack, evalbot):
    params = {"k": 5, "t": 0.7, "on": True, "seed": None, "p": 'say "a", b: c', "l": [1, 2]}
    text = {"k": "5", "t": "0.7", "on": "true", "seed": "null", "p": 'say "a", b: c', "l": "[1, 2]"}
    url, token = f"http://127.0.0.1:{slack.ports[0]}", evalbot("token s")["token"]
    answer = httpx.post(
        f"{url}/api/v1/evaluations",
        headers={"Authorization": f"Bearer {token}"},
        json={"counts": {"tp": 8, "fp": 10, "fn": 12}, "params": params},
        timeout=60,
    )
    assert answer.json()["params"] == text
    client = Client(url, token)
    gate = client.gate(tp=8, fp=10, fn=12, tag="pr-1", params=params | {"k": 6})
    assert gate["params"] == {"k": {"before": "5", "after": "6"}}
    assert client.record(tp=8, fp=10, fn=12, params={})["params"] == {}


def test_compare_and_the_gate_name_what_was_changed_added_and_removed(evalbot, database):
    first = evalbot.run(f"s {files(run=run(), judgments=judgments())} params=model:large,k:5,old:1")
    assert "model: large, k: 5, old: 1" in first
    gate = f"gate s {files(run=run(hurt=6))} tag=pr-1 params=model:small,k:5,new:2"
    changes = {
        "model": {"before": "large", "after": "small"},
        "new": {"before": None, "after": "2"},
        "old": {"before": "1", "after": None},
    }
    assert evalbot(gate, status=1)["params"] == evalbot("compare 1 2")["params"] == changes
    for words in (gate, "compare 1 2"):
        assert "model: large → small, new: not set → 2, old: 1 → not set" in evalbot.run(words)


def test_long_values_are_shown_where_they_differ_and_whole_in_details(evalbot):
    for end in ("kind", "brief"):
        evalbot(f"s {GOOD} params=prompt:{'x' * 100}{end}")
    assert "prompt: …xxxxxxxxxxkind → …xxxxxxxxxxbrief" in evalbot.run("compare 1 2")
    assert "x" * 100 + "brief" in evalbot.run("compare 1 2 --details")


def test_the_alert_and_why_name_the_change_at_the_onset_and_not_a_later_one(slack, evalbot):
    slack.command("watch s new=yes")
    for model in ["tiny"] * 7 + ["large"]:
        evalbot(f"s {GOOD} params=model:{model},k:5")
    slack.command(f"s {BAD} params=model:small,k:5")
    assert any("It began with model: large → small." in each.text for each in posted(slack))
    evalbot(f"s {BAD} params=model:small,k:9")
    assert evalbot("why s")["params"] == {"model": {"before": "large", "after": "small"}}


@pytest.mark.parametrize("copy", ["copy.csv", "copy.gz"])
def test_params_survive_export_and_backup(evalbot, monkeypatch, tmp_path, copy):
    params = [{"Model": "=a,b", "tp": "-1", "recall": "0.1"}, {}, {"stop": '""'}]
    for each in params:
        evalbot(["s", "8", "10", "12", f"params={json.dumps(each)}"])
    Path("copy.csv").write_text(text := evalbot.run("export s"))
    assert [row["params.Model"] for row in csv.DictReader(io.StringIO(text))] == ["'=a,b", "", ""]
    evalbot("backup copy.gz")
    monkeypatch.setenv("EVALBOT_DATABASE_URL", f"sqlite:///{tmp_path}/other.db")
    assert "params" not in evalbot.run(f"load {copy}")
    assert [evalbot(f"show {number}")["params"] for number in (1, 2, 3)] == params


def test_a_param_that_is_a_secret_is_never_stored(evalbot):
    given = "OPENAI_API_KEY:sk-1,hf_token:x,db:postgres://me:pw@host/db,max_tokens:5,eos_token:E"
    assert evalbot(f"s {GOOD} params={given}")["params"] == {
        "OPENAI_API_KEY": "[hidden]",
        "hf_token": "[hidden]",
        "db": "postgres://[hidden]@host/db",
        "max_tokens": "5",
        "eos_token": "E",
    }


def test_a_param_after_a_space_is_not_taken_for_an_option(evalbot):
    refusal = evalbot("s retrieved=a,b,c relevant=a params=model:small top_k:2", status=2)
    assert "put a comma before it" in refusal["message"]
