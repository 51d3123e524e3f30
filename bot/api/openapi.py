"""What the OpenAPI page says of routes that read their own parameters and bodies."""

from typing import Any

from bot.api.requests import FILE_FIELDS, GATE_OPTIONS, RECORD_OPTIONS, parameters_of
from bot.api.schemas import Answer, EvaluationBody
from bot.commands.options import OPTIONS
from bot.commands.verbs import Request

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
RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"model": Answer, "description": meaning} for status, meaning in _STATUSES.items()
}
_FILE = {"type": "string", "format": "binary"}


def _parameter(name: str, where: str, description: str) -> dict[str, Any]:
    schema = (
        {"type": "integer", "minimum": 1}
        if name in ("id", "before", "after", "page")
        else {"type": "string"}
    )
    return {
        "name": name,
        "in": where,
        "required": where == "path",
        "description": description,
        "schema": schema,
    }


_SWITCHES = [
    _parameter("per_query", "query", "yes: add each query's scores"),
    _parameter("text", "query", "yes: add the card, as a terminal would print it"),
]


def of_reading(kind: type[Request], path: str) -> dict[str, Any]:
    parameters = [
        _parameter(
            name, "path" if f"{{{name}}}" in path else "query", f"Such as {OPTIONS[field].example}"
        )
        for name, field in parameters_of(kind).items()
        if name != "suite"
    ]
    return {"parameters": parameters + _SWITCHES}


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
    key = _parameter("Idempotency-Key", "header", "A retry with the same key is stored once")
    content = {media: {"schema": schema} for media, schema in schemas.items()}
    return {"parameters": [key, *_SWITCHES], "requestBody": {"required": True, "content": content}}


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
