"""How a measure is worked out from cases and tested. Means, rates and areas each have a way."""

from dataclasses import dataclass
from typing import Protocol

from bot.cases.cases import Cases
from bot.metrics.arrays import Floats
from bot.metrics.intervals import Interval
from bot.metrics.significance import ROUNDING, Test


@dataclass(frozen=True)
class Estimate:
    value: float
    variance: float
    """Of the value, between samples of cases like these."""
    cases: float
    """How many it rests on."""

    @property
    def worth(self) -> float:
        """For a value from 0 to 1: how many right-or-wrong cases would vary as much as it does."""
        spread = self.value * (1 - self.value)
        if spread < ROUNDING or self.variance < ROUNDING**2:
            return self.cases
        return spread / self.variance


class Method(Protocol):
    """Where there are two arguments and the name does not say otherwise, they are paired."""

    def value(self, cases: Cases) -> float | None: ...

    def interval(self, cases: Cases) -> Interval | None: ...

    def worth(self, cases: Cases) -> float | None:
        """`Estimate.worth`, if the measure runs from 0 to 1."""

    def own_values(self, cases: Cases) -> Floats:
        """Each case's by itself, to be shown. NaN where it has none."""

    def parts(self, before: Cases, after: Cases) -> Floats:
        """Each case's part in the change. NaN for a case that does not count in the measure."""

    def variance_between_trials(self, cases: Cases) -> float:
        """How much the value would vary if the same cases were tried again."""

    def paired_test(self, before: Cases, after: Cases) -> Test | None: ...

    def unpaired_test(self, before: Cases, after: Cases) -> Test | None: ...
