"""Cases made in memory, for tests that need no parser, file or database."""

import numpy as np

from bot.cases.from_items import from_items
from bot.cases.from_run import from_run
from bot.cases.from_table import from_table
from bot.metrics.predictions import Predictions
from bot.metrics.score_table import ScoreTable
from bot.values.scores import Conventions, QueryScores


def table(ids=None, slices=None, weights=None, trials=None, variances=None, counts=None, **scores):
    """`slices` has each one's rows. None is a blank."""
    columns = {name: np.array(values, float) for name, values in scores.items()}
    counts = {cell: np.array(values, float) for cell, values in (counts or {}).items()}
    size = len(next(iter((columns | counts).values())))
    return from_table(
        ScoreTable(
            ids=[str(each) for each in (range(size) if ids is None else ids)],
            counts=counts,
            scores=columns,
            trials=np.ones(size, int) if trials is None else np.array(trials),
            trial_variances={name: np.array(each) for name, each in (variances or {}).items()},
            slices={name: np.array(rows) for name, rows in (slices or {}).items()},
            weights=None if weights is None else np.array(weights, float),
        )
    )


def items(actual, predicted, positive="1", ids=(), **columns):
    """Their IDs are their rows, unless `ids` has others, or is None."""
    if ids is not None:
        ids = [str(each) for each in ids or range(len(actual))]
    given = Predictions([*map(str, actual)], [*map(str, predicted)], ids=ids, **columns)
    return from_items(given, positive)


def flagged(found, missed=0, wrong=0, clean=0, **more):
    """A classifier's true positives, then its misses, false positives and true negatives."""
    actual = [1] * (found + missed) + [0] * (wrong + clean)
    return items(actual, [1] * found + [0] * missed + [1] * wrong + [0] * clean, **more)


def queries(values, unanswered=()):
    """A run, from each query's AP. `unanswered` has the rows of those with no results."""
    rows = range(len(values))
    answered = [row not in unanswered for row in rows]
    scores = QueryScores([*map(str, rows)], answered, [{} for _ in rows], {"AP": values})
    return from_run(scores, dict, Conventions())
