"""The JSON of an evaluation, and its exit status."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, TypeAlias

from pydantic import Field

from bot.errors import Unavailable
from bot.metrics.counts import Counts
from bot.metrics.drift_status import DriftStatus, State
from bot.metrics.intervals import Interval
from bot.metrics.measures import measure
from bot.values.evaluation import Evaluation, Saving
from bot.values.scores import CaseSummary, ClassDetails
from bot.verbs.base.json import Answer, Json, Measures, Moment
from bot.verbs.base.keys import ReadingJson, SeriesJson, readings_json, series_keys
from bot.verbs.base.views import exit_status_of, json_of

_IS_IT_TRAFFIC = (
    "It has dropped if its cases are traffic, but not if they are a test set. Say which with "
    "traffic=yes or traffic=no."
)


class CountsJson(Json):
    tp: int
    fp: int | None
    fn: int | None
    tn: int | None


class DriftJson(Json):
    state: State | None
    onset: int | None
    measure: str | None
    usual: float | None
    change: float | None
    noise: float | None
    slice: str | None
    gradual: bool
    unconfirmed: bool
    unchecked: Sequence[str]
    asks_traffic: bool


class OtherEvaluationJson(Json):
    id: int
    measures: Measures


class SliceScoresJson(Json):
    size: int
    measures: Measures


class ThresholdJson(Json):
    threshold: float = Field(validation_alias="score")
    precision: float
    recall: float
    f1: float


ClassJson: TypeAlias = Mapping[str, CountsJson | float | None]
"""A class's `counts`, and beside them each of its measures."""


class EvaluationJson(Answer, SeriesJson):
    kind: Literal["evaluation"]
    id: int | None
    saved: bool
    deleted: bool
    suite: str
    private: bool
    at: Moment
    author: str
    note: str | None
    commit: str | None
    link: str | None
    params: Mapping[str, str]
    judgments: int | None
    own_judgments: bool
    replaces: int | None
    counts: CountsJson
    measures: Measures
    intervals: Mapping[str, Interval]
    warnings: Sequence[str]
    reading: Sequence[ReadingJson]
    drift: DriftJson
    previous: OtherEvaluationJson | None
    reference: OtherEvaluationJson | None
    slice: str | None
    slices: Mapping[str, SliceScoresJson]

    # Of a run, or of any other cases
    queries: int | None = None
    unanswered: int | None = None
    unmatched: bool | None = None
    waiting: Sequence[str] | None = None
    per_query: Mapping[str, Measures] | None = None

    # Of cases that are no run's
    trials: int | None = None

    # Of lists
    found: Sequence[str] | None = None
    missed: Sequence[str] | None = None
    wrong: Sequence[str] | None = None

    # Of a classifier
    items: int | None = None
    unlabelled: int | None = None
    positive: str | None = None
    classes: Mapping[str, ClassJson] | None = None
    macro: Measures | None = None
    micro: Measures | None = None
    curve: Sequence[ThresholdJson] | None = None
    best: ThresholdJson | None = None


@json_of.register
def evaluation_json(evaluation: Evaluation) -> EvaluationJson:
    scores = evaluation.scores
    warnings = [*scores.warnings, *scores.remarks]
    if evaluation.drift and evaluation.drift.asks_traffic:
        warnings.append(_IS_IT_TRAFFIC)
    if evaluation.trouble:
        warnings.append(evaluation.trouble)
    found = EvaluationJson(
        kind="evaluation",
        id=evaluation.id,
        saved=evaluation.id is not None,
        deleted=evaluation.saving is Saving.DELETED,
        suite=evaluation.suite.name,
        private=evaluation.suite.private,
        at=evaluation.at,
        author=evaluation.author.name,
        note=evaluation.note,
        commit=evaluation.commit,
        link=evaluation.link,
        params=evaluation.params,
        **series_keys(evaluation.series),
        judgments=evaluation.judgments,
        own_judgments=evaluation.own_judgments,
        replaces=evaluation.replaces,
        counts=CountsJson.model_validate(scores.counts),
        measures=scores.measures,
        intervals=scores.intervals,
        warnings=warnings,
        reading=readings_json(scores.readings),
        drift=_drift_json(evaluation.drift),
        previous=OtherEvaluationJson.or_null(evaluation.previous),
        reference=OtherEvaluationJson.or_null(evaluation.reference),
        slice=evaluation.within,
        slices={
            name: SliceScoresJson.model_validate(each) for name, each in evaluation.slices.items()
        },
    )
    if scores.run:
        found.queries = scores.run.queries
        found.unanswered = scores.run.unanswered
        found.waiting = scores.run.waiting
        found.unmatched = scores.run.unmatched
    if evaluation.by_case:
        found.per_query = evaluation.by_case
    if scores.lists:
        found.found = scores.lists.found
        found.missed = scores.lists.missed
        found.wrong = scores.lists.wrong
    if scores.cases:
        found.unlabelled = scores.unlabelled
        _add_cases(found, scores.cases)
    if scores.classes:
        _add_classes(found, scores.classes)
    return found


def _drift_json(drift: DriftStatus | None) -> DriftJson:
    """An evaluation that was not saved has no state."""
    if drift is None:
        return _drift_json(DriftStatus()).model_copy(update={"state": None})
    found = DriftJson(
        state=drift.state,
        onset=drift.onset,
        measure=None,
        usual=None,
        change=None,
        noise=None,
        slice=drift.slice,
        gradual=False,
        unconfirmed=drift.unconfirmed is not None,
        unchecked=drift.unchecked,
        asks_traffic=drift.asks_traffic,
    )
    if episode := drift.episode:
        found.measure, found.usual, found.change = episode.measure, episode.usual, episode.change
        found.noise, found.gradual = episode.noise, episode.gradual
    return found


def _classes_json(classes: Mapping[str, Counts], names: Collection[str]) -> dict[str, ClassJson]:
    found: dict[str, ClassJson] = {}
    for label, counts in classes.items():
        measures = {name: measure(name).of(counts) for name in names}
        found[label] = {"counts": CountsJson.model_validate(counts), **measures}
    return found


def _add_cases(found: EvaluationJson, cases: CaseSummary) -> None:
    found.queries = found.items = cases.size
    found.unanswered, found.waiting, found.unmatched = 0, (), False
    found.trials = cases.trials
    if cases.micro:
        found.micro = cases.micro
        found.macro = cases.macro
    if cases.labels:
        found.classes = _classes_json(cases.labels, cases.macro)


def _add_classes(found: EvaluationJson, details: ClassDetails) -> None:
    found.positive = details.positive
    if details.best:
        found.curve = [ThresholdJson.model_validate(each) for each in details.curve]
        found.best = ThresholdJson.model_validate(details.best)


@exit_status_of.register
def evaluation_exit_status(evaluation: Evaluation) -> int:
    return Unavailable.exit_status if evaluation.lost else 0
