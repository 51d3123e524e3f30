"""A case's texts and links on its card, before and after."""

import re
from collections.abc import Iterator

from bot.cards.card import Bold, Line, Link, Part, QuotedLine, Span
from bot.metrics.text import LONGEST_PASSAGE
from bot.phrases import clipped, shortened
from bot.translation import say
from bot.verbs.inspect.result import Inspection

_TEXTS_SHOWN = 4
_LONGEST_SHOWN = 400
_WEB_ADDRESS = re.compile(r"https?://([\w.:\[\]-]+)(?:[/?#][^\s<>|…]*)?", re.IGNORECASE)


def field_lines(found: Inspection) -> tuple[list[Part], list[Part]]:
    """Those of the card, and those of Details: the other texts, and long ones in full."""
    fields = found.fields
    links = [name for name, cells in fields.items() if any(map(_link, cells))]
    texts = [name for name in fields if name not in links]
    changed_first = sorted(texts, key=lambda name: fields[name][0] == fields[name][1])
    shown = [name for name in texts if name in changed_first[:_TEXTS_SHOWN]] + links
    longest = {name: max(len(cell or "") for cell in fields[name]) for name in texts}
    in_full = [name for name in texts if name not in shown or longest[name] > _LONGEST_SHOWN]
    body = [line for name in shown for line in _lines(found, name, _LONGEST_SHOWN)]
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
    yield (Bold(title),)
    yield say("Before: "), _span(before, most)
    yield say("After: "), _span(after, most)


def _span(cell: str | None, most: int) -> Span:
    return _link(cell) or shortened(cell or say("(none kept)"), most)


def _link(cell: str | None) -> Link | None:
    """Its label is its host, so that the reader sees where it leads."""
    found = _WEB_ADDRESS.fullmatch(cell) if cell and cell.isprintable() else None
    return Link(found[0], f"{found[1]} ↗") if found else None
