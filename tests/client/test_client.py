import json
import os
import shutil
import subprocess
import sys
import tomllib
import urllib.request
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from evalbot_client import Client, Question, Refusal, Unavailable, _wire

from tests.support.postgres import free_port
from tests.support.processes import ROOT


@pytest.fixture
def client(slack, evalbot, monkeypatch):
    monkeypatch.setenv("EVALBOT_TOKEN", evalbot("token s")["token"])
    monkeypatch.setenv("EVALBOT_URL", f"http://127.0.0.1:{slack.ports[0]}")
    return Client()


def test_it_takes_what_a_notebook_has(client):
    first = client.record(tp=np.int64(8), fp=10.0, fn=12, note='say "k=3" \\')
    assert (first["suite"], first["note"], first["measures"]["recall"]) == (
        "s",
        'say "k=3" \\',
        0.4,
    )
    assert first._repr_markdown_().startswith("### Precision 44.4%")
    assert client.record(retrieved=np.array([1, 2]), relevant={2: 3})["found"] == ["2"]
    rows = {"qid": [1, 1], "docno": ["d1", "d2"], "score": np.array([0.2, 0.9], "float32")}
    for run in (pd.DataFrame(rows), pl.DataFrame(rows), {np.int64(1): ("d2", "d1")}):
        assert client.record(run=run, judgments={1: {"d1": 1}})["measures"]["RR"] == 0.5
    found = client.record(
        y_true=pd.Series([1.0, 0.0, 1.0]),
        y_pred=np.array([True, True, False]),
        score=pl.Series([0.9, 0.6, 0.4]),
    )
    assert (found["measures"]["recall"], found["measures"]["roc_auc"]) == (0.5, 0.5)


def test_a_failed_gate_is_a_result_and_a_refusal_is_not(client):
    assert not client.gate(tp=1, fp=1, fn=9, min={"recall": 0.5})["passed"]
    with pytest.raises(Refusal, match="negative"):
        client.record(tp=-1, fp=1)
    with pytest.raises(Refusal, match="token can't use delete"):
        client.command("delete 1")
    with pytest.raises(Refusal, match="only the suite s"):
        client.command("history other")
    with pytest.raises(Question) as asked:
        client.record(y_true=["a", "b"], y_pred=["a", "a"])
    assert (
        client.record(y_true=["a", "b"], y_pred=["a", "a"], **asked.value.choices[0]["options"])[
            "positive"
        ]
        == "a"
    )


def test_a_retry_after_a_lost_answer_stores_once(client, monkeypatch):
    once, lost = _wire._once, [(_wire.problem("lost", 3), 0)]

    def losing_the_first(*arguments):
        answer = once(*arguments)
        return lost.pop() if lost else answer

    monkeypatch.setattr(_wire, "_once", losing_the_first)
    assert client.record(tp=1, fp=1)["id"] == 1
    assert client.command("history")["total"] == 1


def test_it_sends_no_file_that_the_words_do_not_name(client, monkeypatch):
    Path("secret").write_text("x")
    asking = _wire.Result({"kind": "files", "files": ["secret"], "most_bytes": 9}, "", "", 2)
    monkeypatch.setattr(_wire, "_once", lambda *_: (asking, 0))
    with pytest.raises(Refusal, match="does not name it"):
        client.command("history")


def test_no_server_is_unavailable(monkeypatch):
    monkeypatch.setattr(_wire, "PAUSES", ())
    with pytest.raises(Unavailable):
        Client(f"http://127.0.0.1:{free_port()}", "t").record(tp=1, fp=1)


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    """An environment that has the client's wheel, and nothing else."""
    folder = tmp_path_factory.mktemp("client")
    shutil.copytree(ROOT / "client", folder / "source")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    install = [
        "-m",
        "pip",
        "--python",
        folder / "env/bin/python",
        "install",
        "-q",
        folder / "source",
    ]
    subprocess.run([sys.executable, *install], check=True, capture_output=True)
    assert sum(each.stat().st_size for each in (folder / "env/lib").rglob("*")) < 2**20
    return folder / "env/bin"


def run(*command):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("search/gate.py", "| garden (8) |"),
        ("rag/record.py", "Gate passed"),
        ("classifier/record.py", "Cut at 0."),
    ],
)
def test_each_example_runs_with_the_client_alone(client, alone, script, expected):
    done = run(alone / "python", ROOT / "examples" / script)
    assert expected in done.stdout, done.stderr


