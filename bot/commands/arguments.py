"""Shell arguments as the text of one command."""

import re
from collections.abc import Sequence

from bot.commands import labels
from bot.commands.fields import NAMES
from bot.commands.options import OPTIONS
from bot.commands.text import is_quoted, quote

_STRUCTURE = re.compile(r"[][{}(),;=:\n\t]")


def command_text(arguments: Sequence[str]) -> str:
    """A lone argument is a whole command. Otherwise each gets back the quotes it lost."""
    if len(arguments) == 1:
        return arguments[0]
    previous = ["", *arguments]
    return " ".join(_word(before, word) for before, word in zip(previous, arguments, strict=False))


def _word(before: str, word: str) -> str:
    if before.startswith("--") and NAMES.get(labels.key(before)) in OPTIONS:
        return quote(word)
    label, equals, value = word.partition("=")
    name = NAMES.get(labels.key(label)) if equals else None
    if name in OPTIONS and not value.endswith(","):
        return word if is_quoted(value) else f"{label}={quote(value)}"
    if name in labels.LISTS:
        return f"{label}={_one_id(value)}"
    return word if equals or not before.partition("=")[2] else _one_id(word)


def _one_id(word: str) -> str:
    return (
        quote(word) if " " in word and not _STRUCTURE.search(word) and not is_quoted(word) else word
    )
