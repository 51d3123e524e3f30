"""What is done by the calendar: queueing the weekly digests, and forgetting old jobs."""

import datetime as dt
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from bot.actions.service import Store
from bot.alerts.digest import last_due, queue_digests
from bot.errors import expected
from bot.store.queue import backlog, forget_finished
from bot.telemetry import JOB_BACKLOG

_TICK_SECONDS = 5


@contextmanager
def ticking(store: Store) -> Iterator[None]:
    stopping = threading.Event()
    thread = threading.Thread(target=_tick_until, args=(store, stopping), name="clock")
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def _tick_until(store: Store, stopping: threading.Event) -> None:
    queued: dt.datetime | None = None
    swept: dt.date | None = None
    while not stopping.is_set():
        now = store.settings.now()
        try:
            JOB_BACKLOG.set(backlog(store.database))
            if (due := last_due(store.settings, now)) and due != queued:
                queue_digests(store, due)
                queued = due
            if now.date() != swept:
                forget_finished(store.database)
                swept = now.date()
        except Exception as error:
            expected(error)
        stopping.wait(_TICK_SECONDS)
