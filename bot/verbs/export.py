"""`export`: a suite's evaluations as CSV."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.cards.dates import stretch
from bot.commands.params import PARAM_COLUMN
from bot.commands.requests import Export
from bot.phrases import counted
from bot.spreadsheet import csv_text, to_cell
from bot.store.access import find_suite
from bot.store.context import Context
from bot.store.series import LIVE, OLDEST_FIRST, PLACE, largest_first
from bot.store.window import Window, window_of
from bot.translation import say, together
from bot.verbs.base.actions import PEOPLE, action
from bot.verbs.base.notice import Download
from models import EvaluationRow, SeriesRow, SuiteRow

_LEADING = ("id", "date", "suite", "tp", "fp", "fn", "tn")
_TRAILING = (
    "kind",
    "k",
    "level",
    "query",
    "positive",
    "tag",
    "note",
    "commit",
    "link",
    "author",
    "state",
)
_STORED = (
    EvaluationRow.series_id,
    EvaluationRow.tp,
    EvaluationRow.fp,
    EvaluationRow.fn,
    EvaluationRow.tn,
    EvaluationRow.measures,
    EvaluationRow.note,
    EvaluationRow.commit,
    EvaluationRow.link,
    EvaluationRow.author,
    EvaluationRow.params,
    EvaluationRow.drift["state"].as_string().label("state"),
)
_PAGE = 5_000


@action(Export, PEOPLE)
def export(request: Export, context: Context) -> Download:
    window = window_of(request, context.now)
    with context.database.reading() as session:
        suite = find_suite(session, context.asker, request)
        series = {each.id: _series_cells(each) for each in largest_first(session, suite)}
        measures: dict[str, object] = {}
        params: dict[str, object] = {}
        for page in _pages(session, suite, window, EvaluationRow.measures, EvaluationRow.params):
            for row in page:
                measures |= row.measures
                params |= row.params or {}
        of_params = [PARAM_COLUMN + name for name in params]
        parts = [csv_text([[*_LEADING, *measures, *_TRAILING, *of_params]])]
        total = 0
        for page in _pages(session, suite, window, *_STORED):
            lines = [
                [
                    *(row.id, context.local(row.at).isoformat(), to_cell(suite.name)),
                    *(row.tp, row.fp, row.fn, row.tn),
                    *map(row.measures.get, measures),
                    *series[row.series_id],
                    *map(to_cell, (row.note, row.commit, row.link, row.author, row.state)),
                    *(to_cell((row.params or {}).get(name)) for name in params),
                ]
                for row in page
                if row.series_id in series
            ]
            parts.append(csv_text(lines))
            total += len(lines)
        summary = say(
            "{evaluations} of {suite}",
            evaluations=counted(total, "evaluation", "evaluations"),
            suite=suite.name,
        )
        if window.is_given:
            summary = together([summary, stretch(window.days)])
        return Download("export", f"{suite.name}.csv", summary, "".join(parts))


def _series_cells(series: SeriesRow) -> list[object]:
    conventions = (series.kind, series.k or None, f"{series.level:g}")
    return [to_cell(cell) for cell in (*conventions, series.query, series.positive, series.tag)]


def _pages(
    session: Session, suite: SuiteRow, window: Window, *columns: Any
) -> Iterator[Sequence[Any]]:
    """Oldest first, a few thousand rows at a time, so that only their text is ever held whole."""
    query = select(EvaluationRow.id, EvaluationRow.at, *columns)
    query = query.where(EvaluationRow.suite_id == suite.id, LIVE, EvaluationRow.at < window.end)
    query = query.order_by(*OLDEST_FIRST).limit(_PAGE)
    page = session.connection().execute(query.where(EvaluationRow.at >= window.start)).all()
    while page:
        yield page
        page = session.connection().execute(query.where((page[-1].at, page[-1].id) < PLACE)).all()
