"""What OpenAPI says of the responses, and of bodies, which are streamed and so read by hand."""

import operator
from collections.abc import Iterable
from functools import reduce
from typing import Any, get_args, get_origin, get_type_hints

from fastapi.routing import APIRoute
from pydantic import create_model

from bot.api.calls import Envelope, ProblemJson
from bot.api.commands import CommandBody, FilesJson
from bot.api.door import PREFIX
from bot.api.requests import posted_options
from bot.api.schemas import EvaluationBody
from bot.commands.inputs import INPUT_FILES
from bot.commands.requests import REQUESTS
from bot.commands.verbs import Request
from bot.values.people import Role
from bot.verbs.base.actions import action_for
from bot.verbs.base.download import Download
from bot.verbs.base.notice import Notice
from bot.verbs.base.problems import ErrorJson
from bot.verbs.base.views import json_of

_STATUSES = {
    200: "The answer. A failed gate is an answer too, with passed: false",
    201: "Saved",
    401: "The token is missing, unknown, expired or revoked",
    403: "Another suite was named",
    404: "There is no such thing in the token's suite",
    409: "The Idempotency-Key was used for a different request",
    413: "Over a limit",
    415: "The body is neither JSON nor multipart",
    422: "Refused, with the cause; or a question",
    429: "Too many requests: see Retry-After",
    503: "The database could not be reached",
}
_FILE = {"type": "string", "format": "binary"}
CSV = {"description": "The file itself", "content": {"text/csv": {"schema": {"type": "string"}}}}


def gives_a_file(kind: type[Request]) -> bool:
    """A verb that has other answers too keeps to JSON."""
    return action_for(kind).results == (Download,)


def operation_id(route: APIRoute) -> str:
    method = "".join(route.methods or ())
    path = route.path.removeprefix(PREFIX)
    return method.lower() + path.replace("/{id}", "_by_id").replace("/", "_")


def responses(*kinds: type[Request]) -> dict[int | str, dict[str, Any]]:
    """Of a route that answers these requests, from the JSON that their verbs declare."""
    answer = _answer_to(kinds)
    # With the database down, a recording still has its numbers.
    models = {200: answer, 201: answer, 422: ProblemJson, 503: ErrorJson | answer}
    return {
        status: {"model": models.get(status, ErrorJson), "description": meaning}
        for status, meaning in _STATUSES.items()
    }


def enveloped_responses() -> dict[int | str, dict[str, Any]]:
    kinds = [kind for kind in REQUESTS if Role.TOKEN in action_for(kind).roles]
    model = create_model(
        "CommandAnswer",
        __base__=Envelope,
        __doc__=Envelope.__doc__,
        result=(_answer_to(kinds) | FilesJson | ProblemJson, ...),
    )
    return {
        status: {"model": model, "description": meaning} for status, meaning in _STATUSES.items()
    }


def _answer_to(kinds: Iterable[type[Request]]) -> Any:
    results = [result for kind in kinds for result in action_for(kind).results]
    # A sentence has the answer of whichever verb it stands for.
    models = [_json_model(result) for result in results if result is not object]
    return reduce(operator.or_, models)


def of_command() -> dict[str, Any]:
    command = {
        "type": "string",
        "contentMediaType": "application/json",
        "contentSchema": CommandBody.model_json_schema(),
        "examples": ['{"words": ["history"]}'],
    }
    return _posting(
        {
            "multipart/form-data": {
                "type": "object",
                "properties": {"command": command, "file0": _FILE},
                "required": ["command"],
            }
        }
    )


def of_recording(gate: bool) -> dict[str, Any]:
    options = {name: {"type": "string"} for name in posted_options(gate)}
    form = {"type": "object", "properties": dict.fromkeys(INPUT_FILES, _FILE) | options}
    return _posting(
        {
            "application/json": _inlined(EvaluationBody.model_json_schema()),
            "multipart/form-data": form,
        }
    )


def of_judgments() -> dict[str, Any]:
    grades = {"type": "object", "additionalProperties": {"type": "number"}}
    form = {"type": "object", "properties": {"judgments": _FILE}, "required": ["judgments"]}
    return _posting(
        {
            "application/json": {"type": "object", "additionalProperties": grades},
            "multipart/form-data": form,
        }
    )


def _posting(schemas: dict[str, Any]) -> dict[str, Any]:
    content = {media: {"schema": schema} for media, schema in schemas.items()}
    return {"requestBody": {"required": True, "content": content}}


def _inlined(schema: dict[str, Any]) -> Any:
    """Pydantic's references point at the root of its own schema, not of the whole document."""
    definitions = schema.pop("$defs")

    def inline(node: Any) -> Any:
        if isinstance(node, dict):
            if "$ref" in node:
                return inline(definitions[node["$ref"].rpartition("/")[2]])
            return {key: inline(value) for key, value in node.items()}
        return [inline(each) for each in node] if isinstance(node, list) else node

    return inline(schema)


def _json_model(result: Any) -> Any:
    """The model of the JSON that this type of result has. A notice's type names its own."""
    if get_origin(result) is Notice:
        return get_args(result)[0]
    return get_type_hints(json_of.dispatch(result))["return"]
