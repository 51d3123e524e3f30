"""Finding the action that `undo` means, and taking it back whole or not at all."""

import datetime as dt
from collections.abc import Sequence
from typing import Literal

from sqlalchemy import delete, exc, func, select
from sqlalchemy.orm import Session

from bot.commands.requests import Delete, EditJudgments, Publish, Undo, Unpublish
from bot.commands.verbs import Request
from bot.commands.write import write
from bot.errors import Conflict, NotFound, Refusal
from bot.store.access import described, lock_within_reach
from bot.store.context import Context
from bot.store.edits import EditKind, Edits
from bot.store.journal import How, as_json
from bot.store.upload import is_being_scored
from bot.translation import say, together
from bot.verbs.base.actions import PEOPLE, action
from bot.verbs.base.notice import Notice, NoticeJson
from bot.verbs.undo.deed import Deed
from bot.verbs.undo.obstacles import Since
from bot.verbs.undo.restoring import put_back, put_back_in_suite
from models import EvaluationRow, JournalRow, SuiteRow
from models.engine import allow_slow_work

_LATELY = dt.timedelta(days=1)


class UndoneJson(NoticeJson):
    kind: Literal["undone"]
    what: str
    suite: str | None
    id: int | None
    """The evaluation that it was about, if it was about one."""


@action(Undo, PEOPLE)
def undo(request: Undo, context: Context) -> Notice[UndoneJson]:
    """It leaves no step of its own, so a second `undo` takes back the action before."""
    with context.database.writing() as session:
        context.claim_or_refuse(session)
        allow_slow_work(session)
        name = request.action or _last_action(session, context)
        suite = _suite_of(session, context, name)
        deed = Deed(_steps_of(session, context, name))  # Another undo may have held the lock.
        if is_being_scored(session, name):
            raise Refusal(
                say("Your upload is still being scored. Undo it once its answer has come.")
            )
        if not deed.changes:
            raise Refusal(
                say(
                    "Your last action here changed nothing that I can take back: you {what}.",
                    what=deed.what or say("sent a command"),
                )
            )
        since = Since(session, suite, deed, Deed(_steps_since(session, suite, deed)))
        for obstacle in since.obstacles():
            raise _refusal(context, since, obstacle)
        taken = _refusal(context, since, say("Its name or its place has been taken since."))
        try:
            return Notice(_take_back(context, since))
        except exc.IntegrityError:
            raise taken from None


def _last_action(session: Session, context: Context) -> str:
    """By when it was asked for, however long its work took."""
    asker = context.asker
    theirs = select(JournalRow.action).filter_by(author=asker.name, place=asker.channel or "")
    lately = theirs.where(JournalRow.at > context.now - _LATELY, JournalRow.action.is_not(None))
    newest_first = lately.group_by(JournalRow.action).order_by(func.min(JournalRow.id).desc())
    name = session.scalar(newest_first.limit(1))
    if name is None:
        raise NotFound(say("There is nothing of yours to undo here, from the last day."), "history")
    return name


def _steps_of(session: Session, context: Context, name: str) -> Sequence[JournalRow]:
    theirs = select(JournalRow).filter_by(author=context.asker.name, action=name)
    steps = session.scalars(theirs.order_by(JournalRow.id)).all()
    if not steps:
        raise NotFound(say("That was undone already, is too old to undo, or is someone else's."))
    return steps


def _suite_of(session: Session, context: Context, name: str) -> SuiteRow | None:
    """Locked."""
    for step in _steps_of(session, context, name):
        if step.suite_id:
            return lock_within_reach(session, context.asker, step.suite_id)
    return None


def _steps_since(session: Session, suite: SuiteRow | None, deed: Deed) -> Sequence[JournalRow]:
    """An action that is of no suite, such as choosing a language, concerns only its author."""
    first = next(step for step in deed.steps if step.changes)
    later = select(JournalRow).where(JournalRow.id > first.id, JournalRow.action != first.action)
    if suite:
        later = later.filter_by(suite_id=suite.id)
    else:
        later = later.filter_by(author=first.author)
    return session.scalars(later.order_by(JournalRow.id)).all()


