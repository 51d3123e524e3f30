"""The ways to read a table as cases: what a row is, what is a score, and what names a case."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product

import polars as pl

from bot.commands.limits import MOST_MEASURES
from bot.files.cells import as_words
from bot.files.columns import is_id, key, leaf, words
from bot.files.content import unnamed
from bot.files.fields import is_telling
from bot.files.layout import Layout
from bot.files.score_cells import (
    MOST_GRADE_WORDS,
    filled,
    holds_only_scores,
    holds_scores,
    holds_verdicts,
)
from bot.files.score_names import (
    MEASURE_NAMES,
    VALUE_NAMES,
    Meaning,
    meaning_of,
    score_name,
    score_names,
)
from bot.metrics.measures import find_measure
from bot.phrases import listed
from bot.translation import say

Places = tuple[int, ...]
_MOST_NAMES = 100
_OF_A_GROUP = {
    *("session", "conversation", "thread", "user", "run", "batch", "experiment"),
    *("model", "provider", "prompt", "dataset"),
}
"""Many cases may share the ID of one of these."""


@dataclass(frozen=True)
class CaseReading:
    """Each field is a role of `columns=`, with the columns that have it."""

    measure: Places
    """With one, there is a row for each case and measure."""
    value: Places
    item: Places
    """Together they name the case. With none, it is known by its row."""


def readings_of(layout: Layout, rows: pl.DataFrame, has_counts: bool) -> list[CaseReading]:
    """The likeliest first. It changes nothing, and asks nothing."""
    if has_counts:
        scores = (*named_scores(layout).values(),)
        return [CaseReading((), scores, item) for item in _items(layout, rows, ())]
    return [
        CaseReading(measure, value, item)
        for measure in _measures(layout)
        for value, item in product(_values(layout, measure), _items(layout, rows, measure))
    ]


def only_reading(layout: Layout, readings: Sequence[CaseReading]) -> CaseReading:
    """Asks about the first role on which they differ."""
    if len(measures := [*dict.fromkeys(each.measure for each in readings)]) > 1:
        name = layout.names[measures[0][0]]  # The only other reading has no such column.
        answers = [
            (
                say("Each {name} is a measure", name=listed([name])),
                layout.pairs("measure", *measures[0]),
            ),
            (say("Each row is a case"), layout.pairs("measure")),
        ]
        raise layout.ask(say("Does {name} say which measure each row holds?", name=name), answers)
    if len(values := [*dict.fromkeys(each.value for each in readings)]) > 1:
        answers = [(_named(layout, each), layout.pairs("value", *each)) for each in values]
        raise layout.ask(say("Which columns are scores?"), answers)
    if len(items := [*dict.fromkeys(each.item for each in readings)]) > 1:
        name = layout.names[items[-1][-1]]
        answers = [(_one_case(layout, each), layout.pairs("item", *each)) for each in items]
        question = say("Several rows have the same {name}. What is one case?", name=name)
        raise layout.ask(question, answers)
    return readings[0]


def _named(layout: Layout, places: Places) -> str:
    return listed([layout.names[place] for place in places])


def _one_case(layout: Layout, places: Places) -> str:
    if not places:
        return say("Each row is a case")
    return say("Each {name} is a case", name=_named(layout, places))


def named_scores(layout: Layout) -> dict[str, int]:
    """The columns of the scores that the command names, or else that the suite has."""
    return _columns_of(layout, layout.hints.own_scores or layout.hints.case_scores)


def _columns_of(layout: Layout, scores: Sequence[str]) -> dict[str, int]:
    by_score = {name: place for place, name in enumerate(score_names(layout.names))}
    found = {name: by_score.get(name, layout.find_leaf(name)) for name in scores}
    return {_as_stored(name): place for name, place in found.items() if place is not None}


def _as_stored(name: str) -> str:
    ours = find_measure(name)
    return ours.name if ours else name


def is_expected(layout: Layout) -> bool:
    """Its suite holds cases with these scores, so nothing that was settled is asked again."""
    return bool(_columns_of(layout, layout.hints.case_scores))


def score_columns(layout: Layout, *meanings: Meaning) -> list[int]:
    """The free columns that hold scores, in the order of these meanings."""
    found = {
        place: Meaning.QUALITY if holds_verdicts(layout, place) else meaning_of(layout.names[place])
        for place in layout.free()
        if holds_scores(layout, place)
    }
    return [place for meaning in meanings for place in found if found[place] is meaning]


def graded_columns(layout: Layout) -> list[int]:
    """Those that are named as scores are, and hold a few short words."""
    return [
        place
        for place in layout.free()
        if meaning_of(layout.names[place]) is Meaning.QUALITY
        and 0 < len(grades := {*filled(layout, place)}) <= MOST_GRADE_WORDS
        and all(len(grade.split()) <= 2 for grade in grades)
        and not holds_scores(layout, place)
    ]


def measure_columns(layout: Layout) -> dict[int, bool]:
    """Those that may name each row's measure, and whether each surely does."""
    has_a_value = any(_is_a_plain_value(layout, place) for place in range(len(layout.names)))
    found = {}
    for place in layout.free():
        name, cells = key(leaf(layout.names[place])), layout.values(place)
        if layout.holds_lists(place) or not cells or holds_scores(layout, place):
            continue
        if "id" in words(leaf(layout.names[place])):  # Cases r1 and r2 are not R@1 and R@2.
            continue
        names = {*cells}
        scores = {*filter(_names_a_score, names)} if len(names) <= _MOST_NAMES else set()
        are_scores = 2 * sum(cell in scores for cell in cells) > len(cells)
        if name in MEASURE_NAMES:
            found[place] = has_a_value or are_scores
        elif (
            are_scores and has_a_value and (len(names) > 1 or layout.names[place] == unnamed(place))
        ):
            found[place] = not layout.named("slice", [place])
        elif (are_scores and place == 0 and len(names) == len(cells) > 1) or (
            key(layout.names[place]) in ("name", "key")
            and has_a_value
            and 1 < len(names) <= len(cells) / 2
        ):
            found[place] = False
    return found


