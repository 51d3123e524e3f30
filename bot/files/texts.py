"""Text, titles, links and slices: from files of their own, or from beside a run's IDs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

import polars as pl

from bot.commands.limits import LONGEST_LINK, LONGEST_NAME, LONGEST_QUERY
from bot.files.cells import as_words, text_column
from bot.files.columns import is_id, key
from bot.files.content import KEY, VALUE, unnamed
from bot.files.layout import Layout
from bot.files.listing import Listing
from bot.metrics.arrays import Rows
from bot.metrics.text import LONGEST_PASSAGE, LONGEST_TEXT, DocumentText, QueryText, Texts
from bot.metrics.text_column import TextColumn
from bot.phrases import shortened
from bot.translation import say

_DESCRIBED_RESULTS = 100
"""In a run, only so many of each query's rows give their text."""


def described_queries(layout: Layout) -> Iterator[Texts]:
    """A file of queries, a part at a time."""
    ids, free = _id_column(layout, "query"), layout.free()
    named = _may_be_a_querys_text(layout, free, "title")
    headless = [place for place in free if layout.names[place] in (unnamed(1), VALUE)]
    columns = {
        "text": _taken(layout, "text", named or headless),
        "slice": _slices(layout, layout.free()),
    }
    for block in layout.rows(ids, *_at_least_a_text(layout, columns)):
        yield Texts(queries=_queries(layout.ids(block, ids, "query").to_list(), block, columns))


def described_documents(layout: Layout) -> Iterator[Texts]:
    """A file of documents, a part at a time."""
    ids = _id_column(layout, "document")
    columns = _document_columns(layout, layout.free())
    for block in layout.rows(ids, *_at_least_a_text(layout, columns)):
        names = layout.ids(block, ids, "document").to_list()
        yield Texts(documents=_documents(names, block, columns))


def _at_least_a_text(layout: Layout, columns: dict[str, list[int]]) -> list[int]:
    """Their places. If there are none, the only column that is left becomes their text."""
    if places := [place for each in columns.values() for place in each]:
        return places
    free = layout.free()
    if len(free) != 1:
        readings = [(layout.names[place], layout.pairs("text", place)) for place in free]
        raise layout.ask(say("Which column is the text?"), readings)
    layout.take("text", *free)
    columns["text"] = free
    return free


def _id_column(layout: Layout, role: str) -> int:
    free = layout.free()
    candidates = [
        p
        for p in layout.named(role)
        if is_id(layout.names[p]) or key(layout.names[p]) in ("qid", "topic")
    ]
    candidates = candidates or [
        p
        for p in free
        if key(layout.names[p]) in ("id", "num", "number", KEY) or layout.names[p] == unnamed(0)
    ]
    if (place := layout.pick(role, (candidates or layout.named(role))[:1])) is None:
        raise layout.ask(
            say("Which column is the {role}'s ID?", role=role),
            [(layout.names[p], layout.pairs(role, p)) for p in free],
        )
    return place


def _taken(layout: Layout, role: str, candidates: list[int], most: int = 1) -> list[int]:
    usable = [
        p for p in candidates if layout.values(p) and layout.names.count(layout.names[p]) == 1
    ]
    places = layout.stated_or(role, usable[:most])
    layout.roles[role] = list(dict.fromkeys([*layout.roles.get(role, ()), *places]))
    return places


def _may_be_a_querys_text(layout: Layout, among: list[int], *also: str) -> list[int]:
    """`also` are other roles whose names may do."""
    return [
        place
        for role in ("query", "text", *also)
        for place in layout.named(role, among)
        if not is_id(layout.names[place])
        and not layout.is_numeric(place)
        and key(layout.names[place]) != "topic"
    ]


def _query_text(layout: Layout, among: list[int]) -> list[int]:
    return _taken(layout, "text", _may_be_a_querys_text(layout, among))


def _slices(layout: Layout, among: list[int]) -> list[int]:
    return _taken(
        layout, "slice", layout.named("slice", [p for p in among if p in layout.free()]), most=3
    )


def _document_columns(layout: Layout, among: list[int]) -> dict[str, list[int]]:
    return {
        role: _taken(layout, role, layout.named(role, [p for p in among if p in layout.free()]))
        for role in ("title", "link", "text")
    }


def _words(block: pl.DataFrame, places: list[int], longest: int) -> list[str | None]:
    if not places:
        return [None] * block.height
    cells = (
        as_words(block[str(places[0])]).str.slice(0, 2 * longest).str.replace_all(r"[\s\x00]+", " ")
    )
    return [shortened(cell, longest) if cell else None for cell in cells.to_list()]


