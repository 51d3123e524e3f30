"""Which way a measure is better, and how much of it is a point."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, TypeVar

from bot.metrics.measures import measure

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_SMALLEST_SHARE = 0.1
"""A score under this, such as a cost in dollars, can double within one point."""

Amount = TypeVar("Amount", float, "NDArray[np.float64]")


class Direction(StrEnum):
    HIGHER = "higher"
    LOWER = "lower"

    def gain(self, change: Amount) -> Amount:
        """A change, or a value, turned so that more is better. Turning it again gives it back."""
        return change if self is Direction.HIGHER else -change


_LOWER = (
    *("latency", "latency_ms", "latency_s", "duration", "duration_ms", "time_ms", "seconds"),
    *("cost", "cost_usd", "tokens", "total_tokens", "wer", "cer", "error_rate", "errors"),
    *("loss", "perplexity", "mae", "mse", "rmse", "toxicity", "hallucination_rate"),
)
_HIGHER = (
    *("faithfulness", "groundedness", "correctness", "exact_match", "answer_relevancy"),
    *("answer_correctness", "context_precision", "context_recall", "bleu", "rouge1", "rougel"),
    *("correct", "is_correct", "passed", "success"),
)
SHARES = ("wer", "cer", "error_rate", "toxicity", "hallucination_rate")
"""Those of the scores that are better lower, and are shares of something."""
KNOWN = dict.fromkeys(_LOWER, Direction.LOWER) | dict.fromkeys(_HIGHER, Direction.HIGHER)
"""Whole names, in any case, that mean one thing. A word inside a name says nothing."""


@dataclass(frozen=True)
class Directions:
    """Which way each measure is better, for one suite."""

    declared: Mapping[str, Direction] = field(default_factory=dict)

    def of(self, name: str) -> Direction | None:
        """None for a team's own score that nobody has declared."""
        if not measure(name).is_own:
            return Direction.HIGHER
        score = measure(name).score
        return self.declared.get(score) or KNOWN.get(score.lower())

    def lacking(self, names: Iterable[str]) -> list[str]:
        """No verdict that rests on one of these may be fine."""
        return [name for name in names if self.of(name) is None]

    def gain(self, name: str, change: Amount) -> Amount:
        """A score with no direction is left as it is, which serves only to put things in order."""
        return (self.of(name) or Direction.HIGHER).gain(change)


def unit_of(name: str, level: float) -> float:
    """A point is a hundredth of this: 1 for a share, and otherwise about the score's own size.

    It is a power of two, so that dividing by it and multiplying back loses nothing.
    """
    size = abs(level)
    if not measure(name).is_own or size == 0 or _SMALLEST_SHARE <= size <= 1:
        return 1.0
    return float(2.0 ** round(math.log2(size)))
