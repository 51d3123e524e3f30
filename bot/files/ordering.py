"""What orders each query's documents in a table, and whether anything in it says otherwise."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from bot.commands.inputs import ORDER_ROLES, Pairs
from bot.files.cells import as_numbers
from bot.files.columns import leaf
from bot.files.content import KEY, VALUE
from bot.files.layout import Layout
from bot.files.listing import IN_CELL, Listing
from bot.files.listing_roles import (
    wrong_way_round,
)
from bot.files.parts import check_one_system
from bot.files.ranker import rank
from bot.metrics.run import Run
from bot.phrases import quoted
from bot.translation import say

_FEWEST_RISES = 4
"""A list claims an order. A few rows that are in none may all rise by chance."""
_MOST_CONTRADICTED = 0.1
"""The share of queries whose rank may go against their score, with only a warning."""


def ranked(listing: Listing, has_grades: bool) -> Run:
    layout = listing.layout
    role, place = _order(listing, has_grades)
    ranks = next(iter(layout.named("rank", listing.beside())), None) if role != "rank" else place
    keys = [
        listing.query,
        listing.ids if ranks is None or len(layout.distinct(ranks)) == 1 else ranks,
    ]
    if not listing.in_lists:
        check_one_system(layout, keys, layout.sample.select(map(str, keys)).is_duplicated().any())
    is_a_guessed_score = role == "score" and not layout.is_stated(*ORDER_ROLES)
    doubts = _doubts_of_rank(listing, place, ranks) if is_a_guessed_score else []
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
    if is_a_guessed_score and run.rising:
        return _doubt_rising(listing, listing.ids if place is None else place, run)
    layout.warnings += doubts
    return run


def _order(listing: Listing, has_grades: bool) -> tuple[str, int | None]:
    """The role and the column of the number that orders each query's documents. With no column, a
    list's cells may hold the numbers, and otherwise the order is that of the file."""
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
    values = [place for place in beside if leaf(layout.names[place]) == VALUE]
    if listing.in_lists:
        if not values:
            layout.remarks.append(say("Each list is best first."))
        return "score", layout.pick("score", values[:1])
    if values and _are_ranks(layout, values[0]):
        return "rank", layout.pick("rank", values[:1])
    if doubtful := values or numbers:
        question = say("What puts each query's documents in order?")
        raise layout.ask(question, _orders(layout, doubtful))
    layout.remarks.append(say("The rows are taken to be in rank order."))
    return "score", None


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


def _scored(listing: Listing, role: str, place: int | None) -> Iterator[pl.DataFrame]:
    """Blocks in which a higher number is better."""
    layout, rows, listing.skipped = listing.layout, 0, 0
    sign = 1 if role == "score" else -1
    for block in listing.entries(*([] if place is None else [place])):
        if place is not None:
            numbers = sign * _numbers(listing, block, place, role)
        elif IN_CELL in block.columns and role != "rank":
            numbers = sign * as_numbers(layout.source, block, block[IN_CELL], "score")
        else:
            numbers = -pl.int_range(rows, rows + block.height, eager=True).cast(pl.Float64)
        if role == "score" and rows == 0 and _are_grades(listing, numbers):
            advice = say(
                " Its scores are all 0 or 1. If they are scores, say so with columns=score:NAME."
            )
            raise wrong_way_round(layout, advice)
        rows += block.height
        yield block.select("query", "document", number=numbers)


def _are_grades(listing: Listing, scores: pl.Series) -> bool:
    """BEIR's judgments call their grades scores."""
    layout = listing.layout
    if listing.in_lists or layout.table.format or layout.is_stated("score") or layout.named("rank"):
        return False
    return len(scores) > 1 and scores.is_in([0.0, 1.0]).all()


def _doubts_of_rank(listing: Listing, score: int | None, ranks: int | None) -> list[str]:
    """A warning if the two disagree on a few queries. If on many, it asks."""
    layout = listing.layout
    if score is None or ranks is None or not layout.is_numeric(ranks):
        return []
    block = next(listing.entries(score, ranks), None)
    if block is None:
        return []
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
        return []
    names = layout.names
    said = say(
        "{names} and {other} put the query {against} in different orders.",
        names=names[ranks],
        other=names[score],
        against=quoted(against[0]),
    )
    if layout.table.format or len(against) <= _MOST_CONTRADICTED * rows["query"].n_unique():
        return [
            say(
                "{said} The score decides, as in trec_eval. For the rank, add "
                "columns=rank:{names}.",
                said=said,
                names=names[ranks],
            )
        ]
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
