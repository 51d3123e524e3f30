"""Which of a classifier's rows are trials of one case."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bot.cases.cases import Cases, Roster, uneven
from bot.cases.tallies import Tallies
from bot.metrics.arrays import Rows
from bot.metrics.class_column import ClassColumn
from bot.metrics.predictions import Predictions
from bot.metrics.units import Unit


class ConflictingTrials(Exception):
    """One ID comes with different true labels."""

    def __init__(self, name: str) -> None:
        self.name = name


@dataclass(frozen=True, eq=False)
class Grouping:
    case_of_trial: Rows
    firsts: Rows
    """Each case's first trial."""
    ids: Sequence[str] | None

    def numbered(self) -> "Grouping":
        """For cases whose truths are so varied that they show whether rows are still in step."""
        return replace(self, ids=self.ids or [str(row + 1) for row in range(len(self.firsts))])


def has_trials(given: Predictions) -> bool:
    """Folds are no trials: each item is in one."""
    if given.trials is None:
        return False
    if given.ids:
        return len({*given.ids}) < len(given.ids)
    actual = ClassColumn.of(given.actual).codes
    first, *others = (actual[rows] for rows in ClassColumn.of(given.trials).groups().values())
    return bool(others) and all(np.array_equal(first, other) for other in others)


def grouped(given: Predictions, starts: Rows) -> Grouping:
    """Of the trials that start at these rows. With no IDs, a case has one place in every round."""
    if given.ids and given.ids_are_distinct and len(starts) == len(given.ids):
        return Grouping(starts, starts, given.ids)  # Each row is a case.
    if given.ids:
        of_rows = list(given.ids)
        names = ClassColumn.of([of_rows[row] for row in starts.tolist()])
        cases, ids = names.codes, names.names
    else:
        cases, ids = np.arange(len(starts)), None
        if has_trials(given):
            for places in ClassColumn.of(given.trials or ()).at(starts).groups().values():
                cases[places] = np.arange(len(places))
    _, firsts = np.unique(cases, return_index=True)
    return Grouping(cases, firsts, ids)


def roster_of(given: Predictions, rows: Rows, ids: Sequence[str] | None) -> Roster:
    """For cases that start at these rows."""
    texts = given.texts
    if texts and len(rows) < len(texts):
        texts = [texts[row] for row in rows.tolist()]
    segments = ClassColumn.of(given.segments).at(rows).groups() if given.segments else {}
    segments.pop("", None)
    fields = given.fields_at(rows) if len(rows) < len(given.actual) else given.fields
    return Roster(len(rows), ids, texts, segments, fields=fields)


def cases_of_trials(
    given: Predictions,
    unit: Unit,
    starts: Rows,
    grouping: Grouping,
    truth: ClassColumn,
    tallies: Tallies,
) -> Cases:
    """`starts`, `truth` and `tallies` have a cell for each trial."""
    cases, firsts = grouping.case_of_trial, grouping.firsts
    conflicts = cases[truth.codes != truth.codes[firsts][cases]]
    if len(conflicts):
        first = int(conflicts[0])
        raise ConflictingTrials(grouping.ids[first] if grouping.ids else str(first + 1))
    is_tried_again = len(firsts) < len(cases)
    rows = starts[firsts]
    return Cases(
        unit,
        roster_of(given, rows, grouping.ids),
        np.arange(len(rows)),
        truth.at(firsts),
        tallies.averaged(cases) if is_tried_again else tallies,
        weights=None if given.weights is None else uneven(np.asarray(given.weights)[rows]),
        trials=np.bincount(cases) if is_tried_again else None,
    )
