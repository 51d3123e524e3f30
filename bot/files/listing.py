"""A table's documents by query, whether a row has one document or a list."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from bot.commands.inputs import FileKind
from bot.errors import Refusal
from bot.files.cells import all_blank, as_words, is_blank
from bot.files.columns import fit, names_a_number
from bot.files.id_lists import ListColumn, looks_like_lists, vocabulary
from bot.files.layout import Layout
from bot.files.listing_roles import known_judgments, listing_readings, other_side, wrong_way_round
from bot.files.parts import check_one_system
from bot.files.roles import sides_of
from bot.phrases import listed, quoted
from bot.translation import say

IN_CELL = "in cell"
"""The column of numbers that stood beside the IDs in cells of text."""
_NO_DOCUMENT = ("n/a", "#n/a", "none", "null", "nan", "-", "—", "no answer", "tidak ada")


@dataclass
class Listing:
    """Documents by query."""

    layout: Layout
    query: int
    ids: int
    in_lists: bool
    other: int | None = None
    """The column of the other side's lists, if there is one."""
    skipped: int = 0

    def beside(self) -> list[int]:
        """The free columns that have an entry for each document."""
        layout = self.layout
        if not self.in_lists:
            return [place for place in layout.free() if not layout.holds_lists(place)]
        return [place for place in layout.free() if self.is_beside(place)]

    def is_beside(self, place: int) -> bool:
        layout = self.layout
        if not layout.holds_lists(self.ids):
            return (
                names_a_number(layout.names[place])
                and looks_like_lists(layout.values(place)[:20])
                and layout.values(place)[0].startswith("[")
            )
        parents = {
            layout.names[each].partition(".")[0]
            for each in (place, self.ids)
            if "." in layout.names[each]
        }
        if not layout.holds_lists(place) or len(parents) > 1:
            return False
        return (
            layout.column(place)
            .list.len()
            .fill_null(0)
            .equals(layout.column(self.ids).list.len().fill_null(0))
        )

    def is_the_querys(self, place: int) -> bool:
        return self.in_lists or self.layout.is_one_for_each(place, self.query)

    def first_rows(self, places: Collection[int]) -> Iterator[pl.DataFrame]:
        """Each query's first in each block, with its `query`."""
        for block in self.layout.rows(self.query, also=places):
            firsts = block.unique(str(self.query), keep="first")
            yield firsts.with_columns(query=self.layout.ids(firsts, self.query, "query"))

    def entries(self, *places: int) -> Iterator[pl.DataFrame]:
        """A row for each document: line, query and document, and the columns at those places."""
        layout = self.layout
        if self.in_lists:
            blocks = self._spread(places)
        else:
            blocks = layout.rows(self.query, self.ids, *places[:1], also=places)
        for block in blocks:
            if layout.table.is_clean:
                yield block.with_columns(query=str(self.query), document=str(self.ids))
                continue
            # Quepid lists queries that have no results.
            kept = block.filter(~all_blank(block, [self.ids, *places[:1]]))
            if kept.height:
                yield kept.with_columns(
                    query=layout.ids(kept, self.query, "query"),
                    document=layout.ids(kept, self.ids, "document"),
                )
            self.skipped += block.height - kept.height

    @cached_property
    def queries(self) -> list[str]:
        """Of a table of lists: each that has one, though it be empty."""
        layout, found = self.layout, []
        for block in layout.rows(self.query, self.ids):
            if layout.wanted is not FileKind.RUN or self.ids in layout.roles.get("relevant", ()):
                cells = block[str(self.ids)]
                block = block.filter(~(is_blank(cells) | self._says_none(as_words(cells))))
            found += layout.ids(block, self.query, "query").to_list()
        return found

    def _says_none(self, cells: pl.Series) -> pl.Series:
        says_none = cells.str.to_lowercase().is_in(_NO_DOCUMENT)
        if says_none.any():
            remark = say("{entry} is no document.", entry=cells.filter(says_none)[0])
            self.layout.remarks.append(remark)
        return says_none

    def _spread(self, places: Sequence[int]) -> Iterator[pl.DataFrame]:
        layout, spread = self.layout, [str(place) for place in dict.fromkeys((self.ids, *places))]
        others = [] if self.other is None else [self.other]
        for block in layout.rows(self.query, self.ids, also=[*places, *others]):
            columns = spread
            for place in (
                p for p in dict.fromkeys((self.ids, *places)) if not layout.holds_lists(p)
            ):
                ids, numbers = self._parsed(block, place)
                block = block.with_columns(ids.alias(str(place)))
                if numbers is not None and place == self.ids:
                    block, columns = block.with_columns(numbers.alias(IN_CELL)), [*spread, IN_CELL]
            block = block.filter(pl.col(str(self.ids)).list.len() > 0)
            try:
                yield block.select("line", *{str(self.query), *columns}).explode(columns)
            except pl.exceptions.ShapeError:
                names = listed([layout.names[int(name)] for name in spread])
                raise layout.source.refusal(
                    say(
                        "In some row, the lists of {names} differ in length, or only some IDs "
                        "have a number.",
                        names=names,
                    )
                ) from None

    def _parsed(self, block: pl.DataFrame, place: int) -> tuple[pl.Series, pl.Series | None]:
        known = {name for grades in known_judgments(self.layout).values() for name in grades}
        if self.other is not None and (other := block[str(self.other)]).dtype == pl.List:
            known.update(as_words(other.explode()))
        elif self.other is not None:
            known |= vocabulary(as_words(other).to_list())
        cells = as_words(block[str(place)])
        column, lists = ListColumn.of(cells.to_list(), known), []
        cells = cells.set(self._says_none(cells), "")
        for line, query, cell in zip(block["line"], block[str(self.query)], cells, strict=True):
            try:
                lists.append(column.ids_in(cell))
            except Refusal as refusal:
                raise self.layout.source.refusal(
                    say("Query {query}: {refusal}", query=quoted(str(query)), refusal=str(refusal)),
                    line,
                ) from None
        ids = pl.Series([each.ids for each in lists], dtype=pl.List(pl.String))
        if not any(each.numbers for each in lists):
            return ids, None
        return ids, pl.Series(
            [each.numbers or [None] * len(each.ids) for each in lists], dtype=pl.List(pl.Float64)
        )


