"""Cases: a run's queries or a classifier's items, as two evaluations share them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self, TypeAlias

from bot.case_ids import public_id
from bot.metrics.significance import Test
from bot.metrics.text import QueryText
from bot.metrics.units import Unit
from bot.phrases import counted_cases, listed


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
    may_be_quoted: bool = True
    """A run's queries always may be. A table's case is like an item."""

    @property
    def change(self) -> float:
        return self.after - self.before

    @property
    def documents(self) -> tuple[str, ...]:
        """Those that a card may name."""
        return (*self.lost[:5], *self.gained[:5], *self.demoted[:5])

    def in_words(
        self, texts: Mapping[str, QueryText], titles: Mapping[str, str], quotes: bool
    ) -> Self:
        text = self.text or texts.get(self.query, QueryText()).text
        own = {name: titles[name] for name in self.documents if name in titles}
        return replace(self, text=text, titles=own, may_be_quoted=self.may_be_quoted or quotes)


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
    documents: ClassVar[tuple[str, ...]] = ()

    def in_words(
        self, texts: Mapping[str, QueryText], titles: Mapping[str, str], quotes: bool
    ) -> Self:
        text = self.text or texts.get(self.item, QueryText()).text
        return replace(self, text=text, may_be_quoted=quotes)


CaseChange: TypeAlias = QueryChange | ItemChange


@dataclass(frozen=True)
class CaseChanges:
    unit: Unit
    shared: int
    by: str
    """The measure that orders the losers and the gainers."""
    worse: int
    better: int
    losers: tuple[CaseChange, ...]
    gainers: tuple[CaseChange, ...]
    only_before: tuple[str, ...]
    only_after: tuple[str, ...]
    may_be_quoted: bool = False
    """They are a run's queries, or their suite has quote=yes."""

    def listed_in_public(self, ids: tuple[str, ...]) -> str:
        return listed(ids if self.may_be_quoted else [*map(public_id, ids)])

    @property
    def are_ranked_by_a_measure(self) -> bool:
        """A classifier's items are simply right or wrong."""
        return not any(
            isinstance(each, ItemChange) for each in (*self.losers[:1], *self.gainers[:1])
        )

    def counted(self, number: int) -> str:
        return counted_cases(number, self.unit)


@dataclass(frozen=True)
class MeasureChange:
    before: float | None
    after: float | None
    """These two are as each was recorded. The next two are like for like: on the cases that both
    were asked, under the same judgments."""
    shared_before: float | None = None
    shared_after: float | None = None
    from_judgments: float | None = None
    test: Test | None = None
    wins: int | None = None
    ties: int | None = None
    losses: int | None = None
    lacking: int = 0
    """How many cases had this score and now lack it."""

    @property
    def change(self) -> float | None:
        if self.before is None or self.after is None:
            return None
        return self.after - self.before

    @property
    def system(self) -> float | None:
        """The change less the judgments' part. The test is of this."""
        if self.shared_before is None or self.shared_after is None:
            return None
        return self.shared_after - self.shared_before
