"""`share`: clearing a result to be posted, once. The posting itself is the Slack door's."""

from dataclasses import dataclass, replace

from bot.commands.requests import Record, Share, Show
from bot.commands.verbs import Request
from bot.errors import Question
from bot.store.context import Context
from bot.store.journal import note_action
from bot.store.receipts import Receipt
from bot.translation import say
from bot.values.evaluation import Evaluation
from bot.verbs.base.actions import IN_SLACK, action, answer


@dataclass(frozen=True)
class Shared:
    """A result that is cleared to be posted. Give `receipt` back if the post fails."""

    result: object
    receipt: str | None
    again: Request
    """What gives the same result, and records nothing."""
    is_confirmed: bool
    """People of another organisation may read it."""


@action(Share, IN_SLACK)
def share(request: Share, context: Context) -> Shared | Evaluation:
    """An evaluation that could not be saved is shown only to whoever asked."""
    try:
        result = answer(request.request, context)
    except Question as question:
        raise question.after("share") from None
    if isinstance(result, Evaluation) and result.lost:
        return result
    again = request.request
    if isinstance(again, Record) and isinstance(result, Evaluation) and result.id:
        again = Show(result.id)
    # A recording that is shared unsaved is written with one confirm=, which it reads as its own.
    is_confirmed = request.confirm or (isinstance(again, Record) and again.confirm)
    posting = Receipt(f"{context.receipt.key}:posted") if context.receipt else None
    with replace(context, receipt=posting).changing() as session:
        note_action(session, say("shared a card"))
        return Shared(result, posting.key if posting else None, again, is_confirmed)