def _queries(
    names: list[str], block: pl.DataFrame, columns: Mapping[str, list[int]]
) -> dict[str, QueryText]:
    groups = [block[str(place)].to_list() for place in columns["slice"]]
    slices = (
        [
            tuple(dict.fromkeys(name for cell in row for name in _names(cell)))
            for row in zip(*groups, strict=True)
        ]
        if groups
        else [None] * len(names)
    )
    texts = _words(block, columns["text"], LONGEST_QUERY)
    return {name: QueryText(*each) for name, *each in zip(names, texts, slices, strict=True)}  # type: ignore[arg-type]


def _names(cell: object) -> list[str]:
    """A query may be in several slices: a list, or names with ; or | or commas between them."""
    parts = (
        cell if isinstance(cell, list) else re.split(r"[,;|]", "" if cell is None else str(cell))
    )
    names = (
        " ".join(str(part).replace("\0", "").split()).strip("[]'\" ")[:LONGEST_NAME]
        for part in parts
    )
    return [name for name in names if name]


def _documents(
    names: list[str], block: pl.DataFrame, columns: Mapping[str, list[int]]
) -> dict[str, DocumentText]:
    titles = _words(block, columns["title"], LONGEST_TEXT)
    snippets = _words(block, columns["text"], LONGEST_PASSAGE)
    links = (
        link if link and re.fullmatch(r"https?://[^\s<>|]+", link) else None
        for link in _words(block, columns["link"], LONGEST_LINK)
    )
    return {
        name: DocumentText(*each)
        for name, *each in zip(names, titles, snippets, links, strict=True)
        if any(each)
    }


def texts_beside(listing: Listing) -> Texts:
    """A column is the query's if it has one value for each query, and otherwise the document's."""
    layout = listing.layout
    if layout.table.format:
        return Texts()
    free = [
        *layout.free(),
        *(place for role in ("text", "slice", "title", "link") for place in layout.stated(role)),
    ]
    beside = [place for place in free if listing.is_beside(place)] if listing.in_lists else free
    of_queries = [
        place
        for place in free
        if listing.is_the_querys(place)
        and not (listing.in_lists and place in beside and "." in layout.names[place])
    ]
    is_long = (
        not listing.in_lists and layout.column(listing.query).n_unique() == layout.sample.height
    )
    per_query = {"slice": _slices(layout, of_queries)}
    plain = [p for p in of_queries if not layout.holds_lists(p)]
    wordy = [p for p in plain if layout.named("query", [p])] if is_long else plain
    per_query["text"] = [p for p in _query_text(layout, wordy) if p in of_queries]
    per_document = {
        role: [p for p in places if p not in per_query["text"]]
        for role, places in _document_columns(layout, beside).items()
    }
    queries: dict[str, QueryText] = {}
    if places := [place for each in per_query.values() for place in each]:
        for block in listing.first_rows(places):
            queries |= _queries(block["query"].to_list(), block, per_query)
    documents: dict[str, DocumentText] = {}
    if places := [place for each in per_document.values() for place in each]:
        for block in replace(listing).entries(listing.ids, *places):
            tops = block.group_by("query", maintain_order=True).head(_DESCRIBED_RESULTS)
            block = tops.unique("document", keep="first")
            documents |= _documents(block["document"].to_list(), block, per_document)
    return Texts(queries, documents)


def case_columns(layout: Layout) -> dict[str, list[int]]:
    return {"text": _query_text(layout, layout.free()), "slice": _slices(layout, layout.free())}


def texts_of_cases(rows: pl.DataFrame, places: list[int]) -> TextColumn | None:
    if not places:
        return None
    cells = as_words(rows[str(places[0])]).str.slice(0, LONGEST_QUERY)
    return text_column(cells.str.replace_all(r"[\s\x00]+", " "))


def slices_of_cases(rows: pl.DataFrame, places: list[int]) -> dict[str, Rows]:
    """Each distinct cell is read once."""
    parts = defaultdict(list)
    for place in places:
        cells = pl.DataFrame({"cell": rows[str(place)]}).with_row_index("row")
        groups = cells.group_by("cell").agg("row")
        for cell, members in zip(groups["cell"].to_list(), groups["row"], strict=True):
            for name in _names(cell):
                parts[name].append(members)
    return {
        name: pl.concat(each).unique().sort().to_numpy() for name, each in sorted(parts.items())
    }
