"""What OpenAPI says of the responses, and of bodies, which are streamed and so read by hand."""

from typing import Any

from bot.api.commands import CommandBody
from bot.api.requests import FILE_FIELDS, GATE_OPTIONS, RECORD_OPTIONS
from bot.api.responses import Envelope, Error, Question
from bot.api.schemas import EvaluationBody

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


def responses(model: Any) -> dict[int | str, dict[str, Any]]:
    """With the database down, a recording still has its numbers."""
    models = {200: model, 201: model, 422: Error | Question, 503: Error | model}
    return {
        status: {
            "model": model if model is Envelope else models.get(status, Error),
            "description": meaning,
        }
        for status, meaning in _STATUSES.items()
    }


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
    options = {name: {"type": "string"} for name in RECORD_OPTIONS + (GATE_OPTIONS if gate else [])}
    form = {"type": "object", "properties": dict.fromkeys(FILE_FIELDS, _FILE) | options}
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
