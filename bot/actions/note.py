"""Adding a note to an evaluation afterwards."""

from bot.commands.requests import Note
from bot.phrases import clipped
from bot.results.notice import Notice
from bot.store.access import find_evaluation, note_change
from bot.store.context import Context


def add_note(request: Note, context: Context) -> Notice:
    with context.changing() as session:
        row, suite = find_evaluation(session, context.asker, request.id, lock=True)
        row.note = f"{row.note}; {request.note}" if row.note else request.note
        note_change(session, context, suite, f"added a note to #{row.id}")
    message = f"The note on #{row.id} is now “{clipped(row.note, 300)}”."
    return Notice("noted", message, {"id": row.id, "note": row.note})