def _refusal(context: Context, since: Since, obstacle: str) -> Conflict:
    said = say(
        "You {what}, and I can't undo that exactly, so nothing was changed. {obstacle}",
        what=since.deed.what,
        obstacle=obstacle,
    )
    hint, command = _way_out(context, since)
    return Conflict(together([said, hint], " "), write(command))


def _way_out(context: Context, since: Since) -> tuple[str, Request]:
    """What can be done instead, and the command that does it."""
    if recorded := since.deed.made(EvaluationRow):
        return say("You can still hide the evaluation."), Delete(recorded[0])
    if since.suite:
        address = described(since.suite, context.asker).address
        if since.made_it_private:
            return say("You can still publish it, with all that it holds now."), Publish(address)
        if since.published_it:
            return say("You can still make it private."), Unpublish(address)
        if ending := _ending_of_its_edits(since, since.suite, address):
            return say("You can still end the edit from now on."), ending
    return say("Once that is undone or deleted, try again."), Undo(since.deed.steps[0].action)


def _ending_of_its_edits(since: Since, suite: SuiteRow, address: str) -> EditJudgments | None:
    """None unless some are still in force. One action edits one query."""
    in_force = {each.id for each in Edits.of(since.session, suite.id).in_force}
    edits = [each for each in since.edits if each.id in in_force]
    if not edits:
        return None
    if edits[0].kind == EditKind.RETIRE:
        return EditJudgments(address, retire=edits[0].query, undo=True)
    documents = tuple((each.document, 1.0) for each in edits if each.document)
    return EditJudgments(address, edits[0].query, relevant=documents, undo=True)


def _take_back(context: Context, since: Since) -> UndoneJson:
    session, suite, deed = since.session, since.suite, since.deed
    what, recorded = deed.what, deed.made(EvaluationRow)
    said = [say("Undone: you {what}.", what=what)]
    if suite is None:
        put_back(session, context, deed.changes)
    elif deed.made(SuiteRow) and not _has_other_steps(session, suite, deed):
        said.append(say("That began {name}, which is gone too.", name=suite.name))
        session.execute(delete(EvaluationRow).filter_by(suite_id=suite.id))
        session.execute(delete(SuiteRow).filter_by(id=suite.id))
    else:
        put_back_in_suite(context, suite, since)
        _hand_on_its_making(session, suite, deed)
        said[0] = say(
            "Undone in {name}: you {what}.", name=described(suite, context.asker).title, what=what
        )
        said += [say("To bring it back, use restore {id}.", id=number) for number in recorded]
        if since.made_it_private:
            said.append(say("Every member of the workspace can reach it again."))
    session.execute(delete(JournalRow).where(JournalRow.id.in_([step.id for step in deed.steps])))
    return UndoneJson(
        kind="undone",
        message=together(said, " "),
        what=what,
        suite=suite.name if suite else None,
        id=next((change.key[0] for change in deed.of(EvaluationRow)), None),
    )


def _first_other_step(session: Session, suite: SuiteRow, deed: Deed) -> JournalRow | None:
    others = select(JournalRow).filter_by(suite_id=suite.id)
    others = others.where(JournalRow.action != deed.steps[0].action)
    return session.scalar(others.order_by(JournalRow.id).limit(1))


def _has_other_steps(session: Session, suite: SuiteRow, deed: Deed) -> bool:
    return _first_other_step(session, suite, deed) is not None


def _hand_on_its_making(session: Session, suite: SuiteRow, deed: Deed) -> None:
    """Without this action, the next one would have begun the suite."""
    makings = [as_json(each) for each in deed.of(SuiteRow) if each.how is How.MADE]
    following = _first_other_step(session, suite, deed) if makings else None
    if following:
        following.changes = [*makings, *(following.changes or ())]
