"""Which columns hold a table's queries and documents."""

from collections.abc import Callable, Sequence
from functools import partial

from bot.commands.inputs import FileKind
from bot.errors import Refusal
from bot.files.cells import as_words
from bot.files.columns import fit, is_id, is_size, key, leaf, names_a_number, words
from bot.files.content import KEY, VALUE, unnamed
from bot.files.grades import known_scale
from bot.files.id_lists import looks_like_lists, vocabulary
from bot.files.layout import Layout
from bot.files.roles import OTHER_SIDE, Possible, sides_of
from bot.metrics.ranking import Judgments
from bot.phrases import listed
from bot.translation import say

_MOST_CANDIDATES = 12
_PLACES = {"source", "sources", "file", "files", "section", "sections", "page", "pages"}
_USERS = ("userid", "user", "customerid", "sessionid")
"""A recommender's queries."""


class WrongWayRound(Refusal):
    """A run was given as judgments, or judgments as a run."""


def wrong_way_round(layout: Layout, advice: str = "") -> Refusal:
    if layout.wanted is FileKind.RUN:
        doubt = say("It was given as a run, and looks like judgments.")
    else:
        doubt = say("It was given as judgments, and looks like a run.")
    said = say("{doubt} Are the two the wrong way round?{advice}", doubt=doubt, advice=advice)
    return WrongWayRound(layout.source.about(said))


def listing_readings(layout: Layout) -> list[Possible]:
    """Each way to find the queries, their documents and what is relevant, the likeliest first."""
    queries = layout.likeliest(
        "query",
        _query_columns(layout),
        lambda p: len(known_judgments(layout).keys() & _whole(layout.values(p))),
    )
    named = [each for query in queries for each in _by_name(layout, query)]
    return named or _by_contents(layout, queries)


def _by_name(layout: Layout, query: int) -> list[Possible]:
    (own, other), free = sides_of(layout.wanted), layout.free(query)
    matches = partial(judged_under, layout, query)
    expected = _repeated_beside_each_result(layout, query) if own == "retrieved" else []
    documents = [
        p for p in layout.named("document", free) if not (layout.holds_lists(p) or p in expected)
    ]
    lists = [p for p in _list_columns(layout, query, own) if not (expected and p in documents)]
    varying = {p for p in (*documents, *lists) if not layout.is_one_for_each(p, query)}
    has_a_row_for_each_result = bool(varying) and varying.isdisjoint(lists)
    is_sure = has_a_row_for_each_result or any(layout.is_sure("document", p) for p in documents)
    if layout.is_stated("document") or not (layout.is_stated(own) or (lists and not is_sure)):
        candidates = documents or [p for p in free if _may_be_documents(layout, p, matches)]
        if found := layout.likeliest("document", candidates, matches):
            return [each for ids in found for each in _with_rows(layout, query, ids, expected)]
    if own == "retrieved" and len(lists) > 1 and not known_judgments(layout):
        matches = partial(_shared, layout, _list_columns(layout, query, other, neutral=False))
    found = layout.likeliest(own, lists, matches)
    return [each for ids in found for each in _with_lists(layout, query, ids)]


def _with_rows(layout: Layout, query: int, ids: int, expected: list[int]) -> list[Possible]:
    roles = ("query", query), ("document", ids)
    found = _relevant_beside(layout, ids, expected) if expected else []
    return [Possible((*roles, ("relevant", place))) for place in found] or [Possible(roles)]


def _with_lists(layout: Layout, query: int, ids: int) -> list[Possible]:
    roles = ("query", query), (sides_of(layout.wanted)[0], ids)
    if layout.wanted is not FileKind.RUN:
        return [Possible(roles)]
    named = [p for p in _list_columns(layout, query, "relevant", neutral=False) if p != ids]
    if found := _relevant_beside(layout, ids, named):
        return [Possible((*roles, ("relevant", place))) for place in found]
    is_settled = layout.is_stated("relevant") or layout.hints.is_unjudged
    others = [] if is_settled else _may_hold_ids(layout, layout.free(query, ids))
    if others and holds_its_judgments(layout, "relevant"):
        shares = {p: share for p in others if (share := _shared(layout, [ids], p))}
        if places := sorted(shares, key=lambda place: -shares[place]):
            return [Possible((*roles, ("relevant", p)), ("relevant",)) for p in (*places, None)]
    return [Possible(roles)]


