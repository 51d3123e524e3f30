"""Hiding an evaluation, and bringing it back."""

from bot.alerts.decide import close_if_fine
from bot.commands.requests import Delete, Restore
from bot.results.notice import Notice
from bot.store.access import find_evaluation, note_change
from bot.store.context import Context
from bot.store.drift import reassess
from bot.store.main_series import reconsider_main
from bot.store.series import join, leave
from models import SeriesRow


def delete_evaluation(request: Delete, context: Context) -> Notice:
    with context.changing() as session:
        row, suite = find_evaluation(session, context.asker, request.id, lock=True, deleted=True)
        if row.deleted_at is None:
            row.deleted_at = context.now
            leave(session, session.get_one(SeriesRow, row.series_id), row)
            reassess(session, context, row)
            close_if_fine(session, context, suite)
            reconsider_main(session, suite)
            note_change(session, context, suite, f"deleted #{row.id}")
    message = f"#{row.id} is deleted. It counts nowhere until it is restored."
    return Notice("deleted", message, {"id": row.id}, undo=Restore(row.id))


def restore(request: Restore, context: Context) -> Notice:
    with context.changing() as session:
        row, suite = find_evaluation(session, context.asker, request.id, lock=True, deleted=True)
        if row.deleted_at is None:
            return Notice("restored", f"#{row.id} is not deleted.", {"id": row.id})
        row.deleted_at = None
        row.drift = {}
        join(session, session.get_one(SeriesRow, row.series_id), [row])
        reassess(session, context, row)
        note_change(session, context, suite, f"restored #{row.id}")
    return Notice("restored", f"#{row.id} is restored.", {"id": row.id}, undo=Delete(row.id))
