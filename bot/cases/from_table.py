"""A table of a team's own scores or counts as cases."""

import numpy as np

from bot.cases.cases import Cases, Roster, uneven
from bot.cases.tallies import Tallies
from bot.metrics.score_table import ScoreTable
from bot.metrics.units import Pooling, Unit


def from_table(table: ScoreTable) -> Cases:
    size = len(table.ids)
    return Cases(
        Unit.CASE,
        Roster(size, table.ids, table.texts, table.slices, fields=table.fields),
        np.arange(size),
        tallies=_tallies(table) if table.counts else None,
        values=table.scores,
        weights=uneven(table.weights),
        trials=table.trials if table.trials.max() > 1 else None,
        trial_variances=table.trial_variances,
    )


def _tallies(table: ScoreTable) -> Tallies:
    """Each case is an outcome of one entry."""
    size = len(table.ids)
    return Tallies(
        outcomes=np.arange(size),
        starts=np.arange(size + 1),
        entry_labels=np.zeros(size, np.uint8),
        entry_counts=np.stack([*table.counts.values()], axis=1),
        labels=[""],
        pooling=Pooling.MEAN,
        cells=[*table.counts],
    )
