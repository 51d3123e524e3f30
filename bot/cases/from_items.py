"""A classifier's items, each of one class, as cases."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bot.case_ids import public_answer
from bot.cases.cases import Cases, Source, uneven
from bot.cases.tallies import FN, FP, TP, Tallies, one_of
from bot.cases.trials import Grouping, cases_of_trials, grouped, has_trials, roster_of
from bot.metrics.arrays import Rows
from bot.metrics.class_column import ClassColumn
from bot.metrics.predictions import Predictions
from bot.metrics.units import Pooling, Unit
from bot.values.cases import ItemChange

POSITIVE, NEGATIVE = "positive", "negative"
"""The two classes of a classifier that has a positive one, however its files spell them."""


@dataclass(frozen=True, eq=False)
class Classified(Source):
    given: Predictions
    positive: str | None
    """None where there are several classes."""
    grouping: Grouping | None = None
    """None where each row is a case."""

    @cached_property
    def actual(self) -> ClassColumn:
        return self._as_scored(self.given.columns()[0])

    @cached_property
    def predicted(self) -> ClassColumn:
        return self._as_scored(self.given.columns()[1])

    def tallies_under(self, rows: Rows, truth: ClassColumn) -> Tallies:
        if self.grouping is None:
            return self.tallied(truth, self.predicted.at(rows))
        place_of_case = np.full(len(self.grouping.firsts), -1)
        place_of_case[rows] = np.arange(len(rows))
        places = place_of_case[self.grouping.case_of_trial]
        trials = np.flatnonzero(places >= 0)
        of_trials = self.tallied(truth.at(places[trials]), self.predicted.at(trials))
        return of_trials.averaged(places[trials])

    def worst_tallies(self, cases: Cases) -> Tallies:
        assert cases.truth is not None
        opposite = {POSITIVE: NEGATIVE, NEGATIVE: POSITIVE} if self.positive else {}
        wrong = cases.truth.renamed({name: opposite.get(name, "") for name in cases.truth.names})
        return self.tallied(cases.truth, wrong)

    def tallied(self, truth: ClassColumn, predicted: ClassColumn) -> Tallies:
        """An outcome is a true class together with a predicted one."""
        pairs, outcomes = truth.paired_with(predicted)
        labels = [POSITIVE] if self.positive else sorted({*truth.names, *predicted.names})
        place = {name: number for number, name in enumerate(labels)}
        entries = []
        for outcome, (actual, called) in enumerate(pairs):
            cells = [(actual, TP)] if actual == called else [(actual, FN), (called, FP)]
            entries += [(outcome, place[name], cell) for name, cell in cells if name in place]
        owners, of_labels, of_cells = np.array(entries, np.intp).reshape(-1, 3).T
        pooling = Pooling.MICRO if self.positive else Pooling.MACRO
        found = Tallies.of_entries(outcomes, (owners, of_labels, one_of(of_cells)), labels, pooling)
        return replace(found, one_class_each=True)

    def change(
        self, before: Cases, after: Cases, place: int, name: str, levels: tuple[float, float]
    ) -> ItemChange:
        assert isinstance(before.source, Classified)
        trials = self._trials_of(after.rows[place])
        return ItemChange(
            (after if after.roster.ids else before).id(place),
            after.text(place) or before.text(place),
            self.given.actual[trials[0]],
            before.source.answer(before.rows[place]),
            self.answer(after.rows[place]),
        )

    def labels(self, row: int) -> tuple[str, str]:
        return self.given.actual[self._trials_of(row)[0]], self.answer(row)

    def answer(self, row: int) -> str:
        """What a case was called. With trials, how often it was called each thing."""
        classes = self.given.columns()[0].names
        called = Counter(
            public_answer(self.given.predicted[trial], classes) for trial in self._trials_of(row)
        )
        if len(called) == 1:
            return next(iter(called))
        return ", ".join(f"{name} ({times}×)" for name, times in called.most_common())

    def _trials_of(self, row: int) -> list[int]:
        if self.grouping is None:
            return [int(row)]
        trials: list[int] = np.flatnonzero(self.grouping.case_of_trial == row).tolist()
        return trials

    def _as_scored(self, column: ClassColumn) -> ClassColumn:
        if self.positive is None:
            return column
        names = {name: POSITIVE if name == self.positive else NEGATIVE for name in column.names}
        return column.renamed(names)


def from_items(given: Predictions, positive: str | None) -> Cases:
    cases = _items(given, positive)
    slices = {  # A class is a slice too, so a segment can't have its name.
        f"{name} (segment)" if positive is None and name in classes_of(cases) else name: rows
        for name, rows in cases.roster.slices.items()
    }
    return replace(cases, roster=replace(cases.roster, slices=slices))


def _items(given: Predictions, positive: str | None) -> Cases:
    every_row = np.arange(len(given.actual), dtype=np.int32)
    grouping = grouped(given, every_row) if has_trials(given) else None
    source = Classified(given, positive, grouping)
    tallies = source.tallied(source.actual, source.predicted)
    confidence = None
    if positive and given.scores is not None and not given.times:
        confidence = np.asarray(given.scores, float)

    if grouping:
        cases = cases_of_trials(given, Unit.ITEM, every_row, grouping, source.actual, tallies)
        if confidence is not None:
            of_trial = grouping.case_of_trial
            confidence = np.bincount(of_trial, confidence) / np.bincount(of_trial)
        return replace(cases, confidence=confidence, source=source)
    return Cases(
        Unit.ITEM,
        roster_of(given, every_row, _distinct_ids(given, source.actual)),
        every_row,
        source.actual,
        tallies,
        confidence=confidence,
        weights=np.asarray(given.times, float) if given.times else uneven(given.weights),
        weights_are_counts=bool(given.times),
        source=source,
    )


def _distinct_ids(given: Predictions, actual: ClassColumn) -> Sequence[str] | None:
    """A repeated ID is numbered, by its true label and segment first, so that the order of the
    rows changes no score. One ID for every row names nothing."""
    if given.ids is None or given.ids_are_distinct:
        return given.ids
    ids = list(given.ids)
    kinds = list(zip(actual, given.segments or [""] * len(ids), strict=True))
    seen: Counter[str] = Counter()
    for row in sorted(range(len(ids)), key=kinds.__getitem__):
        name = ids[row]
        seen[name] += 1
        if seen[name] > 1:
            ids[row] = f"{name} ({seen[name]})"
    return ids if len(seen) > 1 else None


def classes_of(cases: Cases) -> Sequence[str]:
    """As the file spells them. Only a classifier's items have any."""
    return cases.source.given.columns()[0].names if isinstance(cases.source, Classified) else ()
