"""A recording command's input, read into memory and ready to be scored."""

from collections import Counter
from dataclasses import dataclass
from typing import TypeAlias

from bot.commands.inputs import (
    Attached,
    Classes,
    Input,
    Lists,
    PredictionsFile,
    Queries,
    RunFiles,
    grades_of,
)
from bot.errors import Refusal
from bot.files.reader import Reader
from bot.metrics.counts import Counts
from bot.metrics.predictions import Predictions
from bot.metrics.ranking import Judgments
from bot.metrics.run import Run, run_of
from bot.phrases import quoted
from bot.results.scores import Kind


@dataclass(frozen=True)
class JudgedRun:
    run: Run
    judgments: Judgments | None
    """None: the suite's newest."""


LoadedInput: TypeAlias = Counts | Lists | JudgedRun | Predictions


def load(given: Input, reader: Reader) -> LoadedInput:
    match given:
        case Classes():
            return Predictions(given.actual, given.predicted, None, given.ids, given.texts)
        case PredictionsFile():
            return reader.predictions(given.predictions)
        case RunFiles():
            judgments = reader.judgments(given.judgments) if given.judgments else None
            run, included = reader.run(given.run)
            return JudgedRun(run, judgments or included)
        case Queries():
            return _judged_run(given)
        case Attached():
            raise TypeError("attached files are sorted before they are loaded")
    return given


def kind_of(given: Input) -> Kind:
    if isinstance(given, RunFiles | Queries):
        return Kind.RUN
    return Kind.PREDICTIONS if isinstance(given, PredictionsFile) else Kind.TYPED


def may_need_judgments(given: Input) -> bool:
    """Like `needs_judgments`, before any file has been opened."""
    if isinstance(given, RunFiles):
        return given.judgments is None
    return isinstance(given, Lists) and given.relevant is None


def needs_judgments(loaded: LoadedInput) -> bool:
    """Whether only the suite's saved judgments can score it."""
    if isinstance(loaded, Lists):
        return loaded.relevant is None
    return isinstance(loaded, JudgedRun) and loaded.judgments is None


def _judged_run(given: Queries) -> JudgedRun:
    times = Counter(query for query, _ in given.lists)
    if twice := [query for query in times if times[query] > 1]:
        raise Refusal(f"The query {quoted(twice[0])} is given twice.")
    run = run_of({query: lists.retrieved for query, lists in given.lists})
    judgments = {
        q: grades_of(each.relevant) for q, each in given.lists if each.relevant is not None
    }
    return JudgedRun(run, judgments or None)
