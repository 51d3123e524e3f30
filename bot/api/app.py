"""The HTTP API's routes."""

from functools import partial
from importlib.metadata import version
from inspect import Parameter, Signature
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Header, Path, Query, Request, Response
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.exceptions import HTTPException

from bot.actions.service import Service
from bot.api import openapi, paths, responses
from bot.api.door import Door, Reading
from bot.api.requests import parameters_of
from bot.commands import verbs
from bot.commands.options import OPTIONS
from bot.contract.table import json_for
from bot.errors import Refusal

Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
_SWITCHES = {
    "per_query": Query(None, description="yes: add each query's scores"),
    "text": Query(None, description="yes: add the card, as a terminal would print it"),
}
_KEY = {
    "key": Header(
        None, alias="Idempotency-Key", description="A retry with the same key is stored once"
    )
}


def api(service: Service) -> FastAPI:
    app = FastAPI(
        title="evalbot", version=version("evalbot"), redoc_url=None, redirect_slashes=False
    )
    door = Door(service)

    def route(
        method: str,
        path: str,
        read: Reading,
        summary: str,
        parameters: dict[str, Any],
        model: Any,
        body: Any = None,
    ) -> None:
        async def endpoint(
            http: Request, credentials: Credentials, **given: str | None
        ) -> Response:
            values = {name: value for name, value in given.items() if value is not None}
            return await door.serve(
                f"{method} {path}",
                read,
                http,
                credentials.credentials if credentials else None,
                values,
            )

        # Each value stays text here, since one reader of options serves every door.
        declared = [
            Parameter(
                name,
                Parameter.KEYWORD_ONLY,
                default=place,
                annotation=str if name == "id" and "{id}" in path else str | None,
            )
            for name, place in parameters.items()
        ]
        fixed = list(Signature.from_callable(endpoint).parameters.values())[:2]
        endpoint.__signature__ = Signature([*fixed, *declared])  # type: ignore[attr-defined]
        app.add_api_route(
            paths.PREFIX + path,
            endpoint,
            methods=[method],
            summary=summary,
            operation_id=method.lower() + path.replace("/{id}", "_by_id").replace("/", "_"),
            responses=openapi.responses(model),
            openapi_extra=body,
        )

    posted = _SWITCHES | _KEY
    route(
        "POST",
        paths.EVALUATIONS,
        partial(door.record, False),
        "Record an evaluation",
        posted,
        responses.Evaluation | responses.Described,
        openapi.of_recording(False),
    )
    route(
        "POST",
        paths.GATE,
        partial(door.record, True),
        "Record one, and pass or fail it",
        posted,
        responses.Gate,
        openapi.of_recording(True),
    )
    route(
        "POST",
        paths.JUDGMENTS,
        door.save_judgments,
        "Save judgments",
        posted,
        responses.Judgments,
        openapi.of_judgments(),
    )
    route(
        "POST",
        paths.COMMANDS,
        door.command,
        "Run any command that a token may",
        _KEY,
        responses.Envelope,
        openapi.of_command(),
    )
    for kind, (path, model) in paths.READS.items():
        summary = " ".join((kind.__doc__ or "").split()).partition(".")[0]
        route(
            "GET",
            path,
            partial(door.read, kind),
            summary,
            _parameters(kind, path) | _SWITCHES,
            model,
        )

    @app.exception_handler(HTTPException)
    async def no_such_route(_: Request, error: HTTPException) -> JSONResponse:
        return JSONResponse(
            json_for(Refusal(f"{error.detail}. See /docs.")), error.status_code, error.headers
        )

    return app


def _parameters(kind: type[verbs.Request], path: str) -> dict[str, Any]:
    return {
        name: Path(examples=["1"])
        if f"{{{name}}}" in path
        else Query(None, description=f"Such as {OPTIONS[field].example}")
        for name, field in parameters_of(kind).items()
        if name != "suite"
    }
