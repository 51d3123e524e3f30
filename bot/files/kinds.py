"""What a table could be, by its names and contents, when nobody says."""

import re
from typing import NamedTuple

from bot.commands.inputs import FileKind
from bot.files import trec
from bot.files.case_counts import holds_counts
from bot.files.case_readings import (
    graded_columns,
    is_expected,
    measure_columns,
    named_scores,
    score_columns,
)
from bot.files.columns import fit, is_id, key, leaf
from bot.files.content import KEY, unnamed
from bot.files.id_lists import looks_like_lists
from bot.files.layout import Layout
from bot.files.parts import names_a_setting
from bot.files.score_cells import holds_scores, holds_shares
from bot.files.score_names import ANSWERS, Meaning

RUN, JUDGMENTS, CASES = FileKind.RUN, FileKind.JUDGMENTS, FileKind.CASES
PREDICTIONS = FileKind.PREDICTIONS
_FILE_NAMES = {
    FileKind.QUERIES: re.compile(r"quer|topic|question", re.I),
    FileKind.DOCUMENTS: re.compile(r"doc|corpus|collection|product|passage", re.I),
    CASES: re.compile(r"case", re.I),
    PREDICTIONS: re.compile(r"pred|classif", re.I),
    JUDGMENTS: re.compile(r"qrel|judge?ment|gold|truth|relevan|label|rating", re.I),
    RUN: re.compile(r"(?<![a-z])runs?(?![a-z])|result|retriev|ranking", re.I),
}


class _Evidence(NamedTuple):
    kinds: list[FileKind]
    uses: list[int]
    """The columns that look like scores, and that have another role in those kinds."""


def kinds_of(layout: Layout) -> list[FileKind]:
    """The likeliest first. A suite that holds cases expects more."""
    kinds = by_content(layout)
    is_a_judged_run = RUN in kinds and layout.hints.judgments()
    return [CASES] if is_expected(layout) and not is_a_judged_run else kinds


def by_content(layout: Layout) -> list[FileKind]:
    """Each kind needs evidence of its own, and cases are among any choices."""
    if holds_counts(layout) or layout.is_stated("measure", "value"):
        return [CASES]
    if layout.is_stated("retrieved"):
        return [RUN]
    if any(measure_columns(layout).values()):
        return [CASES]
    if layout.table.format:
        by_format = {trec.RUN.name: [RUN], trec.QRELS.name: [JUDGMENTS]}
        return _narrowed(layout, by_format.get(layout.table.format) or _by_numbers(layout, 0, 2))
    judged = [*score_columns(layout, Meaning.QUALITY), *graded_columns(layout)]
    others = score_columns(layout, Meaning.UNKNOWN, Meaning.COST)
    scores = [*judged, *(place for place in others if layout.names[place] != unnamed(0))]
    found = _of_classes(layout, scores, judged) or _of_rankings(layout, scores)
    if found is None:
        is_telling = any(not _having(layout, "score", "grade", among=[p]) for p in judged)
        if is_telling or named_scores(layout) or (judged and layout.named("query")):
            return [CASES]
        is_of_queries = scores and layout.named("query")
        kinds = _of_text(layout) or ([] if is_of_queries else [RUN, JUDGMENTS, PREDICTIONS])
        found = _Evidence(kinds, [])
    has_own_scores = RUN in found.kinds and (layout.hints.own_scores or layout.hints.judgments())
    if {*scores} - {*found.uses} and not has_own_scores:
        return [CASES, *found.kinds]
    return _narrowed(layout, found.kinds)


def holds_known_scores(layout: Layout) -> bool:
    return is_expected(layout) or bool(score_columns(layout, Meaning.QUALITY))


def _narrowed(layout: Layout, kinds: list[FileKind]) -> list[FileKind]:
    """A file's name counts only where its content leaves a doubt."""
    if len(kinds) == 1:
        return kinds
    named = [kind for kind in (*kinds, CASES) if _FILE_NAMES[kind].search(layout.source.name)]
    return named if len(named) == 1 else [*kinds, CASES]


def _by_numbers(layout: Layout, query: int, number: int) -> list[FileKind]:
    """Grades are whole, and only they are the same for two of a query's documents."""
    if layout.has_fractions(number):
        return [RUN]
    pairs = layout.sample.select(str(query), str(number))
    has_ties = pairs.explode(str(number)) if layout.holds_lists(number) else pairs
    return [JUDGMENTS] if has_ties.is_duplicated().any() else [RUN, JUDGMENTS]


def _having(layout: Layout, *roles: str, among: list[int] | None = None) -> list[int]:
    return [p for role in roles for p in (*layout.stated(role), *layout.named(role, among))]


