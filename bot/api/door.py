"""Admitting a call, giving it its turn, and answering it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.routing import APIRoute
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.requests import ClientDisconnect

from bot.alerts.leavers import end_tokens_of
from bot.alerts.posts import channel_asker
from bot.api.calls import Asked, Call, Form, Reply, Unauthorised, reply_to
from bot.api.rate_limit import RateLimit
from bot.commands.option_readers import yes_or_no
from bot.commands.repeats import once_each
from bot.errors import EvalbotError, Refusal, handle_error
from bot.jobs.scheduler import Scheduler
from bot.scratch import scratch_folder
from bot.service import Service
from bot.spool import Spool
from bot.store.tokens import Bearer, authenticate
from bot.telemetry import count_command
from bot.values.people import Asker

log = logging.getLogger(__name__)

PREFIX = "/api/v1"
COMMANDS = "/commands"

Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


class Door:
    def __init__(
        self, service: Service, scheduler: Scheduler, has_left: Callable[[str], bool]
    ) -> None:
        self.service = service
        self._has_left = has_left
        self._scheduler = scheduler
        self._limit = RateLimit(service.settings.api_rate)
        self._admitting = CapacityLimiter(4)

    async def admit(self, http: Request, secret: str | None) -> tuple[Asker, str]:
        """Who is asking, and the name of their suite."""
        bearer = None
        if secret:
            self._limit.take(secret)
            bearer = await to_thread.run_sync(self._bearer_of, secret, limiter=self._admitting)
        if bearer and not bearer.ended:
            return bearer.asker, bearer.suite
        self._limit.take(f"refused {http.client.host if http.client else ''}")
        cause = f"Token {bearer.token} {bearer.ended}. " if bearer else ""
        raise Unauthorised(
            f"{cause}Send a live token, as Authorization: Bearer TOKEN. The verb token makes one."
        )

    def _bearer_of(self, secret: str) -> Bearer | None:
        bearer = authenticate(self.service.database, secret)
        if bearer is None or bearer.ended or not bearer.maker.in_slack:
            return bearer
        if not self._has_left(bearer.maker.name):
            return bearer
        end_tokens_of(self.service.context(channel_asker("")), bearer.maker.name)
        return authenticate(self.service.database, secret)

    async def in_turn(self, call: Call, suite: str) -> Reply:
        if call.is_slow:
            work = partial(self._scheduler.children.run, call.perform)
        else:
            work = partial(call.perform, self.service)
        return await asyncio.wrap_future(self._scheduler.submit(work, suite, call.is_slow))


@dataclass(frozen=True)
class Visit:
    """A request whose token is good."""

    door: Door
    http: Request
    asker: Asker
    suite: str
    cleanup: ExitStack

    @property
    def most_bytes(self) -> int:
        return self.door.service.settings.max_file_bytes

    def new_folder(self) -> Path:
        """For a file that it sends. The folder goes when the call ends."""
        return self.cleanup.enter_context(scratch_folder())

    async def answer(
        self, asked: Asked | Callable[[], Asked], form: Form, key: str | None = None
    ) -> Response:
        call = Call(asked, self.asker, form, key)
        return self.respond(await self.door.in_turn(call, self.suite))

    def respond(self, reply: Reply) -> Response:
        return _response(self.http, reply)


async def admitted(http: Request, credentials: Credentials) -> AsyncIterator[Visit]:
    door: Door = http.app.state.door
    asker, suite = await door.admit(http, credentials.credentials if credentials else None)
    once_each(http.query_params.multi_items())  # FastAPI would keep one of a repeated pair.
    with ExitStack() as cleanup:
        yield Visit(door, http, asker, suite, cleanup)


class AnsweringRoute(APIRoute):
    """The API's one error handler."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(http: Request) -> Response:
            try:
                return await handle(http)
            except ClientDisconnect:
                problem: EvalbotError = Refusal("The request was cut short.")
            except Exception as error:
                problem = handle_error(error)
            form = Form(
                text=_wants_text(http),
                enveloped=self.path.endswith(COMMANDS),
            )
            return _response(http, reply_to(problem, form))

        return answer


def _response(http: Request, reply: Reply) -> Response:
    route = f"{http.method} {http.scope['route'].path.removeprefix(PREFIX)}"
    count_command("api", route, reply.exit_status)
    log.info("Answered", extra={"verb": route, "status": reply.status})
    if isinstance(reply.content, Spool):
        headers = {**reply.headers, "Content-Length": str(reply.content.size)}
        return StreamingResponse(iter(reply.content), reply.status, headers, "application/json")
    return Response(reply.content, reply.status, reply.headers, "application/json")


def _wants_text(http: Request) -> bool:
    try:
        return yes_or_no(http.query_params.get("text", "no"))
    except Refusal:
        return False
