"""The answer to "may this ship?"."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.values.cases import CaseChanges
from bot.values.evaluation import Evaluation
from bot.values.params import ParamChange, changed_params
from bot.values.slices import Causes


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    reason: str
    measure: str | None = None


@dataclass(frozen=True)
class GateResult:
    evaluation: Evaluation
    checks: tuple[Check, ...]
    reference: Evaluation | None = None
    cases: CaseChanges | None = None
    """If it failed: its cases against the reference's."""
    causes: Causes = Causes()
    levels: Mapping[str, tuple[float | None, float | None]] = field(default_factory=dict)
    """Each measure in the reference and in the evaluation, like for like."""
    limits: Mapping[str, float] = field(default_factory=dict)
    unchecked: tuple[str, ...] = ()
    """Falls that its floors and ceilings let through."""
    baseline: int | None = None
    within: str | None = None

    @property
    def params(self) -> Mapping[str, ParamChange]:
        if self.reference is None:
            return {}
        return changed_params(self.reference.params, self.evaluation.params)

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)
