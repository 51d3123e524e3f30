"""A command does the same work however long the history is, counted in SQLite's own steps."""

import datetime as dt
import json
from pathlib import Path

from sqlalchemy import Engine, event

from bot.commands.requests import Watch
from bot.service import Service
from bot.settings import load_settings
from bot.store import inbox
from bot.store.queue import JobKind, take
from bot.values.people import Asker, Role
from bot.verbs.report.work import report_for_a_channel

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


def test_the_digest_takes_as_many_statements_for_many_suites_as_for_few(evalbot):
    today = dt.datetime.now(dt.UTC).date()
    Path("qrels.json").write_text(json.dumps({f"q{n}": {"a": 1} for n in range(20)}))
    member = Asker(Role.MEMBER, "U1", "C1")

    def digest_with(service, numbers):
        for number in numbers:
            for days, found in ((9, "a"), (8, "a"), (0, "x")):
                Path("run.json").write_text(
                    json.dumps({f"q{n}": [found if n else "a"] for n in range(20)})
                )
                evalbot(
                    f"s{number} run=run.json judgments=qrels.json date={today - dt.timedelta(days)}"
                )
            service.answer(Watch(f"s{number}", min=(("recall", 0.5),)), member)
        statements = []

        def count(*_):
            statements.append(1)

        event.listen(Engine, "before_cursor_execute", count)
        digest = report_for_a_channel(service.context(member), "weekly")
        event.remove(Engine, "before_cursor_execute", count)
        assert {each.course.first.at.date() for each in digest.entries} == {today - dt.timedelta(8)}
        return len(digest.entries), len(statements)

    with Service(load_settings()) as service:
        (few, for_few), (many, for_many) = (
            digest_with(service, [1]),
            digest_with(service, [2, 3, 4]),
        )
    assert (few, many, for_many) == (1, 4, for_few)


def test_taking_one_of_a_bursts_jobs_does_not_compare_each_with_each():
    steps = []

    def steps_among(database, more):
        inbox.keep(database, [inbox.Arrival({}, None)] * more, lease=0)
        steps.clear()
        assert take(database, [JobKind.INBOX], lease=60) is not None
        return len(steps)

    with Service(load_settings()) as service:

        @event.listens_for(service.database.engine, "connect")
        def count(connection, _):
            connection.set_progress_handler(lambda: steps.append(1), 10)

        among_100, among_1000 = (steps_among(service.database, more) for more in (100, 900))
    assert 0 < among_1000 < 15 * among_100
