"""On which cases two evaluations are compared, and how much of a change is not the system's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bot.cases.cases import Cases
from bot.cases.measuring import method_for, own_values, value_of
from bot.metrics.arrays import Flags, Floats, Rows
from bot.metrics.class_column import ClassColumn
from bot.metrics.measures import measure
from bot.metrics.significance import Test
from bot.metrics.text_column import TextColumn

_TEXTS_COMPARED = 1_000


@dataclass(frozen=True, eq=False)
class Paired:
    """The cases that two evaluations share, side by side, under the newer's labels and weights."""

    before: Cases
    after: Cases
    missing: Rows = field(default_factory=lambda: np.arange(0))
    """The places, among all the older's cases, of those that the newer lacks."""
    added: Rows = field(default_factory=lambda: np.arange(0))
    """The same, the other way round."""
    relabelled: bool = False
    """Some case has another truth or weight. If it can't be scored again, it is left out."""

    @property
    def size(self) -> int:
        return self.after.size

    @property
    def is_of_one_test(self) -> bool:
        return not (len(self.missing) or len(self.added) or self.relabelled)

    @property
    def is_mostly_shared(self) -> bool:
        return self.size >= min(len(self.missing), len(self.added))

    @property
    def slices(self) -> dict[str, Rows]:
        """The newer's, and any that only the older has."""
        return dict(sorted({**self.before.slices, **self.after.slices}.items()))

    def only(self, places: Rows) -> "Paired":
        return replace(self, before=self.before.only(places), after=self.after.only(places))

    def where(self, is_kept: Flags) -> "Paired":
        return replace(self, before=self.before.where(is_kept), after=self.after.where(is_kept))

    def having(self, name: str) -> "Paired":
        """Without the cases that lack this value on either side."""
        name = measure(name).score
        if name not in self.before.values and name not in self.after.values:
            return self
        return self.where(~np.isnan(self.own_changes(name)))

    def values(self, name: str) -> tuple[float | None, float | None]:
        """Before and after, like for like."""
        both = self.having(name)
        return value_of(both.before, name), value_of(both.after, name)

    def change(self, name: str) -> float | None:
        then, now = self.values(name)
        return None if then is None or now is None else now - then

    def test(self, name: str) -> Test | None:
        if not self.size:
            return None
        return method_for(self.after, name).paired_test(self.before, self.after)

    def parts(self, name: str) -> Floats:
        """Each case's part in the change. NaN for a case that does not count in it."""
        if not self.size:
            return np.zeros(0)
        return method_for(self.after, name).parts(self.before, self.after)

    def own_changes(self, name: str) -> Floats:
        return own_values(self.after, name) - own_values(self.before, name)

    def lacking(self, name: str) -> int:
        """How many cases had this value and now lack it, as one that timed out would."""
        had = ~np.isnan(own_values(self.before, name))
        return int((had & np.isnan(own_values(self.after, name))).sum())


def pair(before: Cases, after: Cases) -> Paired | None:
    """By ID, or else by row if the true labels are the same. None if they are other cases."""
    old_places = places_among(before, after)
    if old_places is None:
        return None
    new_places, added = np.flatnonzero(old_places >= 0), np.flatnonzero(old_places < 0)
    old_places = old_places[new_places]
    if before.size and not len(new_places):
        return None
    missing = np.delete(np.arange(before.size), old_places)
    if len(missing) or len(added) or (np.diff(old_places) < 0).any():
        before, after = before.only(old_places), after.only(new_places)
    if not _are_the_same_cases(before, after):
        return None
    return replace(_under_the_newer(before, after), missing=missing, added=added)


def are_other_cases(before: Cases, after: Cases) -> bool:
    """Rows with no IDs can't be followed, so fewer of them may be the same with some left out."""
    may_be_a_part = after.roster.ids is None and after.how_many < before.how_many
    return not may_be_a_part and pair(before, after) is None


def places_among(before: Cases, after: Cases) -> Rows | None:
    """For each of the newer's cases, its place in the older, or -1. None if nothing says."""
    old, new = before.roster, after.roster
    if before.weights_are_counts or after.weights_are_counts:
        return None
    if old.ids is None or new.ids is None:
        is_in_step = before.size == after.size and _differing(before, after).size == 0
        return np.arange(after.size) if is_in_step else None
    old_rows = after.rows
    if not _are_identical(old.ids, new.ids):
        old_rows = old.row_of_each(new.ids)[after.rows]
    place_of_row = np.full(old.size + 1, -1, np.int32)  # The last is for -1.
    place_of_row[before.rows] = np.arange(before.size)
    return place_of_row[old_rows]


def labels_part(
    paired: Paired, before: Mapping[str, float | None], after: Mapping[str, float | None]
) -> dict[str, float]:
    """How much of the change in each measure, as recorded, came from changing the test."""
    parts = {}
    for name, new in after.items():
        old = before.get(name)
        if old is None or new is None:
            continue
        system = paired.change(name)
        if system is not None:
            parts[name] = new - old - system
    return parts


def _are_identical(one: Sequence[str], other: Sequence[str]) -> bool:
    """As a fixed test set's are, night after night. Seeing that makes no strings."""
    if isinstance(one, TextColumn) and isinstance(other, TextColumn):
        return one.packed == other.packed
    return one == other


def _differing(before: Cases, after: Cases) -> Rows:
    """The places at which their truths differ."""
    if before.truth is None or after.truth is None:
        return np.arange(0)
    return np.flatnonzero(~before.truth.agrees_with(after.truth))


def _under_the_newer(before: Cases, after: Cases) -> Paired:
    differing = _differing(before, after)
    relabelled = len(differing) > 0 or not _weigh_alike(before, after)
    if len(differing) and after.truth is not None:
        tallies = before.source.tallies_under(before.rows, after.truth)
        if tallies:
            before = replace(before, truth=after.truth, tallies=tallies)
        else:
            alike = np.delete(np.arange(after.size), differing)
            before, after = before.only(alike), after.only(alike)
    if relabelled:
        before = replace(before, weights=after.weights)
    return Paired(before, after, relabelled=relabelled)


def _weigh_alike(before: Cases, after: Cases) -> bool:
    if before.weights is None or after.weights is None:
        return before.weights is after.weights
    return np.array_equal(before.weights, after.weights)


def _are_the_same_cases(before: Cases, after: Cases) -> bool:
    """An ID may be only a row's number, which a fresh sample uses again for other cases."""
    if before.roster.texts and after.roster.texts:
        return _texts_mostly_agree(before, after)
    differing = len(_differing(before, after))
    if not differing or before.truth is None or after.truth is None:
        return True
    return differing <= _differing_by_chance(before.truth, after.truth) / 2


def _texts_mostly_agree(before: Cases, after: Cases) -> bool:
    old, new = before.roster.texts, after.roster.texts
    if _are_identical(old or (), new or ()):
        return True
    places = range(0, after.size, 1 + after.size // _TEXTS_COMPARED)
    return 2 * sum(before.text(place) == after.text(place) for place in places) >= len(places)


def _differing_by_chance(one: ClassColumn, other: ClassColumn) -> float:
    sizes, other_sizes = one.sizes(), other.sizes()
    agreeing = sum(size * other_sizes.get(name, 0) for name, size in sizes.items()) / len(one)
    return len(one) - agreeing
