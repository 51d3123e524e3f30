"""A table as a run: what orders its documents, and whether anything in it says otherwise."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import polars as pl

from bot.commands.inputs import ORDER_ROLES, Pairs
from bot.files.cells import as_numbers, as_words, is_blank
from bot.files.columns import fit, is_number, key, leaf
from bot.files.content import KEY, VALUE
from bot.files.fields import as_field, field_places, is_telling, within_limits
from bot.files.judgments import graded
from bot.files.layout import Layout
from bot.files.listing import IN_CELL, Listing, listings
from bot.files.listing_roles import (
    holds_its_judgments,
    judged_under,
    wrong_way_round,
)
from bot.files.ranker import rank
from bot.files.systems import check_one_system
from bot.files.texts import is_the_querys, texts_beside
from bot.files.unused import check_is_one_set
from bot.metrics.measures import find_measure
from bot.metrics.ranking import Judgments
from bot.metrics.run import Run
from bot.phrases import quoted
from bot.translation import say

_NO_SCORE = ["nan", "n/a", "null"]
_ANSWERS = ("answer", "response", "generatedanswer")
_FEWEST_RISES = 4
"""A list claims an order. A few rows that are in none may all rise by chance."""
_MOST_CONTRADICTED = 0.1
"""The share of queries whose rank may go against their score, with only a warning."""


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
    run, judgments = _ranked(listing, has_grades=bool(grades)), None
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
        p for p, n in names.items() if not (is_number(n) or fit("rank", n) or fit("relevant", n))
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
    answer = (layout.stated("answer") if layout.is_stated("answer") else named)[:1]
    others = [
        place
        for place in field_places(layout)
        if is_telling(layout.names[place]) and place not in named and is_the_querys(listing, place)
    ]
    places = [place for place in dict.fromkeys(answer + others) if not layout.holds_lists(place)]
    if not places:
        return {}
    layout.take("answer", *(place for place in answer if place in places))
    blocks = []
    for rows in layout.rows(listing.query, also=places):
        block = rows.unique(str(listing.query), keep="first")
        queries = layout.ids(block, listing.query, "query")
        cells = {str(place): as_field(block[str(place)]) for place in places}
        blocks.append(pl.DataFrame({"query": queries, **cells}))
    firsts = pl.concat(blocks).unique("query", keep="first")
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


def _ranked(listing: Listing, has_grades: bool) -> Run:
    layout = listing.layout
    role, place = _order(listing, has_grades)
    ranks = next(iter(layout.named("rank", listing.beside())), None) if role != "rank" else place
    keys = [
        listing.query,
        listing.ids if ranks is None or len(layout.distinct(ranks)) == 1 else ranks,
    ]
    if not listing.in_lists:
        check_one_system(layout, keys, layout.sample.select(map(str, keys)).is_duplicated().any())
    is_guessed = not layout.is_stated(*ORDER_ROLES)
    if is_guessed and role == "score" and place is not None and ranks is not None:
        _check_rank_agrees(listing, place, ranks)
    run = rank(lambda: _scored(listing, role, place))
    if listing.in_lists:
        check_one_system(layout, [listing.query], repeats=False)
        run = replace(run, results=dict.fromkeys(listing.queries, "") | dict(run.results))
    elif not run.results:
        raise layout.source.refusal(say("It has no results."))
    elif run.repeats or (role == "rank" and run.ties):
        check_one_system(layout, keys, repeats=True)
    if role == "rank" and run.ties:
        raise layout.source.refusal(
            say(
                "The query {ties} has one rank twice. If these are judgments, give them as "
                "judgments=. If they are scores, add a header that says so.",
                ties=quoted(next(iter(run.ties))),
            )
        )
    if is_guessed and run.rising and role not in ("rank", "distance"):
        return _doubt_rising(listing, listing.ids if place is None else place, run)
    return run


def _own_scores(listing: Listing, places: Mapping[str, int]) -> dict[str, dict[str, float]]:
    """Where a query has several rows, their mean."""
    layout, found = listing.layout, {}
    for name, place in places.items():
        parts = []
        for block in layout.rows(listing.query, also=[place]):
            cells = block[str(place)]
            is_missing = is_blank(cells) | as_words(cells).str.to_lowercase().is_in(_NO_SCORE)
            block = block.filter(~is_missing)
            numbers = layout.numbers(block, place, VALUE)
            queries = layout.ids(block, listing.query, "query")
            parts.append(pl.DataFrame({"query": queries, "number": numbers}))
        found[name] = dict(pl.concat(parts).group_by("query").mean().iter_rows())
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


def _order(listing: Listing, has_grades: bool) -> tuple[str | None, int | None]:
    """The role and the column of the number that orders each query's documents, if any does."""
    layout, beside = listing.layout, listing.beside()
    if layout.is_stated(*ORDER_ROLES):
        role = [role for role, _ in layout.answers.columns if role in ORDER_ROLES][-1]
        if not (stated := layout.stated(role)):
            return "rank", None
        layout.take(role, stated[-1])
        return role, None if stated[-1] == listing.ids else stated[-1]
    for is_enough in (
        layout.is_sure,
        lambda _, place: layout.is_numeric(place) or listing.in_lists,
    ):
        for role in ORDER_ROLES:
            found = layout.pick(role, [p for p in layout.named(role, beside) if is_enough(role, p)])
            if found is not None:
                return role, found
    if has_grades and not listing.in_lists:
        raise wrong_way_round(layout, say(" If its rows are in rank order, add columns=rank:none."))
    numbers = [
        place for place in beside if layout.is_numeric(place) and len(layout.distinct(place)) > 1
    ]
    if values := [place for place in beside if leaf(layout.names[place]) == VALUE]:
        role = "score" if listing.in_lists else "rank"
        if listing.in_lists or _are_ranks(layout, values[0]):
            layout.take(role, values[0])
            return role, values[0]
        numbers = values
    if numbers and not listing.in_lists:
        raise layout.ask(
            say("What puts each query's documents in order?"), _orders(layout, numbers)
        )
    layout.remarks.append(
        say("Each list is best first.")
        if listing.in_lists
        else say("The rows are taken to be in rank order.")
    )
    return None, None


