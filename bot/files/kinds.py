"""Telling a run from judgments and from predictions, when nobody says which a file is."""

import re

from bot.commands.inputs import FileKind
from bot.errors import EvalbotError, Question, Refusal
from bot.files.hints import Hints
from bot.files.listing import WrongWayRound
from bot.files.read import read_judgments, read_predictions, read_run
from bot.files.source import Source

_NAMES = {
    FileKind.PREDICTIONS: re.compile(r"pred|classif", re.I),
    FileKind.JUDGMENTS: re.compile(r"qrel|judge?ment|gold|truth|relevan|label|rating", re.I),
    FileKind.RUN: re.compile(r"(?<![a-z])runs?(?![a-z])|result|retriev|ranking", re.I),
}


def kinds_of(source: Source, hints: Hints) -> list[FileKind]:
    """Each that the file can be read as. Its name counts only where its content leaves a doubt."""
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
    if open_to := [kind for kind in FileKind if isinstance(problems[kind], Question)]:
        return _by_name(source, open_to)
    raise min(
        (problems[FileKind.RUN], problems[FileKind.JUDGMENTS]),
        key=lambda each: isinstance(each, WrongWayRound),
    )


def _by_name(source: Source, kinds: list[FileKind]) -> list[FileKind]:
    named = [kind for kind in kinds if _NAMES[kind].search(source.name)]
    return named if len(named) == 1 else kinds
