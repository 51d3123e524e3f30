"""A suite's variants, ranked."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Final, Literal

from bot.commands.requests import Leaderboard
from bot.metrics.significance import Verdict
from bot.values.evaluation import Evaluation
from bot.values.suites import Suite
from bot.verbs.base.paging import Page

REFERENCE: Final = "reference"


@dataclass(frozen=True)
class RankedVariant:
    rank: int
    evaluation: Evaluation
    measures: Mapping[str, float | None]
    """Under the suite's newest judgments."""
    verdict: Verdict | Literal["reference"]
    """Against the reference, after correction for the number of variants."""
    p: float | None
    like_the_best: bool
    """Nothing shows it to be worse than the first."""
    alone: Verdict | None = None
    """What `compare` says of it and the reference."""


@dataclass(frozen=True)
class RankedVariants:
    request: Leaderboard
    suite: Suite
    measures: tuple[str, ...]
    """The first orders the rows."""
    rows: tuple[RankedVariant, ...]
    """All of them, on whichever page."""
    page: Page
    params: tuple[str, ...]
    """The names of those that vary."""
    left_out: tuple[str, ...]
    shared: str | None
    """How many cases all were scored on, in words, if that left some out."""

    @cached_property
    def reference(self) -> RankedVariant:
        return next(each for each in self.rows if each.verdict == REFERENCE)

    @property
    def on_its_page(self) -> tuple[RankedVariant, ...]:
        return self.rows[self.page.offset : self.page.offset + self.page.size]

    def params_of(self, variant: RankedVariant) -> dict[str, str]:
        """Those of its params that vary."""
        its_own = variant.evaluation.params
        return {name: its_own[name] for name in self.params if name in its_own}
