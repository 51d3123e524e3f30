"""A class for each item, kept as numbers, so that millions of items are counted at once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.metrics.arrays import Rows


@dataclass(frozen=True, eq=False)
class ClassColumn(Sequence[str]):
    names: Sequence[str]
    """Each once, and each the class of some item."""
    codes: NDArray[np.integer[Any]]
    """For each item, the place of its class in `names`."""

    @classmethod
    def of(cls, classes: Sequence[str]) -> "ClassColumn":
        if isinstance(classes, ClassColumn):
            return classes
        places: dict[str, int] = defaultdict(count().__next__)  # A new name takes the next.
        codes = np.fromiter(map(places.__getitem__, classes), np.int32, len(classes))
        return cls([*places], codes)

    @classmethod
    def chosen(cls, names: Sequence[str], places: NDArray[Any]) -> "ClassColumn":
        """Like the constructor, but `names` may repeat, and some may be no item's class."""
        places = places.astype(np.min_scalar_type(len(names)), copy=False)
        is_used, codes = np.zeros(len(names), bool), np.zeros(len(names), places.dtype)
        is_used[places] = True
        kept = cls.of(list(compress(names, is_used)))
        codes[is_used] = kept.codes
        return cls(kept.names, codes[places])

    def renamed(self, names: Mapping[str, str]) -> "ClassColumn":
        new = [names[name] for name in self.names]
        return self if new == self.names else self.chosen(new, self.codes)

    def at(self, rows: Rows) -> "ClassColumn":
        return self.chosen(self.names, self.codes[rows])

    def agrees_with(self, other: "ClassColumn") -> NDArray[np.bool_]:
        """For each item, whether both give it the same class."""
        places = {name: place for place, name in enumerate(self.names)}
        as_ours = np.array([places.get(name, -1) for name in other.names], np.int32)
        return np.asarray(self.codes == as_ours[other.codes])

    def is_of(self, name: str) -> NDArray[np.bool_]:
        return np.asarray(self.codes == (self.names.index(name) if name in self.names else -1))

    def paired_with(self, other: "ClassColumn") -> tuple[list[tuple[str, str]], Rows]:
        """The distinct pairs of classes that items have in the two, and each item's among those."""
        width, possible = len(other.names), len(self.names) * len(other.names)
        pairs = self.codes.astype(np.min_scalar_type(possible), copy=False)
        pairs = pairs * width + other.codes.astype(pairs.dtype, copy=False)
        if possible <= len(pairs):  # Then marking each is quicker than sorting them.
            is_seen = np.zeros(possible, bool)
            is_seen[pairs] = True
            distinct = np.flatnonzero(is_seen)
            places = (is_seen.cumsum() - 1).astype(pairs.dtype)[pairs]
        else:
            distinct, places = np.unique(pairs, return_inverse=True)
        names = [
            (self.names[pair // width], other.names[pair % width]) for pair in distinct.tolist()
        ]
        return names, places

    def sizes(self) -> dict[str, int]:
        return dict(zip(self.names, np.bincount(self.codes).tolist(), strict=True))

    def groups(self) -> dict[str, Rows]:
        """Each class's rows, in the order of their names."""
        rows = np.split(np.argsort(self.codes, kind="stable"), np.bincount(self.codes).cumsum())
        return dict(sorted(zip(self.names, rows, strict=False)))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: Any) -> Any:
        return self.names[self.codes[row]]

    def __iter__(self) -> Iterator[str]:
        return map(self.names.__getitem__, self.codes.tolist())
