"""One query's results, reduced to what every ranking measure needs."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from bot.metrics.counts import Counts

Grades: TypeAlias = Mapping[str, float]
"""One query's judgments: a grade for each document."""

Judgments: TypeAlias = Mapping[str, Grades]


class Ranking:
    """The (rank, grade) of each judged result, beside all the grades that the query has."""

    __slots__ = ("grades", "hits", "judged", "level", "relevant", "retrieved")

    def __init__(
        self,
        retrieved: int,
        judged: Iterable[tuple[int, float]],
        grades: Iterable[float],
        level: float,
    ) -> None:
        self.retrieved = retrieved
        self.judged = sorted(judged)
        self.grades = sorted(grades)
        self.level = level
        self.hits = [rank for rank, grade in self.judged if grade >= level]
        self.relevant = len(self.grades) - bisect_left(self.grades, level)

    def hits_within(self, k: int | None) -> int:
        return len(self.hits) if k is None else bisect_right(self.hits, k)

    def depth(self, k: int | None) -> int:
        return self.retrieved if k is None else min(k, self.retrieved)

    def counts(self, k: int | None) -> Counts:
        tp = self.hits_within(k)
        return Counts(tp, self.depth(k) - tp, self.relevant - tp)
