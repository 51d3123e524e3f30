"""Named values from HTTP, as the request that a typed command would have made."""

import dataclasses
from collections.abc import Collection
from typing import Any

from bot.api.bodies import Body, from_json, once_each
from bot.api.calls import Asked
from bot.commands.limits import MOST_CHARACTERS
from bot.commands.options import read_option
from bot.commands.recording import checked_record, file_input
from bot.commands.requests import GATE_LIMITS, Describe, Gate, ListJudgments, Record
from bot.commands.text import check_storable
from bot.commands.verbs import Request
from bot.errors import Forbidden, Refusal, TooLarge
from bot.phrases import listed, quoted

RECORD_OPTIONS = [name for name in Record.option_names() if name not in ("new", "try_suite")]
GATE_OPTIONS = GATE_LIMITS
FILE_FIELDS = ("run", "judgments", "predictions", "queries", "documents")


def parameters_of(kind: type[Request]) -> dict[str, str]:
    """Each query parameter of a reading route, with the field that it fills."""
    names = kind.option_names()
    return {
        "tag" if name == "tags" else name: name
        for name in names
        if name not in ("file", "new", "columns", "grades")
    }


def reading(kind: type[Request], given: dict[str, str], suite: str) -> Request:
    fields = parameters_of(kind)
    _refuse_others(given, fields | {"suite": "suite"}, suite)
    values = _read({fields[name]: value for name, value in given.items() if name != "suite"})
    if "suite" in fields:
        values["suite"] = suite
    lacking = [
        each.name
        for each in dataclasses.fields(kind)
        if each.default is dataclasses.MISSING and each.name not in values
    ]
    if lacking:
        raise Refusal(f"Give {lacking[0]}.")
    return kind(**values)


def recording_from_json(
    path: str, content: bytes, parameters: dict[str, str], suite: str, gate: bool
) -> Asked:
    return recording(path, from_json(content), parameters, suite, gate)


def recording(path: str, body: Body, parameters: dict[str, str], suite: str, gate: bool) -> Asked:
    body.options = once_each([*body.options.items(), *parameters.items()])
    return Asked(_recording(body, suite, gate), _fingerprint(path, body, parameters))


def _fingerprint(path: str, body: Body, parameters: dict[str, str]) -> str:
    return f"{path} {sorted(parameters.items())} {body.fingerprint}"


def _recording(body: Body, suite: str, gate: bool) -> Request:
    if body.files and body.files.keys() <= {"queries", "documents"} and not gate:
        return describing(body, suite)
    _refuse_others(body.options, RECORD_OPTIONS + (GATE_OPTIONS if gate else []), suite)
    _refuse_others(dict.fromkeys(body.files, ""), FILE_FIELDS, suite)
    values = _read({name: value for name, value in body.options.items() if name != "suite"})
    limits = {name: values.pop(name) for name in GATE_OPTIONS if name in values}
    record = checked_record(Record(suite, body.input or file_input(body.files), **values))
    return Gate(suite, record=record, **limits) if gate else record


def describing(body: Body, suite: str) -> Request:
    _refuse_others(body.options, ["suite", "columns"], suite)
    _refuse_others(dict.fromkeys(body.files, ""), ["queries", "documents"], suite)
    options = _read({name: value for name, value in body.options.items() if name != "suite"})
    return Describe(suite, body.files.get("queries"), body.files.get("documents"), **options)


def saving_judgments(path: str, body: Body, parameters: dict[str, str], suite: str) -> Asked:
    body.options |= parameters
    _refuse_others(body.options, ["suite", "columns", "grades"], suite)
    options = _read({name: value for name, value in body.options.items() if name != "suite"})
    if list(body.files) not in (["judgments"], ["file"]):
        raise Refusal("Send one file, in a part named judgments.")
    request = ListJudgments(suite, file=next(iter(body.files.values())), **options)
    return Asked(request, _fingerprint(path, body, parameters))


def _refuse_others(given: dict[str, str], known: Collection[str], suite: str) -> None:
    if unknown := [name for name in given if name not in known]:
        hint = " It must be sent as a file." if unknown[0] in FILE_FIELDS else ""
        raise Refusal(
            f"{quoted(unknown[0])} is not taken here.{hint} These are: {listed([*known], 20)}."
        )
    check_own_suite(given.get("suite", suite), suite)


def check_own_suite(named: str, suite: str) -> None:
    if named.rpartition("/")[2].casefold() != suite.casefold():
        raise Forbidden(f"This token reaches only the suite {suite}.")


def _read(given: dict[str, str]) -> dict[str, Any]:
    for name, value in given.items():
        check_storable(value)
        if len(value) > MOST_CHARACTERS:
            raise TooLarge(f"{name} is over the limit of {MOST_CHARACTERS:,} characters.")
    return {name: read_option(name, value) for name, value in given.items()}
