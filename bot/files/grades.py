"""Grades from a table's cells: numbers or words, from one judge or several."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations

import polars as pl

from bot.commands.limits import LARGEST_COUNT
from bot.files.cells import as_numbers, as_words, is_blank, refuse_any
from bot.files.columns import key
from bot.files.header import is_numeric
from bot.files.layout import Layout
from bot.phrases import counted, listed, quoted
from bot.translation import say

SCALES = [
    {word: grade for grade, words in enumerate(scale.split()) for word in words.split("/")}
    for scale in (
        "no/n/false/tidak/irrelevant/notrelevant/nonrelevant/tidakrelevan "
        "yes/y/true/ya/relevant/relevan",
        "irrelevant partial exact",
        "irrelevant/i complement/c substitute/s exact/e",
        "irrelevant/notrelevant/nonrelevant partial/partiallyrelevant/somewhatrelevant relevant "
        "highlyrelevant",
        "bad/poor fair good excellent perfect",
        "none low medium high",
    )
]
"""From grade 0 up. The first that has all of a file's words is taken."""


def known_scale(words: Sequence[str]) -> dict[str, int] | None:
    return next((scale for scale in SCALES if all(key(word) in scale for word in words)), None)


def grades_in(layout: Layout, rows: pl.DataFrame, column: str) -> pl.Series:
    """Null where a cell is blank."""
    cells, filled = rows[column], ~is_blank(rows[column])
    if cells.dtype in (pl.String, pl.Boolean):
        found = as_words(cells).filter(filled).unique(maintain_order=True).to_list()
        if (
            found
            and (layout.answers.grades or not any(map(is_numeric, found)))
            and (scale := _scale(layout, found))
        ):
            return as_words(cells).replace_strict(scale, default=None, return_dtype=pl.Float64)
    numbers = as_numbers(
        layout.source,
        rows.filter(filled),
        cells.filter(filled),
        "grade",
        layout.table.decimal_comma,
    )
    return pl.Series([None] * len(cells), dtype=pl.Float64).scatter(filled.arg_true(), numbers)


def _scale(layout: Layout, words: list[str]) -> dict[str, float] | None:
    given = {word.casefold(): grade for word, grade in layout.answers.grades}
    if all(word.casefold() in given for word in words):
        scale = {word: given[word.casefold()] for word in words}
    elif all(map(is_numeric, words)) and not given.keys() & {*words}:
        return None
    elif not given and (known := known_scale(words)):
        scale = {word: float(known[key(word)]) for word in words}
    else:
        orders = permutations(words) if len(words) in (2, 3) else ()
        readings = [
            (
                " < ".join(order),
                {"grades": tuple((word, float(grade)) for grade, word in enumerate(order))},
            )
            for order in orders
        ]
        example = ",".join(f"{word}:{grade}" for grade, word in enumerate(words[:5]))
        raise layout.ask_for(
            say(
                "Its grades are words: {words}. Give each a number, where 0 is not relevant, as "
                'in grades="{example}".',
                words=listed(words, 8),
                example=example,
            ),
            readings,
        )
    best_first = sorted(scale, key=lambda word: -scale[word])
    said = say(
        "Grades: {value}.", value=listed([f"{word} {scale[word]:g}" for word in best_first], 8)
    )
    layout.scale = tuple(scale.items())
    layout.remarks.append(said)
    return scale


def judgments_from(layout: Layout, rows: pl.DataFrame, judges: bool) -> dict[str, dict[str, float]]:
    """`rows` has line, query, document and number. With `judges`, a pair's grades are averaged."""
    is_huge = rows["number"].abs() > LARGEST_COUNT
    refuse_any(layout.source, rows, is_huge, say("A grade is infinite, or over 10^15."))
    judgments = _by_query(rows)
    has_each_pair_once = sum(map(len, judgments.values())) == rows.height
    if has_each_pair_once and not judges:
        return judgments
    number = pl.col("number")
    pairs = rows.group_by("query", "document", maintain_order=True).agg(
        number.mean(),
        low=number.min(),
        high=number.max(),
        grades=pl.len(),
        line=pl.col("line").last(),
    )
    disputed = pairs.filter(pl.col("low") < pl.col("high"))
    if judges:
        several = counted(pairs.filter(pl.col("grades") > 1).height, "pair", "pairs")
        layout.remarks.append(
            say(
                "Each grade is its judges' mean. Of {several} with several grades, they disagree "
                "on {disputed:,}.",
                several=several,
                disputed=disputed.height,
            )
        )
    elif disputed.height:
        pair = disputed.row(0, named=True)
        raise layout.source.refusal(
            say(
                "{document} has two grades for the query {query}: {low:g} and {high:g}. Keep "
                "one, or add a column that names each judge.",
                document=quoted(pair["document"]),
                query=quoted(pair["query"]),
                low=pair["low"],
                high=pair["high"],
            ),
            pair["line"],
        )
    return _by_query(pairs) if judges else judgments


def _by_query(rows: pl.DataFrame) -> dict[str, dict[str, float]]:
    judgments: dict[str, dict[str, float]] = defaultdict(dict)
    columns = rows.select("query", "document", "number")
    for query, document, grade in zip(*(each.to_list() for each in columns), strict=True):
        judgments[query][document] = grade
    return dict(judgments)
