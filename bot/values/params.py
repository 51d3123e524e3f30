"""How the params of evaluations differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

Params: TypeAlias = Mapping[str, str]


@dataclass(frozen=True)
class ParamChange:
    """None on the side that lacks it."""

    before: str | None
    after: str | None


def varying(several: Sequence[Params]) -> list[str]:
    """The names that don't have one value in all."""
    names = dict.fromkeys(name for params in several for name in params)
    return [name for name in names if len({params.get(name) for params in several}) > 1]


def changed_params(before: Params, after: Params) -> dict[str, ParamChange]:
    return {
        name: ParamChange(before.get(name), after.get(name)) for name in varying([after, before])
    }
