"""Where a change is: in which slices, or in the queries that share a word."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from sqlalchemy.orm import Session

from bot.analysis.cases import Levels, QueryPairs
from bot.metrics import significance
from bot.metrics.counts import Proportion
from bot.metrics.direction import Directions, unit_of
from bot.metrics.significance import ALPHA, NEGLIGIBLE
from bot.metrics.text import QueryText
from bot.scoring.items import ItemPairs
from bot.store.texts import may_quote, query_texts, slices_for
from bot.values.scores import Scores
from bot.values.slices import Causes, SliceChange
from models import EvaluationRow


def causes_in_queries(
    session: Session, row: EvaluationRow, pairs: QueryPairs, names: Sequence[str]
) -> Causes:
    """By the first measure, unless only another shows a slice to be worse."""
    members = slices_for(session, row)
    first, *others = dict.fromkeys(names)
    slices = changes_in_slices(pairs, members, first)
    for name in others:
        if any(each.worse for each in slices):
            break
        found = changes_in_slices(pairs, members, name, 1 + len(others))
        if any(each.worse for each in found):
            slices = found
    if pairs.pairing.after.is_pooled:
        return Causes(slices)
    texts = query_texts(session, row.suite_id)
    word = _word(texts, pairs.levels(first), first, pairs.directions)
    is_a_run = pairs.pairing.after.table is None
    return Causes(slices, word, may_be_quoted=is_a_run or may_quote(session, row.suite_id))


def changes_in_slices(
    pairs: QueryPairs, members: Mapping[str, Collection[str]], name: str, tries: int = 1
) -> tuple[SliceChange, ...]:
    if not members:
        return ()
    among = partial(pairs.levels, name) if pairs.pairing.after.is_pooled else None
    return slice_changes(pairs.levels(name), members, name, pairs.directions, tries, among)


def slice_changes(
    levels: Levels,
    members: Mapping[str, Collection[str]],
    name: str,
    directions: Directions,
    tries: int = 1,
    among: Callable[[Collection[str]], Levels] | None = None,
) -> tuple[SliceChange, ...]:
    """Each slice's paired change, corrected over the slices, and over so many measures.

    `among` gives the levels of some cases by themselves, where those differ from `levels`.
    """
    among = among or partial(_among, levels)
    inside = {each: among(levels.keys() & queries) for each, queries in members.items()}
    inside = {each: found for each, found in inside.items() if found}
    tests = {
        each: significance.paired([after - before for before, after in found.values()])
        for each, found in inside.items()
    }
    ps = significance.adjusted({each: test.p * tries for each, test in tests.items() if test})
    changes = []
    for each, found in inside.items():
        change = _change(each, found, len(levels), name, ps.get(each), directions)
        changes.append(_with_the_rest(change, among(levels.keys() - found) if change.worse else {}))
    return _worst_first(changes, directions)


def _among(levels: Levels, queries: Collection[str]) -> Levels:
    return {query: levels[query] for query in sorted(queries)}


def _worst_first(changes: Sequence[SliceChange], directions: Directions) -> tuple[SliceChange, ...]:
    return tuple(
        sorted(
            changes,
            key=lambda each: (
                not each.worse,
                directions.gain(each.measure, each.change),
                each.name,
            ),
        )
    )


def _change(
    label: str, inside: Levels, of: int, name: str, p: float | None, directions: Directions
) -> SliceChange:
    before, after = (fmean(level[side] for level in inside.values()) for side in (0, 1))
    is_worse = p is not None and p <= ALPHA and directions.gain(name, after - before) < 0
    return SliceChange(label, len(inside), name, before, after, p, is_worse, of)


def _with_the_rest(change: SliceChange, rest: Levels) -> SliceChange:
    if not (change.worse and rest):
        return change
    old, new = (fmean(level[side] for level in rest.values()) for side in (0, 1))
    held = abs(new - old) <= NEGLIGIBLE * unit_of(change.measure, old)
    return replace(change, others=(old, new), others_held=held)


def _word(
    texts: Mapping[str, QueryText], levels: Levels, name: str, directions: Directions
) -> SliceChange | None:
    """A query whose ID is a phrase is its own text."""
    words = {
        query: texts.get(query, QueryText()).text or (query if " " in query else "")
        for query in sorted(levels)
    }
    if not any(words.values()):
        return None
    from bot.metrics.words import shared_word

    queries = list(words)
    found = shared_word(
        list(words.values()), [directions.gain(name, levels[q][1] - levels[q][0]) for q in queries]
    )
    if found is None:
        return None
    word, places, p = found
    inside = _among(levels, [queries[place] for place in places])
    change = _change(word, inside, len(levels), name, p, directions)
    return _with_the_rest(change, _among(levels, levels.keys() - inside))


def causes_in_items(before: Scores, after: Scores, pairs: ItemPairs | None) -> Causes:
    changes = [*_in_classes(before, after, pairs), *_in_segments(before, after, pairs)]
    return Causes(_worst_first(changes, after.directions))


def _in_segments(before: Scores, after: Scores, pairs: ItemPairs | None) -> list[SliceChange]:
    """Each segment, by whichever of its measures fell most surely."""
    if not (before.classes and after.classes and after.classes.segments):
        return []
    names = after.classes.segment_measures
    found: dict[tuple[str, str], tuple[int, float, float, float]] = {}
    for segment, inside in pairs.by_segment().items() if pairs else ():
        for name, test in inside.tests(names).items():
            then, now = inside.means(name)
            if then is not None and now is not None:
                found[segment, name] = inside.size, then, now, test.p
    for name in () if pairs else names:
        old, new = before.classes.in_segments(name), after.classes.in_segments(name)
        for segment in sorted(old.keys() & new.keys()):
            one, other = old[segment], new[segment]
            p = significance.independent(one, other).p
            found[segment, name] = other.whole, one.value or 0.0, other.value or 0.0, p
    ps = significance.adjusted({key: p for key, (*_, p) in found.items()})
    changes = []
    for (segment, name), (size, then, now, _) in found.items():
        p = ps[segment, name]
        is_worse = p <= ALPHA and now < then
        changes.append(
            SliceChange(segment, size, name, then, now, p, is_worse, after.classes.items)
        )
    worst_last = reversed(_worst_first(changes, after.directions))
    return list({each.name: each for each in worst_last}.values())


def _in_classes(before: Scores, after: Scores, pairs: ItemPairs | None) -> list[SliceChange]:
    """Each class's recall: item by item if the two are paired, and otherwise as two samples."""
    if not (before.classes and after.classes and after.several_classes):
        return []
    recalls = [before.classes.recalls, after.classes.recalls]
    taken_for: Counter[tuple[str, str]] = Counter()
    if pairs:
        right, sizes = Counter[tuple[str, bool, bool]](), Counter[str]()
        for (actual, was, called), times in pairs.outcomes.items():
            right[actual, was == actual, called == actual] += times
            sizes[actual] += times
            if was == actual != called:
                taken_for[actual, called] += times
        recalls = [
            {
                name: Proportion(right[name, True, True] + right[name, side == 0, side == 1], size)
                for name, size in sizes.items()
            }
            for side in (0, 1)
        ]
        ps = {
            name: significance.mcnemar(right[name, False, True], right[name, True, False], size).p
            for name, size in sizes.items()
        }
    else:
        shared = [
            name
            for name, now in recalls[1].items()
            if now.whole and recalls[0].get(name, Proportion(0, 0)).whole
        ]
        ps = {
            name: significance.independent(recalls[0][name], recalls[1][name]).p for name in shared
        }
        taken_for.update(
            {(actual, wrong): times for actual, wrong, times in after.classes.mistakes}
        )
        taken_for.subtract(
            {(actual, wrong): times for actual, wrong, times in before.classes.mistakes}
        )
    changes = []
    for name, p in significance.adjusted(ps).items():
        old, new = (each[name].value or 0.0 for each in recalls)
        wrong = +Counter({to: times for (actual, to), times in taken_for.items() if actual == name})
        mostly = next((to for to, times in wrong.items() if 2 * times > wrong.total()), None)
        changes.append(
            SliceChange(
                name,
                recalls[1][name].whole,
                "recall",
                old,
                new,
                p,
                p <= ALPHA and new < old,
                after.classes.items,
                mostly_to=mostly,
            )
        )
    return changes