def listings(layout: Layout) -> tuple[Listing, Listing | None]:
    """The side that is wanted and, in a run with lists of relevant documents, those."""
    if not (readings := listing_readings(layout)):
        names = listed(layout.names, 8) or say("no columns")
        raise layout.source.refusal(
            say("I found {names}. It needs queries, and each one's documents.", names=names)
        )
    reading, is_run = layout.choose(readings), layout.wanted is FileKind.RUN
    role = reading.roles[1][0]
    [query], [ids] = layout.roles["query"], layout.roles[role]
    relevant = reading.place("relevant") if is_run else None
    if role == "document":
        _, other = sides_of(layout.wanted)
        is_sure = layout.is_stated(role) or layout.is_sure(role, ids)
        if not is_sure and fit(other, layout.names[ids]):
            raise wrong_way_round(layout)
        listing = Listing(layout, query, ids, False, relevant)
    else:
        listing = Listing(layout, query, ids, True, other_side(layout, query))
        _check_lists(listing, relevant)
    return listing, None if relevant is None else Listing(layout, query, relevant, True, ids)


def _check_lists(listing: Listing, relevant: int | None) -> None:
    layout = listing.layout
    if twice := [name for name, times in Counter(listing.queries).items() if times > 1]:
        check_one_system(layout, [listing.query], repeats=True)
        raise layout.source.refusal(say("The query {twice} comes twice.", twice=quoted(twice[0])))
    if relevant is None or layout.is_stated("retrieved", "relevant"):
        return
    if _are_sizes(layout, listing.ids) and _are_sizes(layout, relevant):
        pairs = layout.pairs("retrieved", listing.ids) + layout.pairs("relevant", relevant)
        raise layout.ask(
            say(
                "{names} and {other} look like counts, where lists of IDs belong. For "
                "counts, add them up and type them, as in hits=8 retrieved=18 relevant=20.",
                names=layout.names[listing.ids],
                other=layout.names[relevant],
            ),
            [(say("Each is one ID"), pairs)],
        )


def _are_sizes(layout: Layout, place: int) -> bool:
    return not layout.holds_lists(place) and all(
        cell.isdecimal() and len(cell) < 5 for cell in layout.values(place)
    )
