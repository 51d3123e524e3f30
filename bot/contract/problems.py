"""The objects of refusals, questions and faults."""

from bot.commands.write import typed_value
from bot.contract.objects import Json
from bot.errors import EvalbotError, Question, Refusal
from bot.redaction import redacted


def error_json(error: EvalbotError) -> Json:
    example = error.example if isinstance(error, Refusal) else None
    message = redacted(str(error)) + (f" For example: {example}" if example else "")
    return {"kind": "error", "message": message}


def question_json(question: Question) -> Json:
    choices = [
        {
            "label": each.label,
            "command": each.command,
            "options": {name: typed_value(name, value) for name, value in each.answers.items()},
        }
        for each in question.choices
    ]
    found: Json = {"kind": "question", "message": redacted(str(question)), "choices": choices}
    return found | ({"columns": question.columns} if question.columns else {})
