"""`accept`: saying that a change is wanted. `baseline`: pinning a level that gates must meet."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from sqlalchemy.orm import Session

from bot.alerts.decide import close_if_fine, reconsider
from bot.commands.requests import Accept, Baseline
from bot.errors import Refusal
from bot.store.access import find_evaluation
from bot.store.context import Context
from bot.store.drift import reassess
from bot.store.journal import note_change
from bot.store.main_series import main_series, settle_main
from bot.store.rows import drift_of, onset_of_its_drop
from bot.store.series import is_counted, newest_counted, onward
from bot.translation import say, together
from bot.values.evaluation import GateOutcome
from bot.verbs.base.actions import PEOPLE, action
from bot.verbs.base.notice import Notice, NoticeJson
from models import EvaluationRow, SeriesRow, SuiteRow


class AcceptedJson(NoticeJson):
    kind: Literal["accepted"]
    id: int
    suite: str
    accepted: bool


class BaselineJson(NoticeJson):
    kind: Literal["baseline"]
    id: int
    suite: str
    accepted: bool


@action(Accept, PEOPLE)
def accept(request: Accept, context: Context) -> Notice[AcceptedJson]:
    with context.changing() as session:
        row, suite = find_evaluation(session, context.asker, request.id, lock=True)
        onset = _onset_of_the_open_drop(session, row)
        if onset and not request.undo and row.place < onset.place:
            raise Refusal(
                say(
                    "#{id} is from before the drop, which began with #{onset}. Accept one since.",
                    id=row.id,
                    onset=onset.id,
                ),
                f"accept {onset.id}",
            )
        with _judged_again(session, context, suite, row):
            row.accepted = not request.undo
        if request.undo:
            note_change(session, suite, say("no longer accepts #{id}", id=row.id))
        else:
            note_change(session, suite, say("accepted #{id}", id=row.id))
        message = _what_follows(session, row)
    answer = AcceptedJson(
        kind="accepted", message=message, id=row.id, suite=suite.name, accepted=row.accepted
    )
    return Notice(answer, context.undo)


def _what_follows(session: Session, row: EvaluationRow) -> str:
    tag = session.get_one(SeriesRow, row.series_id).tag
    if not row.accepted:
        return say("#{id} is no longer accepted.", id=row.id)
    if row.build:
        return say(
            "#{id} is accepted. Builds of {tag} that are no worse now pass, except on a floor or "
            "a ceiling.",
            id=row.id,
            tag=tag,
        )
    return say("#{id} is accepted as the new level.", id=row.id)


@action(Baseline, PEOPLE)
def baseline(request: Baseline, context: Context) -> Notice[BaselineJson]:
    with context.changing() as session:
        row, suite = find_evaluation(session, context.asker, request.id, lock=True)
        _take_back_later_acceptances(session, context, row)
        accepts = not request.undo and _needs_accepting(session, row)
        with _judged_again(session, context, suite, row):
            row.baseline_at = None if request.undo else context.now
            if accepts or (request.undo and row.accepted):
                row.accepted = accepts
        if request.undo:
            what = say("#{id} is no longer the baseline", id=row.id)
        else:
            what = say("#{id} is now the baseline", id=row.id)
        note_change(session, suite, say("said that {what}", what=what))
    message = (
        say("{what}. Its change is accepted.", what=what) if accepts else together([what, "."], "")
    )
    answer = BaselineJson(
        kind="baseline", message=message, id=row.id, suite=suite.name, accepted=accepts
    )
    return Notice(answer, context.undo)


@contextmanager
def _judged_again(
    session: Session, context: Context, suite: SuiteRow, row: EvaluationRow
) -> Iterator[None]:
    was_counted, was_accepted = is_counted(row), row.accepted
    main = main_series(session, suite)
    yield
    if (is_counted(row), row.accepted) == (was_counted, was_accepted):
        return
    reassess(session, context, row)
    if is_counted(row) and not was_counted and not row.build:
        settle_main(session, suite, main, session.get_one(SeriesRow, row.series_id))
    if row.accepted:
        close_if_fine(session, context, suite, accepted=row)
    else:
        reconsider(session, context, row)


def _take_back_later_acceptances(session: Session, context: Context, row: EvaluationRow) -> None:
    """Going back to an earlier baseline takes back what later ones accepted."""
    later = onward(row.series_id, row.at, row.id + 1).filter_by(accepted=True)
    for each in session.scalars(later.where(EvaluationRow.baseline_at.is_not(None))).all():
        each.accepted = False
        reassess(session, context, each)


def _needs_accepting(session: Session, row: EvaluationRow) -> bool:
    onset = _onset_of_the_open_drop(session, row)
    if row.gate == GateOutcome.FAILED or drift_of(row).lacking:
        return True
    return onset is not None and row.place >= onset.place


def _onset_of_the_open_drop(session: Session, row: EvaluationRow) -> EvaluationRow | None:
    """In its series. A drop may be noticed only after the evaluation where it began."""
    return onset_of_its_drop(session, newest_counted(session, row.series_id) or row)
