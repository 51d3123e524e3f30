"""The work of adding to a suite's judgments."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.commands.requests import Judge
from bot.metrics.text import DocumentText
from bot.values.evaluation import Evaluation
from bot.values.people import Author
from bot.values.suites import Suite


@dataclass(frozen=True)
class Unjudged:
    query: str
    document: str
    rank: int
    text: str | None = None
    """The query's."""
    about: DocumentText = DocumentText()


@dataclass(frozen=True)
class SoFar:
    """The comparison, under the grades that there are by now."""

    measure: str
    before: float
    after: float
    p: float | None


@dataclass(frozen=True)
class Judging:
    suite: Suite
    runs: tuple[int, ...]
    depth: int
    level: float
    offered: tuple[Unjudged, ...]
    remaining: int
    pending: int
    request: Judge
    scale: Mapping[float, str | None]
    """The suite's grades, best first, each with its word if it has one."""
    so_far: SoFar | None
    is_settling: bool
    """It offers what could settle a comparison, and not one query after another."""
    just_done: str = ""


@dataclass(frozen=True)
class Relabelled:
    suite: Suite
    version: int
    graders: Mapping[Author, int]
    disputed: tuple[str, ...]
    runs: tuple[tuple[Evaluation, Mapping[str, float | None]], ...]
    """Each evaluation as stored, with its scores under the new version."""
    queries: tuple[int, int]
    """How many of the newest run's are scored, and how many it has."""
    of_the_top: tuple[str, ...]
    """The measures to show, if the usual ones reach below all that has been graded."""
