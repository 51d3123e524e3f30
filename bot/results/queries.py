"""A run's queries, a page at a time."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.commands.requests import ListQueries
from bot.results.paging import Page
from bot.results.suites import Suite


@dataclass(frozen=True)
class ListedQuery:
    query: str
    answered: bool
    measures: Mapping[str, float | None]
    missed: tuple[str, ...]
    text: str | None = None
    change: float | None = None


@dataclass(frozen=True)
class QueriesPage:
    request: ListQueries
    suite: Suite
    page: Page
    by: str
    queries: tuple[ListedQuery, ...]
    titles: Mapping[str, str]
    against: int | None
    """The evaluation that the changes are from."""
