"""Clearing a result to be posted, once. The posting itself is the Slack door's."""

from dataclasses import replace

from sqlalchemy import delete

from bot.commands.requests import Share
from bot.errors import Choice, Question, Refusal
from bot.history.call import Call, answer
from bot.history.database import Database
from bot.results.evaluations import Evaluation
from bot.results.notices import Shared
from models import ReceiptRow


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


def give_back(database: Database, receipt: str) -> None:
    """Lets a command be tried again, after what it was cleared to do has failed."""
    with database.writing() as session:
        session.execute(delete(ReceiptRow).filter_by(key=receipt))
