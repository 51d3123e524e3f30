"""`note`: adding a note to an evaluation afterwards."""

from typing import Literal

from bot.commands.limits import LONGEST_NOTE
from bot.commands.requests import Note
from bot.errors import TooLarge
from bot.phrases import clipped
from bot.store.access import find_evaluation
from bot.store.context import Context
from bot.store.journal import note_change
from bot.translation import say
from bot.verbs.base.actions import PEOPLE, action
from bot.verbs.base.notice import Notice, NoticeJson


class NotedJson(NoticeJson):
    kind: Literal["noted"]
    id: int
    note: str


@action(Note, PEOPLE)
def add_note(request: Note, context: Context) -> Notice[NotedJson]:
    with context.changing() as session:
        row, suite = find_evaluation(session, context.asker, request.id, lock=True)
        note = f"{row.note}; {request.note}" if row.note else request.note
        if len(note) > LONGEST_NOTE:
            raise TooLarge(
                say(
                    "The note on #{id} would be over {longest_note:,} characters, so nothing was "
                    "added. Keep long findings elsewhere, and note where.",
                    id=row.id,
                    longest_note=LONGEST_NOTE,
                )
            )
        row.note = note
        note_change(session, suite, say("added a note to #{id}", id=row.id))
    message = say("The note on #{id} is now “{note}”.", id=row.id, note=clipped(row.note, 300))
    return Notice(NotedJson(kind="noted", message=message, id=row.id, note=row.note), context.undo)
