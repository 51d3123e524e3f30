"""A case's texts and links on its card, before and after."""

import re
from collections.abc import Iterator
from os.path import commonprefix

from bot.cards.card import Bold, Line, Link, Part, QuotedLine, Span
from bot.metrics.text import LONGEST_PASSAGE
from bot.phrases import clipped, shortened
from bot.translation import say
from bot.verbs.inspect.result import Inspection

_ROOM = (400, 400, 160, 160)
"""How many characters of each text fit on a card. An answer and its reason come first."""
_ALWAYS_SHOWN = 2
_WEB_ADDRESS = re.compile(r"https?://([\w.:\[\]-]+)(?:[/?#][^\s<>|…]*)?", re.IGNORECASE)


def field_lines(found: Inspection) -> tuple[list[Part], list[Part]]:
    """Those of the card, and those of Details: the other texts, and long ones in full."""
    fields = found.fields
    links = [name for name, cells in fields.items() if any(map(_link, cells))]
    texts = [name for name in fields if name not in links]
    others = sorted(texts[_ALWAYS_SHOWN:], key=lambda name: fields[name][0] == fields[name][1])
    room = dict(zip(texts[:_ALWAYS_SHOWN] + others, _ROOM, strict=False))
    longest = {name: max(len(cell or "") for cell in fields[name]) for name in texts}
    in_full = [name for name in texts if longest[name] > room.get(name, 0)]
    room |= dict.fromkeys(links, max(_ROOM))
    body = [line for name, most in room.items() for line in _lines(found, name, most)]
    details = [line for name in in_full for line in _lines(found, name, LONGEST_PASSAGE)]
    if LONGEST_PASSAGE in longest.values():
        details.append((say("A text keeps its first {most:,} characters.", most=LONGEST_PASSAGE),))
    kind_of_line = tuple if found.fields_are_public else QuotedLine
    return [*map(kind_of_line, body)], [*map(kind_of_line, details)]


def _lines(found: Inspection, name: str, most: int) -> Iterator[Line]:
    before, after = found.fields[name]
    title = clipped(name, 40)
    if found.before is None or before == after:
        yield Bold(f"{title}: "), _span(after, most)
        return
    alike = commonprefix([before or "", after or ""])  # noqa: RUF071 (they are no paths)
    start = alike.rfind(" ", 0, -most // 4) + 1 if len(alike) >= most else 0
    yield (Bold(title),)
    yield say("Before: "), _span(before, most, start)
    yield say("After: "), _span(after, most, start)


def _span(cell: str | None, most: int, start: int = 0) -> Span:
    """Two long texts that begin alike are shown from just before where they differ."""
    if cell is None:
        return say("(none kept)")
    shown = f"…{cell[start:]}" if start else cell
    return _link(cell) or shortened(shown or say("(blank)"), most)


def _link(cell: str | None) -> Link | None:
    """Its label is its host, so that the reader sees where it leads."""
    found = _WEB_ADDRESS.fullmatch(cell) if cell and cell.isprintable() else None
    return Link(found[0], f"{found[1]} ↗") if found else None
