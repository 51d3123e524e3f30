"""One call of the API from its request to its response. All of it can run in a child process."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeAlias, TypeVar
from urllib.parse import quote

from bot.api.rate_limit import Flood
from bot.cards.markdown import as_markdown
from bot.cards.text import as_text
from bot.commands.verbs import Display, Request, shown_on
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
from bot.service import Service
from bot.spool import Spool
from bot.store.receipts import Receipt
from bot.values.evaluation import Evaluation
from bot.values.people import Asker
from bot.verbs.base.download import Download
from bot.verbs.base.json import Json
from bot.verbs.base.problems import ErrorJson, QuestionJson
from bot.verbs.base.views import card_for, exit_status_of, json_of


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
    takes_a_file: bool = False
    """An answer that is a file is sent as it is, with no JSON around it."""


Inside = TypeVar("Inside")


class Envelope(Json, Generic[Inside]):
    """`result` is what `evalbot --json` prints. Its kind is `files` if those are still needed."""

    result: Inside
    text: str
    markdown: str
    status: int


ProblemJson: TypeAlias = ErrorJson | QuestionJson


@dataclass(frozen=True)
class Reply:
    status: int
    content: bytes | Spool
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
            receipt = None
            if self.key:
                key = f"api:{self.asker.suite_id}:{_hash(self.key)}"
                receipt = Receipt(key, _hash(asked.fingerprint))
            request = shown_on(Display(per_query=self.form.per_query), asked.request)
            return reply_to(service.answer(request, self.asker, receipt), self.form)
        except Exception as error:
            return reply_to(handle_error(error), self.form)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def reply_to(result: object, form: Form) -> Reply:
    if isinstance(result, Download):
        return _file_reply(result, form)
    content = encoded(_in_form(result, form))
    return Reply(_status(result, form), content, exit_status_of(result), _headers(result))


def _file_reply(download: Download, form: Form) -> Reply:
    if not form.takes_a_file:
        pieces = download.within_json(lambda each: encoded(_in_form(each, form)).decode())
        return Reply(200, Spool(pieces), exit_status=0)
    media = "text/csv" if download.filename.endswith(".csv") else "text/plain"
    headers = {
        "Content-Type": f"{media}; charset=utf-8",
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(download.filename)}",
    }
    return Reply(200, download.content, 0, headers)


def _in_form(result: object, form: Form) -> Json:
    answer = json_of(result)
    if form.enveloped:
        text, markdown = _written(result, form)
        return Envelope(result=answer, text=text, markdown=markdown, status=exit_status_of(result))
    return answer.model_copy(update={"text": as_text(card_for(result))}) if form.text else answer


def encoded(content: Json) -> bytes:
    return json.dumps(content.as_sent(), allow_nan=False, separators=(",", ":")).encode()


def _status(result: object, form: Form) -> int:
    if isinstance(result, EvalbotError):
        return next((code for kind, code in _STATUSES.items() if isinstance(result, kind)), 422)
    if exit_status_of(result) == Unavailable.exit_status:
        return 503
    was_saved = form.is_post and isinstance(result, Evaluation) and result.id is not None
    return 201 if was_saved else 200


def _headers(result: object) -> dict[str, str]:
    if isinstance(result, Flood):
        return {"Retry-After": str(result.seconds)}
    if isinstance(result, Unauthorised):
        return {"WWW-Authenticate": "Bearer"}
    return {}


def _written(result: object, form: Form) -> tuple[str, str]:
    """As text, and as Markdown."""
    if isinstance(result, Download):
        text = "".join(result.content)
        return text, text
    card = card_for(result, form.details)
    return as_text(card), as_markdown(card)
