"""A server keeps a child for the next request, which must not be able to tell."""

import datetime as dt
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import psycopg
import pytest

from bot.commands.parse import parse
from bot.errors import Fault, NotFound, StoppedShort, TooLarge
from bot.jobs.child import Children
from bot.settings import load_settings
from bot.values.people import TERMINAL
from tests.support import child_work
from tests.support.processes import Server

MIB = 2**20


@pytest.fixture
def children():
    with Children(load_settings()) as children:
        yield children


def answer(children, words):
    return children.answer(parse(words).request, TERMINAL, None)


def is_running(process_id):
    try:
        return psutil.Process(process_id).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def children_of(server):
    """They are copies of a process that the server starts."""
    return [child.pid for each in server.children() for child in each.children()]


def named_pipe(path):
    os.mkfifo(path)
    return path


def test_one_child_does_one_piece_of_work_after_another(children):
    first = children.run(child_work.process_id)
    assert children.run(child_work.process_id) == first != os.getpid()


def test_an_error_is_raised_and_the_child_goes_on(children):
    first = children.run(child_work.process_id)
    with pytest.raises(NotFound):
        answer(children, "show 57")
    with pytest.raises(Fault):
        children.run(child_work.crash)
    assert children.run(child_work.process_id) == first


def test_a_childs_priority_is_lowered_once(children):
    lowered = min(os.nice(0) + 10, 19)
    assert [children.run(child_work.niceness) for _ in range(2)] == [lowered, lowered]


def test_a_language_is_not_carried_over(children):
    children.run(partial(child_work.start_speaking, "id"))
    assert children.run(child_work.language) == "en"


def test_the_categories_of_one_file_are_not_carried_over(children):
    codes = [children.run(partial(child_work.code_of_a_category, name)) for name in ("cat", "dog")]
    assert codes == [0, 0]


def test_each_request_reads_the_clock(children):
    first, between = children.run(child_work.now), dt.datetime.now(dt.UTC)
    assert first <= between <= children.run(child_work.now)


def test_a_kept_child_sees_what_others_changed(database, slack, evalbot):
    evalbot("search 8 10 12")
    assert "search #1" in slack.command("show 1").text
    evalbot("rename search ranking")
    assert "ranking #1" in slack.command("show 1").text
    evalbot("purge suite ranking --yes")
    assert "no evaluation #1" in slack.command("show 1").text


def test_an_idle_child_holds_no_transaction_and_replaces_a_lost_connection(
    postgres, evalbot, monkeypatch
):
    monkeypatch.setenv("EVALBOT_DATABASE_URL", url := postgres.migrated_database())
    others = (
        "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() "
        "AND backend_type = 'client backend'"
    )
    with Children(load_settings()) as children, psycopg.connect(url, autocommit=True) as admin:
        assert answer(children, "s 8 10 12").id == 1
        assert set(admin.execute(f"SELECT state {others}")) == {("idle",)}
        admin.execute(f"SELECT pg_terminate_backend(pid, 20000) {others}")
        assert answer(children, "s 8 10 12").id == 2


@pytest.mark.parametrize(("cap", "growth"), [(8192 * MIB, 256 * MIB), (640 * MIB, 100 * MIB)])
def test_a_child_that_has_grown_answers_and_ends(monkeypatch, cap, growth):
    monkeypatch.setenv("EVALBOT_MAX_MEMORY_BYTES", str(cap))
    with Children(load_settings()) as children:
        first = children.run(child_work.process_id)
        assert children.run(partial(child_work.grow, growth)) == first
        assert not is_running(first)
        assert children.run(child_work.process_id) != first


def test_the_cap_holds_for_a_kept_child(monkeypatch):
    monkeypatch.setenv("EVALBOT_MAX_MEMORY_BYTES", str(640 * MIB))
    with Children(load_settings()) as children:
        first = children.run(child_work.process_id)
        with pytest.raises(TooLarge, match="640 MiB"):
            children.run(partial(child_work.grow_until_stopped, 640 * MIB))
        assert not is_running(first)
        assert children.run(child_work.process_id) != first


def test_a_child_that_is_killed_at_work_leaves_no_files_and_is_replaced(children, tmp_path):
    first = children.run(child_work.process_id)
    with pytest.raises(StoppedShort):
        children.run(partial(child_work.be_killed_holding_a_folder, note := tmp_path / "note"))
    assert not Path(note.read_text()).exists()
    assert children.run(child_work.process_id) != first


def test_a_child_that_was_killed_while_idle_fails_no_request(children):
    first = psutil.Process(children.run(child_work.process_id))
    first.kill()
    first.wait(20)
    assert children.run(child_work.process_id) != first.pid


def test_work_at_the_same_time_gets_another_child_and_the_spare_one_goes_idle(children, tmp_path):
    pipe = named_pipe(tmp_path / "pipe")
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(children.run, partial(child_work.wait_at, pipe))
        with pipe.open("w"):
            spare = children.run(child_work.process_id)
    assert children.run(child_work.process_id) == waiting.result() != spare


def test_only_children_that_have_been_idle_for_long_enough_are_ended(children):
    first = children.run(child_work.process_id)
    children.end_idle(seconds=3_600)
    assert is_running(first)
    children.end_idle(seconds=0)
    assert not is_running(first)


def test_stopping_ends_the_idle_at_once_and_the_busy_when_they_have_answered(tmp_path):
    pipe, children = named_pipe(tmp_path / "pipe"), Children(load_settings())
    with ThreadPoolExecutor(1) as thread:
        busy = thread.submit(children.run, partial(child_work.wait_at, pipe))
        with pipe.open("w"):
            with children:
                idle = children.run(child_work.process_id)
            assert not is_running(idle)
    assert not is_running(busy.result())


def test_a_server_ends_its_idle_children(start_bot, monkeypatch):
    monkeypatch.setattr("bot.jobs.clock._TICK_SECONDS", 0.05)
    slack = start_bot()
    slack.command("suites").message()
    [child] = children_of(psutil.Process())
    monkeypatch.setattr("bot.jobs.clock.IDLE_SECONDS", 0)
    assert slack.until(lambda: not is_running(child))


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_no_child_outlives_its_server(fake, tmp_path, stop, status):
    settings = fake.environment | {"EVALBOT_DATABASE_URL": os.environ["EVALBOT_DATABASE_URL"]}
    with Server(tmp_path, EVALBOT_ACK_SECONDS=15, **settings) as server:
        for _ in range(2):
            fake.command("suites").message()
        [child] = children_of(psutil.Process(server.process.pid))
        server.process.send_signal(stop)
        assert server.process.wait(60) == status
        fake.until(lambda: not is_running(child))
