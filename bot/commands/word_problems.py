"""A word problem. Working out which number is which is the exercise, so evalbot asks.

The words around each number only suggest the answer.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import permutations

from bot.commands import labels
from bot.commands.counts import counts_from
from bot.commands.numbers import read_count
from bot.errors import Refusal
from bot.metrics.counts import Counts
from bot.translation import phrase

ROLES = {
    "tp": phrase("right"),
    "fp": phrase("wrong"),
    "fn": phrase("missed"),
    "retrieved": phrase("shown"),
    "relevant": phrase("relevant"),
    "total": phrase("in all"),
}
"""What a number may be."""

_MOST_NUMBERS = 8
_NUMBER = re.compile(r"(?<![\w@.,-])\d+(?:[.,]\d+)*%?(?![\w-])")
_WHOLE = re.compile(r"\d{1,9}|[1-9]\d{0,2}(?:[.,]\d{3}){1,2}")
_NO_COUNTS = re.compile(r"(?i)\b(?:ranks?|positions?|peringkat|posisi|except|kecuali)\b")
_END_OF_A_CLAUSE = re.compile(
    r"(?i)[.,;:?!\n)\d]|\b(?:and|dan|but|tetapi|tapi|sedangkan|padahal)\b|of which(?= \d)"
)
_SHOWN = (
    rf"{labels.SHOWN}|return|retriev|show|find|result|flag|predict"
    r"|nampil|temu|nemu|ngembali|ngambil|nandai"
)
_CUES = {
    "tp": r"true pos|\btp\b|of (?:them|which|these|those)|di ?antaranya|correct|right|benar",
    "fp": rf"false (?:pos|alarm)|\bfp\b|\b(?:{labels.NOT})(?:{labels.RELEVANT})|wrong|salah",
    "fn": rf"false neg|\bfn\b|miss|fail(?:s|ed)? to|lewat|\b(?:{labels.NOT})(?:{_SHOWN})",
    "retrieved": rf"{_SHOWN}|hasil|teratas",
    "relevant": labels.RELEVANT,
    "total": r"collection|corpus|database|koleksi|korpus|\bdari\b|out of",
}
A_CUE = re.compile("|".join(_CUES.values()))
_SHAPES = (
    ("tp", "retrieved", "relevant"),
    ("tp", "retrieved", "fn"),
    ("tp", "fp", "fn"),
    ("tp", "fp", "relevant"),
    ("fp", "retrieved", "relevant"),
    ("fp", "retrieved", "fn"),
)
"""The sets of three numbers from which precision and recall follow, commonest first."""
_SHAPES_BY_SIZE = {
    2: (("tp", "retrieved"), ("tp", "relevant"), ("tp", "fp")),
    3: _SHAPES,
    4: tuple((*shape, "total") for shape in _SHAPES),
}


@dataclass(frozen=True)
class Number:
    value: int
    clause: str
    """It, among the words around it."""
    hints: tuple[str, ...]
    """The roles that those words suggest."""
    role: str | None = None
    """The likeliest."""


def numbers_in(typed: str) -> list[Number]:
    """None of them, unless all could be counts."""
    found = list(_NUMBER.finditer(typed))
    is_whole = all(_WHOLE.fullmatch(each[0]) for each in found)
    if not (is_whole and 1 < len(found) <= _MOST_NUMBERS) or _NO_COUNTS.search(typed):
        return []
    numbers = [_in_its_clause(typed, each) for each in found]
    return max(_readings(numbers), key=_agreement, default=numbers)


def _readings(numbers: Sequence[Number]) -> list[list[Number]]:
    readings = [
        [replace(number, role=role) for number, role in zip(numbers, roles, strict=True)]
        for shape in _SHAPES_BY_SIZE.get(len(numbers), ())
        for roles in permutations(shape)
    ]
    return [*filter(counts_of, readings)]


def is_supported(numbers: Sequence[Number]) -> bool:
    """The words suggest every number's role, or all but one that then has only one left."""
    agreement = _agreement(numbers)
    as_likely = {counts_of(each) for each in _readings(numbers) if _agreement(each) == agreement}
    return agreement == len(numbers) or (agreement == len(numbers) - 1 and len(as_likely) == 1)


def _agreement(numbers: Sequence[Number]) -> int:
    return sum(number.role in number.hints for number in numbers)


def counts_of(numbers: Sequence[Number]) -> Counts | None:
    """None if they can't mean that."""
    given = {number.role: number.value for number in numbers if number.role}
    with suppress(Refusal):
        return worked_out(given) if len(given) == len(numbers) else None
    return None


def worked_out(given: Mapping[str, int]) -> Counts:
    """From each role's number. Unlike a command, an exercise may leave TP to be subtracted."""
    known: dict[str, int | None] = {**given}
    for cell, size in labels.SIZES.items():
        if cell in given and size in given:
            known.setdefault("tp", max(0, given[size] - given[cell]))
    return counts_from(known)


def working(roles: Sequence[str | None]) -> list[str]:
    """The option that has the card show what was subtracted."""
    cells = [cell for cell, size in labels.SIZES.items() if size in roles and cell not in roles]
    return [f"working={','.join(cells)}"] if cells else []


def _in_its_clause(typed: str, number: re.Match[str]) -> Number:
    before = _END_OF_A_CLAUSE.split(typed[: number.start()].rstrip(": "))[-1]
    after = _END_OF_A_CLAUSE.split(typed[number.end() :])[0]
    clause = " ".join(f"{before} {number[0]} {after}".split())
    hints = _hints(f"{before} {after}".casefold())
    return Number(read_count(number[0]), clause, hints, next(iter(hints), None))


def _hints(clause: str) -> tuple[str, ...]:
    roles = tuple(role for role, cue in _CUES.items() if re.search(cue, clause))
    if mistakes := tuple(role for role in roles if role in ("fp", "fn")):
        return mistakes
    if "tp" in roles or {*roles} >= {"retrieved", "relevant"}:
        return ("tp",)
    is_of_all = "total" in roles or re.search(r"total|all|semua|seluruh|ada|there", clause)
    return ("relevant", "tp") if "relevant" in roles and not is_of_all else roles[:1]
