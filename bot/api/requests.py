"""Named values from HTTP, as the request that a typed command would have made."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from bot.api.bodies import Body, from_json
from bot.api.calls import Asked
from bot.api.schemas import RECORD_OPTIONS
from bot.commands.inputs import INPUT_FILES
from bot.commands.limits import MOST_CHARACTERS
from bot.commands.options import read_option, typed_name
from bot.commands.record_checks import checked_record
from bot.commands.recording import file_input
from bot.commands.repeats import once_each
from bot.commands.requests import GATE_LIMITS, Describe, Gate, ListJudgments, Record
from bot.commands.text import check_storable
from bot.commands.verbs import Request
from bot.errors import Forbidden, Refusal, TooLarge
from bot.phrases import listed, quoted

_ABOUT_A_FILE = ("file", "new", "columns", "grades", "merge", "replace")
_NO_PARAMETERS = (*_ABOUT_A_FILE, "beside", "per_query")
"""Every route takes per_query, as one of its `Switches`."""


@dataclass(frozen=True)
class Sent:
    """What came with a body."""

    path: str
    parameters: dict[str, str]
    suite: str

    def fingerprint(self, body: Body) -> str:
        return f"{self.path} {sorted(self.parameters.items())} {body.fingerprint}"


def parameters_of(kind: type[Request]) -> dict[str, str]:
    """Each query parameter of a reading route, with the field that it fills."""
    names = [name for name in kind.option_names() if name not in _NO_PARAMETERS]
    parameters = {typed_name(name): name for name in names}
    return parameters | ({"window": "period"} if "period" in names else {})


def reading(kind: type[Request], given: dict[str, str], suite: str) -> Request:
    fields = parameters_of(kind)
    _refuse_others(given, fields | {"suite": "suite"}, suite)
    values = _read({fields[name]: value for name, value in given.items() if name != "suite"})
    if "suite" in fields:
        values["suite"] = suite
    if lacking := [name for name in kind.required_options() if name not in values]:
        raise Refusal(f"Give {lacking[0]}.")
    return kind(**values)


def posted_options(gate: bool) -> list[str]:
    return [*RECORD_OPTIONS, *GATE_LIMITS] if gate else RECORD_OPTIONS


def recording_from_json(sent: Sent, content: bytes, gate: bool) -> Asked:
    return recording(sent, from_json(content), gate)


def recording(sent: Sent, body: Body, gate: bool) -> Asked:
    body.options = once_each([*body.options.items(), *sent.parameters.items()])
    return Asked(_recording(body, sent.suite, gate), sent.fingerprint(body))


def _recording(body: Body, suite: str, gate: bool) -> Request:
    if body.files and body.files.keys() <= {"queries", "documents"} and not gate:
        return _describing(body, suite)
    if body.options.get("judgments") == "none":
        body.options["unjudged"] = "yes"
        del body.options["judgments"]
    values = _options(body.options, posted_options(gate), suite)
    _refuse_others(dict.fromkeys(body.files, ""), INPUT_FILES, suite)
    limits = {name: values.pop(name) for name in GATE_LIMITS if name in values}
    record = checked_record(Record(suite, body.input or file_input(body.files), **values))
    return Gate(suite, record=record, **limits) if gate else record


def _describing(body: Body, suite: str) -> Request:
    options = _options(body.options, _options_beside_files(Describe), suite)
    return Describe(suite, body.files.get("queries"), body.files.get("documents"), **options)


def saving_judgments(sent: Sent, body: Body) -> Asked:
    options = _options(
        body.options | sent.parameters, _options_beside_files(ListJudgments), sent.suite
    )
    if list(body.files) != ["judgments"]:
        raise Refusal("Send one file, in a part named judgments.")
    request = ListJudgments(sent.suite, file=body.files["judgments"], **options)
    return Asked(request, sent.fingerprint(body))


def _options_beside_files(kind: type[Request]) -> list[str]:
    left_out = (*INPUT_FILES, "file", "export", "new", "diff", "test_set")
    return [name for name in kind.option_names() if name not in left_out]


def _options(given: dict[str, str], known: Collection[str], suite: str) -> dict[str, Any]:
    """Without the suite, which can only be the token's."""
    _refuse_others(given, known, suite)
    return _read({name: value for name, value in given.items() if name != "suite"})


def _refuse_others(given: dict[str, str], known: Collection[str], suite: str) -> None:
    if unknown := [name for name in given if name not in known]:
        hint = " It must be sent as a file." if unknown[0] in INPUT_FILES else ""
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
