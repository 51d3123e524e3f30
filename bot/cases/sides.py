"""Two evaluations set against each other: case by case if they share cases, or as two samples."""

from dataclasses import dataclass, replace
from typing import TypeAlias, TypeVar

import numpy as np

from bot.cases.cases import Cases
from bot.cases.measuring import method_for, value_of
from bot.cases.pairing import Paired
from bot.metrics.arrays import Rows
from bot.metrics.significance import Test
from bot.values.slices import Slice


@dataclass(frozen=True, eq=False)
class Unpaired:
    """What `Paired` is, for two samples."""

    before: Cases
    after: Cases

    def having(self, name: str) -> "Unpaired":
        return Unpaired(_having(self.before, name), _having(self.after, name))

    def values(self, name: str) -> tuple[float | None, float | None]:
        return value_of(self.before, name), value_of(self.after, name)

    def test(self, name: str) -> Test | None:
        if not (self.before.size and self.after.size):
            return None
        return method_for(self.after, name).unpaired_test(self.before, self.after)


LikeForLike: TypeAlias = Paired | Unpaired
Both = TypeVar("Both", Paired, Unpaired)


@dataclass(frozen=True, eq=False)
class Sides:
    before: Cases
    after: Cases
    """These two are as each was recorded."""
    paired: Paired | None

    @property
    def like_for_like(self) -> LikeForLike:
        return self.paired or Unpaired(self.before, self.after)

    def within(self, part: Slice | None) -> "Sides":
        paired = self.paired and narrowed(self.paired, part)
        return Sides(self.before.within(part), self.after.within(part), paired)


def narrowed(both: Both, part: Slice | None) -> Both:
    """Paired cases are in a slice if the newer has them there, or else if the older has."""
    if part is None or part.is_class:
        return both
    old, new = both.before.places_in(part), both.after.places_in(part)
    if isinstance(both, Paired):
        old = new = new if len(new) else old
    return replace(both, before=both.before.only(old), after=both.after.only(new))


@dataclass(frozen=True, eq=False)
class Group:
    """A slice, on both sides. A class is one too."""

    name: str
    is_class: bool
    old: Rows
    new: Rows
    """Its cases' places on each side."""

    def inside(self, both: LikeForLike) -> LikeForLike:
        return replace(both, before=both.before.only(self.old), after=both.after.only(self.new))

    def outside(self, both: LikeForLike) -> LikeForLike:
        old = np.delete(np.arange(both.before.size), self.old)
        new = np.delete(np.arange(both.after.size), self.new)
        return replace(self, old=old, new=new).inside(both)

    def title_of(self, name: str) -> str:
        """The share of one class that is right is its recall."""
        return "recall" if self.is_class else name


def groups_of(both: LikeForLike) -> list[Group]:
    if isinstance(both, Paired):
        old_slices = new_slices = both.slices
    else:
        old_slices, new_slices = both.before.slices, both.after.slices
    kinds = [(True, both.before.classes, both.after.classes), (False, old_slices, new_slices)]
    return [
        Group(name, is_class, old[name], places)
        for is_class, old, new in kinds
        for name, places in new.items()
        if name in old
    ]


def slice_measures(cases: Cases, names: tuple[str, ...]) -> tuple[str, ...]:
    """What slices are judged on. A mean over several classes says little of a few cases."""
    return ("accuracy",) if cases.classes else names


def _having(cases: Cases, name: str) -> Cases:
    if name not in cases.values:
        return cases
    return cases.where(~np.isnan(cases.values[name]))
