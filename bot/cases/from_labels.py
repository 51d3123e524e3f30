"""Items that have several labels each, as cases."""

from collections.abc import Mapping, Sequence

import numpy as np

from bot.cases.cases import Cases
from bot.cases.tallies import FN, FP, TP, Tallies, one_of
from bot.cases.trials import cases_of_trials, grouped
from bot.metrics.labels import digest_of
from bot.metrics.predictions import Predictions
from bot.metrics.units import Pooling, Unit


def from_labels(given: Predictions, lists: Mapping[str, Sequence[str]]) -> Cases:
    """`lists` has the labels in each cell."""
    actual, predicted = given.columns()
    labels = sorted({label for cell in (*actual.names, *predicted.names) for label in lists[cell]})
    place = {label: number for number, label in enumerate(labels)}
    pairs, outcomes = actual.paired_with(predicted)
    entries = []
    for outcome, (true_cell, guessed_cell) in enumerate(pairs):
        true, guessed = {*lists[true_cell]}, {*lists[guessed_cell]}
        for cell, names in ((TP, true & guessed), (FP, guessed - true), (FN, true - guessed)):
            entries += [(outcome, place[name], cell) for name in sorted(names)]
    owners, of_labels, cells = np.array(entries, np.intp).reshape(-1, 3).T
    tallies = Tallies.of_entries(
        outcomes, (owners, of_labels, one_of(cells)), labels, Pooling.MACRO
    )

    truth = actual.renamed({cell: digest_of(sorted({*lists[cell]})) for cell in actual.names})
    every_row = np.arange(len(actual))
    return cases_of_trials(
        given, Unit.ITEM, every_row, grouped(given, every_row).numbered(), truth, tallies
    )
