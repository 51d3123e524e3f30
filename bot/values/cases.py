"""Cases: a run's queries or a classifier's items, as two evaluations share them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from bot.phrases import clipped, counted, listed


@dataclass(frozen=True)
class QueryChange:
    query: str
    before: float
    after: float
    lost: tuple[str, ...]
    """Relevant documents that the measure used to see, and no longer does."""
    gained: tuple[str, ...]
    demoted: tuple[str, ...]
    text: str | None = None
    titles: Mapping[str, str] = field(default_factory=dict)
    has_documents: bool = True
    may_be_quoted: bool = False
    """As for an item. It matters only for a table's case: a run's queries are always given."""

    @property
    def change(self) -> float:
        return self.after - self.before


@dataclass(frozen=True)
class ItemChange:
    item: str
    """Its ID, or else its row, counted from 1."""
    text: str | None
    actual: str
    before: str
    after: str
    may_be_quoted: bool = False
    """Its suite lets channels and reports read its text."""


CaseChange: TypeAlias = QueryChange | ItemChange


def public_id(case: str) -> str:
    """For those who may not read a case's text, which is what an ID of several words is."""
    return "a case" if " " in case else clipped(case)


@dataclass(frozen=True)
class Cases:
    are_queries: bool
    shared: int
    by: str
    """The measure that orders the losers and the gainers."""
    worse: int
    better: int
    losers: tuple[CaseChange, ...]
    gainers: tuple[CaseChange, ...]
    only_before: tuple[str, ...]
    only_after: tuple[str, ...]
    is_of_a_table: bool = False
    may_be_quoted: bool = False
    """They are a run's queries, or their suite has quote=yes."""

    def listed_in_public(self, ids: tuple[str, ...]) -> str:
        return listed(ids if self.may_be_quoted else [*map(public_id, ids)])

    def counted(self, number: int) -> str:
        if self.is_of_a_table:
            return counted(number, "case", "cases")
        return (
            counted(number, "query", "queries")
            if self.are_queries
            else counted(number, "item", "items")
        )
