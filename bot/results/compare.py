"""The answer to "is that difference real?"."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.metrics.significance import Test, Verdict
from bot.results.cases import Cases
from bot.results.evaluation import Evaluation
from bot.results.slices import Causes


@dataclass(frozen=True)
class MeasureChange:
    before: float | None
    after: float | None
    system: float | None = None
    """The change less the judgments' part. The test is of this."""
    from_judgments: float | None = None
    test: Test | None = None
    wins: int | None = None
    ties: int | None = None
    losses: int | None = None

    @property
    def change(self) -> float | None:
        return None if self.before is None or self.after is None else self.after - self.before


@dataclass(frozen=True)
class Comparison:
    before: Evaluation
    after: Evaluation
    verdict: Verdict
    against_baseline: bool = False
    asked: tuple[str, ...] | None = None
    deciding: tuple[str, ...] = ()
    moved: tuple[str, ...] = ()
    measures: Mapping[str, MeasureChange] = field(default_factory=dict)
    relabelled: bool = False
    needed: int | None = None
    """About how many queries or items would settle an unclear verdict."""
    cases: Cases | None = None
    """None unless the two could be paired."""
    causes: Causes = Causes()
    within: str | None = None