def _by_contents(layout: Layout, queries: list[int]) -> list[Possible]:
    """Any two columns, unless a name shows that this is the other side's table."""
    own, other = sides_of(layout.wanted)
    if any(_list_columns(layout, query, other) for query in queries):
        raise wrong_way_round(layout)
    _check_is_no_other_kind(layout)
    free = _may_hold_ids(layout, layout.free())[:_MOST_CANDIDATES]
    guessed = (own, "document") if queries else ("query",)
    likely = {}
    for query in queries or [place for place in free if not layout.holds_lists(place)]:
        judged = len(known_judgments(layout).keys() & layout.distinct(query))
        for ids in (place for place in free if place != query):
            in_lists = layout.holds_lists(ids) or (
                not layout.has_repeats(query) and looks_like_lists(layout.values(ids))
            )
            role = own if in_lists else "document"
            reading = Possible((("query", query), (role, ids)), guessed)
            matched = judged + judged_under(layout, query, ids)
            likely[reading] = (matched, fit(role, layout.names[ids]), in_lists)
    return sorted(likely, key=likely.__getitem__, reverse=True)


def _check_is_no_other_kind(layout: Layout) -> None:
    if layout.named("actual") and layout.named("predicted"):
        raise layout.source.refusal(
            say("It holds a classifier's predictions. Give it as predictions=.")
        )
    sizes = [n for n in layout.names if is_size(n) and {"retrieved", "relevant"} & {*words(n)}]
    if sizes:
        raise layout.source.refusal(
            say(
                "{sizes} are counts, where lists of IDs belong. Add them up and type them, as in "
                "hits=8 retrieved=18 relevant=20.",
                sizes=listed(sizes),
            )
        )


def _may_hold_ids(layout: Layout, among: list[int]) -> list[int]:
    def holds_decimals(place: int) -> bool:
        cells = layout.values(place)
        has_fractions = any("." in cell.removesuffix(".0") or "," in cell for cell in cells)
        is_one_number = layout.holds_lists(place) or not looks_like_lists(cells[:50])
        return has_fractions and layout.is_numeric(place) and is_one_number

    return [place for place in among if not holds_decimals(place)]


def known_judgments(layout: Layout) -> Judgments:
    """Those that a run will be scored against. They can't change how a TREC run is read."""
    is_open = layout.wanted is FileKind.RUN and layout.table.format is None
    return (layout.hints.judgments() if is_open else None) or {}


def _repeated_beside_each_result(layout: Layout, query: int) -> list[int]:
    """In a table with a row for each result: the columns that name what its query should find."""
    if as_words(layout.column(query)).is_unique().all() or layout.hints.has_judgments_file:
        return []
    if layout.is_stated("relevant"):
        return layout.stated("relevant")
    return [
        place
        for place in layout.named("relevant", layout.free(query))
        if not layout.is_sure("grade", place)
        and not known_scale(layout.values(place))
        and not layout.distinct(place) <= {"0", "1"}
        and layout.is_one_for_each(place, query)
    ]


def _ids_under(layout: Layout, place: int) -> set[str]:
    return vocabulary(layout.values(place)) | layout.distinct(place)


def _shared(layout: Layout, others: Sequence[int], place: int) -> int:
    ids = {name for other in others for name in _ids_under(layout, other)}
    return len(ids & _ids_under(layout, place))


def _may_be_documents(layout: Layout, place: int, matches: Callable[[int], int]) -> bool:
    if layout.names == [unnamed(0), unnamed(1)]:
        return True
    name = layout.names[place]
    return is_id(name) and not layout.holds_lists(place) and ("." in name or matches(place) > 0)


def holds_its_judgments(layout: Layout, role: str) -> bool:
    """A run's own grades count if they were named, or if there are no others."""
    return layout.is_stated(role) or not (
        layout.hints.has_judgments_file or layout.hints.judgments()
    )


