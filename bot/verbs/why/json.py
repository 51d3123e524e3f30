"""The JSON of an explanation."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from bot.analysis.why import Explanation
from bot.metrics.drift_status import State
from bot.values.evaluation import Evaluation
from bot.verbs.base.json import Answer, Json
from bot.verbs.base.keys import (
    CaseJson,
    OverlapJson,
    ParamChangeJson,
    QueryChangeJson,
    SliceChangeJson,
    VanishedJson,
    WordChangeJson,
    losers_and_gainers,
    params_json,
    slices_json,
)
from bot.verbs.base.views import json_of


class MistakeChangeJson(Json):
    before: float
    since: float
    grew: bool


class ExplanationJson(Answer):
    kind: Literal["explanation"]
    suite: str
    newest: int | None
    reference: int | None
    baseline: int | None
    state: State
    onset: int | None
    onset_note: str | None
    onset_author: str | None
    measure: str
    usual: float | None
    system: float | None
    noise: float | None
    labels: float | None
    judgments_changed_at: Sequence[int]
    queries: Sequence[QueryChangeJson]
    losers: Sequence[CaseJson]
    gainers: Sequence[CaseJson]
    slices: Sequence[SliceChangeJson]
    word: WordChangeJson | None
    overlap: OverlapJson | None
    vanished: VanishedJson | None
    slice: str | None
    gradual: bool
    params: Mapping[str, ParamChangeJson]
    mistakes: Mapping[str, MistakeChangeJson]


@json_of.register
def explanation_json(found: Explanation) -> ExplanationJson:
    episode = found.drift.episode
    losers, gainers = losers_and_gainers(found.items)
    return ExplanationJson(
        kind="explanation",
        suite=found.newest.suite.name,
        newest=found.newest.id,
        reference=found.sound,
        baseline=found.baseline.id if found.baseline else None,
        state=found.drift.state,
        **_onset_keys(found.onset),
        measure=found.measure,
        usual=found.usual,
        system=found.system,
        noise=found.noise,
        labels=found.from_judgments[found.measure] if found.from_judgments else None,
        judgments_changed_at=found.relabelled_at,
        queries=[QueryChangeJson.model_validate(each) for each in found.queries],
        losers=losers,
        gainers=gainers,
        slices=slices_json(found.causes),
        word=WordChangeJson.or_null(found.causes.word),
        overlap=OverlapJson.or_null(found.turnover.overlap),
        vanished=VanishedJson.or_null(found.turnover.vanished),
        slice=found.request.slice or found.drift.slice,
        params=params_json(found.params),
        gradual=episode is not None and episode.gradual,
        mistakes={
            cell: MistakeChangeJson.model_validate(each) for cell, each in found.mistakes.items()
        },
    )


def _onset_keys(onset: Evaluation | None) -> dict[str, Any]:
    if onset is None:
        return dict.fromkeys(("onset", "onset_note", "onset_author"))
    return {"onset": onset.id, "onset_note": onset.note, "onset_author": onset.author.name}
