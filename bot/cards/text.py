"""A card as plain text."""

import re
import shlex
from collections.abc import Iterator, Sequence

from bot.cards.card import (
    Bold,
    Button,
    Buttons,
    Card,
    Channel,
    Code,
    Figure,
    Fold,
    Line,
    Link,
    Mention,
    Moved,
    Part,
    Row,
    Span,
    Table,
    Typed,
    joined,
)
from bot.values.people import Author

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


_LONGEST_LABEL_BESIDE = 26


class Verbatim(tuple[Span, ...]):
    """A line that people copy, so no line break may be put in it."""


class Faint(tuple[Span, ...]):
    """A line of small print."""


def printable(text: str) -> str:
    """Control characters as visible escapes, so that no note or ID can drive a terminal."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def harmless_in_ci(text: str) -> str:
    """GitHub Actions obeys a line that starts with ::, and it and Azure obey ##[ anywhere."""
    text = re.sub(r"(?m)^([^\S\n]*)::", r"\1\\::", text)
    return re.sub(r"##(vso)?\[", r"##\1\\[", text)


def as_text(card: Card) -> str:
    return harmless_in_ci("\n".join("".join(map(words, line)) for line in lines_of(card)))


def lines_of(card: Card, with_hints: bool = True) -> list[Line]:
    lines: list[Line] = [(Bold(card.title),)]
    spaced = False
    for part in card.body:
        if isinstance(part, Fold) or (isinstance(part, Figure) and not part.otherwise):
            continue
        block = not isinstance(part, tuple | Buttons | Row)
        if block or spaced:
            lines.append(())
        lines += _part(part)
        spaced = block
    if card.small_print:
        lines += [(), *_small_print(card.small_print)]
    row_buttons = [part.button for part in card.body if isinstance(part, Row)]
    hints = [each for each in (*row_buttons[:1], *card.buttons) if each.in_terminal]
    if hints and with_hints:
        lines += [(), *_hints(hints)]
    return lines


def _small_print(parts: Sequence[Line]) -> Iterator[Line]:
    """Labels share a line. A sentence, such as how a file was read, has its own."""
    sentences = [part for part in parts if words(part[-1]).endswith(".")]
    labels = [part for part in parts if part not in sentences]
    yield from (Faint(line) for line in (joined(labels, " · "), *sentences) if line)


def words(span: Span) -> str:
    match span:
        case Bold(text) | Link(text) | Author(text) | Moved(text) | Mention(text):
            return printable(text)
        case Channel(channel):
            return printable(f"#{channel}")
        case Typed(command):
            return printable(shell_command(command))
    return printable(span)


def shell_command(command: str) -> str:
    """A lone argument is read as a whole command, which keeps its quotes as they are."""
    plain = re.fullmatch(r"[\w@%+=:,./ -]*", command)
    return f"evalbot {command if plain else shlex.quote(command)}"


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    cells = [[printable(" ".join(cell.split())) for cell in row] for row in rows if any(row)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = [_padded(cell, width) for cell, width in zip(row, widths, strict=True) if width]
        yield "  ".join(padded).rstrip()


def _padded(cell: str, width: int) -> str:
    return cell + " " * (width - _width(cell))


def _width(cell: str) -> int:
    if cell.isascii():
        return len(cell)
    from rich.cells import cell_len

    return cell_len(cell)


def _part(part: Part) -> Iterator[Line]:
    match part:
        case Table():
            yield from ((row,) for row in aligned([part.header, *part.rows]))
        case Code():
            yield from (Verbatim([f"    {line}"]) for line in part.text.splitlines())
        case Figure():
            for place, inner in enumerate(part.otherwise):
                if place > 0 and isinstance(inner, Table):
                    yield ()
                yield from _part(inner)
        case Row():
            yield joined([(f"{part.mark or ' •'} {part.text}",), part.about], "  ")
        case Buttons():
            yield from _hints(part.buttons)
        case tuple():
            yield part


def _hints(buttons: Sequence[Button]) -> Iterator[Line]:
    """Each button as the command to type. A long label gets a line of its own."""
    width = max(_width(each.label) for each in buttons)
    for each in buttons:
        if width > _LONGEST_LABEL_BESIDE:
            yield (each.label,)
            yield Verbatim(["    ", Typed(each.command)])
        else:
            yield Verbatim([_padded(each.label, width + 2), Typed(each.command)])
