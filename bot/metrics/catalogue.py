"""The register that measures add themselves to, so that each is defined in one place."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from bot.metrics.counts import Proportion

Formula = TypeVar("Formula", bound=Callable[..., Proportion | float | None])


class Parameter(Enum):
    NONE = auto()
    BETA = auto()
    CUTOFF = auto()
    OPTIONAL_CUTOFF = auto()


@dataclass(frozen=True)
class Family:
    """A formula, such as P, from which a parameter makes a measure, such as P@10."""

    name: str
    title: str
    ranked: bool
    parameter: Parameter
    spellings: tuple[str, ...]
    formula: Callable[..., Any]

    @property
    def explanation(self) -> str:
        """The formula's docstring, which is written for the reader of `help`."""
        return inspect.getdoc(self.formula) or ""


FAMILIES: list[Family] = []


def family(
    name: str,
    title: str,
    *spellings: str,
    ranked: bool = False,
    parameter: Parameter = Parameter.NONE,
) -> Callable[[Formula], Formula]:
    def register(formula: Formula) -> Formula:
        FAMILIES.append(Family(name, title, ranked, parameter, (name.lower(), *spellings), formula))
        return formula

    return register