def _has_results(layout: Layout) -> bool:
    """Beside its queries. A name such as app_url counts only where a query has several rows."""
    are_plain = any(
        layout.is_sure("document", p) or layout.is_sure("retrieved", p) or layout.holds_lists(p)
        for p in layout.free()
    )
    hinted = layout.named("document")
    return any(are_plain or (hinted and layout.has_repeats(p)) for p in layout.named("query")[:1])


def _of_classes(layout: Layout, scores: list[int], judged: list[int]) -> _Evidence | None:
    """A classifier's table may hold its features too, which are numbers and no scores."""
    truths = _having(layout, "actual")
    if not truths or _has_results(layout):
        return None
    guesses = [place for place in _having(layout, "predicted") if place not in truths]
    confidences = [p for p in scores if layout.has_fractions(p) and holds_shares(layout, p)]
    is_classed = layout.has_repeats(truths[0]) and truths[0] not in score_columns(
        layout, Meaning.QUALITY
    )
    own = [p for p in judged if not _having(layout, "actual", "predicted", "score", among=[p])]
    if guesses or (is_classed and confidences and not layout.named("query")):
        is_named = any(layout.is_sure("predicted", place) for place in guesses)
        is_plainly_a_classifiers = is_named and is_classed and not layout.named("query")
        uses = [place for place in scores if is_plainly_a_classifiers or place not in own]
        return _Evidence([PREDICTIONS], uses)
    return _Evidence([PREDICTIONS], []) if is_classed and layout.named("score") else None


def _of_rankings(layout: Layout, scores: list[int]) -> _Evidence | None:
    others = [p for p in layout.free() if p not in scores and not _is_a_setting(layout, p)]
    keys = [p for p in others if leaf(layout.names[p]) == KEY]
    queries = _having(layout, "query") or keys
    retrieved, relevant = (_having(layout, r, among=others) for r in ("retrieved", "relevant"))
    if not queries:
        return _Evidence([RUN], []) if retrieved and relevant else None
    has_a_list_a_row = retrieved and not layout.has_repeats(queries[0])
    unlikely = others if has_a_list_a_row else [*retrieved, *relevant]
    named = [
        place
        for place in _having(layout, "document", among=others)
        if layout.is_sure("document", place) or place not in unlikely
    ]
    documents = named or [place for place in keys if place != queries[0]]
    is_long = layout.has_repeats(queries[0]) or any(map(layout.holds_lists, documents))
    ranks, grades = _having(layout, "rank", "distance"), _having(layout, "grade")
    numbers = [*_having(layout, "score"), *ranks, *grades]
    if documents and (is_long or numbers or not scores):
        if ranks or (relevant and not grades) or (grades and {*numbers} - {*grades}):
            kinds = [RUN]
        elif grades and not layout.named("score"):
            kinds = [JUDGMENTS]
        else:
            number = [*numbers, *scores][:1]
            kinds = _by_numbers(layout, queries[0], number[0]) if number else [RUN, JUDGMENTS]
        return _Evidence(kinds, scores if is_long else numbers)
    if any(fit("retrieved", layout.names[p]) > fit("relevant", layout.names[p]) for p in retrieved):
        return _Evidence([RUN], [])
    if relevant:
        return _Evidence([JUDGMENTS], [])
    described = (*queries, *_having(layout, "slice", "system", "trial", "text"))
    has_unknown_ids = any(
        layout.holds_lists(place) or (is_long and not layout.named("trial"))
        for place in layout.free()
        if place not in described
        and not names_a_setting(layout.names[place])
        and key(layout.names[place]) not in ANSWERS
        and not (holds_scores(layout, place) and holds_shares(layout, place))
    )
    return _Evidence([RUN, JUDGMENTS], []) if has_unknown_ids else None


def _is_a_setting(layout: Layout, place: int) -> bool:
    """top_k is one, and chunk_id is not."""
    name = layout.names[place]
    is_a_number = layout.is_numeric(place) and not layout.holds_lists(place)
    return names_a_setting(name) and is_a_number and not is_id(name)


def _of_text(layout: Layout) -> list[FileKind]:
    """A table with one row for each ID, and with words beside it."""
    free, queries = layout.free(), layout.named("query")
    documents = [p for p in layout.named("document") if not layout.named("link", [p])]
    if len(free) < 2 or (queries and documents) or layout.has_repeats(free[0]):
        return []
    if not (
        any(_holds_words(layout, p) for p in free) or layout.named("slice") or layout.named("title")
    ):
        return []
    if queries:
        return [FileKind.QUERIES]
    if documents or layout.named("title"):
        return [FileKind.DOCUMENTS]
    return [FileKind.QUERIES, FileKind.DOCUMENTS]


def _holds_words(layout: Layout, place: int) -> bool:
    cells = layout.values(place)
    if layout.holds_lists(place) or looks_like_lists(cells[:1]):
        return False
    return sum(" " in cell for cell in cells) > len(cells) / 2
