"""The worker: takes jobs under a lease, runs their handlers, and tries again with back-off."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from bot.errors import Unavailable, handle_error
from bot.store import queue
from bot.store.database import Database
from bot.store.queue import Job, JobKind, NewJob
from bot.telemetry import FAILURES
from bot.translation import say

log = logging.getLogger(__name__)

_IDLE_SECONDS = 0.25
_OUTAGE_SECONDS = 1
_LONGEST_BACK_OFF = 60


class Later(Unavailable):
    """Try again, after at least so many seconds."""

    def __init__(self, message: str, seconds: float = 0) -> None:
        super().__init__(message)
        self.seconds = seconds


class NotYet(Exception):
    """Nothing has failed, but the job should wait so many seconds."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


@dataclass(frozen=True)
class Handler:
    """Both functions return the jobs that follow, which are queued as this one is finished."""

    run: Callable[[Job], Sequence[NewJob]]
    attempts: int
    give_up: Callable[[Job, str], Sequence[NewJob]] = lambda job, why: ()


class Worker:
    """One thread, for some kinds of job. Kinds that must not wait for each other get one each."""

    def __init__(
        self, database: Database, handlers: Mapping[JobKind, Handler], lease: float
    ) -> None:
        self._database, self._handlers, self._lease = database, handlers, lease
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="jobs")

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        """Finishes the job in hand. The rest stay queued."""
        self._stopping.set()
        self._thread.join()

    def _work(self) -> None:
        while not self._stopping.is_set():
            try:
                if job := queue.take(self._database, list(self._handlers), self._lease):
                    self._attempt(job, self._handlers[job.kind])
                else:
                    self._stopping.wait(_IDLE_SECONDS)
            except Exception as error:
                handle_error(error)
                self._stopping.wait(_OUTAGE_SECONDS)

    def _attempt(self, job: Job, handler: Handler) -> None:
        try:
            if job.attempt > handler.attempts:
                raise Unavailable(say("The server stopped each time that it tried."))
            with self._leased(job):
                following = handler.run(job)
        except NotYet as wait:
            queue.postpone(self._database, job, wait.seconds)
        except Exception as raised:
            error = handle_error(raised)
            log.warning(
                "A job failed", extra={"job": job.id, "kind": job.kind, "attempt": job.attempt}
            )
            if isinstance(error, Unavailable) and job.attempt < handler.attempts:
                FAILURES.labels("job_retried").inc()
                asked = error.seconds if isinstance(error, Later) else 0
                pause = asked or min(2.0 ** min(job.attempt - 1, 10), _LONGEST_BACK_OFF)
                queue.postpone(self._database, job, pause, str(error))
            else:
                FAILURES.labels("job_abandoned").inc()
                queue.finish(self._database, job, handler.give_up(job, str(error)), str(error))
        else:
            queue.finish(self._database, job, following)

    @contextmanager
    def _leased(self, job: Job) -> Iterator[None]:
        done = threading.Event()

        def renew() -> None:
            while not done.wait(self._lease / 3):
                with suppress(Unavailable):
                    queue.postpone(self._database, job, self._lease)

        renewer = threading.Thread(target=renew, name="lease")
        renewer.start()
        try:
            yield
        finally:
            done.set()
            renewer.join()
