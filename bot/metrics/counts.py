"""The four cells of a confusion matrix."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    """None is a count that was not given. It is unknown, which is not the same as 0."""

    tp: int
    fp: int | None = None
    fn: int | None = None
    tn: int | None = None


@dataclass(frozen=True)
class Proportion:
    """A proportion that remembers its sample size, which its interval and tests need."""

    part: int
    whole: int

    @property
    def value(self) -> float | None:
        return ratio(self.part, self.whole)


def ratio(part: float, whole: float) -> float | None:
    """part / whole, or None where that is undefined."""
    return part / whole if whole else None
