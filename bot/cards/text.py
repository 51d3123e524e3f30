"""A card as plain text."""

import re
import shlex
import unicodedata
from collections.abc import Iterator, Sequence

from bot.cards.card import (
    Bold,
    Button,
    Buttons,
    Card,
    Code,
    Facts,
    Figure,
    Line,
    Link,
    Part,
    Table,
    Typed,
)
from bot.results.suites import Author

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Control characters as visible escapes, so that no note or ID can drive a terminal."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def as_text(card: Card) -> str:
    lines = [card.headline]
    spaced = False
    for part in card.body:
        block = not isinstance(part, tuple | Buttons)
        if block or spaced:
            lines.append("")
        lines += _part(part)
        spaced = block
    if card.small_print:
        lines += ["", " · ".join(map(_line, card.small_print))]
    if hints := list(_buttons(card.buttons)):
        lines += ["", *hints]
    return printable("\n".join(lines))


def shell_command(command: str) -> str:
    """A lone argument is read as a whole command, which keeps its quotes as they are."""
    plain = re.fullmatch(r"[\w@%+=:,./ -]*", command)
    return f"evalbot {command if plain else shlex.quote(command)}"


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    cells = [[printable(" ".join(cell.split())) for cell in row] for row in rows if any(row)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (c + " " * (w - _width(c)) for c, w in zip(row, widths, strict=True) if w)
        yield "  ".join(padded).rstrip()


def _width(cell: str) -> int:
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in cell)
    return len(cell) + wide - sum(bool(unicodedata.combining(letter)) for letter in cell)


def _part(part: Part) -> Iterator[str]:
    match part:
        case Facts():
            yield from aligned([list(vars(fact).values()) for fact in part.facts])
        case Table():
            yield from aligned([part.header, *part.rows])
        case Code():
            yield from (f"    {line}" for line in part.text.splitlines())
        case Figure():
            for place, inner in enumerate(part.otherwise):
                if place > 0:
                    yield ""
                yield from _part(inner)
        case Buttons():
            yield f"    {' / '.join(each.label for each in part.buttons)}: these buttons need Slack"
        case _:
            yield _line(part)


def _buttons(buttons: Sequence[Button]) -> Iterator[str]:
    for each in buttons:
        if each.in_terminal:
            yield f"{each.label}\n    {shell_command(each.command)}"


def _line(line: Line) -> str:
    def text(span: object) -> str:
        match span:
            case Bold(words) | Link(words) | Author(words):
                return words
            case Typed(command):
                return shell_command(command)
        return str(span)

    return "".join(map(text, line))
