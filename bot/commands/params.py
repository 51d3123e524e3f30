"""`params=`: the settings that an evaluation was made with. They are text, and decide nothing."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from bot.commands.inputs import Pairs
from bot.commands.limits import LONGEST_NAME, LONGEST_PARAM, MOST_PARAMS
from bot.commands.repeats import once_each
from bot.commands.text import check_storable, unquote
from bot.errors import Refusal
from bot.phrases import quoted
from bot.redaction import without_secrets
from bot.translation import say

PARAM_COLUMN = "params."
"""In a CSV, a param's column is its name after this."""
_BEFORE_A_NAME = re.compile(r",(?=[^,:]+:(?!//))")
"""A value may hold commas and colons, as in layers:64,32 and model:llama3:8b."""


def read_params(typed: str) -> Pairs:
    """From model:small,top_k:5, or from a JSON object, whose values may hold anything."""
    if typed.lstrip().startswith("{"):
        return checked_params(_from_json(typed).items())
    pairs = [item.partition(":") for item in _BEFORE_A_NAME.split(typed.strip(", "))]
    if not all(value.strip() for _, _, value in pairs):
        raise Refusal(say("give each param a name, a colon and a value."))
    return checked_params((name, unquote(value.strip())) for name, _, value in pairs)


def written_params(params: Pairs) -> str:
    """Text that `read_params` reads back."""
    if all(re.fullmatch(r"\w[\w.:/-]*", name + value) for name, value in params):
        plain = ",".join(f"{name}:{value}" for name, value in params)
        if "://" not in plain:
            return plain
    return json.dumps(dict(params), ensure_ascii=False)


def checked_params(given: Iterable[tuple[str, object]]) -> Pairs:
    params = once_each([(name.strip(), _as_text(value)) for name, value in given])
    if len(params) > MOST_PARAMS:
        raise Refusal(say("it takes at most {most}.", most=MOST_PARAMS))
    for name, value in params.items():
        check_storable(name + value)
        if not (re.fullmatch(rf"[^,:]{{1,{LONGEST_NAME}}}", name) and name.isprintable()):
            raise Refusal(
                say(
                    "a param's name is 1 to {most} characters on one line, with no comma or colon.",
                    most=LONGEST_NAME,
                )
            )
        if len(value) > LONGEST_PARAM:
            raise Refusal(
                say(
                    "the value of {name} is over {most} characters. Give its version or its hash.",
                    name=quoted(name),
                    most=LONGEST_PARAM,
                )
            )
    return tuple((name, without_secrets(name, value)) for name, value in params.items())


def params_in(cells: Mapping[str, str]) -> Pairs:
    """Those in a row of a CSV."""
    return checked_params(
        (name.removeprefix(PARAM_COLUMN), cell)
        for name, cell in cells.items()
        if name.startswith(PARAM_COLUMN)
    )


def _from_json(typed: str) -> dict[str, Any]:
    try:
        return dict(json.loads(typed, object_pairs_hook=once_each))
    except (ValueError, RecursionError):
        raise Refusal(say("it is no JSON object. Put single quotes around one.")) from None


def _as_text(value: object) -> str:
    """As JSON writes it, unless it is text. Blank text keeps its quotes, so that it can be seen."""
    if isinstance(value, str) and value.strip():
        return value
    return json.dumps(value, ensure_ascii=False)
