"""Trends and history among 1,000,000 evaluations, and the analyses of 30 runs of 1,000 queries.

Each time runs from the typed text to its card, in one process, as `serve` does it.
"""

import datetime as dt
import random
from functools import partial

import sqlalchemy as sa

from benchmarks.databases import each_database
from benchmarks.report import Report, p95, timings
from bot.commands.inputs import Lists, Queries
from bot.commands.parse import parse
from bot.commands.requests import Record
from bot.metrics.text import QueryText
from bot.service import Service
from bot.settings import Settings
from bot.values.people import TERMINAL, Asker, Role
from bot.verbs.base.views import card_for
from models import EvaluationRow, ScoreRow, SeriesRow

SUITES, EACH, DAYS = 10, 100_000, 730
FINDING = (
    "history suite0 last year",
    "history suite0 author=me",
    "history suite0 author=@U2",
    "history suite0 note=tokenizer",
    "history suite0 last month note=tokenizer",
    "show suite0 last quarter",
    "show last",
    "compare suite0 last month this month",
    "compare suite0 2 years ago last year",
    "status suite0 all",
    "why suite0 last month",
)
"""None may be slower than the all-time trend was before they came."""
MEMBER = Asker(Role.MEMBER, "U1", "C1")


def ask(service, text, asker=MEMBER):
    return card_for(service.answer(parse(text).request, asker))


def fill(service):
    """Records one evaluation in each suite, then has the database copy it across two years."""
    for suite in range(SUITES):
        ask(service, f"suite{suite} tp=80 fp=20 fn=20 note=nightly")
    evaluations, scores = EvaluationRow.__table__, ScoreRow.__table__
    with service.database.engine.begin() as connection:
        ages = sa.Table(
            "ages", sa.MetaData(), sa.Column("at", evaluations.c.at.type), prefixes=["TEMPORARY"]
        )
        ages.create(connection)
        first, step = (
            service.settings.now() - dt.timedelta(days=DAYS),
            dt.timedelta(days=DAYS) / EACH,
        )
        connection.execute(
            ages.insert(), [{"at": first + step * number} for number in range(EACH - 1)]
        )
        copied = [column for column in evaluations.c if column.name not in ("id", "at")]
        copies = (
            sa.select(ages.c.at, *copied)
            .join_from(ages, evaluations, sa.true())
            .order_by(ages.c.at)
        )
        connection.execute(evaluations.insert().from_select(["at", *copied], copies))
        values = sa.select(
            scores.c.series_id, scores.c.measure, evaluations.c.at, evaluations.c.id, scores.c.value
        )
        values = values.join_from(
            evaluations, scores, scores.c.series_id == evaluations.c.series_id
        )
        connection.execute(
            scores.insert().from_select(list(scores.c), values.where(evaluations.c.id > SUITES))
        )
        connection.execute(sa.update(SeriesRow).values(size=EACH))
    if service.database.engine.dialect.name == "postgresql":  # as autovacuum would
        with service.database.engine.connect().execution_options(
            isolation_level="AUTOCOMMIT"
        ) as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")


def nightly_runs(service):
    """100 results for each query, in 50 slices, with 5 variants. The labels change on night 20,
    and 60 queries break on 28."""
    chance = random.Random(0)
    texts = tuple(
        (
            f"q{n}",
            QueryText(" ".join(f"w{chance.randrange(500)}" for _ in range(8)), (f"s{n // 20}",)),
        )
        for n in range(1_000)
    )
    for night in range(1, 31):
        lists = []
        for query in range(1_000):
            relevant = [f"d{query}-{n}" for n in range(5 + (night >= 20))]
            found = [name for name in relevant[:4] if chance.random() < 0.97]
            found = found[:1] if night >= 28 and query < 60 else found
            ranked = (*found, *(f"x{query}-{n}" for n in range(100 - len(found))))
            lists.append((f"q{query}", Lists(ranked, tuple((name, 1.0) for name in relevant))))
        service.answer(Record("nightly", Queries(tuple(lists), texts)), TERMINAL)
        if night % 6 == 0:
            service.answer(
                Record("nightly", Queries(tuple(lists)), tag=f"variant{night}"), TERMINAL
            )


def plain_join(service):
    """The peer: one mean over the suite's evaluations, with no table of scores."""
    mean = sa.select(sa.func.avg(1.0 * EvaluationRow.tp / (EvaluationRow.tp + EvaluationRow.fp)))
    with service.database.reading() as session:
        session.execute(
            mean.where(EvaluationRow.suite_id == 1, EvaluationRow.deleted_at.is_(None))
        ).one()


def main():
    report = Report()
    for name, url, _ in each_database():
        # Filling it takes one long statement.
        with Service(Settings(database_url=url, database_seconds=600, _env_file=None)) as service:
            fill(service)
            nightly_runs(service)
            assert "100,000 evaluations" in str(ask(service, "trend suite0 all"))
            assert "fell" in ask(service, "why nightly").headline
            for text, target in {
                "trend suite0 30d": 50,
                "history suite0": 50,
                "history suite0 page=1800": 50,
                "trend suite0 all": 250,
                **dict.fromkeys(FINDING, 150),
            }.items():
                for door, asker in (("Slack", MEMBER), ("terminal", TERMINAL))[
                    : 1 + ("trend" in text)
                ]:
                    report.figure(
                        f"{name}: {text} ({door}), p95",
                        p95(timings(partial(ask, service, text, asker), 40)),
                        "ms",
                        at_most=target,
                    )
            report.figure(
                f"{name}:   one mean straight from the evaluations, p95",
                p95(timings(partial(plain_join, service), 10)),
                "ms",
            )
            relabelled = f"compare {SUITES * EACH + 22} {SUITES * EACH + 34}"
            newest = SUITES * EACH + 34
            for text in (
                "compare nightly",
                relabelled,
                "why nightly",
                "judge nightly",
                "trend nightly rescore=yes",
                "trend nightly slice=s1",
                "why nightly slice=s1",
                f"show {newest}",
                f"queries {newest} sort=change",
                f"curve {newest}",
                f"gate {newest} max_drop=0.02",
                "inspect nightly query=q7",
                "leaderboard nightly",
            ):
                report.figure(
                    f"{name}: {text}, p95",
                    p95(timings(partial(ask, service, text), 7)),
                    "ms",
                    at_most=1_000,
                )
    report.exit()


if __name__ == "__main__":
    main()
