"""What each case got right and wrong: its TP, FP, FN and TN, by label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bot.metrics.arrays import Floats, Rows
from bot.metrics.counts import Counts
from bot.metrics.units import Pooling

CELLS = ("tp", "fp", "fn")
TP, FP, FN = range(3)


@dataclass(frozen=True, eq=False)
class Tallies:
    """Cases that fared alike share an *outcome*, so a million items of two classes need four.

    An outcome is any number of *entries*, each of which is some counts for one label.
    """

    outcomes: Rows
    """Each case's."""
    starts: Rows
    """Where each outcome's entries start, and lastly where they all end."""
    entry_labels: Rows
    entry_counts: Floats
    """A row for each entry, and a column for each of `cells`."""
    labels: Sequence[str]
    pooling: Pooling
    cells: Sequence[str] = CELLS
    one_class_each: bool = False
    """Then a case is a true negative of every label for which it has no count."""

    @classmethod
    def of_entries(
        cls,
        outcomes: Rows,
        entries: tuple[Rows, Rows, Floats],
        labels: Sequence[str],
        pooling: Pooling,
    ) -> "Tallies":
        """`entries` has each one's outcome, label and counts, in any order."""
        owners, of_labels, counts = entries
        order = np.argsort(owners, kind="stable")
        every_outcome = np.arange(int(outcomes.max()) + 2)
        starts = np.searchsorted(owners[order], every_outcome)
        return cls(outcomes, starts, of_labels[order], counts[order], labels, pooling)

    @property
    def has_several_classes(self) -> bool:
        return self.one_class_each and self.pooling is Pooling.MACRO

    @property
    def has_a_worst(self) -> bool:
        """A sentence may have any number of false positives, which a pooled rate would feel."""
        return self.one_class_each or self.pooling is Pooling.MEAN

    @cached_property
    def entry_outcomes(self) -> Rows:
        return np.repeat(np.arange(self.distinct), np.diff(self.starts))

    @property
    def distinct(self) -> int:
        """How many outcomes there are."""
        return len(self.starts) - 1

    @cached_property
    def by_outcome(self) -> Floats:
        """Each outcome's counts, with its labels added up."""
        return _summed(self.entry_outcomes, self.distinct, self.entry_counts)

    @property
    def share_right(self) -> Floats:
        """For each outcome, where a case has one class: how often it was given that one."""
        counts = self.by_outcome
        if self.has_several_classes:
            return counts[:, TP]
        return 1 - counts[:, FP] - counts[:, FN]

    def outcome_weights(self, weights: Floats | None) -> Floats:
        """How much weight the cases of each outcome have."""
        return np.bincount(self.outcomes, weights, self.distinct).astype(float)

    def by_label(self, outcome_weights: Floats) -> Floats:
        """Each label's counts, given how much weight the cases of each outcome have."""
        weighted = self.entry_counts * outcome_weights[self.entry_outcomes, None]
        return _summed(self.entry_labels, len(self.labels), weighted)

    def as_counts(self, row: Sequence[float], cases: float) -> Counts:
        """`cases` is the weight of all the cases that the row is a sum over."""
        cells: dict[str, Any] = dict(zip(self.cells, row, strict=True))
        if self.one_class_each:
            cells["tn"] = max(0.0, cases - sum(row))
        return Counts(**cells)

    def only(self, rows: Rows) -> "Tallies":
        outcomes = self.outcomes[rows]
        if self.distinct <= len(rows):
            return replace(self, outcomes=outcomes)
        # Most outcomes are other cases', and would cost a small slice more than its own.
        kept, outcomes = np.unique(outcomes, return_inverse=True)
        lengths, entries = self._entries_of(kept)
        return replace(
            self,
            outcomes=outcomes,
            starts=np.append(0, lengths.cumsum()),
            entry_labels=self.entry_labels[entries],
            entry_counts=self.entry_counts[entries],
        )

    def averaged(self, cases: Rows) -> "Tallies":
        """These are of trials, each of which belongs to one of `cases`. The result is of those."""
        order = np.argsort(cases, kind="stable")
        lengths, entries = self._entries_of(self.outcomes[order])
        trials, owners = np.bincount(cases), np.repeat(cases[order], lengths)
        return replace(
            self,
            outcomes=np.arange(len(trials)),
            starts=np.searchsorted(owners, np.arange(len(trials) + 1)),
            entry_labels=self.entry_labels[entries],
            entry_counts=self.entry_counts[entries] / trials[owners, None],
        )

    def followed_by(self, other: "Tallies") -> "Tallies":
        """These cases, and then those."""
        labels = list(dict.fromkeys((*self.labels, *other.labels)))
        places = np.array([labels.index(label) for label in other.labels], np.intp)
        return replace(
            self,
            outcomes=np.append(self.outcomes, other.outcomes.astype(np.intp) + self.distinct),
            starts=np.append(self.starts[:-1], other.starts + self.starts[-1]),
            entry_labels=np.append(self.entry_labels, places[other.entry_labels]),
            entry_counts=np.vstack([self.entry_counts, other._with_cells(self.cells)]),
            labels=labels,
        )

    def all_wrong(self) -> "Tallies":
        """With each TP a miss, and each TN a false positive."""
        counts = dict(zip(self.cells, self.entry_counts.T, strict=True))
        for right, wrong in (("tp", "fn"), ("tn", "fp")):
            if right in counts and wrong in counts:
                counts[wrong] = counts[wrong] + counts[right]
            if right in counts:
                counts[right] = np.zeros(len(self.entry_labels))
        return replace(self, entry_counts=np.stack([*counts.values()], axis=1))

    def _with_cells(self, cells: Sequence[str]) -> Floats:
        counts = dict(zip(self.cells, self.entry_counts.T, strict=True))
        return np.stack(
            [counts.get(cell, np.zeros(len(self.entry_labels))) for cell in cells], axis=1
        )

    def _entries_of(self, outcomes: Rows) -> tuple[Rows, Rows]:
        """How many each of these outcomes has, and all of them, one outcome's after another's."""
        lengths = np.diff(self.starts)[outcomes]
        offsets = self.starts[outcomes] - (lengths.cumsum() - lengths)
        return lengths, np.repeat(offsets, lengths) + np.arange(lengths.sum())


def one_of(cells: Rows) -> Floats:
    """The counts of entries that are each one TP, FP or FN."""
    return np.eye(len(CELLS))[cells]


def _summed(groups: Rows, size: int, rows: Floats) -> Floats:
    columns = [np.bincount(groups, column, size) for column in rows.T]
    return np.stack(columns, axis=1).astype(float)
