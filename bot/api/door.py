"""Admitting a call, giving it its turn, and answering it."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from anyio import CapacityLimiter, Semaphore, to_thread
from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from bot.actions.service import Service
from bot.api import bodies, requests
from bot.api.calls import Asked, Call, Form, Reply, Unauthorised, WrongType, reply_to
from bot.api.commands import command_call
from bot.api.paths import COMMANDS
from bot.api.rate_limit import RateLimit
from bot.commands import verbs
from bot.commands.options import SWITCH, read_value
from bot.errors import Refusal, handle_error
from bot.jobs.child import in_child
from bot.results.asker import Asker
from bot.scratch import scratch_folder
from bot.store.tokens import authenticate
from bot.telemetry import count_command

log = logging.getLogger(__name__)
_THREADS, _CHILDREN = 12, 3
_THREADS_FOR_A_SUITE, _CHILDREN_FOR_A_SUITE = 2, 1


@dataclass(frozen=True)
class Visit:
    """A request whose token is good."""

    http: Request
    asker: Asker
    suite: str
    parameters: dict[str, str]
    form: Form
    key: str | None
    folder: Callable[[], Path]
    """For its files. It goes when the call ends."""


Reading = Callable[[Visit], Awaitable[Call | Reply]]


class Door:
    def __init__(self, service: Service) -> None:
        self._service, self._limit = service, RateLimit(service.settings.api_rate)
        self._most_bytes = service.settings.max_file_bytes
        self._admitting = CapacityLimiter(4)
        self._workers = {False: CapacityLimiter(_THREADS), True: CapacityLimiter(_CHILDREN)}
        self._turns: dict[tuple[int | None, bool], Semaphore] = {}

    async def serve(
        self, route: str, read: Reading, http: Request, secret: str | None, given: dict[str, str]
    ) -> Response:
        """The API's one error handler. `given` are the parameters that the route declares."""
        form = Form(http.method == "POST", enveloped=route.endswith(COMMANDS))
        try:
            text, per_query = (
                bool(read_value(name, SWITCH, given.pop(name, "no")))
                for name in ("text", "per_query")
            )
            form, key = replace(form, text=text, per_query=per_query), given.pop("key", None)
            asker, suite = await self._admit(http, secret)
            # FastAPI would drop a misspelt parameter, and keep one of a repeated pair.
            sent = bodies.once_each(http.query_params.multi_items())
            parameters = {
                name: value for name, value in sent.items() if name not in ("text", "per_query")
            } | given
            with ExitStack() as files:

                def folder() -> Path:
                    return files.enter_context(scratch_folder())

                call = await read(Visit(http, asker, suite, parameters, form, key, folder))
                reply = call if isinstance(call, Reply) else await self._in_turn(call)
        except ClientDisconnect:
            reply = reply_to(Refusal("The request was cut short."), form)
        except Exception as error:
            reply = reply_to(handle_error(error), form)
        count_command("api", route, reply.exit_status)
        log.info("Answered", extra={"verb": route, "status": reply.status})
        return Response(reply.content, reply.status, reply.headers, "application/json")

    async def _admit(self, http: Request, secret: str | None) -> tuple[Asker, str]:
        if secret:
            self._limit.take(secret)
            found = await to_thread.run_sync(
                authenticate, self._service.database, secret, limiter=self._admitting
            )
            if found:
                return found
        self._limit.take(f"refused {http.client.host if http.client else ''}")
        raise Unauthorised(
            "Send a live token, as Authorization: Bearer TOKEN. The verb token makes one."
        )

    async def _in_turn(self, call: Call) -> Reply:
        """A suite's calls wait for each other first, so that no suite takes every worker."""
        is_slow, service = call.is_slow, self._service
        most = _CHILDREN_FOR_A_SUITE if is_slow else _THREADS_FOR_A_SUITE
        work = (
            partial(in_child, service.settings, call.perform)
            if is_slow
            else partial(call.perform, service)
        )
        async with self._turns.setdefault((call.asker.suite_id, is_slow), Semaphore(most)):
            return await to_thread.run_sync(work, limiter=self._workers[is_slow])

    async def read(self, kind: type[verbs.Request], visit: Visit) -> Call:
        return Call(
            Asked(requests.reading(kind, visit.parameters, visit.suite)), visit.asker, visit.form
        )

    async def record(self, gate: bool, visit: Visit) -> Call:
        path, of = visit.http.url.path, (visit.parameters, visit.suite, gate)
        asked: Asked | Callable[[], Asked]
        match bodies.media_type(visit.http):
            case "application/json":
                content = await bodies.read_json(visit.http, self._most_bytes)
                asked = partial(requests.recording_from_json, path, content, *of)
                asked = (
                    asked if len(content) > bodies.LIGHT_BYTES else await to_thread.run_sync(asked)
                )
            case "multipart/form-data":
                asked = requests.recording(
                    path, await bodies.read_form(visit.http, self._most_bytes, visit.folder), *of
                )
            case _:
                raise WrongType("Send Content-Type: application/json, or multipart/form-data.")
        return Call(asked, visit.asker, visit.form, visit.key)

    async def save_judgments(self, visit: Visit) -> Call:
        is_form = bodies.media_type(visit.http) == "multipart/form-data"
        body = await (bodies.read_form if is_form else bodies.read_file)(
            visit.http, self._most_bytes, visit.folder
        )
        asked = requests.saving_judgments(visit.http.url.path, body, visit.parameters, visit.suite)
        return Call(asked, visit.asker, visit.form, visit.key)

    async def command(self, visit: Visit) -> Call | Reply:
        if bodies.media_type(visit.http) != "multipart/form-data":
            raise WrongType("Send Content-Type: multipart/form-data.")
        body = await bodies.read_form(visit.http, self._most_bytes, visit.folder)
        return await to_thread.run_sync(
            command_call, body, visit.asker, visit.suite, visit.key, self._most_bytes
        )
