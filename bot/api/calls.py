"""One call of the API from its request to its response. All of it can run in a child process."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field

from bot.actions.service import Service
from bot.api.rate_limit import Flood
from bot.cards.markdown import as_markdown
from bot.cards.table import any_card
from bot.cards.text import as_text
from bot.commands.verbs import Display, Request, shown_on
from bot.contract.table import json_for
from bot.errors import (
    Conflict,
    EvalbotError,
    Fault,
    Forbidden,
    NotFound,
    Refusal,
    Repeated,
    TooLarge,
    Unavailable,
    handle_error,
)
from bot.results.asker import Asker
from bot.results.evaluation import Evaluation
from bot.results.notice import Download
from bot.results.result import Result, exit_status
from bot.store.receipts import Receipt


class Unauthorised(Refusal):
    pass


class WrongType(Refusal):
    """The body is of a type that the route does not take."""


_STATUSES: dict[type[EvalbotError], int] = {
    Unauthorised: 401,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    Repeated: 409,
    TooLarge: 413,
    WrongType: 415,
    Flood: 429,
    Fault: 500,
    Unavailable: 503,
}


@dataclass(frozen=True)
class Form:
    """How a response is to be written."""

    is_post: bool = False
    text: bool = False
    per_query: bool = False
    details: bool = False
    enveloped: bool = False
    """With its text, its Markdown and its exit status around it, as the client wants it."""


@dataclass(frozen=True)
class Reply:
    status: int
    content: bytes
    exit_status: int
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Asked:
    request: Request
    fingerprint: str = ""
    """Of what was sent, so that no other request passes for a retry."""


@dataclass(frozen=True)
class Call:
    asked: Asked | Callable[[], Asked]
    """A large body is read only in the child."""
    asker: Asker
    form: Form
    key: str | None = None

    @property
    def is_slow(self) -> bool:
        return callable(self.asked) or self.asked.request.is_slow

    def perform(self, service: Service) -> Reply:
        try:
            asked = self.asked() if callable(self.asked) else self.asked
            receipt = (
                Receipt(f"api:{self.asker.suite_id}:{_hash(self.key)}", _hash(asked.fingerprint))
                if self.key
                else None
            )
            request = shown_on(Display(per_query=self.form.per_query), asked.request)
            return reply_to(service.answer(request, self.asker, receipt), self.form)
        except Exception as error:
            return reply_to(handle_error(error), self.form)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def reply_to(result: Result | EvalbotError, form: Form) -> Reply:
    content, headers, ending = json_for(result), {}, exit_status(result)
    if isinstance(result, EvalbotError):
        status = next((code for kind, code in _STATUSES.items() if isinstance(result, kind)), 422)
        if isinstance(result, Flood):
            headers["Retry-After"] = str(result.seconds)
        elif isinstance(result, Unauthorised):
            headers["WWW-Authenticate"] = "Bearer"
    elif ending == Unavailable.exit_status:
        status = 503
    else:
        status = 201 if form.is_post and isinstance(result, Evaluation) and result.id else 200
    if form.enveloped:
        content = {"result": content, **_written(result, form), "status": ending}
    elif form.text:
        content["text"] = as_text(any_card(result))
    return Reply(
        status,
        json.dumps(content, allow_nan=False, separators=(",", ":")).encode(),
        ending,
        headers,
    )


def _written(result: Result | EvalbotError, form: Form) -> dict[str, str]:
    if isinstance(result, Download):
        return {"text": result.content, "markdown": result.content}
    card = any_card(result, form.details)
    return {"text": as_text(card), "markdown": as_markdown(card)}
