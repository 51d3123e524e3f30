"""A suite's evaluations as CSV."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.commands.requests import Export
from bot.phrases import counted
from bot.results.notice import Download
from bot.store.access import find_suite
from bot.store.context import Context
from bot.store.series import LIVE, OLDEST_FIRST, PLACE, largest_first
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
    *(getattr(EvaluationRow, name) for name in ("series_id", "tp", "fp", "fn", "tn", "measures")),
    *(getattr(EvaluationRow, name) for name in ("note", "commit", "link", "author")),
    EvaluationRow.drift["state"].as_string().label("state"),
)
_PAGE = 5_000
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")


def as_text(cell: object) -> object:
    """A spreadsheet runs a cell that starts with =, +, - or @, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def export(request: Export, context: Context) -> Download:
    with context.database.reading() as session:
        suite = find_suite(session, context.asker, request)
        series = {each.id: _series_cells(each) for each in largest_first(session, suite)}
        pages = _pages(session, suite, EvaluationRow.measures)
        measures = dict.fromkeys(name for page in pages for row in page for name in row.measures)
        parts, total = [_written([[*_LEADING, *measures, *_TRAILING]])], 0
        for page in _pages(session, suite, *_STORED):
            lines = [
                [
                    *(row.id, context.local(row.at).isoformat(), as_text(suite.name)),
                    *(row.tp, row.fp, row.fn, row.tn),
                    *map(row.measures.get, measures),
                    *series[row.series_id],
                    *map(as_text, (row.note, row.commit, row.link, row.author, row.state)),
                ]
                for row in page
                if row.series_id in series
            ]
            parts.append(_written(lines))
            total += len(lines)
        summary = f"{counted(total, 'evaluation')} of {suite.name}"
        return Download("export", f"{suite.name}.csv", summary, "".join(parts))


def _series_cells(series: SeriesRow) -> list[object]:
    conventions = (series.kind, series.k or None, f"{series.level:g}")
    return [as_text(cell) for cell in (*conventions, series.query, series.positive, series.tag)]


def _pages(session: Session, suite: SuiteRow, *columns: Any) -> Iterator[Sequence[Any]]:
    """Oldest first, a few thousand rows at a time, so that only their text is ever held whole."""
    query = select(EvaluationRow.id, EvaluationRow.at, *columns)
    query = (
        query.where(EvaluationRow.suite_id == suite.id, LIVE).order_by(*OLDEST_FIRST).limit(_PAGE)
    )
    page = session.connection().execute(query).all()
    while page:
        yield page
        page = session.connection().execute(query.where((page[-1].at, page[-1].id) < PLACE)).all()


def _written(rows: list[list[Any]]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()
