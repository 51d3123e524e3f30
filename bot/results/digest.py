"""The weekly digest."""

from dataclasses import dataclass

from bot.results.overview import SuiteSummary


@dataclass(frozen=True)
class Digest:
    suites: tuple[SuiteSummary, ...]
    """Worst first."""