def _relevant_beside(layout: Layout, ids: int, named: list[int]) -> list[int]:
    matches = partial(_shared, layout, [ids])

    def is_likely(place: int) -> bool:
        name = layout.names[place]
        is_of_ids = "." in name or is_id(name) or not _PLACES.isdisjoint(words(name))
        return layout.is_sure("relevant", place) or is_of_ids or matches(place) > 0

    likely = [] if layout.hints.has_judgments_file else list(filter(is_likely, named))
    return layout.likeliest("relevant", likely, matches)


def _whole(ids: Sequence[str]) -> set[str]:
    return {name.removesuffix(".0") for name in ids} | {*ids}


def _query_columns(layout: Layout) -> list[int]:
    plain = [place for place in layout.free() if not layout.holds_lists(place)]
    keys = [place for place in plain if leaf(layout.names[place]) == KEY]
    keys.sort(key=lambda place: -len(layout.names[place]))
    named = layout.named("query", plain)
    if layout.names == [unnamed(0), unnamed(1)]:
        return [0]
    named = named or [place for place in plain if key(layout.names[place]) in _USERS]
    sizes = {place: len(layout.distinct(place)) for place in named}
    # Beside a column that tells more rows apart, a topic is a category.
    topics = [
        p for p in named if layout.names[p].lower() == "topic" and sizes[p] < max(sizes.values())
    ]
    return [*(p for p in named if p not in topics), *topics, *keys[:1]]


def _list_columns(layout: Layout, query: int, role: str, neutral: bool = True) -> list[int]:
    """Those that may hold a side's IDs, the likeliest first. Of a record's fields, only IDs."""
    names, other = layout.names, OTHER_SIDE[role]
    free = [place for place in layout.free(query) if not _is_field_beside_an_id(layout, place)]
    named = [
        p
        for p in layout.named(role, free)
        if fit(role, names[p]) > fit(other, names[p])
        or ("." in names[p] and not neutral and fit(role, names[p]) == fit(other, names[p]))
    ]
    if role == "relevant" and not named:  # A recommender's lists are named as a classifier's are.
        named = [p for p in layout.named("actual", free) if _holds_several(layout, p)]
    sure = [place for place in named if layout.is_sure(role, place)]
    named = [
        p
        for p in named
        if p in sure or layout.holds_lists(p) or not layout.is_numeric(p) or is_id(names[p])
    ]
    if named or not neutral:
        return named
    free = [
        p
        for p in free
        if fit(other, names[p]) <= fit(role, names[p])
        and not names_a_number(names[p])
        and not is_size(names[p])
    ]
    lists = [
        p
        for p in free
        if layout.holds_lists(p)
        or (
            is_id(names[p])
            and names[p].endswith("s")
            and (looks_like_lists(layout.values(p)) or not layout.has_repeats(query))
        )
    ]
    return [place for place in lists if is_id(names[place])] or lists


def _holds_several(layout: Layout, place: int) -> bool:
    return layout.holds_lists(place) or looks_like_lists(layout.values(place))


def _is_field_beside_an_id(layout: Layout, place: int) -> bool:
    name = layout.names[place]
    if "." not in name or not layout.holds_lists(place) or is_id(name):
        return False
    parent = name.rpartition(".")[0]
    is_in_a_list = any(
        is_id(each) and each.rpartition(".")[0] in (parent, parent.rpartition(".")[0])
        for place, each in enumerate(layout.names)
        if layout.holds_lists(place) and "." in each
    )
    return leaf(name) == VALUE or is_in_a_list


def judged_under(layout: Layout, query: int, place: int) -> int:
    """How many of the sample's IDs in this column are judged for their queries."""
    if not (known := known_judgments(layout)):
        return 0
    cells = layout.column(place)
    if layout.holds_lists(place):
        lists = cells.to_list()
    else:
        lists = [[cell, *vocabulary([cell])] for cell in as_words(cells)]
    pairs = zip(as_words(layout.column(query)), lists, strict=False)
    return sum(
        len(known.get(name, {}).keys() & _whole([*map(str, ids or ())])) for name, ids in pairs
    )


def other_side(layout: Layout, query: int) -> int | None:
    """The column of the lists that are not wanted. Their IDs help to split the wanted ones."""
    other = sides_of(layout.wanted)[1]
    places = layout.roles.get(other) or layout.stated(other)
    return next(iter(places or _list_columns(layout, query, other, neutral=False)), None)
