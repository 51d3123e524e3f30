"""The server's work of a size that a user chooses, which is done in child processes."""

import contextvars
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, Self, TypeVar

from bot.commands.verbs import Request
from bot.logs import log_to_stderr
from bot.memory import Child, StartMethod, send_outcome
from bot.service import Service
from bot.settings import Settings
from bot.store.receipts import Receipt
from bot.values.people import Asker
from bot.verbs.base import families

R = TypeVar("R")

IDLE_SECONDS = 60
"""Long enough for someone to read a card and click on it."""
_MOST_KEPT_BYTES = 256 * 2**20
"""A child that has read a small file holds about 160 MiB, most of it libraries."""
_MOST_KEPT_SHARE_OF_CAP = 0.25
"""What a child still holds counts against the cap of its next request."""

_PRELOADED = [
    "bot.jobs.child",
    "bot.api.commands",
    "bot.slack.deliveries",
    *families.every_module(),
    "scipy.special",
    "sqlalchemy.dialects.sqlite",
    "sqlalchemy.dialects.postgresql.psycopg",
    "psycopg",
]
"""Loaded once, by the process that each child is a copy of. polars would not survive a copy."""


@dataclass(frozen=True)
class _Idle:
    child: Child
    since: float


class Children:
    """Each does one piece of work at a time, and is kept until it has grown or gone idle."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._most_kept_bytes = min(
            _MOST_KEPT_BYTES, _MOST_KEPT_SHARE_OF_CAP * settings.max_memory_bytes
        )
        self._idle: list[_Idle] = []
        self._is_closed = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """A child that is still at work ends once it has answered."""
        with self._lock:
            self._is_closed = True
        self.end_idle(seconds=0)

    def run(self, work: Callable[[Service], R]) -> R:
        """Returns or raises what `work` does. It must be picklable."""
        child = self._kept_child() or self._new_child()
        try:
            result: R = child.ask(work)
        finally:
            self._keep_or_end(child)
        return result

    def answer(
        self,
        request: Request,
        asker: Asker,
        receipt: Receipt | None,
        reply_to: Mapping[str, Any] | None = None,
    ) -> object:
        """Like `Service.answer`."""
        return self.run(
            partial(
                Service.answer, request=request, asker=asker, receipt=receipt, reply_to=reply_to
            )
        )

    def end_idle(self, seconds: float) -> None:
        """Ends those that have had no work for so long."""
        with self._lock:
            cutoff = time.monotonic() - seconds
            ending = [each for each in self._idle if each.since <= cutoff]
            self._idle = [each for each in self._idle if each.since > cutoff]
        for each in ending:
            each.child.close()

    def _kept_child(self) -> Child | None:
        """The last to have worked, so that those left from a busy moment go idle."""
        while True:
            with self._lock:
                if not self._idle:
                    return None
                child = self._idle.pop().child
            if child.can_be_asked():
                return child
            child.close()

    def _new_child(self) -> Child:
        start: StartMethod = "spawn"
        if "forkserver" in multiprocessing.get_all_start_methods():
            start = "forkserver"
            multiprocessing.set_forkserver_preload(_PRELOADED)
        return Child(partial(_serve, self._settings), self._settings.max_memory_bytes, start)

    def _keep_or_end(self, child: Child) -> None:
        if child.can_be_asked() and child.resident_bytes() <= self._most_kept_bytes:
            with self._lock:
                if not self._is_closed:
                    self._idle.append(_Idle(child, time.monotonic()))
                    return
        child.close()


def _serve(settings: Settings, connection: Connection) -> None:
    """A child's whole life, which ends when the server hangs up."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)  # A stopping server waits for the work in hand.
    if hasattr(os, "nice"):
        os.nice(10)
    log_to_stderr(settings.log_level, structured=True)
    with Service(settings) as service, suppress(EOFError, ConnectionError):
        while True:
            gc.freeze()  # So that the collection below walks only what one request made.
            # In a context of its own, no request inherits another's language.
            contextvars.Context().run(send_outcome, connection, partial(connection.recv(), service))
            # polars numbers categories for the whole process, until no column of them is left.
            gc.collect()
