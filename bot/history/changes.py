"""Changes that can be undone: deleting, renaming and publishing."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bot.commands.requests import Delete, Publish, Rename, Restore, Unpublish
from bot.errors import Conflict, Refusal
from bot.history.access import (
    check_name,
    described,
    find_evaluation,
    find_suite,
    note_change,
    require_member,
)
from bot.history.call import Call, answer
from bot.history.outbox import close_if_calm
from bot.history.series import join, leave
from bot.history.standings import reassess
from bot.results.notices import Notice
from models import WORKSPACE, SeriesRow, SuiteRow, WatchRow


@answer.register
def delete_evaluation(request: Delete, call: Call) -> Notice:
    with call.changing() as session:
        row, suite = find_evaluation(session, call.asker, request.id, lock=True, deleted=True)
        if row.deleted_at is None:
            row.deleted_at = call.now
            leave(session, session.get_one(SeriesRow, row.series_id), row)
            reassess(session, row.series_id, row.at, row.id)
            close_if_calm(session, call, row)
            note_change(session, call, suite, f"deleted #{row.id}")
    message = f"#{row.id} is deleted. It counts nowhere until it is restored."
    return Notice("deleted", message, {"id": row.id}, undo=Restore(row.id))


@answer.register
def restore(request: Restore, call: Call) -> Notice:
    with call.changing() as session:
        row, suite = find_evaluation(session, call.asker, request.id, lock=True, deleted=True)
        if row.deleted_at is None:
            return Notice("restored", f"#{row.id} is not deleted.", {"id": row.id})
        row.deleted_at = None
        row.standing = {}
        join(session, session.get_one(SeriesRow, row.series_id), [row])
        reassess(session, row.series_id, row.at, row.id)
        note_change(session, call, suite, f"restored #{row.id}")
    return Notice("restored", f"#{row.id} is restored.", {"id": row.id}, undo=Delete(row.id))


@answer.register
def rename(request: Rename, call: Call) -> Notice:
    check_name(request.name)
    with call.changing() as session:
        suite = find_suite(session, call.asker, request, lock=True)
        old = described(suite, call.asker)
        _check_free(session, suite, suite.scope, request.name)
        suite.name, suite.key = request.name, request.name.casefold()
        note_change(session, call, suite, f"renamed it from {old.name}")
    undo = Rename(described(suite, call.asker).address, old.name)
    return Notice("renamed", f"{old.title} is now {suite.name}.", {"suite": suite.name}, undo)


@answer.register
def publish(request: Publish, call: Call) -> Notice:
    require_member(call.asker, "publish a suite")
    with call.changing() as session:
        suite = find_suite(session, call.asker, request, lock=True)
        facts = {"suite": suite.name}
        if suite.scope == WORKSPACE:
            return Notice("published", f"{suite.name} is already the workspace's.", facts)
        _check_free(session, suite, WORKSPACE, suite.name)
        suite.scope = WORKSPACE
        note_change(session, call, suite, "published it")
    message = f"Every member of the workspace can now reach this suite, as {suite.name}."
    return Notice("published", message, facts, undo=Unpublish(suite.name))


@answer.register
def unpublish(request: Unpublish, call: Call) -> Notice:
    with call.changing() as session:
        suite = find_suite(session, call.asker, request, lock=True)
        if suite.home is None:
            raise Refusal(f"{suite.name} has always been the workspace's.")
        if call.asker.channel not in (None, suite.home):
            raise Refusal(f"{suite.name} can be made private only in the channel it came from.")
        _check_free(session, suite, suite.home, suite.name)
        suite.scope = suite.home
        elsewhere = (WatchRow.suite_id == suite.id) & (WatchRow.channel != suite.home)
        session.execute(delete(WatchRow).where(elsewhere))
        note_change(session, call, suite, "made it private")
    message = f"{suite.name} is private to its channel, and no other channel watches it."
    undo = Publish(described(suite, call.asker).address)
    return Notice("unpublished", message, {"suite": suite.name}, undo)


def _check_free(session: Session, suite: SuiteRow, scope: str, name: str) -> None:
    holder = session.scalar(select(SuiteRow.id).filter_by(scope=scope, key=name.casefold()))
    if holder not in (None, suite.id):
        where = "The workspace" if scope == WORKSPACE else "That channel"
        raise Conflict(
            f"{where} already has a suite named {name}. Give one of them another name.",
            f"rename {suite.name} {name}-2",
        )
