"""Cases, in columns. A case is a query, an item, a sentence or a question."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat
from typing import TypeVar

import numpy as np

from bot.case_ids import handle_of
from bot.cases.tallies import Tallies
from bot.metrics.arrays import Flags, Floats, Rows
from bot.metrics.class_column import ClassColumn
from bot.metrics.observations import UNANSWERED
from bot.metrics.units import Unit
from bot.values.cases import CaseChange, QueryChange
from bot.values.slices import Slice

Column = TypeVar("Column", Floats, Rows)


class Source:
    """What only the kind of input knows. An adapter whose kind knows more has a subclass."""

    def tallies_under(self, rows: Rows, truth: ClassColumn) -> Tallies | None:
        """Of those cases, if this were their truth. None if what the system said is not kept."""
        return None

    def worst_tallies(self, cases: "Cases") -> Tallies:
        """If the system had got each of these wholly wrong."""
        assert cases.tallies is not None
        return cases.tallies.all_wrong()

    def labels(self, row: int) -> tuple[str, str] | None:
        """A case's true class and what it was called, if it has such."""
        return None

    def change(
        self, before: "Cases", after: "Cases", place: int, name: str, levels: tuple[float, float]
    ) -> CaseChange:
        """Describes one of the cases that two evaluations share. This is the source of `after`."""
        text = after.text(place) or before.text(place)
        return QueryChange(after.id(place), *levels, (), (), (), text, may_be_quoted=False)


