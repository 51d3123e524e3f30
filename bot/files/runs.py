"""A table as a run, with the judgments, scores and texts that stand beside its results."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import polars as pl

from bot.files.cells import as_words
from bot.files.columns import fit, key, names_a_number
from bot.files.fields import as_field, field_places, is_telling, within_limits
from bot.files.judgments import graded
from bot.files.layout import Layout
from bot.files.listing import Listing, listings
from bot.files.listing_roles import (
    holds_its_judgments,
    judged_under,
)
from bot.files.ordering import ranked
from bot.files.parts import check_is_one_set
from bot.files.score_cells import scores_in
from bot.files.texts import texts_beside
from bot.metrics.measures import find_measure
from bot.metrics.ranking import Judgments
from bot.metrics.run import Run
from bot.translation import say

_ANSWERS = ("answer", "response", "generatedanswer")


def run_in(layout: Layout) -> tuple[Run, Judgments | None]:
    """The run, and its judgments if the same table holds them."""
    own = {
        name: place
        for name in layout.hints.own_scores
        if not find_measure(name)  # evalbot works those out itself.
        if (place := layout.find_leaf(name)) is not None
    }
    layout.take("scores", *own.values())
    listing, relevant = listings(layout)
    grades = [] if relevant else layout.stated("grade") or _sure_grades(listing)[:1]
    run, judgments = ranked(listing, has_grades=bool(grades)), None
    layout.skipped = listing.skipped
    check_is_one_set(layout, listing.query, are_ids=True)
    if relevant:
        judgments = graded(relevant)
    elif grades and holds_its_judgments(layout, "grade"):
        judgments = _own_grades(listing, grades)
    else:
        _point_to_judged_ids(listing)
    fields = _fields(listing)
    layout.texts = texts_beside(listing)
    return replace(run, own=_own_scores(listing, own), fields=fields), judgments


def _point_to_judged_ids(listing: Listing) -> None:
    """Where the documents match none of the judgments, and another column's do."""
    layout, matches = listing.layout, partial(judged_under, listing.layout, listing.query)
    names = {p: layout.names[p] for p in layout.free()}
    ids = [
        p
        for p, n in names.items()
        if not (names_a_number(n) or fit("rank", n) or fit("relevant", n))
    ]
    if ids and not matches(listing.ids) and matches(best := max(ids, key=matches)):
        layout.warnings.append(
            say(
                "The IDs under {name} match the judgments. Send it again with "
                'columns="{role}:{name}".',
                name=names[best],
                role="retrieved" if listing.in_lists else "document",
            )
        )


def _fields(listing: Listing) -> dict[str, dict[str, str]]:
    """What a RAG system said to each query, what its judge said of that, and its trace."""
    layout = listing.layout
    named = [place for place in layout.free() if key(layout.names[place]) in _ANSWERS]
    answer = layout.stated_or("answer", named)[:1]
    others = [
        place
        for place in field_places(layout)
        if is_telling(layout.names[place]) and place not in named and listing.is_the_querys(place)
    ]
    places = [place for place in dict.fromkeys(answer + others) if not layout.holds_lists(place)]
    if not places:
        return {}
    layout.take("answer", *(place for place in answer if place in places))
    firsts = pl.concat(
        block.select("query", **{str(place): as_field(block[str(place)]) for place in places})
        for block in listing.first_rows(places)
    ).unique("query", keep="first")
    kept = within_limits(layout, {place: firsts[str(place)] for place in places})
    return {
        "answer" if place in answer else layout.names[place]: dict(
            zip(firsts["query"], cells, strict=True)
        )
        for place, cells in kept.items()
    }


def _sure_grades(listing: Listing) -> list[int]:
    layout = listing.layout
    return [p for p in layout.named("grade", listing.beside()) if layout.is_sure("grade", p)]


def _own_scores(listing: Listing, places: Mapping[str, int]) -> dict[str, dict[str, float]]:
    """Where a query has several rows, their mean."""
    layout, found = listing.layout, {}
    for name, place in places.items():
        if layout.holds_lists(place):
            cause = say("The {what} column holds dates or lists. Format it as text.", what=name)
            raise layout.source.refusal(cause)
        rows = pl.concat(
            block.select(
                "line",
                query=layout.ids(block, listing.query, "query"),
                cell=as_words(block[str(place)]),
            )
            for block in layout.rows(listing.query, also=[place])
        )
        scored = rows.select("query", number=scores_in(layout, rows, rows["cell"], name))
        found[name] = dict(scored.drop_nulls().group_by("query").mean().iter_rows())
    return found


def _own_grades(listing: Listing, grades: list[int]) -> Judgments:
    layout = listing.layout
    if not layout.is_stated("grade"):
        layout.remember("grade", *grades)
    skipped, judgments = layout.skipped, graded(listing)
    layout.skipped = skipped
    layout.warnings.append(
        say("Only the results themselves have grades, so recall can't see what the system missed.")
    )
    return judgments
