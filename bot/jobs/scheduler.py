"""Giving suites their turns, whichever door their requests came through."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from bot.jobs.child import Children
from bot.jobs.pools import BoundedPool

T = TypeVar("T")


class Scheduler:
    """A suite's requests wait for each other first, so that no suite takes every worker."""

    def __init__(self, children: Children) -> None:
        self.children = children
        self._quick = BoundedPool("work", threads=12, most_waiting=20_000, for_one_key=2)
        self._slow = BoundedPool("analysis", threads=4, most_waiting=100, for_one_key=1)

    def submit(self, work: Callable[[], T | Future[T]], suite: str, is_slow: bool) -> Future[T]:
        """Slow work waits for a child process. Raises Unavailable if too much is waiting."""
        pool = self._slow if is_slow else self._quick
        return pool.submit(work, suite.casefold())

    def finish(self) -> None:
        """Completes the work in hand."""
        self._quick.finish()
        self._slow.finish()
