"""The objects of refusals, questions and faults."""

from bot.contract.objects import Json
from bot.errors import EvalbotError, Question, Refusal
from bot.redaction import redacted


def error_json(error: EvalbotError) -> Json:
    example = error.example if isinstance(error, Refusal) else None
    message = redacted(str(error)) + (f" For example: {example}" if example else "")
    return {"kind": "error", "message": message}


def question_json(question: Question) -> Json:
    choices = [{"label": each.label, "command": each.command} for each in question.choices]
    return {"kind": "question", "message": redacted(str(question)), "choices": choices}
