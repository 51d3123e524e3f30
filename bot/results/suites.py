"""Suites, their series, and the people who change them."""

import re
from dataclasses import dataclass
from enum import StrEnum

from bot.results.scores import Kind

SEVERAL_CLASSES = "(several)"


class Role(StrEnum):
    MEMBER = "member"
    GUEST = "guest"
    UNVERIFIED = "unverified"
    """Slack was not asked, or did not answer. At most, they record in the channel's own suite."""
    TOKEN = "token"
    TERMINAL = "terminal"


@dataclass(frozen=True)
class Author:
    name: str
    """A Slack user's ID, `token 3` or `terminal`."""

    @property
    def in_slack(self) -> bool:
        return re.fullmatch(r"[UW][A-Z0-9]+", self.name) is not None


@dataclass(frozen=True)
class Suite:
    name: str
    private: bool = False
    own: bool = False
    """It is the suite of the channel where it was asked for."""
    qualifier: str = ""
    scratch: bool = False
    """A channel's own suite that nobody watches, whose evaluations may be unrelated sums."""

    @property
    def address(self) -> str:
        """What names it in a command, for the same asker."""
        return self.qualifier + self.name

    @property
    def title(self) -> str:
        return "This channel" if self.own else self.name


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
    def title(self) -> str:
        parts = {"tag": self.tag, "query": self.query, "k": self.k, "class": self.positive}
        named = [f"{name} {value}" for name, value in parts.items() if value]
        level = [f"level {self.level:g}"] if self.level != 1 else []
        return ", ".join([*named, *level, self.kind.value])
