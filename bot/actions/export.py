"""A suite's evaluations as CSV."""

import csv
import io
import re

from sqlalchemy import select

from bot.commands.requests import Export
from bot.phrases import counted
from bot.results.notice import Download
from bot.store.access import find_suite
from bot.store.context import Context
from bot.store.series import LIVE, OLDEST_FIRST, largest_first
from models import EvaluationRow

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
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")


def as_text(cell: object) -> object:
    """A spreadsheet runs a cell that starts with =, +, - or @, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def export(request: Export, context: Context) -> Download:
    with context.database.reading() as session:
        suite = find_suite(session, context.asker, request)
        query = select(*EvaluationRow.__table__.c).where(EvaluationRow.suite_id == suite.id, LIVE)
        rows = session.execute(query.order_by(*OLDEST_FIRST)).all()
        series = {each.id: each for each in largest_first(session, suite)}
        measures = dict.fromkeys(name for row in rows for name in row.measures)
        text = io.StringIO()
        writer = csv.DictWriter(text, [*_LEADING, *measures, *_TRAILING], extrasaction="ignore")
        writer.writeheader()
        for row in (row for row in rows if row.series_id in series):
            of = series[row.series_id]
            cells = row._asdict() | row.measures | {"state": row.standing["state"]}
            cells |= {
                "date": context.local(row.at).isoformat(),
                "suite": suite.name,
                "kind": of.kind,
            }
            cells |= {"k": of.k or None, "level": f"{of.level:g}", "query": of.query}
            cells |= {"positive": of.positive, "tag": of.tag}
            writer.writerow({name: as_text(cell) for name, cell in cells.items()})
        summary = f"{counted(len(rows), 'evaluation')} of {suite.name}"
        return Download("export", f"{suite.name}.csv", summary, text.getvalue())
