"""The question to ask when a suite's name is not known, and is close to one that is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from bot.commands.requests import Record
from bot.commands.typos import typos_of_name
from bot.commands.write import write
from bot.errors import Choice, Question
from bot.phrases import quoted

_VERBS_BEFORE_A_RECORDING = ("share", "gate")


class OfSuite(Protocol):
    """A request that names a suite."""

    @property
    def suite(self) -> str: ...


class MayMakeSuite(OfSuite, Protocol):
    @property
    def new(self) -> bool: ...


def suite_meant(request: OfSuite, known: Sequence[str]) -> Question | None:
    return _question(request, _similar(request, known))


def new_or_meant(request: MayMakeSuite, known: Sequence[str], default: str) -> Question | None:
    choices = _similar(request, known)
    if isinstance(request, Record):
        verbs = typos_of_name(request.suite, _VERBS_BEFORE_A_RECORDING)
        choices += [Choice(f"The verb {v}", f"{v} {_with(request, suite=default)}") for v in verbs]
    new = (
        Choice(f"Make a new suite, {request.suite}", _with(request, new=True)) if choices else None
    )
    return _question(request, [*choices, new] if new else [])


def _similar(request: OfSuite, known: Sequence[str]) -> list[Choice]:
    return [
        Choice(name, _with(request, suite=name)) for name in typos_of_name(request.suite, known)
    ]


def _question(request: OfSuite, choices: list[Choice]) -> Question | None:
    message = f"There is no suite named {quoted(request.suite)}. Did you mean this?"
    return Question(message, choices) if choices else None


def _with(request: Any, **fields: object) -> str:
    return write(replace(request, **fields))
