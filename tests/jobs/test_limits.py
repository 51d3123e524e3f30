"""One request must not hurt the rest."""

import errno
import io
import json
import pickle
import socket
import subprocess
import threading
from pathlib import Path

import httpx
import polars as pl
import psycopg
import pytest
import xlsxwriter

from bot.cli.serve import serving
from bot.errors import Refusal, Unavailable
from bot.jobs.pools import BoundedPool
from bot.metrics.predictions import Predictions
from bot.scoring.adapting import of_predictions
from bot.settings import load_settings
from bot.store.rescoring import Purged
from bot.values.scores import Kind
from tests.support.processes import EVALBOT, environment


def swelling_workbook():
    """A few hundred KiB, which hold one long string 20,000 times."""
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["y_true", "y_pred", "text"])
        for row in range(1, 20_000):
            sheet.write_row(row, 0, [1, 1, "x" * 30_000])
    return content.getvalue()


def test_work_past_the_memory_cap_is_refused_at_the_server_and_the_terminal(start_bot, evalbot):
    Path("big.xlsx").write_bytes(swelling_workbook())
    slack, token = start_bot(max_memory_bytes=300 * 2**20), evalbot("token s")["token"]
    answer = httpx.post(
        f"http://127.0.0.1:{slack.ports[0]}/api/v1/evaluations",
        files={"predictions": Path("big.xlsx").read_bytes()},
        headers={"Authorization": f"Bearer {token}"},
        timeout=120,
    )
    assert (answer.status_code, "EVALBOT_MAX_MEMORY_BYTES" in answer.text) == (413, True)
    env = environment(EVALBOT_MAX_MEMORY_BYTES=300 * 2**20)
    done = subprocess.run(
        [*EVALBOT, "--json", "predictions=big.xlsx", "save=no"], env=env, capture_output=True
    )
    assert (done.returncode, "300 MiB" in json.loads(done.stdout)["message"]) == (2, True)


def categorical():
    ids = pl.Series(["x" * 30_000], dtype=pl.Categorical).gather([0] * 100_000)
    pl.DataFrame({"qid": ids, "docid": ids, "rank": 1}).write_parquet(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (lambda: b"q Q0 d 1 1 t " * 100_000, "first line is over"),
        (lambda: b"q Q0 d 1 1 t\n" * 99 + b"q Q0 d 1 1 t " * 400_000, "A line is over"),
        (lambda: b"q Q0 " + b"d" * 4_001 + b" 1 1 t\n", "4,000 characters"),
        (lambda: b'{"q": ' + b'{"a": ' * 600 + b"1" + b"}" * 601, "nested more than 32"),
        (lambda: b'{"q": ' + b"[" * 600 + b"1" + b"]" * 600 + b"}", "nested more than 32"),
        (categorical, "over the limit"),
    ],
)
def test_a_line_an_id_and_nesting_have_limits(evalbot, content, said):
    Path("run").write_bytes(content())
    assert said in evalbot.refusal("run=run")


def test_a_locked_suite_holds_up_no_other(postgres, start_bot, evalbot, monkeypatch):
    monkeypatch.setenv("EVALBOT_DATABASE_URL", url := postgres.new_database())
    slack = start_bot(ack_seconds=0.05)
    evalbot("stuck 1 1 1")
    with psycopg.connect(url) as connection:
        connection.execute("SELECT 1 FROM suites FOR UPDATE")
        for _ in range(40):
            slack.send("slash_commands", slack.command_payload("stuck 1 1 1"))
            slack.say("stuck 1 1 1", user="UBOB")
        slack.command("free 8 10 12")
        slack.say("free 8 10 12")
        slack.until(lambda: sum("free #" in json.dumps(each.body) for each in slack.posts) == 2, 20)


@pytest.mark.parametrize("fake", ["socket", "http"], indirect=True)
def test_when_it_is_behind_the_ack_comes_first_and_nothing_is_lost(slack, evalbot, monkeypatch):
    for transport in ("socket_mode", "signed_http"):
        monkeypatch.setattr(f"bot.slack.{transport}.BEHIND", -1)
    command = slack.command("s 8 10 12")
    assert "will follow" in command.text
    assert "s #1" in command.message(2).text


def test_a_full_temporary_folder_is_no_fault_of_the_input(evalbot, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("tempfile.mkdtemp", full)
    assert "folder is full" in evalbot("run=-", status=3, stdin="q Q0 d 1 1 t")["message"]


def test_files_that_a_killed_process_left_are_removed(tmp_path):
    leaves = "from bot.scratch import *; made = scratch_folder(); made.__enter__(); os._exit(0)"
    env = environment(TMPDIR=(folder := tmp_path / "tmp"))
    folder.mkdir()
    subprocess.run([EVALBOT[0], "-c", leaves], env=env, check=True)
    assert len(list(folder.iterdir())) == 1
    subprocess.run([*EVALBOT, "run=missing", "save=no"], env=env, capture_output=True)
    assert list(folder.iterdir()) == []


def test_a_stalled_client_does_not_keep_the_server_from_stopping(fake, evalbot, monkeypatch):
    monkeypatch.setattr("bot.api.stalls.SECONDS_WHEN_STOPPING", 1)
    with socket.socket() as stalled, serving(load_settings()) as port:
        stalled.connect(("127.0.0.1", port))
        token = evalbot("token s")["token"]
        head = ["POST /api/v1/evaluations HTTP/1.1", "Host: x", f"Authorization: Bearer {token}"]
        head += ["Content-Type: application/json", "Content-Length: 99"]
        stalled.sendall("\r\n".join([*head, "", "{"]).encode())
        fake.until(lambda: evalbot("tokens s")["tokens"][0]["used_at"])
    assert not [each for each in threading.enumerate() if each.name == "http"]


def test_one_suite_cannot_fill_the_queue():
    pool, go = BoundedPool("test", threads=2, most_waiting=2, for_one_key=1), threading.Event()
    try:
        for _ in range(3):
            pool.submit(go.wait, "busy")
        with pytest.raises(Unavailable):
            pool.submit(go.wait, "busy")
        assert pool.submit(lambda: "answered", "other").result(20) == "answered"
    finally:
        go.set()
        pool.finish()


def test_an_error_comes_back_from_a_child_as_it_was():
    back = pickle.loads(pickle.dumps(Purged(7)))
    assert (type(back), back.example) == (Purged, None)
    assert str(back) == "The rankings of #7 were purged, so it can't be scored again."


def test_a_regressions_output_is_refused_for_its_many_classes():
    labels = [f"c{number}" for number in range(70_000)]
    with pytest.raises(Refusal, match="70,000 classes"):
        of_predictions(Predictions(labels, labels), Kind.PREDICTIONS)
