"""The JSON of a gate, and its exit status."""

from collections.abc import Mapping, Sequence
from typing import Literal

from bot.errors import Unavailable
from bot.verbs.base.json import Answer, Json
from bot.verbs.base.keys import (
    CaseJson,
    ParamChangeJson,
    SliceChangeJson,
    WordChangeJson,
    losers_and_gainers,
    params_json,
    slices_json,
)
from bot.verbs.base.views import exit_status_of, json_of
from bot.verbs.gate.result import GateResult
from bot.verbs.record.json import EvaluationJson, evaluation_json


class CheckJson(Json):
    name: str
    passed: bool
    reason: str
    measure: str | None


class GateJson(Answer):
    kind: Literal["gate"]
    passed: bool
    reasons: Sequence[str]
    checks: Sequence[CheckJson]
    reference: int | None
    baseline: int | None
    unchecked: Sequence[str]
    limits: Mapping[str, float]
    losers: Sequence[CaseJson]
    slices: Sequence[SliceChangeJson]
    word: WordChangeJson | None
    params: Mapping[str, ParamChangeJson]
    evaluation: EvaluationJson


@json_of.register
def gate_json(gate: GateResult) -> GateJson:
    losers, _ = losers_and_gainers(gate.cases)
    return GateJson(
        kind="gate",
        passed=gate.passed,
        reasons=[check.reason for check in gate.checks if not check.passed],
        checks=[CheckJson.model_validate(check) for check in gate.checks],
        reference=gate.reference.id if gate.reference else None,
        baseline=gate.baseline,
        unchecked=gate.unchecked,
        limits=gate.limits,
        losers=losers,
        slices=slices_json(gate.causes),
        word=WordChangeJson.or_null(gate.causes.word),
        params=params_json(gate.params),
        evaluation=evaluation_json(gate.evaluation),
    )


@exit_status_of.register
def gate_exit_status(gate: GateResult) -> int:
    if gate.evaluation.lost:
        return Unavailable.exit_status
    return 0 if gate.passed else 1
