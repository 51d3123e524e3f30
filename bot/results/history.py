"""A suite's evaluations, a page at a time."""

import datetime as dt
from dataclasses import dataclass

from bot.commands.requests import History
from bot.results.evaluation import Evaluation
from bot.results.paging import Page
from bot.results.suites import Author, Suite


@dataclass(frozen=True)
class Change:
    """Something that someone did to a suite, other than recording."""

    at: dt.datetime
    author: Author
    what: str


@dataclass(frozen=True)
class HistoryPage:
    request: History
    suite: Suite
    page: Page
    evaluations: tuple[Evaluation, ...]
    changes: tuple[Change, ...]
