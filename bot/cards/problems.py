"""Cards for refusals, questions and faults."""

import logging
import secrets

from bot.cards.card import Button, Card, Code, Once, Part, Typed
from bot.errors import EvalbotError, Fault, Question, Refusal
from bot.phrases import clipped
from bot.redaction import redacted

log = logging.getLogger(__name__)

_MOST_ECHOED = 2_500


def expected(error: Exception) -> EvalbotError:
    """Any error as one that can be shown. A bug is logged, under a reference that the user gets."""
    if isinstance(error, EvalbotError):
        return error
    reference = secrets.token_hex(4)
    log.error("Unexpected error", exc_info=error, extra={"reference": reference})
    return Fault(f"Something went wrong on my side. Its reference in the log is {reference}.")


def problem_card(error: EvalbotError, typed: str = "") -> Card:
    body: list[Part] = []
    if isinstance(error, Refusal) and error.example:
        body.append(("For example: ", Typed(error.example)))
    if typed:
        body += [("You typed:",), Code(clipped(redacted(typed), _MOST_ECHOED))]
    buttons = [
        Button(choice.label, choice.command, Once.THE_COMMANDS, replaces=True, in_terminal=True)
        for choice in (error.choices if isinstance(error, Question) else ())
        if redacted(choice.command) == choice.command
    ]
    small_print = [("Nothing is stored until you choose.",)] if buttons else []
    return Card(redacted(str(error)), body, small_print, buttons)
