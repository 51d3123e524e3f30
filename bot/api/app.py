"""The HTTP API's routes. A verb that only reads declares its own, and the rest are here."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, Depends, FastAPI, Header, Query, Request, Response
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from bot.api import bodies, openapi, requests
from bot.api.calls import Asked, WrongType
from bot.api.commands import MissingFiles, asking_for, read_command
from bot.api.door import COMMANDS, PREFIX, AnsweringRoute, Door, Visit, admitted
from bot.api.parameters import Switches, parameters_model
from bot.commands import verbs
from bot.commands.requests import REQUESTS, Describe, Gate, ListJudgments, Record
from bot.errors import Refusal
from bot.jobs.scheduler import Scheduler
from bot.service import Service
from bot.verbs.base.actions import action_for
from bot.verbs.base.problems import error_json

Admitted = Annotated[Visit, Depends(admitted)]
Options = Annotated[Switches, Query()]
Key = Annotated[
    str | None,
    Header(alias="Idempotency-Key", description="A retry with the same key is stored once"),
]


def api(service: Service, scheduler: Scheduler, has_left: Callable[[str], bool]) -> FastAPI:
    """`has_left` says whether a person's Slack account was deactivated."""
    app = FastAPI(
        title="evalbot", version=version("evalbot"), redoc_url=None, redirect_slashes=False
    )
    app.state.door = Door(service, scheduler, has_left)
    app.include_router(_router())

    @app.exception_handler(HTTPException)
    async def no_such_route(_: Request, error: HTTPException) -> JSONResponse:
        refusal = error_json(Refusal(f"{error.detail}. See /docs."))
        return JSONResponse(refusal.as_sent(), error.status_code, error.headers)

    return app


@cache
def _router() -> APIRouter:
    router = APIRouter(
        prefix=PREFIX, route_class=AnsweringRoute, generate_unique_id_function=openapi.operation_id
    )
    router.post(
        "/evaluations",
        summary="Record an evaluation",
        responses=openapi.responses(Record, Describe),
        openapi_extra=openapi.of_recording(gate=False),
    )(record)
    router.post(
        "/gate",
        summary="Record one, and pass or fail it",
        responses=openapi.responses(Gate),
        openapi_extra=openapi.of_recording(gate=True),
    )(record_and_gate)
    router.post(
        "/judgments",
        summary="Save judgments",
        responses=openapi.responses(ListJudgments),
        openapi_extra=openapi.of_judgments(),
    )(save_judgments)
    router.post(
        COMMANDS,
        summary="Run any command that a token may",
        responses=openapi.enveloped_responses(),
        openapi_extra=openapi.of_command(),
    )(run_command)
    for kind in REQUESTS:
        route = action_for(kind).route
        if kind.verb and route:
            summary = kind.verb.summary.partition(".")[0]
            responses = openapi.responses(kind)
            sent: type[Response] = JSONResponse
            if openapi.gives_a_file(kind):
                responses[200], sent = openapi.CSV, Response
            router.get(route, summary=summary, responses=responses, response_class=sent)(
                _reader(kind, route)
            )
    return router


def _reader(kind: type[verbs.Request], route: str) -> Callable[..., Any]:
    """The endpoint of a verb that only reads. Its parameters are the command's options."""
    parameters: Any = parameters_model(kind, route)
    gives_a_file = openapi.gives_a_file(kind)

    async def read(visit: Admitted, options: Annotated[parameters, Query()]) -> Response:
        given = options.for_the_request() | visit.http.path_params
        request = requests.reading(kind, given, visit.suite)
        form = replace(options.form(), takes_a_file=gives_a_file)
        return await visit.answer(Asked(request), form)

    async def read_one(
        id: str, visit: Admitted, options: Annotated[parameters, Query()]
    ) -> Response:
        return await read(visit, options)

    return read_one if "{id}" in route else read


async def record(visit: Admitted, options: Options, key: Key = None) -> Response:
    asked = await _recording(visit, options, gate=False)
    return await visit.answer(asked, options.form(is_post=True), key)


async def record_and_gate(visit: Admitted, options: Options, key: Key = None) -> Response:
    asked = await _recording(visit, options, gate=True)
    return await visit.answer(asked, options.form(is_post=True), key)


async def _recording(visit: Visit, options: Switches, gate: bool) -> Asked | Callable[[], Asked]:
    sent = requests.Sent(visit.http.url.path, options.for_the_request(), visit.suite)
    match bodies.media_type(visit.http):
        case "application/json":
            content = await bodies.read_json(visit.http, visit.most_bytes)
            read = partial(requests.recording_from_json, sent, content, gate)
            if len(content) > bodies.LIGHT_BYTES:
                return read
            return await to_thread.run_sync(read)
        case "multipart/form-data":
            body = await bodies.read_form(visit.http, visit.most_bytes, visit.new_folder)
            return requests.recording(sent, body, gate)
    raise WrongType("Send Content-Type: application/json, or multipart/form-data.")


async def save_judgments(visit: Admitted, options: Options, key: Key = None) -> Response:
    is_form = bodies.media_type(visit.http) == "multipart/form-data"
    read = bodies.read_form if is_form else bodies.read_file
    body = await read(visit.http, visit.most_bytes, visit.new_folder)
    sent = requests.Sent(visit.http.url.path, options.for_the_request(), visit.suite)
    asked = requests.saving_judgments(sent, body)
    return await visit.answer(asked, options.form(is_post=True), key)


async def run_command(visit: Admitted, key: Key = None) -> Response:
    if bodies.media_type(visit.http) != "multipart/form-data":
        raise WrongType("Send Content-Type: multipart/form-data.")
    body = await bodies.read_form(visit.http, visit.most_bytes, visit.new_folder)
    command = await to_thread.run_sync(read_command, body, visit.suite)
    if isinstance(command, MissingFiles):
        return visit.respond(asking_for(command, visit.most_bytes))
    form = replace(command.form, takes_a_file="text/csv" in visit.http.headers.get("Accept", ""))
    return await visit.answer(command.asked, form, command.nonce or key)
