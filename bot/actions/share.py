"""Clearing a result to be posted, once. The posting itself is the Slack door's."""

from dataclasses import replace

from bot.commands.requests import Share
from bot.errors import Choice, Question, Refusal
from bot.results.evaluation import Evaluation
from bot.results.share import Shared
from bot.store.context import Context, answer


def require_slack(context: Context, verb: str) -> str:
    """The channel, for a verb that means nothing without one."""
    if not context.asker.channel:
        raise Refusal(f"{verb} needs Slack. Type it in a channel there.")
    return context.asker.channel


@answer.register
def share(request: Share, context: Context) -> object:
    require_slack(context, "share")
    try:
        result = answer(request.request, context)
    except Question as question:
        raise still_asking("share", question) from None
    if isinstance(result, Evaluation) and result.lost:
        return result
    posting = replace(context, receipt=context.receipt and f"{context.receipt}:posted")
    with posting.changing():
        return Shared(result, posting.receipt)


def still_asking(prefix: str, question: Question) -> Question:
    """The same question, with choices that keep the verb that wrapped the request."""
    choices = [Choice(choice.label, f"{prefix} {choice.command}") for choice in question.choices]
    return Question(str(question), choices)
