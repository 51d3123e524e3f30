"""Telling a run from judgments and from predictions, when nobody says which a file is."""

import re

from bot.commands.inputs import FileKind
from bot.errors import EvalbotError, Question, Refusal
from bot.files.cases import holds_counts, holds_only_scores
from bot.files.hints import Hints, HoldsCases
from bot.files.id_lists import looks_like_lists
from bot.files.layout import Layout
from bot.files.listing_roles import WrongWayRound
from bot.files.read import read_judgments, read_predictions, read_run, table_in
from bot.files.source import Source, unpacked

_NAMES = {
    FileKind.QUERIES: re.compile(r"quer|topic|question", re.I),
    FileKind.DOCUMENTS: re.compile(r"doc|corpus|collection|product|passage", re.I),
    FileKind.CASES: re.compile(r"case", re.I),
    FileKind.PREDICTIONS: re.compile(r"pred|classif", re.I),
    FileKind.JUDGMENTS: re.compile(r"qrel|judge?ment|gold|truth|relevan|label|rating", re.I),
    FileKind.RUN: re.compile(r"(?<![a-z])runs?(?![a-z])|result|retriev|ranking", re.I),
}


def kinds_of(source: Source, hints: Hints) -> list[FileKind]:
    """Each that the file can be read as. Its name counts only where its content leaves a doubt."""
    try:
        return _kinds_of(source, hints)
    except HoldsCases:
        return [FileKind.CASES]


def _kinds_of(source: Source, hints: Hints) -> list[FileKind]:
    if kinds := _kinds_of_text(source, hints):
        return _by_name(source, kinds)
    problems: dict[FileKind, EvalbotError] = {}
    run = judgments = None
    try:
        read_predictions(source, hints)
        return [FileKind.PREDICTIONS]
    except (Refusal, Question) as problem:
        problems[FileKind.PREDICTIONS] = problem
    try:
        run, included, _ = read_run(source, hints)
        if included:
            return [FileKind.RUN]
    except (Refusal, Question) as problem:
        problems[FileKind.RUN] = problem
    try:
        judgments, _ = read_judgments(source, hints)
    except (Refusal, Question) as problem:
        problems[FileKind.JUDGMENTS] = problem
    if run and judgments:
        grades = {grade for each in judgments.values() for grade in each.values()}
        if not all(grade.is_integer() for grade in grades):
            return [FileKind.RUN]
        return (
            [FileKind.JUDGMENTS]
            if run.ties
            else _by_name(source, [FileKind.RUN, FileKind.JUDGMENTS])
        )
    if run or judgments:
        other = problems[FileKind.JUDGMENTS if run else FileKind.RUN]
        if isinstance(other, Question) and not run:
            return _by_name(source, [FileKind.RUN, FileKind.JUDGMENTS])
        return [FileKind.RUN if run else FileKind.JUDGMENTS]
    # A question about its columns is asked once it is known what the file is.
    if open_to := [kind for kind in problems if isinstance(problems[kind], Question)]:
        return _by_name(source, open_to)
    raise min(
        (problems[FileKind.RUN], problems[FileKind.JUDGMENTS]),
        key=lambda each: isinstance(each, WrongWayRound),
    )


def _kinds_of_text(source: Source, hints: Hints) -> list[FileKind]:
    """A table with one row for each ID, with words beside it, and with no other IDs or classes."""
    try:
        with unpacked(source) as source:
            layout = Layout(
                source, table_in(source, FileKind.QUERIES, hints), FileKind.QUERIES, hints
            )
    except Refusal:
        return []
    if holds_counts(layout) or holds_only_scores(layout):
        return [FileKind.CASES]
    free, queries = layout.free(), layout.named("query")
    documents = [p for p in layout.named("document") if not layout.named("link", [p])]
    is_scored = any(map(layout.named, ("retrieved", "relevant", "predicted", "score", "rank")))
    if len(free) < 2 or is_scored or (queries and documents):
        return []
    ids = layout.values(free[0])
    has_words = any(_holds_words(layout, place) for place in free)
    if len({*ids}) < len(ids) or not (has_words or layout.named("slice") or layout.named("title")):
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


def _by_name(source: Source, kinds: list[FileKind]) -> list[FileKind]:
    named = [kind for kind in kinds if _NAMES[kind].search(source.name)]
    return named if len(named) == 1 else kinds
