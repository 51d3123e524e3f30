"""Telling a run from judgments and from predictions, when nobody says which a file is."""

import re
from contextlib import suppress

from bot.commands.inputs import FileKind
from bot.errors import Refusal
from bot.files.read import WrongWayRound, read_judgments, read_predictions, read_run
from bot.files.source import Source

_NAMES = {
    FileKind.JUDGMENTS: re.compile(r"qrel|judge?ment|gold|truth|relevan|label|rating", re.I),
    FileKind.RUN: re.compile(r"(?<![a-z])runs?(?![a-z])|result|retriev|ranking", re.I),
}


def kinds_of(source: Source) -> list[FileKind]:
    """Each that the file can be read as. Its name counts only where its content leaves a doubt."""
    refusals: list[Refusal] = []
    run = judgments = None
    with suppress(Refusal):
        read_predictions(source)
        return [FileKind.PREDICTIONS]
    try:
        run, included = read_run(source)
        if included:
            return [FileKind.RUN]
    except Refusal as refusal:
        refusals.append(refusal)
    try:
        judgments = read_judgments(source)
    except Refusal as refusal:
        refusals.append(refusal)

    if judgments is None or run is None:
        if len(refusals) == 2:
            raise min(refusals, key=lambda each: isinstance(each, WrongWayRound))
        return [FileKind.RUN if run else FileKind.JUDGMENTS]
    grades = {grade for each in judgments.values() for grade in each.values()}
    if not all(grade.is_integer() for grade in grades):
        return [FileKind.RUN]
    if run.ties:
        return [FileKind.JUDGMENTS]
    named = [kind for kind, pattern in _NAMES.items() if pattern.search(source.name)]
    return named if len(named) == 1 else [FileKind.RUN, FileKind.JUDGMENTS]
