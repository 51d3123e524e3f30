"""The answer to "may this ship?"."""

from dataclasses import dataclass

from bot.results.evaluation import Evaluation


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    reason: str


@dataclass(frozen=True)
class GateResult:
    evaluation: Evaluation
    checks: tuple[Check, ...]
    reference: int | None = None

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)
