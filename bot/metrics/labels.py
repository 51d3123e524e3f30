"""Cells that hold several labels, and the entities that a sentence's tags mark."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from bot.metrics.predictions import Predictions

_ROLE_FIRST = re.compile(r"(?P<role>[BIMESLU])(?:[-_](?P<type>.+))?")
_TYPE_FIRST = re.compile(r"(?P<type>.+)[-_](?P<role>[BIMESLU])")
_BRACKETED = re.compile(r"[\[{(].*[\]})]", re.DOTALL)
_ENTRY = re.compile(r"""\s*(?:'([^']*)'|"([^"]*)"|([^,'"]+))""")
_SEPARATORS = "|;,+"
NO_TAGS = {"-100", "X", "PAD", "[PAD]", "[CLS]", "[SEP]", "<pad>", "<PAD>", "<s>", "</s>"}
"""What tokenisers give to padding, and to the later pieces of a word."""


def are_tags(names: Collection[str]) -> bool:
    """BIO, or one of its relatives. Grades or blood groups have no type after the letter."""
    tags = {*names} - NO_TAGS
    if tags in ({*"BIO"}, {*"BMES"}):
        return True
    parts = [role_and_type(tag) for tag in tags - {"O"}]
    first_roles = "BISU" if "O" in tags else "BI"
    has_a_type = any(role in first_roles and re.search(r"[^\W\d_]", kind) for role, kind in parts)
    # Classes may be called plan-B and size-M. Only tags have an O, or a B for what goes on.
    has_the_role_first = all(map(_ROLE_FIRST.fullmatch, tags - {"O"}))
    is_marked = has_the_role_first or "O" in tags or _has_a_whole_entity(parts)
    return has_a_type and is_marked and all(role != "O" for role, _ in parts)


def _has_a_whole_entity(parts: Collection[tuple[str, str]]) -> bool:
    return any(("B", kind) in parts for role, kind in parts if role == "I")


def role_and_type(tag: str) -> tuple[str, str]:
    """B and PER, of B-PER or PER-B. The M of BMES is an I. What is no tag is outside."""
    found = _ROLE_FIRST.fullmatch(tag) or _TYPE_FIRST.fullmatch(tag)
    return (found["role"].replace("M", "I"), found["type"] or "") if found else ("O", "")


def digest_of(truth: Sequence[object]) -> str:
    """Of a case's true labels or entities, in order. It is stored, so its form must stay."""
    return hashlib.sha256(repr(truth).encode()).hexdigest()[:8]


def label_lists(given: Predictions) -> dict[str, list[str]] | None:
    return lists_in(given.class_names()) if given.predicted else None


def lists_in(cells: Collection[str]) -> dict[str, list[str]] | None:
    """Each cell's labels, if these are cells of lists. All of them decide that together."""
    filled = [cell for cell in cells if cell]
    if not filled or are_tags(filled):
        return None
    if 2 * sum(bool(_BRACKETED.fullmatch(cell)) for cell in filled) > len(filled):
        are_ranges = all(re.fullmatch(r"[(\[][-\d.inf]+, [-\d.inf]+[)\]]", c) for c in filled)
        is_half_open = any(cell[0] + cell[-1] in ("(]", "[)") for cell in filled)
        return None if are_ranges and is_half_open else {cell: _entries(cell) for cell in cells}
    words = {word for cell in filled for word in cell.split()}
    if any(" " in cell for cell in filled) and are_tags(words):
        return {cell: cell.split() for cell in cells}
    for separator in _SEPARATORS:
        lists = {cell: _parts(cell, separator) for cell in cells}
        if _show_that_they_are_lists(lists):
            return lists
    if any(" " in cell for cell in filled) and words <= {*filled}:
        return {cell: cell.split() for cell in cells}
    return None


def as_indicated(lists: dict[str, list[str]]) -> dict[str, list[str]]:
    """Rows of 0s and 1s, with a place for each label, become the places of their 1s."""
    rows = {
        cell: [re.sub(r"\.0*$", "", each).lower() for each in row] for cell, row in lists.items()
    }
    widths = {len(row) for row in rows.values() if row}
    are_marks = all({*row} <= {"0", "1", "false", "true"} for row in rows.values())
    if not are_marks or len(widths) != 1 or widths == {1}:
        return lists
    return {
        cell: [str(place) for place, mark in enumerate(row) if mark in ("1", "true")]
        for cell, row in rows.items()
    }


def _entries(cell: str) -> list[str]:
    inside = cell[1:-1] if _BRACKETED.fullmatch(cell) else cell
    if not re.search("[,'\"]", inside) and re.fullmatch(r"[-\d.\s]*", inside):
        return inside.split()  # as NumPy prints them
    entries = ("".join(parts).strip() for parts in _ENTRY.findall(inside))
    return [entry for entry in entries if entry]


def _parts(cell: str, separator: str) -> list[str]:
    return [part.strip() for part in cell.split(separator) if part.strip()]


def _show_that_they_are_lists(lists: dict[str, list[str]]) -> bool:
    """A class may be called "Food, drink". A label in a list also comes alone or elsewhere."""
    several = [parts for parts in lists.values() if len(parts) > 1]
    places = defaultdict(set)
    for parts in several:
        for place, label in enumerate(parts):
            places[label].add(place)
    return any(label in lists or len(seen) > 1 for label, seen in places.items())