def _are_ranks(layout: Layout, place: int) -> bool:
    values = layout.values(place)
    return (
        all(value.isdecimal() for value in values) and bool(values) and min(map(int, values)) <= 1
    )


def _orders(layout: Layout, numbers: list[int]) -> list[tuple[str, Pairs]]:
    readings = []
    for place in numbers:
        lowest = "rank" if _are_ranks(layout, place) else "distance"
        both = [
            (say("Highest {names} first", names=layout.names[place]), layout.pairs("score", place)),
            (say("Lowest {names} first", names=layout.names[place]), layout.pairs(lowest, place)),
        ]
        readings += both[::-1] if lowest == "rank" else both
    return [*readings, (say("The order in the file"), layout.pairs("rank"))]


def _numbers(listing: Listing, block: pl.DataFrame, place: int, role: str) -> pl.Series:
    layout, cells = listing.layout, block[str(place)]
    return (
        cells
        if layout.table.is_clean
        else as_numbers(layout.source, block, cells, role, layout.table.decimal_comma)
    )


def _scored(listing: Listing, role: str | None, place: int | None) -> Iterator[pl.DataFrame]:
    """Blocks in which a higher number is better."""
    layout, rows, listing.skipped = listing.layout, 0, 0
    for block in listing.entries(*([] if place is None else [place])):
        if place is not None:
            numbers = _numbers(listing, block, place, role or "score")
        elif IN_CELL in block.columns and role != "rank":
            numbers = as_numbers(layout.source, block, block[IN_CELL], "score")
        else:
            places = pl.int_range(rows, rows + block.height, eager=True).cast(pl.Float64)
            numbers = places if role == "rank" else -places
        if role == "score" and rows == 0 and _are_grades(listing, numbers):
            raise wrong_way_round(
                layout,
                say(
                    " Its scores are all 0 or 1. If they are scores, say so with "
                    "columns=score:NAME."
                ),
            )
        rows += block.height
        yield block.select(
            "query", "document", number=-numbers if role in ("rank", "distance") else numbers
        )


def _are_grades(listing: Listing, scores: pl.Series) -> bool:
    """BEIR's judgments call their grades scores."""
    layout = listing.layout
    if listing.in_lists or layout.table.format or layout.is_stated("score") or layout.named("rank"):
        return False
    return len(scores) > 1 and scores.is_in([0.0, 1.0]).all()


def _check_rank_agrees(listing: Listing, score: int, ranks: int) -> None:
    layout = listing.layout
    block = next(listing.entries(score, ranks), None)
    if block is None or not layout.is_numeric(ranks):
        return
    rows = block.select(
        "query",
        score=_numbers(listing, block, score, "score"),
        rank=block[str(ranks)].cast(pl.Float64, strict=False),
    )
    steps = rows.sort("query", "rank", "score", descending=[False, False, True])
    against = steps.filter(
        (pl.col("query") == pl.col("query").shift()) & (pl.col("score").diff() > 0)
    )["query"].unique(maintain_order=True)
    if against.is_empty():
        return
    names = layout.names
    said = say(
        "{names} and {other} put the query {against} in different orders.",
        names=names[ranks],
        other=names[score],
        against=quoted(against[0]),
    )
    if layout.table.format or len(against) <= _MOST_CONTRADICTED * rows["query"].n_unique():
        layout.warnings.append(
            say(
                "{said} The score decides, as in trec_eval. For the rank, add "
                "columns=rank:{names}.",
                said=said,
                names=names[ranks],
            )
        )
        return
    others = [
        place for place in layout.named("score", listing.beside()) if layout.is_numeric(place)
    ]
    readings = [
        (say("By {names}", names=names[ranks]), layout.pairs("rank", ranks)),
        *((say("By {names}", names=names[p]), layout.pairs("score", p)) for p in (score, *others)),
    ]
    raise layout.ask(say("{said} Which is the ranking?", said=said), readings)


def _doubt_rising(listing: Listing, place: int, run: Run) -> Run:
    """A TREC run's scores are scores by definition, and an object's keys have no order. So those
    are stored with the question open."""
    layout, name = listing.layout, listing.layout.names[place]
    is_an_object = listing.in_lists and leaf(layout.names[listing.ids]) == KEY
    steps = sum(map(run.retrieved, run.results)) - len(run.results)
    may_be_chance = not listing.in_lists and steps < _FEWEST_RISES
    if not (layout.table.format or is_an_object or may_be_chance):
        readings = [
            (say("Distances: the lowest is best"), layout.pairs("distance", place)),
            (say("Scores: the highest is best"), layout.pairs("score", place)),
        ]
        raise layout.ask(
            say("The numbers in {name} rise along each list. Are they distances?", name=name),
            readings,
        )
    layout.warnings.append(
        say(
            "The scores rise down the file, and the highest is ranked first. Are they ranks or "
            "distances? Send it again with columns=distance:{name}, or if not, with "
            "columns=score:{name}. The suite remembers.",
            name=name,
        )
    )
    return run if steps < _FEWEST_RISES else replace(run, doubted_order=name)
