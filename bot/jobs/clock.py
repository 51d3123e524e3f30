"""What is done by the calendar: queueing reports, and forgetting what is old."""

import datetime as dt
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from bot.alerts.reports import last_due, queue_reports
from bot.errors import handle_error
from bot.jobs.child import IDLE_SECONDS, Children
from bot.scratch import sweep
from bot.service import Service
from bot.store.journal import forget_old_changes
from bot.store.queue import backlog, forget_finished
from bot.store.receipts import forget_old_receipts
from bot.telemetry import JOB_BACKLOG

_TICK_SECONDS = 5


@contextmanager
def ticking(service: Service, children: Children) -> Iterator[None]:
    stopping = threading.Event()
    thread = threading.Thread(target=_tick_until, args=(service, children, stopping), name="clock")
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def _tick_until(service: Service, children: Children, stopping: threading.Event) -> None:
    queued: dict[str, dt.datetime] = {}
    swept: dt.date | None = None
    while not stopping.is_set():
        now = service.settings.now()
        try:
            children.end_idle(IDLE_SECONDS)
            sweep()
            service.languages.refresh()
            JOB_BACKLOG.set(backlog(service.database))
            for frequency, due in last_due(service.settings, now).items():
                if due != queued.get(frequency):
                    queue_reports(service.database, frequency, due)
                    queued[frequency] = due
            if now.date() != swept:
                forget_finished(service.database)
                forget_old_receipts(service.database)
                forget_old_changes(service.database)
                swept = now.date()
        except Exception as error:
            handle_error(error)
        stopping.wait(_TICK_SECONDS)
