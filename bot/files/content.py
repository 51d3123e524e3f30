"""What a format's reader finds in a file, before it is known to be a run or judgments."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

import polars as pl

Blocks: TypeAlias = Callable[[], Iterator[pl.DataFrame]]
"""Reads from the start each time that it is called. Every block has a `line` column."""


class Wanted(Enum):
    RUN = "a run"
    JUDGMENTS = "judgments"


class Number(Enum):
    """What the number beside each document is."""

    SCORE = "score"
    RANK = "rank"
    DISTANCE = "distance"
    GRADE = "grade"
    NAMED_SCORE = "score column"
    """BEIR calls its grades scores, so the values must tell."""
    UNNAMED = "third column"
    """A rank in a run, and a grade in judgments."""
    EITHER = "number"
    """A score in a run, and a grade in judgments."""


@dataclass(frozen=True)
class Entries:
    """A row for each document of each query: line, query, document and number."""

    number: Number
    blocks: Blocks
    empty_queries: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """Named columns. A block's columns are named for their places: "0", "1" and so on."""

    header: list[str]
    blocks: Blocks
    decimal_comma: bool = False


@dataclass(frozen=True)
class PerQuery:
    retrieved: Mapping[str, list[str]] | None
    relevant: Mapping[str, Mapping[str, float]] | None


Content: TypeAlias = Entries | Table
