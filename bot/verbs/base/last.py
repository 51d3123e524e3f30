"""`last`, wherever an evaluation's ID goes."""

from dataclasses import replace
from typing import Any

from bot.commands.requests import LAST, Restore
from bot.commands.verbs import Request
from bot.errors import NotFound, Refusal
from bot.store.context import Context
from bot.store.latest import last_recorded, last_recorded_by_anyone
from bot.translation import say


def with_last_known(request: Request, context: Context) -> Request:
    """It is the asker's own, here. With none, a verb that only reads takes anyone's."""
    fields = [name for name in ("id", "before", "after") if getattr(request, name, None) == LAST]
    if not fields:
        return request
    if request.verb and not request.verb.of_evaluations:
        raise Refusal(
            say("{name} needs {lacking}.", name=request.verb.name, lacking=say("a number"))
        )
    with context.database.reading() as session:
        row = last_recorded(session, context, deleted=isinstance(request, Restore))
        if row is None and not request.acts:
            row = last_recorded_by_anyone(session, context)
        if row is None:
            raise NotFound(say("You have recorded nothing here lately. Give a number."), "history")
        numbers: dict[str, Any] = dict.fromkeys(fields, row.id)
    return replace(request, **numbers)
