"""Where a change is: in which slices, or in the cases that share a word."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from bot.cases.cases import Cases
from bot.cases.measuring import values_of, worths_of
from bot.cases.pairing import Paired
from bot.cases.sides import Group, LikeForLike, groups_of, slice_measures
from bot.cases.slopes import Totals
from bot.metrics import significance
from bot.metrics.direction import Directions, unit_of
from bot.metrics.measures import measure
from bot.metrics.significance import ALPHA, NEGLIGIBLE
from bot.values.slices import SliceChange, SliceScores


def slice_scores(
    cases: Cases, names: Sequence[str], judged: tuple[str, ...] = ()
) -> dict[str, SliceScores]:
    """With the worth of each of the measures that are `judged`."""
    found = _class_scores(cases, names) if cases.classes else {}
    for name, places in cases.slices.items():
        inside = cases.only(places)
        worths = worths_of(inside, slice_measures(cases, judged))
        found[name] = SliceScores(inside.how_many, values_of(inside, names), worths)
    return found


def _class_scores(cases: Cases, names: Sequence[str]) -> dict[str, SliceScores]:
    """Each class against the rest."""
    rates = [name for name in names if name != "accuracy" and not measure(name).family.ranked]
    found = {}
    for label, counts in Totals.of(cases).labels.items():
        inside = cases.only(cases.classes.get(label, np.arange(0)))
        worth = worths_of(inside, ["accuracy"]) if inside.size else {}
        measures = {name: measure(name).of(counts) for name in rates}
        worths = {"recall": worth["accuracy"]} if worth else {}
        found[label] = SliceScores(inside.how_many, measures, worths)
    return found


def worst_slices(
    both: LikeForLike, names: Sequence[str], directions: Directions
) -> tuple[SliceChange, ...]:
    """By the first measure, unless only another shows a slice to be worse."""
    first, *others = slice_measures(both.after, tuple(dict.fromkeys(names)))
    changes = slice_changes(both, first, directions)
    for name in others:
        if any(each.worse for each in changes):
            break
        by_another = slice_changes(both, name, directions, tries=1 + len(others))
        if any(each.worse for each in by_another):
            changes = by_another
    return changes


def slice_changes(
    both: LikeForLike, name: str, directions: Directions, tries: int = 1
) -> tuple[SliceChange, ...]:
    """Worst first. Each p is corrected for the number of slices, and for so many measures."""
    both = both.having(name)
    insides = {group: group.inside(both) for group in groups_of(both)}
    tests = {group: inside.test(name) for group, inside in insides.items()}
    ps = significance.adjusted({group: test.p * tries for group, test in tests.items() if test})
    found = (
        _change(both, group, insides[group], name, ps.get(group), directions) for group in insides
    )

    def badness(change: SliceChange) -> tuple[bool, float, str]:
        return not change.worse, directions.gain(change.measure, change.change), change.name

    return tuple(sorted(filter(None, found), key=badness))


def _change(
    both: LikeForLike,
    group: Group,
    inside: LikeForLike,
    name: str,
    p: float | None,
    directions: Directions,
) -> SliceChange | None:
    before, after = inside.values(name)
    if before is None or after is None:
        return None
    is_worse = p is not None and p <= ALPHA and directions.gain(name, after - before) < 0
    change = SliceChange(
        name=group.name,
        size=inside.after.how_many,
        measure=group.title_of(name),
        before=before,
        after=after,
        p=p,
        worse=is_worse,
        of=both.after.how_many,
        mostly_to=_mostly_to(inside) if group.is_class else None,
        is_class=group.is_class,
    )
    old, new = group.outside(both).values(name) if is_worse else (None, None)
    if old is None or new is None:
        return change
    held = abs(new - old) <= NEGLIGIBLE * unit_of(name, old)
    return replace(change, others=(old, new), others_held=held)


def _mostly_to(of_a_class: LikeForLike) -> str | None:
    """The class that took most of the items that this one lost."""
    old, new = (
        Counter({label: counts.fp or 0 for label, counts in Totals.of(each).labels.items()})
        for each in (of_a_class.before, of_a_class.after)
    )
    taken = new - old
    return next((label for label, items in taken.items() if 2 * items > taken.total()), None)


def telling_word(
    paired: Paired, name: str, directions: Directions, texts: Mapping[str, str]
) -> SliceChange | None:
    """`texts` are the suite's, for cases with none. An ID that is a phrase is its own text."""
    paired = paired.having(name)
    after = paired.after
    if after.tallies and after.truth:  # A classifier's texts are what it reads, and no topics.
        return None
    ids = after.ids
    words = {
        place: after.text(place)
        or texts.get(ids[place])
        or (ids[place] if " " in ids[place] else "")
        for place in sorted(range(after.size), key=ids.__getitem__)
    }
    if not any(words.values()):
        return None
    from bot.metrics.words import shared_word  # with SciPy's sparse arrays

    in_order = np.array([*words])
    gains = directions.gain(name, paired.own_changes(name))[in_order]
    found = shared_word([*words.values()], gains.tolist())
    if found is None:
        return None
    word, holders, p = found
    group = Group(word, False, in_order[holders], in_order[holders])
    return _change(paired, group, group.inside(paired), name, p, directions)
