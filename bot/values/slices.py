"""Slices: named groups of cases, such as a category of queries or a class of items."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.metrics.units import Unit


@dataclass(frozen=True)
class Slice:
    name: str
    ids: frozenset[str] = frozenset()
    """Its cases, unless the evaluation's own rows say which they are."""
    is_class: bool = False
    """Then it is all the items, with this class as the positive one."""


@dataclass(frozen=True)
class SliceScores:
    size: int
    measures: Mapping[str, float | None]
    worths: Mapping[str, float] = field(default_factory=dict)
    """As in `CaseSummary`, for the measures that it is judged on."""


@dataclass(frozen=True)
class SliceChange:
    """Of a slice, or of the queries that share a word."""

    name: str
    size: int
    measure: str
    before: float
    after: float
    p: float | None
    """Corrected for having tried them all. None if it has too few cases for a test."""
    worse: bool
    of: int = 0
    """How many cases there are in all."""
    others: tuple[float, float] | None = None
    """The other cases' mean, before and after."""
    others_held: bool = False
    mostly_to: str | None = None
    """For a class: the one that its items are now most often taken for."""
    is_class: bool = False

    @property
    def change(self) -> float:
        return self.after - self.before


@dataclass(frozen=True)
class Causes:
    slices: tuple[SliceChange, ...] = ()
    """Worst first."""
    word: SliceChange | None = None
    may_be_quoted: bool = False
    """The word is from a run's queries, or from cases whose suite has quote=yes."""
    unit: Unit = Unit.QUERY

    @property
    def worse(self) -> list[SliceChange]:
        return [each for each in self.slices if each.worse]


@dataclass(frozen=True)
class Overlap:
    """The share of the reference's top results that stayed."""

    depth: int
    mean: float
    slices: Mapping[str, float]
    """Lowest first."""


@dataclass(frozen=True)
class Vanished:
    """Documents that are no longer returned for any query."""

    documents: int
    results: int
    examples: tuple[str, ...]
    titles: Mapping[str, str]


@dataclass(frozen=True)
class Turnover:
    overlap: Overlap | None = None
    vanished: Vanished | None = None
    """None unless far more have gone than go on a usual night."""