def _names_a_score(cell: str) -> bool:
    is_short = len(cell.split()) <= 2
    return is_short and meaning_of(score_name(cell)) in (Meaning.QUALITY, Meaning.COST)


def _is_a_plain_value(layout: Layout, place: int) -> bool:
    """Its name does not say what it measures."""
    name = layout.names[place]
    is_last_of_no_header = name == unnamed(place) and place == len(layout.names) - 1
    return key(leaf(name)) in VALUE_NAMES or is_last_of_no_header


def _measures(layout: Layout) -> list[Places]:
    if layout.is_stated("measure"):
        return [(*layout.stated("measure")[:1],)]
    found = {} if named_scores(layout) else measure_columns(layout)
    sure: list[Places] = [(place,) for place in found if found[place]]
    doubtful: list[Places] = [(place,) for place in found]
    return sure[:1] or [*doubtful[:1], ()]


def _values(layout: Layout, measure: Places) -> list[Places]:
    stated, named = layout.stated("value"), named_scores(layout)
    is_stated_now = any(role == "value" for role, _ in layout.hints.given.columns)
    is_told = bool(_columns_of(layout, layout.hints.own_scores))
    if stated and (is_stated_now or measure or not is_told):
        return [(*stated,)]
    if is_told:
        return [(*named.values(),)]
    if named:  # Its suite is not asked again, and takes up a new column that is plainly a score.
        added = score_columns(layout, Meaning.QUALITY, Meaning.UNKNOWN, Meaning.COST)
        plain = [place for place in added if holds_only_scores(layout, place)]
        return [(*named.values(), *plain)[:MOST_MEASURES]]
    quality = score_columns(layout, Meaning.QUALITY) or graded_columns(layout)
    costs, unknown = score_columns(layout, Meaning.COST), score_columns(layout, Meaning.UNKNOWN)
    if measure:
        plain = [p for p in layout.free() if _is_a_plain_value(layout, p) and filled(layout, p)]
        return [(place,) for place in plain or (*quality, *unknown, *costs)]
    every = (*quality, *unknown, *costs)
    if (layout.hints.own_scores or not unknown) and 0 < len(every) <= MOST_MEASURES:
        return [every]
    groups = [(*quality, *costs)] if quality else []
    groups += [every, (*quality, *unknown), *((place,) for place in every)]
    return [each for each in dict.fromkeys(groups) if 0 < len(each) <= MOST_MEASURES]


