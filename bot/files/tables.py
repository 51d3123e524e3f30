"""What a table holds, going by its columns. It is the same for CSV, xlsx, Parquet and JSON."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from bot.commands.inputs import grades_of
from bot.commands.literals import Literal, read_literal
from bot.errors import Refusal
from bot.files.cells import as_ids, as_numbers, as_text, as_words, is_blank
from bot.files.columns import ROLES, places
from bot.files.content import Entries, Number, PerQuery, Table, Wanted
from bot.files.source import Source
from bot.metrics.predictions import LONGEST_TEXT, Predictions
from bot.phrases import listed, quoted

_NUMBERS = {
    Wanted.RUN: (Number.SCORE, Number.RANK, Number.DISTANCE, Number.GRADE),
    Wanted.JUDGMENTS: (Number.GRADE, Number.RANK, Number.SCORE),
}


@dataclass
class Columns:
    source: Source
    table: Table

    def __post_init__(self) -> None:
        self.roles = places(self.table.header)

    def documents(self, wanted: Wanted) -> Entries | PerQuery:
        if {"query", "document"} <= self.roles.keys():
            return self.entries(wanted)
        if "query" in self.roles and self.roles.keys() & {"retrieved", "relevant", "list"}:
            return self._per_query(wanted)
        if {"actual", "predicted"} <= self.roles.keys():
            raise self.source.refusal(
                "It holds a classifier's predictions. Give it as predictions=."
            )
        raise self._lacks("query", "document")

    def predictions(self) -> Predictions:
        if not {"actual", "predicted"} <= self.roles.keys():
            raise self._lacks("actual", "predicted")
        if "weight" in self.roles:
            name = quoted(self.table.header[self.roles["weight"][0]])
            raise self.source.refusal(
                f"Each row counts once, so {name} would be ignored. "
                "Give one row for each item, without it."
            )
        source, actual, predicted, scores = self.source, [], [], []
        words: dict[str, list[str]] = {role: [] for role in ("item", "text") if role in self.roles}
        for block in self._blocks("actual", "predicted", *self.roles.keys() & {"score"}, *words):
            for role, cells in words.items():
                cells += as_words(block[role]).str.slice(0, LONGEST_TEXT).to_list()
            actual += as_text(source, block, block["actual"], "actual class").to_list()
            predicted += as_text(source, block, block["predicted"], "prediction").to_list()
            if "score" in self.roles:
                numbers = self._numbers(block, "score")
                if not numbers.is_finite().all():
                    raise source.refusal(
                        "A score is infinite.", block["line"][numbers.is_infinite().arg_true()[0]]
                    )
                scores += numbers.to_list()
        if not actual:
            raise source.refusal("It has a header and no rows.")
        return Predictions(actual, predicted, scores or None, words.get("item"), words.get("text"))

    def _blocks(self, *roles: str) -> Iterator[pl.DataFrame]:
        """The named columns, without the rows that are empty in all of them."""
        for role in roles:
            if len(self.roles[role]) > 1:
                name = self.table.header[self.roles[role][0]]
                raise self.source.refusal(f"Two columns are called {quoted(name)}. Keep one.")
        systems: set[object] = set()
        for block in self.table.blocks():
            if block.is_empty():
                continue
            if "system" in self.roles and {"score", "rank", "retrieved", "predicted"} & {*roles}:
                column = block[str(self.roles["system"][0])]
                systems.update(column.filter(~is_blank(column)).unique())
            if len(systems) > 1:
                names = listed(sorted(map(str, systems)))
                raise self.source.refusal(
                    f"It holds the results of several systems: {names}. Give one at a time."
                )
            named = block.select("line", **{role: str(self.roles[role][0]) for role in roles})
            empty = pl.DataFrame([is_blank(named[role]) for role in roles]).select(
                pl.all_horizontal("*")
            )
            if (kept := named.filter(~empty.to_series())).height:
                yield kept

    def _numbers(self, block: pl.DataFrame, role: str) -> pl.Series:
        return as_numbers(self.source, block, block[role], role, self.table.decimal_comma)

    def entries(self, wanted: Wanted) -> Entries:
        number = next((n for n in _NUMBERS[wanted] if n.value in self.roles), None)
        if number is None:
            raise self._lacks("query", "document", _NUMBERS[wanted][0].value)

        def blocks() -> Iterator[pl.DataFrame]:
            for block in self._blocks("query", "document", number.value):
                # Quepid lists queries that have no results, and results that nobody has rated.
                unrated = is_blank(block[number.value])
                block = block.filter(
                    ~(
                        unrated
                        if wanted is Wanted.JUDGMENTS
                        else unrated & is_blank(block["document"])
                    )
                )
                yield block.select(
                    "line",
                    query=as_ids(self.source, block, block["query"], "query"),
                    document=as_ids(self.source, block, block["document"], "document"),
                    number=self._numbers(block, number.value),
                )

        return Entries(Number.NAMED_SCORE if number is Number.SCORE else number, blocks)

    def _per_query(self, wanted: Wanted) -> PerQuery:
        columns: dict[str, str] = {
            role: role for role in ("retrieved", "relevant") if role in self.roles
        }
        columns = columns or {"retrieved" if wanted is Wanted.RUN else "relevant": "list"}
        retrieved: dict[str, list[str]] = {}
        relevant: dict[str, dict[str, float]] = {}
        for block in self._blocks("query", *columns.values()):
            queries = as_ids(self.source, block, block["query"], "query")
            for query, row in zip(queries, block.iter_rows(named=True), strict=True):
                if query in retrieved or query in relevant:
                    raise self.source.refusal(
                        f"The query {quoted(query)} comes twice.", row["line"]
                    )
                try:
                    if "retrieved" in columns:
                        retrieved[query] = _ranked(_list(row[columns["retrieved"]]))
                    if "relevant" in columns and (cell := row[columns["relevant"]]) not in (
                        None,
                        "",
                    ):
                        relevant[query] = grades_of(_list(cell).graded())
                except Refusal as refusal:
                    raise self.source.refusal(
                        f"Query {quoted(query)}: {refusal}", row["line"]
                    ) from None
        if not retrieved and not relevant:
            raise self.source.refusal("It has a header and no rows.")
        return PerQuery(retrieved or None, relevant or None)

    def _lacks(self, *roles: str) -> Refusal:
        needed = "; ".join(" or ".join(ROLES[role][:3]) for role in roles if role not in self.roles)
        return self.source.refusal(
            f"Its columns are {listed(self.table.header, 8) or 'none'}. It needs {needed}."
        )


def _list(cell: object) -> Literal:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 10**15:
        cell = int(cell)
    text = (
        cell.strip()
        if isinstance(cell, str)
        else ""
        if cell is None
        else json.dumps(cell, default=str)
    )
    return next(iter(read_literal(text).values()))


def _ranked(results: Literal) -> list[str]:
    if results.numbers is None:
        return results.ids
    return [
        name for _, name in sorted(zip(results.numbers, results.ids, strict=True), reverse=True)
    ]
