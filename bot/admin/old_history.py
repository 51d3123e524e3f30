"""Loading a CSV of dates and counts, with the columns of `export`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.actions.export import from_text
from bot.commands.counts import checked
from bot.commands.dates import orders_that_fit, read_date
from bot.commands.inputs import File
from bot.commands.numbers import read_count
from bot.commands.options import read_option
from bot.commands.requests import DEFAULT_SUITE, Record
from bot.commands.text import check_storable
from bot.errors import Refusal
from bot.metrics.counts import Counts
from bot.metrics.measures import find_measure
from bot.phrases import counted
from bot.results.evaluation import Evaluation
from bot.results.notice import Notice
from bot.results.scores import HEADLINE_MEASURES, Kind
from bot.results.suites import Author, Series
from bot.scoring.evaluate import moment, unstored
from bot.scoring.loading import Loaded
from bot.store.access import look_up, make_suite
from bot.store.context import Context
from bot.store.drift import reassess
from bot.store.main_series import reconsider_main
from bot.store.rows import new_row
from bot.store.series import join, open_series
from models import EvaluationRow, SeriesRow

_OPTIONS = ("suite", "date", "k", "level", "query", "tag", "note", "commit", "link")
_ROUNDING = 0.006


def load_csv(context: Context, file: File, suite: str | None) -> Notice:
    """Adds the rows that are not there yet, all or none. It alerts no one."""
    groups: dict[tuple[str, Series], list[Evaluation]] = defaultdict(list)
    rows = context.reader.dated_counts(file)
    orders = orders_that_fit([cells["date"] for _, cells in rows])
    for line, cells in rows:
        try:
            with suppress(Refusal):  # It is refused below, with the other options' wording.
                cells["date"] = read_date(cells["date"].strip(), orders).isoformat()
            evaluation = _evaluation(context, cells | ({"suite": suite} if suite else {}))
        except Refusal as refusal:
            raise Refusal(f"{file.name}, line {line}: {refusal} Nothing was loaded.") from None
        groups[evaluation.suite.name, evaluation.series].append(evaluation)
    added = 0
    with context.database.writing() as session:
        for (name, series), evaluations in groups.items():
            row = look_up(session, context.asker, name, lock=True) or make_suite(
                session, context.asker, name
            )
            added += _add(session, context, open_series(session, row, series), evaluations)
            reconsider_main(session, row)
    skipped = sum(map(len, groups.values())) - added
    message = f"Added {counted(added, 'evaluation')}; {skipped:,} were there already."
    return Notice("loaded", message, {"added": added, "skipped": skipped})


def _evaluation(context: Context, cells: dict[str, str]) -> Evaluation:
    given = {name: from_text(cell) for name, cell in cells.items() if cell.strip()}
    check_storable("".join(given.values()))
    if missing := [name for name in ("date", "tp") if name not in given]:
        raise Refusal(f"{missing[0]} is missing.")
    options: dict[str, Any] = {
        name: read_option(name, given[name].strip()) for name in _OPTIONS if name in given
    }
    counts = checked(
        Counts(**{c: read_count(given[c].strip()) for c in ("tp", "fp", "fn", "tn") if c in given})
    )
    request = Record(options.pop("suite", DEFAULT_SUITE), counts, **options)
    evaluation = unstored(request, Loaded(counts), context.asker, context.now)

    if evaluation.at != moment(options["date"], context.now.tzinfo):
        raise Refusal(f"{given['date']} is in the future.")
    stated, worked_out = dict(_measures(given)), evaluation.scores.measures
    gaps = (
        abs(stated[n] - value)
        for n in HEADLINE_MEASURES
        if n in stated and (value := worked_out[n]) is not None
    )
    if given.get("kind") == Kind.RUN or max(gaps, default=0) > _ROUNDING:
        raise Refusal(
            "Its precision and recall are not those of its counts, as with a run or several "
            "classes. Those move with backup. To load the counts alone, remove the other columns."
        )
    kind = Kind.PREDICTIONS if given.get("kind") == Kind.PREDICTIONS else Kind.TYPED
    measures = {**worked_out, **{n: value for n, value in stated.items() if n not in worked_out}}
    return replace(
        evaluation,
        author=Author(given.get("author", context.asker.name)),
        series=replace(evaluation.series, kind=kind, positive=given.get("positive")),
        scores=replace(evaluation.scores, measures=measures),
    )


def _measures(given: dict[str, str]) -> Iterator[tuple[str, float]]:
    for name, cell in given.items():
        if (found := find_measure(name)) and re.fullmatch(r"(?:0|1)(?:[.,]\d+)?", cell):
            yield found.name, float(cell.replace(",", "."))


def _add(
    session: Session, context: Context, series: SeriesRow, evaluations: list[Evaluation]
) -> int:
    """Two equal rows in one file are two evaluations, so it is their number that is matched."""
    columns = (
        EvaluationRow.at,
        EvaluationRow.tp,
        EvaluationRow.fp,
        EvaluationRow.fn,
        EvaluationRow.tn,
        EvaluationRow.note,
    )
    stored = session.execute(
        select(*columns).filter_by(suite_id=series.suite_id, series_id=series.id)
    )
    there, rows = Counter((at.timestamp(), *rest) for at, *rest in stored), []
    for each in sorted(evaluations, key=lambda each: each.at.timestamp()):
        key = (each.at.timestamp(), *vars(each.scores.counts).values(), each.note)
        there[key] -= 1
        if there[key] < 0:
            rows.append(new_row(context, series, each))
    if rows:
        session.add_all(rows)
        session.flush()
        join(session, series, rows)
        for row in rows:
            if not row.drift:
                reassess(session, context, row)
    return len(rows)
