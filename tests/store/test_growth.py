"""A command does the same work however long the history is, counted in SQLite's own steps."""

import datetime as dt
from pathlib import Path

from sqlalchemy import Engine, event

COMMANDS = (
    "s 80 20 20",
    "s 80 20 20 tag=pr-1",
    "trend s 30d",
    "trend s 30d by=day",
    "history s",
    "history s tag=none",
    "show 1",
    "compare s",
    "why s",
    "status",
    "gate s max_drop=0.1",
    "leaderboard s",
    "configure s",
    "baseline 1",
    "delete 2",
    "restore 2",
)


def steps_of(evalbot, command):
    steps = []

    def count(connection, _):
        connection.set_progress_handler(lambda: steps.append(1), 10)

    event.listen(Engine, "connect", count)
    try:
        evalbot(command)
    finally:
        event.remove(Engine, "connect", count)
    return len(steps)


def add_old_rows(evalbot, year, rows):
    hours = (dt.datetime(year, 1, 1, tzinfo=dt.UTC) + dt.timedelta(hours=n) for n in range(rows))
    lines = (f"{at.isoformat()},{80 + at.hour % 2},20,20" for at in hours)
    Path("old.csv").write_text("\n".join(["date,tp,fp,fn", *lines]))
    evalbot("load old.csv --suite s")


def test_no_command_reads_the_whole_history(evalbot):
    for _ in range(3):
        evalbot("s 80 20 20")
    add_old_rows(evalbot, 2021, 100)
    short = {command: steps_of(evalbot, command) for command in COMMANDS}
    add_old_rows(evalbot, 2020, 4_000)
    long = {command: steps_of(evalbot, command) for command in COMMANDS}
    assert min(short.values()) > 0
    assert {c: (short[c], long[c]) for c in COMMANDS if long[c] > 2 * short[c] + 100} == {}