def _items(layout: Layout, rows: pl.DataFrame, measure: Places) -> list[Places]:
    if layout.is_stated("item", "query"):
        return [(*layout.stated_or("item", layout.stated("query")),)]
    candidates = id_columns(layout, measure)
    if measure:  # An ID that is new on each row is the score's, and not the case's.
        candidates.sort(key=lambda place: _distinct(rows, [place]) == rows.height)
    within = (*measure, *layout.roles.get("trial", ()))
    if not (within or _keeps_its_ids(layout)):  # An ID that never changes is the whole run's.
        candidates = [p for p in candidates if _varies(layout, rows, p)]
    if not candidates:
        return [()]
    ids = candidates[0]
    if _distinct(rows, [ids, *within]) == rows.height or _keeps_its_ids(layout):
        return [(ids,)]

    def tells_more(*places: int) -> bool:
        return _distinct(rows, places) > _distinct(rows, [ids])

    free = [place for place in layout.free() if place != ids and not layout.holds_lists(place)]
    texts = [place for place in free if _is_what_was_asked(layout, place) and tells_more(place)]
    numbered_within: list[Places] = [
        (place, ids) for place in layout.named("slice", free) if tells_more(place, ids)
    ]
    if texts:
        whole = _distinct(rows, [ids, texts[0]])
        fitting = [each for each in numbered_within if _distinct(rows, each) == whole]
        is_enough = _distinct(rows, texts[:1]) == whole
        return fitting[:1] or [(texts[0],) if is_enough else (ids, texts[0])]
    if is_id(layout.names[ids]) and not _OF_A_GROUP.isdisjoint(words(layout.names[ids])):
        return [(), (ids,)]
    return [*numbered_within[:1], (ids,)]


def _varies(layout: Layout, rows: pl.DataFrame, place: int) -> bool:
    return len(layout.distinct(place)) > 1 or rows.height == 1 or _distinct(rows, [place]) > 1


def _keeps_its_ids(layout: Layout) -> bool:
    """A suite that has always taken a repeated ID for trials pairs its cases by that ID."""
    told = (role for each in layout.hints.remembered.values() for role, _ in each.columns)
    return is_expected(layout) and "item" not in told


def _is_what_was_asked(layout: Layout, place: int) -> bool:
    name = layout.names[place]
    is_named = layout.is_sure("query", place) or key(leaf(name)) in ("prompt", "input", "text")
    return is_named and bool(layout.values(place))


def _distinct(rows: pl.DataFrame, places: Collection[int]) -> int:
    return pl.DataFrame({str(p): as_words(rows[str(p)]) for p in places}).n_unique()


def id_columns(layout: Layout, measure: Places = ()) -> list[int]:
    """Those that may name the case: a column of IDs before one of text."""
    used = (*measure, *named_scores(layout).values())
    plain = [
        p for p in layout.free() if p not in used and layout.values(p) and not layout.holds_lists(p)
    ]
    named = [*layout.named("item", plain), *layout.named("query", plain)]
    texts = [
        p
        for p in plain
        if not (
            holds_scores(layout, p) or layout.named("slice", [p]) or layout.named("system", [p])
        )
        and p not in graded_columns(layout)
    ]
    ids = [place for place in plain if is_id(layout.names[place])]
    if measure:
        ids += [p for p in plain if layout.names[p] == unnamed(p) and p < len(layout.names) - 1]
    repeats = [len(layout.distinct(p)) for p in (*measure, *layout.roles.get("trial", ()))]
    return [
        *(place for place in named if place in ids or place in texts),
        *(place for place in named if layout.is_sure("query", place)),
        *ids,
        *(
            p
            for p in texts
            if len(layout.distinct(p)) * max(repeats, default=1) >= len(layout.values(p))
            and not is_telling(layout.names[p])  # It changes when the system does.
        ),
    ]
