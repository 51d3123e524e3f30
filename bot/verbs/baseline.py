"""`baseline`: choosing the evaluation to compare with, which may accept a drop."""

from typing import Literal

from sqlalchemy.orm import Session

from bot.alerts.decide import close_if_fine
from bot.commands.requests import Baseline
from bot.store.access import find_evaluation
from bot.store.context import Context
from bot.store.drift import reassess
from bot.store.journal import note_change
from bot.store.main_series import main_series, settle_main
from bot.store.rows import drift_of
from bot.store.series import is_counted, newest_counted, onward
from bot.translation import say
from bot.verbs.base.actions import PEOPLE, action
from bot.verbs.base.notice import Notice, NoticeJson
from models import EvaluationRow, SeriesRow


class BaselineJson(NoticeJson):
    kind: Literal["baseline"]
    id: int
    suite: str
    accepted: bool


@action(Baseline, PEOPLE)
def baseline(request: Baseline, context: Context) -> Notice[BaselineJson]:
    with context.changing() as session:
        row, suite = find_evaluation(session, context.asker, request.id, lock=True)
        was_counted = is_counted(row)
        main = main_series(session, suite)
        row.baseline_at = None if request.undo else context.now
        if is_counted(row) != was_counted:
            reassess(session, context, row)
        if is_counted(row) and not was_counted and not row.build:
            settle_main(session, suite, main, session.get_one(SeriesRow, row.series_id))
        _take_back_later_acceptances(session, context, row, its_own_too=request.undo)
        accepts = not request.undo and _is_in_the_drop(session, row)
        if accepts:
            row.accepted = True
            reassess(session, context, row)
            close_if_fine(session, context, suite, accepted=row)
        if request.undo:
            what = say("#{id} is no longer the baseline", id=row.id)
        else:
            what = say("#{id} is now the baseline", id=row.id)
        note_change(session, suite, say("said that {what}", what=what))
    message = f"{what}. Its drop is accepted as the new level." if accepts else f"{what}."
    return Notice(
        BaselineJson(
            kind="baseline", message=message, id=row.id, suite=suite.name, accepted=accepts
        ),
        context.undo,
    )


def _take_back_later_acceptances(
    session: Session, context: Context, row: EvaluationRow, its_own_too: bool
) -> None:
    """Going back to an earlier baseline takes back what later ones accepted."""
    later = onward(row.series_id, row.at, row.id).filter_by(accepted=True)
    for accepted in session.scalars(later).all():
        if accepted is not row or its_own_too:
            accepted.accepted = False
            reassess(session, context, accepted)


def _is_in_the_drop(session: Session, row: EvaluationRow) -> bool:
    """A drop may be noticed only after the evaluation where it began."""
    newest = drift_of(newest_counted(session, row.series_id) or row)
    if not newest.alarming or newest.onset is None:
        return bool(drift_of(row).lacking)
    onset = session.get_one(EvaluationRow, newest.onset)
    return (row.at, row.id) >= (onset.at, onset.id)
