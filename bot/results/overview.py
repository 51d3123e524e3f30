"""Every suite, with where it stands."""

from dataclasses import dataclass

from bot.results.evaluation import Evaluation
from bot.results.paging import Page
from bot.results.suites import Suite


@dataclass(frozen=True)
class SuiteSummary:
    suite: Suite
    evaluations: int
    recent: tuple[Evaluation, ...]
    """The last few of its main series, oldest first."""


@dataclass(frozen=True)
class SuitesPage:
    page: Page
    suites: tuple[SuiteSummary, ...]
