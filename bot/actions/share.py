"""Clearing a result to be posted, once. The posting itself is the Slack door's."""

from collections.abc import Callable
from dataclasses import replace

from bot.commands.requests import Share
from bot.commands.verbs import Request
from bot.errors import Question
from bot.results.evaluation import Evaluation
from bot.results.result import Result
from bot.results.share import Shared
from bot.store.context import Context
from bot.store.receipts import Receipt


def share(
    answer: Callable[[Request, Context], Result], request: Share, context: Context
) -> Shared | Evaluation:
    """An evaluation that could not be saved is shown only to whoever asked."""
    try:
        result = answer(request.request, context)
    except Question as question:
        raise still_asking("share", question) from None
    if isinstance(result, Evaluation) and result.lost:
        return result
    posting = Receipt(f"{context.receipt.key}:posted") if context.receipt else None
    with replace(context, receipt=posting).changing():
        return Shared(result, posting.key if posting else None)


def still_asking(prefix: str, question: Question) -> Question:
    """The same question, with choices that keep the verb that wrapped the request."""
    return question.with_choices(
        replace(each, command=f"{prefix} {each.command}") for each in question.choices
    )
