"""A row for each evaluation."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from bot.commands.params import PARAM_COLUMN
from bot.errors import Refusal
from bot.phrases import listed
from bot.spreadsheet import csv_text, to_cell
from bot.store.context import Context
from bot.translation import say
from bot.verbs.export.selection import Selection
from models import EvaluationRow, SeriesRow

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


def evaluation_lines(session: Session, context: Context, selection: Selection) -> Iterator[str]:
    series = {each.id: _series_cells(each) for each in selection.series}
    had: dict[str, object] = {}
    params: dict[str, object] = {}
    for _, page in selection.pages(session, EvaluationRow.measures, EvaluationRow.params):
        for row in page:
            had |= row.measures
            params |= row.params or {}
    measures = selection.request.measures or had
    if had and (lacking := [name for name in measures if name not in had]):
        raise Refusal(
            say("These evaluations were not scored by {names}.", names=listed(lacking)),
        )
    yield csv_text([[*_LEADING, *measures, *_TRAILING, *(PARAM_COLUMN + name for name in params)]])
    for suite, page in selection.pages(session, *_STORED):
        yield csv_text(
            [
                *(row.id, context.local(row.at).isoformat(), to_cell(suite.name)),
                *(row.tp, row.fp, row.fn, row.tn),
                *map(row.measures.get, measures),
                *series[row.series_id],
                *map(to_cell, (row.note, row.commit, row.link, row.author, row.state)),
                *(to_cell((row.params or {}).get(name)) for name in params),
            ]
            for row in page
        )


def _series_cells(series: SeriesRow) -> list[object]:
    conventions = (series.kind, series.k or None, f"{series.level:g}")
    return [to_cell(cell) for cell in (*conventions, series.query, series.positive, series.tag)]
