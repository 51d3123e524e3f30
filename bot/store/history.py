"""Finding the evaluations that `history` lists, and what else was done to their suite."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, func, or_, select, text
from sqlalchemy.orm import Session

from bot.commands.option_readers import ME
from bot.commands.requests import History
from bot.store.context import Context
from bot.store.evaluations import evaluations_of
from bot.store.series import LIVE, NEWEST_FIRST, tagged
from bot.store.window import Window
from bot.stored_phrases import restored
from bot.values.evaluation import Evaluation
from bot.values.people import Author
from models import EvaluationRow, JournalRow, SeriesRow, SuiteRow

_CHANGES_SHOWN = 3


@dataclass(frozen=True)
class SuiteChange:
    """Something that someone did to a suite, other than recording."""

    at: dt.datetime
    author: Author
    what: str


@dataclass(frozen=True)
class Matches:
    session: Session
    context: Context
    wanted: ColumnElement[bool]
    total: int

    def evaluations(self, offset: int, most: int) -> tuple[Evaluation, ...]:
        """Newest first."""
        if not self.total:
            return ()
        # Skipping to a late page reads only the index if the rows are fetched apart from that.
        ids = select(EvaluationRow.id).where(self.wanted, LIVE).order_by(*NEWEST_FIRST)
        on_page = EvaluationRow.id.in_(self.session.scalars(ids.offset(offset).limit(most)))
        rows = self.session.scalars(select(EvaluationRow).where(on_page).order_by(*NEWEST_FIRST))
        return evaluations_of(self.session, self.context, rows.all())


def matches_of(
    session: Session, context: Context, request: History, suites: Sequence[SuiteRow], window: Window
) -> Matches:
    numbers = [each.id for each in suites]
    series = session.scalars(
        select(SeriesRow).where(SeriesRow.suite_id.in_(numbers), SeriesRow.size > 0)
    ).all()
    wanted: ColumnElement[bool] = EvaluationRow.suite_id.in_(numbers)
    if request.tag:
        series = tagged(series, request.tag)
        wanted = EvaluationRow.series_id.in_([each.id for each in series])
    total = sum(each.size for each in series)
    if narrowing := [*_narrowing(request, context, window)]:
        wanted = and_(wanted, *narrowing)
        total = session.scalars(select(func.count()).where(wanted, LIVE)).one()
    return Matches(session, context, wanted, total)


def _narrowing(request: History, context: Context, window: Window) -> Iterator[ColumnElement[bool]]:
    if window.is_given:
        yield window.holds
    if request.author:
        yield EvaluationRow.author == (
            context.asker.name if request.author == ME else request.author
        )
    note = EvaluationRow.note
    for word in (request.note or "").split():
        yield note.is_not(None)
        # SQLite folds the case of ASCII only.
        spellings = {word} if word.isascii() else {word, word.lower(), word.title()}
        yield or_(*(note.icontains(each, autoescape=True) for each in spellings))


def latest_changes(session: Session, context: Context, suite: SuiteRow) -> list[SuiteChange]:
    latest = select(JournalRow).filter_by(suite_id=suite.id).where(text("listed"))
    return [
        SuiteChange(context.local(row.at), Author(row.author), restored(row.template or row.what))
        for row in session.scalars(latest.order_by(JournalRow.id.desc()).limit(_CHANGES_SHOWN))
    ]
