"""The objects of refusals, questions and faults."""

from bot.contract.objects import Json, json_for
from bot.errors import EvalbotError, Question, Refusal
from bot.redaction import redacted


@json_for.register
def _error(error: EvalbotError) -> Json:
    example = error.example if isinstance(error, Refusal) else None
    message = redacted(str(error)) + (f" For example: {example}" if example else "")
    return {"kind": "error", "message": message}


@json_for.register
def _question(question: Question) -> Json:
    choices = [vars(choice) for choice in question.choices]
    return {"kind": "question", "message": redacted(str(question)), "choices": choices}
