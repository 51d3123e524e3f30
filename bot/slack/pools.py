"""A thread pool whose queue has an end."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from bot.errors import Unavailable

T = TypeVar("T")


class BoundedPool:
    def __init__(self, name: str, threads: int, most_waiting: int) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._room = threading.BoundedSemaphore(threads + most_waiting)

    def submit(self, work: Callable[[], T]) -> Future[T]:
        if not self._room.acquire(blocking=False):
            raise Unavailable("Too many commands are waiting. Try again shortly.")
        future = self._pool.submit(work)
        future.add_done_callback(lambda _: self._room.release())
        return future

    def finish(self) -> None:
        self._pool.shutdown()