def test_the_script_reports_a_gate_in_markdown(client, alone):
    at, script = ROOT / "examples/search", alone / "evalbot-client"
    first = run(
        script, "--json", f"run={at}/bm25.run", f"judgments={at}/qrels.txt", "note=two words"
    )
    assert json.loads(first.stdout)["note"] == "two words"
    done = run(
        script, "--markdown", "gate", "s", f"run={at}/broken.run", "tag=pr-1", "max_drop=0.02"
    )
    assert done.returncode == 1
    assert all(
        each in done.stdout for each in ("### 🔴 Gate failed", "| Recall |", "queries got worse")
    )
    assert run(script, "run=missing.run").returncode == 2
    version = tomllib.loads((ROOT / "client/pyproject.toml").read_text())["project"]["version"]
    assert run(script, "--version").stdout == f"evalbot-client {version}\n"


def test_peoples_text_stays_text_in_markdown(evalbot):
    text = evalbot.run(
        ["--markdown", "8 10 12", "note=@bob [a](https://b.c) <img src=x> `c` #12 | **d**"]
    )
    assert (
        "@\u2060bob \\[a\\](https:\u2060//b.c) \\<img src=x\\> \\`c\\` #\u206012 \\| \\*\\*d\\*\\*"
        in text
    )


def test_a_projects_own_models_and_bot_do_not_break_the_command():
    for name in ("models", "bot", "migrations"):
        Path(name).mkdir()
        Path(name, "__init__.py").write_text("raise SystemExit(9)")
    command = [Path(sys.executable).with_name("evalbot"), "8 10 12"]
    assert (
        subprocess.run(
            command, env=os.environ | {"PYTHONPATH": "."}, capture_output=True
        ).returncode
        == 0
    )


def test_a_token_exports_its_own_suite_at_every_door(client, evalbot, monkeypatch):
    with monkeypatch.context() as local:
        local.delenv("EVALBOT_URL")
        local.delenv("EVALBOT_TOKEN")
        evalbot("other tp=1 fp=2 fn=3")
    client.record(run={"-é": ["a", "b"], "007": ["b"]}, judgments={"-é": {"b": 1}, "007": {"b": 1}})
    found = client.rows(measures=["RR"])
    assert [(row["id"], row["query"], row["value"]) for row in found] in (
        [(2, "-é", 0.5), (2, "007", 1.0)],
        [(2, "007", 1.0), (2, "-é", 0.5)],
    )
    assert pl.DataFrame(found)["value"].mean() == pd.DataFrame(found)["value"].mean() == 0.75
    whole = client.command("export s per_query=yes")
    assert whole["content"] == whole.text
    assert evalbot.run("export s per_query=yes") == whole.text.replace("\r\n", "\n")
    asked = urllib.request.Request(
        f"{os.environ['EVALBOT_URL']}/api/v1/export?per_query=yes",
        headers={"Authorization": f"Bearer {os.environ['EVALBOT_TOKEN']}"},
    )
    with _wire.opener().open(asked) as response:
        assert response.headers["Content-Type"] == "text/csv; charset=utf-8"
        assert response.read().decode() == whole.text
    for words in ("export other", "export o*", "export 1", "export 1 per_query=yes"):
        with pytest.raises(Refusal):
            client.command(words)
    for words in ("export all", "export everything as a spreadsheet"):
        assert [line[:2] for line in client.command(words).text.splitlines()] == ["id", "2,"]


def test_the_readmes_three_lines_plot_a_slice(client):
    queries = [{"query_id": "q1", "text": "hot", "category": "heat"}]
    judgments = {"q1": {"b": 1}, "q2": {"b": 1}}
    for day, results in (("2020-01-01", ["b"]), ("2020-01-02", ["a", "x", "b"])):
        run = {"q1": results, "q2": ["z"]}
        client.record(run=run, judgments=judgments, queries=queries, date=day)
    readme = (ROOT / "client/README.md").read_text()
    [code] = [part for part in readme.split("```") if ".plot(" in part]
    *lines, last = code.splitlines()[1:]
    names = {"client": client}
    exec("\n".join(lines), names)
    assert [*eval(last, names).lines[0].get_ydata()] == [1, 0.5]
