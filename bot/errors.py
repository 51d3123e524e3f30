"""What can go wrong, each with its exit status, and the handler that every door uses."""

import logging
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bot.translation import say

log = logging.getLogger(__name__)


class EvalbotError(Exception):
    """An expected failure, whose message is written for the person who will read it."""

    exit_status = 2

    def __reduce__(self) -> tuple[Any, ...]:
        """From a child process it comes back as it is, whatever its constructor takes."""
        return type(self).__new__, (type(self), *self.args), vars(self)


class Refusal(EvalbotError):
    """The input has no valid reading. `example` is a command that shows the way out."""

    def __init__(self, message: str, example: str | None = None) -> None:
        super().__init__(message)
        self.example = example


class NeedsCounts(Refusal):
    """A sentence has numbers, and nothing says for sure which is which."""


class NotFound(Refusal):
    """There is no such thing, or the asker may not know of it. The two look the same."""


class Forbidden(Refusal):
    """The asker may not do this."""


class Conflict(Refusal):
    """The request clashes with an earlier one."""


class TooLarge(Refusal):
    """The input is past a stated limit."""


@dataclass(frozen=True)
class Choice:
    label: str
    command: str
    answers: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The options that it sets, for a request that can't be typed again, such as an upload's."""


class Question(EvalbotError):
    """The input has several readings. Each choice is a whole command."""

    def __init__(
        self,
        message: str,
        choices: Sequence[Choice] = (),
        columns: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        super().__init__(message)
        self.choices = tuple(choices)
        self.columns = columns or {}
        """If it is about a table: its columns, each with a few of its values."""

    def with_choices(self, choices: Iterable[Choice]) -> "Question":
        return Question(str(self), list(choices), self.columns)

    def after(self, words: str) -> "Question":
        """The same question, with choices that keep the verb which wrapped the request."""
        return self.with_choices(
            replace(each, command=f"{words} {each.command}") for each in self.choices
        )


class WordProblem(Question):
    """Its choice, if it has one, is the likeliest reading. A form can ask about each number."""

    def __init__(self, message: str, choices: Sequence[Choice], typed: str) -> None:
        super().__init__(message, choices)
        self.typed = typed


class Repeated(EvalbotError):
    """A command that may take effect only once came again."""

    exit_status = 0


class Unavailable(EvalbotError):
    """The database or a server could not be reached."""

    exit_status = 3


class InDoubt(Unavailable):
    """The connection broke during a commit, so the change may or may not have been made."""


class StoppedShort(Unavailable):
    def __init__(self) -> None:
        super().__init__(say("The work stopped short, perhaps for lack of memory."))


class Fault(EvalbotError):
    """A bug, of which the user is told only a reference."""

    exit_status = 70


def handle_error(error: Exception) -> EvalbotError:
    """Any error as one that can be shown. A bug is logged, under a reference that the user gets."""
    if isinstance(error, EvalbotError):
        return error
    if isinstance(error, MemoryError):
        return TooLarge(
            say(
                "That is too large for the memory that this machine allows, so it was stopped. "
                "Send less at once, or raise the limit, such as ulimit's."
            )
        )
    reference = secrets.token_hex(4)
    log.error("Unexpected error", exc_info=error, extra={"reference": reference})
    return Fault(
        say(
            "Something went wrong on my side. Its reference in the log is {reference}.",
            reference=reference,
        )
    )
