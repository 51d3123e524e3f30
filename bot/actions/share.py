"""Clearing a result to be posted, once. The posting itself is the Slack door's."""

from dataclasses import replace

from bot.commands.requests import Share
from bot.errors import Choice, Question, Refusal
from bot.results.evaluation import Evaluation
from bot.results.share import Shared
from bot.store.context import Call, answer


def require_slack(call: Call, verb: str) -> str:
    """The channel, for a verb that means nothing without one."""
    if not call.asker.channel:
        raise Refusal(f"{verb} needs Slack. Type it in a channel there.")
    return call.asker.channel


@answer.register
def share(request: Share, call: Call) -> object:
    require_slack(call, "share")
    try:
        result = answer(request.request, call)
    except Question as question:
        raise still_asking("share", question) from None
    if isinstance(result, Evaluation) and result.lost:
        return result
    posting = replace(call, receipt=call.receipt and f"{call.receipt}:posted")
    with posting.changing():
        return Shared(result, posting.receipt)


def still_asking(prefix: str, question: Question) -> Question:
    """The same question, with choices that keep the verb that wrapped the request."""
    choices = [Choice(choice.label, f"{prefix} {choice.command}") for choice in question.choices]
    return Question(str(question), choices)
