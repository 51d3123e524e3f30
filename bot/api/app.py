"""The HTTP API. A route reads its input, calls one use case, and returns the contract's JSON."""

import hashlib
import logging
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from bot.actions.service import Service
from bot.api import bodies, openapi, paths, requests
from bot.api.bodies import Body, WrongType
from bot.api.rate_limit import Flood, RateLimit
from bot.cards.problems import problem_card
from bot.cards.table import card_for
from bot.cards.text import as_text
from bot.commands import verbs
from bot.commands.options import SWITCH, read_value
from bot.commands.verbs import Display, shown_on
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
from bot.jobs.child import answer_in_child
from bot.results.asker import Asker
from bot.results.evaluation import Evaluation
from bot.results.result import Result, exit_status
from bot.store.receipts import Receipt
from bot.store.tokens import authenticate
from bot.telemetry import count_command

log = logging.getLogger(__name__)

Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


class Unauthorised(Refusal):
    pass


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
class _Visit:
    """A request whose token is good."""

    http: Request
    asker: Asker
    suite: str
    parameters: dict[str, str]
    display: Display


def api(service: Service) -> FastAPI:
    app = FastAPI(
        title="evalbot", version=version("evalbot"), redoc_url=None, redirect_slashes=False
    )
    door = _Door(service)

    def route(
        method: str,
        path: str,
        work: Callable[[_Visit], Awaitable[Result]],
        summary: str,
        extra: Any,
    ) -> None:
        async def endpoint(http: Request, credentials: Credentials) -> JSONResponse:
            return await door.serve(f"{method} {path}", http, credentials, work)

        app.add_api_route(
            paths.PREFIX + path,
            endpoint,
            methods=[method],
            summary=summary,
            operation_id=method.lower() + path.replace("/{id}", "_by_id").replace("/", "_"),
            responses=openapi.RESPONSES,
            openapi_extra=extra,
        )

    route(
        "POST",
        paths.EVALUATIONS,
        partial(door.record, False),
        "Record an evaluation",
        openapi.of_recording(False),
    )
    route(
        "POST",
        paths.GATE,
        partial(door.record, True),
        "Record one, and pass or fail it",
        openapi.of_recording(True),
    )
    route("POST", paths.JUDGMENTS, door.save_judgments, "Save judgments", openapi.of_judgments())
    for kind, path in paths.READS.items():
        summary = " ".join((kind.__doc__ or "").split()).partition(".")[0]
        route("GET", path, partial(door.read, kind), summary, openapi.of_reading(kind, path))

    @app.exception_handler(HTTPException)
    async def no_such_route(_: Request, error: HTTPException) -> JSONResponse:
        return JSONResponse(
            json_for(Refusal(f"{error.detail}. See /docs.")), error.status_code, error.headers
        )

    return app


class _Door:
    def __init__(self, service: Service) -> None:
        self._service, self._limit = service, RateLimit(service.settings.api_rate)
        self._threads, self._processes = CapacityLimiter(4), CapacityLimiter(2)

    async def serve(
        self,
        route: str,
        http: Request,
        credentials: Credentials,
        work: Callable[[_Visit], Awaitable[Result]],
    ) -> JSONResponse:
        """The API's one error handler."""
        with_text = False
        result: Result | EvalbotError
        try:
            parameters = bodies.once_each(
                [*http.query_params.multi_items(), *http.path_params.items()]
            )
            with_text, per_query = (
                bool(read_value(name, SWITCH, parameters.pop(name, "no")))
                for name in ("text", "per_query")
            )
            asker, suite = await self._admit(http, credentials)
            result = await work(
                _Visit(http, asker, suite, parameters, Display(per_query=per_query))
            )
        except ClientDisconnect:
            result = Refusal("The request was cut short.")
        except Exception as error:
            result = handle_error(error)
        count_command("api", route, exit_status(result))
        response = await to_thread.run_sync(_response, result, http.method, with_text)
        log.info("Answered", extra={"verb": route, "status": response.status_code})
        return response

    async def _admit(self, http: Request, credentials: Credentials) -> tuple[Asker, str]:
        if credentials:
            self._limit.take(secret := credentials.credentials)
            if found := await to_thread.run_sync(
                authenticate, self._service.database, secret, limiter=self._threads
            ):
                return found
        self._limit.take(f"refused {http.client.host if http.client else ''}")
        raise Unauthorised(
            "Send a live token, as Authorization: Bearer TOKEN. The verb token makes one."
        )

    async def read(self, kind: type[verbs.Request], visit: _Visit) -> Result:
        request = shown_on(visit.display, requests.reading(kind, visit.parameters, visit.suite))
        return await to_thread.run_sync(
            self._service.answer, request, visit.asker, limiter=self._threads
        )

    async def record(self, gate: bool, visit: _Visit) -> Result:
        most = self._service.settings.max_file_bytes
        with tempfile.TemporaryDirectory(prefix="evalbot-") as folder:
            match bodies.media_type(visit.http):
                case "application/json":
                    body = await bodies.read_json(visit.http, most)
                case "multipart/form-data":
                    body = await bodies.read_form(visit.http, most, Path(folder))
                case _:
                    raise WrongType("Send Content-Type: application/json, or multipart/form-data.")
            body.options = bodies.once_each([*body.options.items(), *visit.parameters.items()])
            return await self._change(requests.recording(body, visit.suite, gate), body, visit)

    async def save_judgments(self, visit: _Visit) -> Result:
        is_form = bodies.media_type(visit.http) == "multipart/form-data"
        read = bodies.read_form if is_form else bodies.read_file
        with tempfile.TemporaryDirectory(prefix="evalbot-") as folder:
            body = await read(visit.http, self._service.settings.max_file_bytes, Path(folder))
            body.options |= visit.parameters
            return await self._change(requests.saving_judgments(body, visit.suite), body, visit)

    async def _change(self, request: verbs.Request, body: Body, visit: _Visit) -> Result:
        receipt = None
        if key := visit.http.headers.get("Idempotency-Key"):
            asked = f"{visit.http.url.path} {sorted(visit.parameters.items())} {body.fingerprint}"
            receipt = Receipt(f"api:{visit.asker.suite_id}:{_hash(key)}", _hash(asked))
        answer = (
            partial(answer_in_child, self._service.settings) if body.heavy else self._service.answer
        )
        work = partial(answer, shown_on(visit.display, request), visit.asker, receipt)
        return await to_thread.run_sync(
            work, limiter=self._processes if body.heavy else self._threads
        )


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _response(result: Result | EvalbotError, method: str, with_text: bool) -> JSONResponse:
    content, headers = json_for(result), {}
    if isinstance(result, EvalbotError):
        status = next((code for kind, code in _STATUSES.items() if isinstance(result, kind)), 422)
        if isinstance(result, Flood):
            headers["Retry-After"] = str(result.seconds)
        elif isinstance(result, Unauthorised):
            headers["WWW-Authenticate"] = "Bearer"
    elif exit_status(result) == Unavailable.exit_status:
        status = 503
    else:
        status = 201 if method == "POST" and isinstance(result, Evaluation) and result.id else 200
    if with_text:
        content["text"] = as_text(
            problem_card(result) if isinstance(result, EvalbotError) else card_for(result)
        )
    return JSONResponse(content, status, headers)
