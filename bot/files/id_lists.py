"""Cells of text that hold lists of IDs, such as "d1, d2" or "[('d1', 0.9)]"."""

import re
from collections.abc import Collection, Sequence

from bot.commands.literals import Literal, read_literal
from bot.errors import Refusal

_SEPARATOR = re.compile(r"[,;|，；、\n]| -?> ")
_LIKE_AN_ID = re.compile(r".*\d.*|.+[._/-].+|.")


def is_bracketed(cell: str) -> bool:
    return re.fullmatch(r"[\[{(].*[\]})]|(?:np\.)?array\(.*", cell, re.DOTALL) is not None


def looks_like_lists(cells: Sequence[str]) -> bool:
    return any(
        is_bracketed(cell)
        or (_SEPARATOR.search(cell) and len(cell.split()) <= 2 * len(_SEPARATOR.split(cell)))
        for cell in cells
    )


def ids_in(cell: str, known: Collection[str]) -> Literal:
    """`known` are the IDs on the other side, which show where a space or a comma is part of one."""
    if not cell:
        return Literal([])
    if cell in known:
        return Literal([cell])
    if not (is_bracketed(cell) or _SEPARATOR.search(cell)):
        words = cell.split()
        if not any(word in known for word in words) and not all(map(_LIKE_AN_ID.fullmatch, words)):
            return Literal([cell])
    if is_bracketed(cell) and re.search(r"\\[nt]", cell):  # passages, as Python prints them
        cell = re.sub(r"(?<!\\)\\[ntr]", " ", cell)
    return next(iter(read_literal(cell).values()))


def vocabulary(cells: Sequence[str]) -> set[str]:
    """The IDs of cells that can be cut in only one way."""
    found: set[str] = set()
    for cell in cells:
        if is_bracketed(cell) or _SEPARATOR.search(cell):
            try:
                found.update(ids_in(cell, ()).ids)
            except Refusal:
                continue
        else:
            found.update(
                [cell], cell.split() if all(map(_LIKE_AN_ID.fullmatch, cell.split())) else ()
            )
    return found
