"""A thread pool whose queue has an end, and which no one suite can fill with its waiting."""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

from bot.errors import Unavailable
from bot.translation import say

T = TypeVar("T")
_Task: TypeAlias = tuple[Callable[[], Any], Future[Any]]
_KEYS_TO_FILL = 3


def ready(value: T) -> Future[T]:
    """For what needs no waiting, where others may."""
    future: Future[T] = Future()
    future.set_result(value)
    return future


class BoundedPool:
    """Work with the same key takes at most `for_one_key` threads, and has `most_waiting` places."""

    def __init__(self, name: str, threads: int, most_waiting: int, for_one_key: int) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._most, self._for_one_key = for_one_key + most_waiting, for_one_key
        self._held: Counter[str] = Counter()
        self._waiting: dict[str, deque[_Task]] = defaultdict(deque)
        self._changed = threading.Condition()

    def submit(self, work: Callable[[], T | Future[T]], key: str = "") -> Future[T]:
        """Work may hand itself on to another pool, by returning that pool's future."""
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()  # It is done whether or not anyone waits.
        with self._changed:
            if self._held[key] >= self._most or self._held.total() >= _KEYS_TO_FILL * self._most:
                raise Unavailable(say("Too many commands are waiting. Try again shortly."))
            self._held[key] += 1
            if self._held[key] > self._for_one_key:
                self._waiting[key].append((work, future))
            else:
                self._pool.submit(self._run, key, work, future)
        return future

    def finish(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._held)
        self._pool.shutdown()

    def _run(self, key: str, work: Callable[[], Any], future: Future[Any]) -> None:
        try:
            _settle(future, work)
        finally:
            with self._changed:
                self._held -= Counter([key])
                if self._waiting[key]:
                    next_work, its_future = self._waiting[key].popleft()
                    self._pool.submit(self._run, key, next_work, its_future)
                else:
                    del self._waiting[key]
                self._changed.notify_all()


def _settle(future: Future[Any], work: Callable[[], Any]) -> None:
    try:
        result = work()
    except Exception as error:
        future.set_exception(error)
        return
    if isinstance(result, Future):
        result.add_done_callback(lambda done: _settle(future, done.result))
    else:
        future.set_result(result)