@dataclass(frozen=True, eq=False)
class Roster:
    """What names a whole input's cases. Taking some of the cases leaves it as it is."""

    size: int
    ids: Sequence[str] | None = None
    """Each is distinct. With none, a case is known by its row."""
    texts: Sequence[str] | None = None
    slices: Mapping[str, Rows] = field(default_factory=dict)
    described: Mapping[str, Collection[str]] = field(default_factory=dict)
    """More slices, by their cases' IDs, as a suite keeps them."""
    fields: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Other texts and links, on their way to be stored. Cases that were loaded have none."""

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return dict(zip(map(handle_of, self.ids or ()), range(self.size), strict=False))

    def row_of_each(self, ids: Collection[str]) -> Rows:
        """-1 for one that is not here. Either side may have only handles left, after a purge."""
        rows = map(self._row_of.get, map(handle_of, ids), repeat(-1))
        return np.fromiter(rows, np.intp, len(ids))

    def rows_of(self, ids: Collection[str]) -> Rows:
        rows = self.row_of_each(ids)
        return np.sort(rows[rows >= 0])

    @cached_property
    def every_slice(self) -> dict[str, Rows]:
        described = {name: self.rows_of(ids) for name, ids in self.described.items()}
        return dict(sorted({**described, **self.slices}.items()))


@dataclass(frozen=True, eq=False)
class Cases:
    """Every column has a cell for each of `rows`."""

    unit: Unit
    roster: Roster
    rows: Rows
    """Which of the roster's cases these are."""
    truth: ClassColumn | None = None
    """What is right for each, or a digest of that."""
    tallies: Tallies | None = None
    values: Mapping[str, Floats] = field(default_factory=dict)
    """Such as nDCG@10 or latency_ms. NaN where a case lacks one."""
    confidence: Floats | None = None
    """That it is positive: for ROC AUC, AP and curves."""
    weights: Floats | None = None
    weights_are_counts: bool = False
    """A row stands for so many cases that were each seen, as a confusion matrix's cell does."""
    trials: Rows | None = None
    trial_variances: Mapping[str, Floats] = field(default_factory=dict)
    """For each of `values`: the variance of each case's mean over its trials."""
    source: Source = field(default_factory=Source)

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def how_many(self) -> int:
        """How many cases its rows stand for."""
        if self.weights is not None and self.weights_are_counts:
            return int(self.weights.sum())
        return self.size

    @property
    def has_one_class_each(self) -> bool:
        return self.tallies is not None and self.tallies.one_class_each

    @property
    def trials_of_each(self) -> Rows:
        return np.broadcast_to(1, self.size) if self.trials is None else self.trials

    @property
    def is_answered(self) -> Flags:
        """Only a run's query can be unanswered, by having no results."""
        return np.asarray(self.values.get(UNANSWERED, np.zeros(self.size)) == 0)

    def weighted(self, column: Floats) -> Floats:
        """Each case's cell, times its weight."""
        return column if self.weights is None else column * self.weights

    def id(self, place: int) -> str:
        row = int(self.rows[place])
        return self.roster.ids[row] if self.roster.ids else str(row + 1)

    @property
    def ids(self) -> list[str]:
        ids = self.roster.ids
        return [ids[row] if ids else str(row + 1) for row in self.rows.tolist()]

    def text(self, place: int) -> str | None:
        texts = self.roster.texts
        return (texts[int(self.rows[place])] or None) if texts else None

    def only(self, places: Rows) -> "Cases":
        return replace(
            self,
            rows=self.rows[places],
            truth=None if self.truth is None else self.truth.at(places),
            tallies=self.tallies.only(places) if self.tallies else None,
            values={name: column[places] for name, column in self.values.items()},
            confidence=_at(self.confidence, places),
            weights=_at(self.weights, places),
            trials=_at(self.trials, places),
            trial_variances={name: each[places] for name, each in self.trial_variances.items()},
        )

    def where(self, is_kept: Flags) -> "Cases":
        return self if is_kept.all() else self.only(np.flatnonzero(is_kept))

    def without(self, names: Collection[str]) -> "Cases":
        """With these measures unknown, whatever the tallies say."""
        blanks = dict.fromkeys(names, np.full(self.size, np.nan))
        return replace(self, values={**self.values, **blanks})

    def places_of(self, rows: Rows) -> Rows:
        """Of those of the roster's rows that are among these cases."""
        places = self._place_of_row[rows]
        return places[places >= 0]

    def places_in(self, within: Slice) -> Rows:
        rows = self.roster.slices.get(within.name)
        return self.places_of(self.roster.rows_of(within.ids) if rows is None else rows)

    def within(self, part: Slice | None) -> "Cases":
        return self if part is None or part.is_class else self.only(self.places_in(part))

    def with_slices(self, described: Mapping[str, Collection[str]]) -> "Cases":
        """Also those that a suite keeps."""
        return (
            replace(self, roster=replace(self.roster, described=described)) if described else self
        )

    def named(self, ids: Collection[str]) -> "Cases":
        return self.only(self.places_of(self.roster.rows_of(ids)))

    @cached_property
    def slices(self) -> dict[str, Rows]:
        """The places of each category's or segment's cases."""
        found = {name: self.places_of(rows) for name, rows in self.roster.every_slice.items()}
        return {name: places for name, places in found.items() if len(places)}

    @cached_property
    def classes(self) -> dict[str, Rows]:
        """The places of each true class's cases, where there are several and none is positive."""
        if self.truth is None or not (self.tallies and self.tallies.has_several_classes):
            return {}
        return self.truth.groups()

    @cached_property
    def confidence_levels(self) -> Rows:
        """Each case's place among their distinct confidences, from the lowest up."""
        assert self.confidence is not None
        return np.unique(self.confidence, return_inverse=True)[1].astype(np.int32)

    @cached_property
    def outcome_weights(self) -> Floats:
        """How much weight the cases of each of the tallies' outcomes have."""
        assert self.tallies is not None
        return self.tallies.outcome_weights(self.weights)

    @cached_property
    def _place_of_row(self) -> Rows:
        places = np.full(self.roster.size, -1)
        places[self.rows] = np.arange(self.size)
        return places


def _at(column: Column | None, places: Rows) -> Column | None:
    return None if column is None else column[places]


def uneven(weights: Sequence[float] | Floats | None) -> Floats | None:
    """Weights that are all equal are no weights."""
    column = np.asarray(() if weights is None else weights, float)
    return column if len(column) and column.min() < column.max() else None
