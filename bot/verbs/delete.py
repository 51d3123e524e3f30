"""`delete` and `restore`: hiding an evaluation or a suite, and bringing it back."""

from typing import Literal

from bot.alerts.decide import announce_deletion, reconsider, resume_alerts
from bot.commands.requests import Delete, History, Restore
from bot.commands.write import choice
from bot.errors import NotFound, Question, Refusal
from bot.phrases import counted, quoted
from bot.store.access import described, find_evaluation, find_suite, look_up_deleted
from bot.store.context import Context
from bot.store.drift import judged_again_after
from bot.store.journal import note_change
from bot.store.series import largest_first
from bot.translation import say
from bot.verbs.base.actions import PEOPLE, action
from bot.verbs.base.notice import Notice, NoticeJson


class DeletionJson(NoticeJson):
    kind: Literal["deleted", "restored"]
    id: int | None
    suite: str | None = None


@action(Delete, PEOPLE)
def delete_evaluation(request: Delete, context: Context) -> Notice[DeletionJson]:
    meant = _meant(request)
    if isinstance(meant, str):
        return _delete_suite(request, meant, context)
    with context.changing() as session:
        row, suite = find_evaluation(session, context.asker, meant, lock=True, deleted=True)
        note_change(session, suite, say("deleted #{id}", id=row.id), listed=not row.deleted_at)
        with judged_again_after(session, context, row):
            row.deleted_at = row.deleted_at or context.now
        announce_deletion(session, context, row)
    message = say("#{id} is deleted. It counts nowhere until it is restored.", id=row.id)
    return Notice(DeletionJson(kind="deleted", message=message, id=row.id), context.undo)


@action(Restore, PEOPLE)
def restore(request: Restore, context: Context) -> Notice[DeletionJson]:
    meant = _meant(request)
    if isinstance(meant, str):
        return _restore_suite(meant, context)
    with context.changing() as session:
        row, suite = find_evaluation(session, context.asker, meant, lock=True, deleted=True)
        message = say("#{id} is not deleted.", id=row.id)
        if row.deleted_at:
            message = say("#{id} is restored.", id=row.id)
        note_change(session, suite, say("restored #{id}", id=row.id), listed=bool(row.deleted_at))
        with judged_again_after(session, context, row):
            row.deleted_at = None
        reconsider(session, context, row)
    return Notice(DeletionJson(kind="restored", message=message, id=row.id), context.undo)


def _meant(request: Delete | Restore) -> int | str:
    verb = request.verb_name()
    if request.id is not None and request.suite is not None:
        raise Refusal(
            say("{verb} takes a number or a suite, and not both.", verb=verb),
            f"{verb} {request.id}",
        )
    meant = request.id or request.suite
    if meant is None:
        raise Refusal(say("{verb} needs a number, or a suite's name.", verb=verb), f"{verb} 57")
    return meant


def _delete_suite(request: Delete, name: str, context: Context) -> Notice[DeletionJson]:
    with context.changing() as session:
        row = find_suite(session, context.asker, History(name), lock=True)
        suite = described(row, context.asker)
        if not request.confirm:
            size = counted(
                sum(each.size for each in largest_first(session, row)), "evaluation", "evaluations"
            )
            raise Question(
                say(
                    "Hide all of {name}, with its {size}? Its watches and tokens stop working "
                    "until it is restored.",
                    name=suite.name,
                    size=size,
                ),
                [
                    choice(
                        say("Delete {name}", name=suite.name),
                        Delete(suite=suite.address),
                        confirm=True,
                    )
                ],
            )
        row.deleted_at = context.now
        note_change(session, row, say("deleted it"))
    said = DeletionJson(
        kind="deleted",
        message=say("{name} is deleted.", name=suite.name),
        id=None,
        suite=suite.name,
    )
    return Notice(said, context.undo)


def _restore_suite(name: str, context: Context) -> Notice[DeletionJson]:
    with context.changing() as session:
        row = look_up_deleted(session, context.asker, name)
        if row is None:
            raise NotFound(
                say("There is no deleted suite named {name} here.", name=quoted(name)), "suites"
            )
        row.deleted_at = None
        resume_alerts(session, row)
        note_change(session, row, say("restored it"))
        suite = described(row, context.asker)
    said = DeletionJson(
        kind="restored",
        message=say("{name} is restored.", name=suite.name),
        id=None,
        suite=suite.name,
    )
    return Notice(said, context.undo)
