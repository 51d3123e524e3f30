"""The answer to a sentence, with the command that it was taken for."""

from dataclasses import dataclass

from bot.commands.verbs import Request


@dataclass(frozen=True)
class Understood:
    request: Request
    result: object
    left_out: tuple[str, ...] = ()
    """Its words that meant nothing to evalbot."""
