"""The table that finds a result's JSON, and the objects that need nothing special."""

from functools import singledispatch
from typing import Any, TypeAlias

from bot.cards.every import card_for
from bot.cards.text import as_text
from bot.commands.requests import Help
from bot.errors import EvalbotError, Question, Refusal
from bot.redaction import redacted
from bot.results.notices import Download, Notice

Json: TypeAlias = dict[str, Any]


@singledispatch
def json_for(result: object) -> Json:
    """Each kind of result registers its object here. Import it from `bot.contract.every`."""
    raise TypeError(f"No JSON object is registered for {type(result).__name__}")


@json_for.register
def _error(error: EvalbotError) -> Json:
    example = error.example if isinstance(error, Refusal) else None
    message = redacted(str(error)) + (f" For example: {example}" if example else "")
    return {"kind": "error", "message": message}


@json_for.register
def _question(question: Question) -> Json:
    choices = [vars(choice) for choice in question.choices]
    return {"kind": "question", "message": redacted(str(question)), "choices": choices}


@json_for.register
def _notice(notice: Notice) -> Json:
    return {"kind": notice.kind, "message": notice.message, **notice.facts}


@json_for.register
def _download(download: Download) -> Json:
    return {"kind": download.kind, "filename": download.filename, "content": download.content}


@json_for.register
def _help(request: Help) -> Json:
    return {"kind": "help", "topic": request.topic, "text": as_text(card_for(request))}
