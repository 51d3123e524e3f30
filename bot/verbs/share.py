"""`share`: clearing a result to be posted, once. The posting itself is the Slack door's."""

from dataclasses import dataclass, replace

from bot.commands.parse import parse
from bot.commands.requests import Record, Share, Show
from bot.commands.verbs import Request, shown_on
from bot.commands.write import as_people_type, write
from bot.errors import Choice, NotFound, Question, Refusal
from bot.phrases import quoted
from bot.store.context import Context
from bot.store.journal import note_action
from bot.store.latest import last_card
from bot.store.receipts import Receipt
from bot.translation import say
from bot.values.evaluation import Evaluation
from bot.verbs.ask.result import Understood
from bot.verbs.base.actions import IN_SLACK, action, answer
from bot.verbs.base.download import Download
from bot.verbs.base.notice import Notice


@dataclass(frozen=True)
class Shared:
    """A result that is cleared to be posted. Give `receipt` back if the post fails."""

    result: object
    receipt: str | None
    again: Request
    """What gives the same result, and records nothing."""
    is_confirmed: bool
    """People of another organisation may read it."""
    channel: str | None = None
    """Where it goes, if not where it was asked for."""


@action(Share, IN_SLACK)
def share(request: Share, context: Context) -> Shared | Evaluation:
    """An evaluation that could not be saved is shown only to whoever asked."""
    again = request.request or _last_card(context)
    is_for_elsewhere = request.channel not in (None, context.asker.channel)
    again = shown_on(replace(request.display, is_for_elsewhere=is_for_elsewhere), again)
    try:
        result = answer(again, context)
    except Question as question:
        raise question.after(write(replace(request, request=None))) from None
    if isinstance(result, Understood):
        if result.left_out:
            meant = replace(request, request=result.request)
            raise Question(
                say(
                    "I could not use {words}. Without that, I can do this:",
                    words=quoted(" ".join(result.left_out)),
                ),
                [Choice(as_people_type(meant), write(meant))],
            )
        again, result = result.request, result.result
    if not again.is_shareable or isinstance(result, Notice | Download):
        raise Refusal(say("The answer to {verb} can't be shared.", verb=again.verb_name()))
    if isinstance(result, Evaluation) and result.lost:
        return result
    if isinstance(again, Record) and isinstance(result, Evaluation) and result.id:
        again = Show(result.id)
    # A recording that is shared unsaved is written with one confirm=, which it reads as its own.
    is_confirmed = request.confirm or (isinstance(again, Record) and again.confirm)
    posting = Receipt(f"{context.receipt.key}:posted") if context.receipt else None
    with replace(context, receipt=posting).changing() as session:
        note_action(session, say("shared a card"))
        return Shared(
            result,
            posting.key if posting else None,
            again,
            is_confirmed,
            request.channel if is_for_elsewhere else None,
        )


def _last_card(context: Context) -> Request:
    with context.database.reading() as session:
        command = last_card(session, context)
    if command is None:
        raise NotFound(
            say("You have had no card here today. Say what to share."), "share trend search"
        )
    if not command:
        raise Refusal(
            say("Your last card can't be shared. Say what to share."), "share trend search"
        )
    return parse(command, context.asker.channel or "").request
