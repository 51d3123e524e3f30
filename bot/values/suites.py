"""Suites and their series."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from bot.translation import phrase, say, together
from bot.values.scores import Kind

SEVERAL_CLASSES = "(several)"
_KINDS = {
    Kind.TYPED: phrase("typed"),
    Kind.RUN: phrase("run"),
    Kind.PREDICTIONS: phrase("predictions"),
    Kind.CASES: phrase("cases"),
}


@dataclass(frozen=True)
class Suite:
    name: str
    private: bool = False
    own: bool = False
    """It is the suite of the channel where it was asked for."""
    qualifier: str = ""
    scratch: bool = False
    """A channel's own suite that nobody watches, whose evaluations may be unrelated sums."""
    may_seem_private: bool = False
    """It is the whole workspace's, and was asked for in a private channel or a DM."""
    about: str | None = None
    main_series: int | None = None

    def number_of(self, series: int | None) -> int | None:
        """What a command must give as `series=`. The main one needs none."""
        return None if series == self.main_series else series

    @property
    def address(self) -> str:
        """What names it in a command, for the same asker."""
        return self.qualifier + self.name

    @property
    def title(self) -> str:
        return say("This channel") if self.own else self.name


@dataclass(frozen=True)
class Series:
    """What evaluations must have in common to be compared."""

    kind: Kind
    k: int | None = None
    level: float = 1.0
    query: str | None = None
    tag: str | None = None
    positive: str | None = None
    """A classifier's positive class, unless it is plain. SEVERAL_CLASSES if it has none."""
    id: int | None = None
    size: int = 0

    @property
    def untagged(self) -> "Series":
        """What it shares with the series of other tags."""
        return replace(self, tag=None, id=None, size=0)

    def differs_only_by_tag(self, other: "Series") -> bool:
        return self.untagged == other.untagged

    def is_comparable_with(self, other: "Series") -> bool:
        """Spot checks of two queries are."""
        return replace(self, query=other.query).differs_only_by_tag(other)

    @property
    def title(self) -> str:
        parts = []
        if self.tag:
            parts.append(f"tag {self.tag}")
        if self.query:
            parts.append(say("query {query}", query=self.query))
        if self.k:
            parts.append(f"k {self.k}")
        if self.positive:
            parts.append(say("class {name}", name=self.positive))
        if self.level != 1:
            parts.append(say("level {level:g}", level=self.level))
        return together([*parts, _KINDS[self.kind]])


class SeriesRole(Enum):
    """What a series is to its suite. `store/main_series.py` says which a series has."""

    USUAL = auto()
    """It has no tag, or the main series' tag."""
    VARIANT = auto()
    SPOT_CHECK = auto()
    """Of one query."""

    @property
    def teaches_the_suite(self) -> bool:
        """Whether its recordings may change what the suite remembers."""
        return self is SeriesRole.USUAL
