"""The rows of an evaluation that is no run, from what is kept of its cases."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from bot.cases.cases import Cases
from bot.cases.from_items import Classified
from bot.cases.tallies import Tallies
from bot.commands.inputs import NO_COLUMN, CasesFile, PredictionsFile
from bot.commands.requests import Record
from bot.metrics.arrays import Rows
from bot.metrics.measures import measure
from bot.metrics.units import Pooling, Unit
from bot.values.scores import Scores
from bot.values.suites import SEVERAL_CLASSES
from bot.verbs.export.sheet import FILE, Sheet, declared, slice_cell, slices_of_each

_Answer = tuple[list[str], list[str], list[str]]
"""The labels of one trial's TPs, FPs and FNs."""


def sheet_of(cases: Cases, scores: Scores) -> Sheet:
    if isinstance(cases.source, Classified):
        return _of_items(cases.source, scores)
    if cases.tallies and cases.tallies.pooling is not Pooling.MEAN:
        return _of_labels(cases, cases.tallies)
    return _of_a_table(cases, scores)


def case_of_each_row(cases: Cases) -> list[str]:
    """The IDs, for the rows of `sheet_of`."""
    if isinstance(cases.source, Classified) and cases.source.grouping:
        return [*map(cases.id, cases.source.grouping.case_of_trial.tolist())]
    return [*map(cases.id, _places(cases))]


def _of_items(source: Classified, scores: Scores) -> Sheet:
    given = source.given
    columns = {
        "id": given.ids,
        "text": given.texts,
        "segment": given.segments,
        "trial": given.trials,
        "y_true": given.actual,
        "y_pred": given.predicted,
        "score": given.scores,
        "count": given.times,
        "sample_weight": given.weights,
    }
    if scores.counts.fn is None:  # Only the flagged items have true labels, so no row is a miss.
        return Sheet(columns, Record("", scores.counts))
    positive = source.positive or SEVERAL_CLASSES
    return Sheet(columns, Record("", PredictionsFile(FILE), match="exact", positive=positive))


def _of_a_table(cases: Cases, scores: Scores) -> Sheet:
    """A score is its mean over a case's trials. Counts are whole, so they are dealt out again."""
    tallies, trials, places = cases.tallies, _trials(cases), _places(cases)
    columns = _described(cases)
    if tallies:
        for cell, means in zip(tallies.cells, tallies.by_outcome[tallies.outcomes].T, strict=True):
            columns[cell] = [count for each in map(_dealt, means, trials) for count in each]
    columns |= {name: values[places].tolist() for name, values in cases.values.items()}
    own = [name for name in cases.values if measure(name).is_own]
    roles = (("item", "id"), ("measure", NO_COLUMN), *(("value", name) for name in cases.values))
    named = declared(own, scores) if len(own) == len(cases.values) else ()
    return Sheet(columns, Record("", CasesFile(FILE), columns=roles, scores=named or None))


def _of_labels(cases: Cases, tallies: Tallies) -> Sheet:
    """Only each case's counts by label are kept, so a sentence gets one token for each entity."""
    trials = _trials(cases)
    as_cells = _tags if cases.unit is Unit.SENTENCE else _labels
    cells = [
        as_cells(answer)
        for outcome, times in zip(tallies.outcomes.tolist(), trials.tolist(), strict=True)
        for answer in _answers(tallies, outcome, times)
    ]
    true, predicted = zip(*cells, strict=True)
    columns = _described(cases) | {"y_true": true, "y_pred": predicted}
    return Sheet(columns, Record("", PredictionsFile(FILE)))


def _answers(tallies: Tallies, outcome: int, trials: int) -> list[_Answer]:
    """Any trials that add up to the case's counts, and that all have the same truth."""
    by_label: dict[str, Any] = {}
    for entry in range(tallies.starts[outcome], tallies.starts[outcome + 1]):
        label = tallies.labels[tallies.entry_labels[entry]]
        by_label[label] = by_label.get(label, 0) + tallies.entry_counts[entry]
    answers: list[_Answer] = [([], [], []) for _ in range(trials)]
    for label, (tp, fp, fn) in sorted(by_label.items()):
        dealt = zip(answers, _dealt(tp, trials), _dealt(fp, trials), strict=True)
        for (found, wrong, missed), hits, false_alarms in dealt:
            found += [label] * hits
            wrong += [label] * false_alarms
            missed += [label] * (round(tp + fn) - hits)
    return answers


def _dealt(mean: float, trials: int) -> list[int]:
    """Whole numbers with that mean, as even as can be."""
    each, left_over = divmod(round(mean * trials), int(trials))
    return [each + 1] * left_over + [each] * (trials - left_over)


def _labels(answer: _Answer) -> tuple[str, str]:
    found, wrong, missed = answer
    return _listed(sorted(found + missed)), _listed(sorted(found + wrong))


def _tags(answer: _Answer) -> tuple[str, str]:
    found, wrong, missed = answer
    hits = [(label, False) for label in found]
    true = sorted(hits + [(label, True) for label in missed])
    tokens = [(_tag(label), "O" if is_missed else _tag(label)) for label, is_missed in true]
    tokens += [*(("O", _tag(label)) for label in wrong), ("O", "O")]
    return _listed(tag for tag, _ in tokens), _listed(tag for _, tag in tokens)


def _tag(label: str) -> str:
    return f"B-{label or 'entity'}"


def _listed(names: Iterable[str]) -> str:
    """A cell of labels has no escapes."""
    return "[" + ", ".join(f"'{name}'" if '"' in name else f'"{name}"' for name in names) + "]"


def _trials(cases: Cases) -> Rows:
    """How many rows each case gets. Only counts need one for each trial."""
    if cases.trials is None or cases.tallies is None:
        return np.ones(cases.size, int)
    return cases.trials.clip(min=1)


def _places(cases: Cases) -> list[int]:
    """Each row's case."""
    places: list[int] = np.repeat(np.arange(cases.size), _trials(cases)).tolist()
    return places


def _described(cases: Cases) -> dict[str, Sequence[object] | None]:
    places = _places(cases)
    numbers = [number + 1 for times in _trials(cases).tolist() for number in range(times)]
    slices = [*map(slice_cell, slices_of_each(cases.size, cases.slices))]
    return {
        "id": [*map(cases.id, places)],
        "text": [*map(cases.text, places)],
        "slice": [slices[place] for place in places],
        "trial": numbers if len(places) > cases.size else None,
        "sample_weight": None if cases.weights is None else cases.weights[places].tolist(),
    }
