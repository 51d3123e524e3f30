"""A table as judgments: which columns hold its grades, if any does."""

import re
from itertools import chain

import numpy as np
import polars as pl

from bot.commands.inputs import FileKind
from bot.files import trec
from bot.files.columns import leaf
from bot.files.content import VALUE
from bot.files.fields import is_telling
from bot.files.grades import grades_in, judgments_from, known_scale
from bot.files.layout import Layout
from bot.files.listing import IN_CELL, Listing, listings
from bot.files.listing_roles import wrong_way_round
from bot.files.texts import texts_beside
from bot.metrics.ranking import Judgments
from bot.metrics.text import DocumentText
from bot.translation import say

_MOST_GRADES = 12
"""More different numbers than this, in a column that is not called a grade, are a run's."""
_JUDGE = re.compile(r"judge(?!ment)|rater|annotator|assessor|worker|labell?er|penilai", re.I)


def judgments_in_table(layout: Layout) -> Judgments:
    if layout.table.format == trec.QRELS.name and _are_pairs_and_zeros(layout):
        layout.remarks.append(say("Its last two columns are all 0, so the second is the document."))
        return _graded_by(Listing(layout, 0, 1, in_lists=False), [])
    judgments = graded(listing := listings(layout)[0])
    layout.texts = texts_beside(listing)
    return judgments


def _are_pairs_and_zeros(layout: Layout) -> bool:
    """As in the CISI and CACM collections."""
    return {*layout.values(2), *layout.values(3)} == {"0"} and len(layout.distinct(1)) > 1


def graded(listing: Listing) -> Judgments:
    return _graded_by(listing, _grade_columns(listing))


def _graded_by(listing: Listing, places: list[int]) -> Judgments:
    layout = listing.layout
    layout.take("grade", *places)
    blocks = list(listing.entries(*places))
    if not blocks:
        raise layout.source.refusal(say("It has no grades."))
    rows = pl.concat(blocks, how="diagonal")
    columns = [str(place) for place in places] or [name for name in rows.columns if name == IN_CELL]
    if columns:
        each = [
            rows.select("line", "query", "document", number=grades_in(layout, rows, name))
            for name in columns
        ]
    else:
        each = [rows.select("line", "query", "document", number=pl.lit(1.0))]
        if not listing.in_lists:
            layout.remarks.append(say("Each pair counts as relevant."))
    grades = pl.concat(each).drop_nulls("number")
    if grades.is_empty():
        raise layout.source.refusal(say("It has no grades."))
    is_doubtful = places and not (
        listing.in_lists or layout.is_stated("grade") or layout.named("grade", places)
    )
    if is_doubtful and grades["number"].n_unique() > _MOST_GRADES:
        raise wrong_way_round(layout, say(" If these are grades, head their column “grade”."))
    layout.skipped = listing.skipped + int(
        np.all([part["number"].is_null().to_numpy() for part in each], axis=0).sum()
    )
    by_judge = [
        p for p in layout.free() if _names_judges(layout.names[p]) and len(layout.distinct(p)) > 1
    ]
    layout.take("judge", *by_judge[:1])
    if layout.wanted is FileKind.JUDGMENTS and not (grades["number"] > 0).any():
        layout.warnings.append(say("No grade is above 0, so nothing is relevant."))
    judgments = judgments_from(layout, grades, judges=len(places) > 1 or bool(by_judge))
    passages = layout.source.passages
    for name in passages.keys() & chain(*judgments.values()) if passages else ():
        layout.judged_passages[name] = DocumentText(snippet=passages[name])
    return {query: {} for query in listing.queries} | judgments if listing.in_lists else judgments


def _grade_columns(listing: Listing) -> list[int]:
    layout, beside = listing.layout, listing.beside()
    if layout.is_stated("grade"):
        return layout.stated("grade")
    could_be = [place for place in beside if _could_be_grades(layout, place)]
    named = layout.named("grade", beside)
    if sure := [place for place in named if layout.is_sure("grade", place)]:
        return sure[:1]
    named = [p for p in named if p in could_be and not _JUDGE.fullmatch(layout.names[p])]
    if len(named) == 1 or (named and all(_is_one_judges(layout.names[p]) for p in named)):
        return named
    if not named:
        ranked = layout.named("rank", beside) + layout.named("distance", beside)
        if layout.wanted is FileKind.JUDGMENTS and any(map(layout.is_numeric, ranked)):
            raise wrong_way_round(layout)
        values = [p for p in beside if leaf(layout.names[p]) == VALUE]
        scores = [
            p
            for p in layout.named("score", beside)
            if layout.is_numeric(p) or layout.is_sure("score", p)
        ]
        if values or scores:
            return (values or scores)[:1]
    if not could_be or listing.in_lists:
        return []
    readings = [
        (layout.names[place], layout.pairs("grade", place))
        for place in dict.fromkeys([*named, *could_be])
    ]
    if len(could_be) > 1:
        judges = named or could_be
        label = say("The mean of {value}", value=", ".join(layout.names[p] for p in judges))
        readings.append((label, layout.pairs("grade", *judges)))
    raise layout.ask(
        say("Which column is the grade?"),
        [*readings, (say("None: each pair is relevant"), layout.pairs("grade"))],
    )


def _names_judges(name: str) -> bool:
    """As judge_reason does not."""
    return bool(_JUDGE.search(name)) and not is_telling(name)


def _is_one_judges(name: str) -> bool:
    """As rater_a and grade_2 are."""
    return bool(_JUDGE.search(name) or re.search(r"(?<!\d)\d$", name))


def _could_be_grades(layout: Layout, place: int) -> bool:
    values, is_named = list(layout.distinct(place)), bool(layout.named("grade", [place]))
    if layout.is_numeric(place):
        return len(values) <= _MOST_GRADES or is_named
    is_spoken_for = _JUDGE.search(layout.names[place]) or any(
        layout.named(role, [place]) for role in ("query", "slice", "title", "text", "link")
    )
    are_few = len(values) <= _MOST_GRADES and (
        is_named or 1 < len(values) < len(layout.values(place))
    )
    return bool(values and known_scale(values)) or (are_few and not is_spoken_for)
