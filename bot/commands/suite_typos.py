"""The question to ask when a suite's name is not known, and is close to one that is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from bot.commands.requests import Record
from bot.commands.typos import typos_of_name
from bot.commands.write import choice, write
from bot.errors import Choice, Question
from bot.phrases import quoted
from bot.translation import say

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
        unnamed = write(replace(request, suite=default))
        verbs = typos_of_name(request.suite, _VERBS_BEFORE_A_RECORDING)
        choices += [
            Choice(say("The verb {verb}", verb=verb), f"{verb} {unnamed}") for verb in verbs
        ]
    if choices:
        choices.append(
            choice(say("Make a new suite, {suite}", suite=request.suite), request, new=True)
        )
    return _question(request, choices)


def is_it_new(request: MayMakeSuite) -> Question:
    """For a verb that brings no data. The suite that was meant may be private to another place."""
    return Question(
        say(
            "There is no suite named {suite} here. If it is private to a DM or another channel, "
            "publish it there first.",
            suite=quoted(request.suite),
        ),
        [choice(say("Make a new suite, {suite}", suite=request.suite), request, new=True)],
    )


def _similar(request: OfSuite, known: Sequence[str]) -> list[Choice]:
    # Another command may have made this very suite a moment ago.
    others = [name for name in known if name.casefold() != request.suite.casefold()]
    return [choice(name, request, suite=name) for name in typos_of_name(request.suite, others)]


def _question(request: OfSuite, choices: list[Choice]) -> Question | None:
    message = say(
        "There is no suite named {suite}. Did you mean this?", suite=quoted(request.suite)
    )
    return Question(message, choices) if choices else None
