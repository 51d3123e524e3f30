"""A run's scored queries as cases."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bot.cases.cases import Cases, Roster, Source
from bot.cases.documents import query_change
from bot.metrics.observations import UNANSWERED
from bot.metrics.ranking import Judgments
from bot.metrics.units import Unit
from bot.values.cases import QueryChange
from bot.values.scores import Conventions, QueryScores


@dataclass(frozen=True)
class Ranked(Source):
    scores: QueryScores
    judgments: Callable[[], Judgments]
    conventions: Conventions

    def change(
        self, before: Cases, after: Cases, place: int, name: str, levels: tuple[float, float]
    ) -> QueryChange:
        assert isinstance(before.source, Ranked)
        query = after.id(place)
        then = before.source.scores.found[before.rows[place]]
        now = self.scores.found[after.rows[place]]
        grades = self.judgments()[query]
        return query_change((query, *levels), then, now, grades, name, self.conventions)


def from_run(
    scores: QueryScores, judgments: Callable[[], Judgments], conventions: Conventions
) -> Cases:
    """They have no `truth`: two runs are scored under the same judgments before they meet."""
    values = {name: np.array(column, float) for name, column in scores.values.items()}
    values[UNANSWERED] = 1 - np.array(scores.answered, float)
    size = len(scores.queries)
    source = Ranked(scores, judgments, conventions)
    return Cases(
        Unit.QUERY, Roster(size, scores.queries), np.arange(size), values=values, source=source
    )
