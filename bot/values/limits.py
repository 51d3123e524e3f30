"""Floors and ceilings, as gates and watches set them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from bot.metrics.significance import ROUNDING

Below: TypeAlias = Mapping[str, tuple[float, float]]
"""Each measure that is past a watch's floor or ceiling: its value, and that limit. For a slice, the
key is such as "recall in heat"."""


@dataclass(frozen=True)
class Bound:
    """A floor or a ceiling on one measure."""

    name: str
    level: float
    is_floor: bool

    def is_broken_by(self, value: float | None) -> bool:
        """An unknown value breaks none, and meets none either."""
        if value is None:
            return False
        return value < self.level - ROUNDING if self.is_floor else value > self.level + ROUNDING


def bounds_of(
    floors: Iterable[tuple[str, float]], ceilings: Iterable[tuple[str, float]] = ()
) -> list[Bound]:
    return [
        *(Bound(name, level, is_floor=True) for name, level in floors),
        *(Bound(name, level, is_floor=False) for name, level in ceilings),
    ]
