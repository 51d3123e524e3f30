"""Keeping what is acknowledged until it is answered, so that a kill loses nothing."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import contextmanager, suppress
from typing import Any

from bot.errors import handle_error
from bot.slack.heard import delivery_key
from bot.store import inbox
from bot.store.database import Database
from bot.store.queue import Job, JobKind, postpone, take

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.25
_ONE_COMMIT = 0.5
_BATCH = 500
_MOST_TAKEN_UP = 50
_ATTEMPTS = 10


class Ticket:
    """One payload, from its arrival until its answer is with Slack or in the queue."""

    def __init__(
        self,
        changed: "queue.SimpleQueue[Ticket]",
        payload: dict[str, Any],
        seconds: float,
        arrived: float,
    ) -> None:
        self.payload = payload
        self.arrived = arrived
        self.halfway = arrived + seconds / 2
        self.deadline = arrived + seconds
        """When its ack is due, on the monotonic clock."""
        self.awaits_its_ack = True
        """False if its listener's ack will not be used."""
        self.is_being_answered = False
        self.has_come_before = False
        self.job: Job | None = None
        self.settled: Future[None] = Future()
        """Done once it is safe, or can't be kept."""
        self.ended = threading.Event()
        self.retry_after: float | None = None
        self._changed = changed
        self._asked_at: float | None = None

    @property
    def is_safe(self) -> bool:
        """Whether a kill would lose nothing."""
        return self.job is not None or self.has_come_before or self.ended.is_set()

    @property
    def can_be_tried_again(self) -> bool:
        return self.job is not None and self.job.attempt < _ATTEMPTS - 2

    def keep(self) -> None:
        if self._asked_at is None and not self.is_safe:
            self._asked_at = time.monotonic()
            self._changed.put(self)

    def keep_by(self, moment: float) -> bool:
        """Whether it is safe by then."""
        self.keep()
        wait([self.settled], max(seconds_until(moment), self._seconds_of_grace()))
        return self.is_safe

    def _seconds_of_grace(self) -> float:
        """One that waited for a thread until its deadline still gets the time for one commit."""
        return 0 if self._asked_at is None else seconds_until(self._asked_at + _ONE_COMMIT)

    def end(self, retry_after: float | None = None) -> None:
        """It has been answered, or is to be tried again after so many seconds."""
        self.retry_after = retry_after
        self.ended.set()
        self.settle()

    def settle(self) -> None:
        with suppress(InvalidStateError):
            self.settled.set_result(None)


def seconds_until(moment: float) -> float:
    return max(0, moment - time.monotonic())


class Inbox:
    """One thread writes whatever is waiting in one transaction, so a burst costs a few commits."""

    def __init__(self, database: Database, ack_seconds: float, lease: float) -> None:
        self._database = database
        self._ack_seconds = ack_seconds
        self._lease = lease
        self._to_keep: queue.SimpleQueue[Ticket] = queue.SimpleQueue()
        self._held: dict[Ticket, Job] = {}
        self._renewed = time.monotonic()
        self._closed = threading.Event()
        self._stopping = threading.Event()

    def ticket(self, payload: dict[str, Any], arrived: float) -> Ticket:
        return Ticket(self._to_keep, payload, self._ack_seconds, arrived)

    def close(self) -> None:
        """It takes up no more of what other replicas left."""
        self._closed.set()

    @contextmanager
    def running(self, answer: Callable[[Ticket], object]) -> Iterator[None]:
        """`answer` is given each payload whose replica did not finish it."""
        thread = threading.Thread(target=self._work, args=(answer,), name="inbox")
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join()

    def _work(self, answer: Callable[[Ticket], object]) -> None:
        is_last = False
        while not is_last:
            is_last = self._stopping.is_set()
            try:
                self._keep(self._waiting(0 if is_last else _TICK_SECONDS))
                self._let_go()
                self._renew()
                self._take_up(answer)
            except Exception as error:
                handle_error(error)

    def _waiting(self, seconds: float) -> list[Ticket]:
        tickets: list[Ticket] = []
        with suppress(queue.Empty):
            tickets.append(self._to_keep.get(timeout=seconds))
            while len(tickets) < _BATCH:
                tickets.append(self._to_keep.get_nowait())
        return [each for each in tickets if not each.ended.is_set()]

    def _keep(self, tickets: Sequence[Ticket]) -> None:
        if not tickets:
            return
        arrivals = [inbox.Arrival(each.payload, delivery_key(each.payload)) for each in tickets]
        try:
            jobs = inbox.keep(self._database, arrivals, self._lease)
            for ticket, job in zip(tickets, jobs, strict=True):
                ticket.job = job
                ticket.has_come_before = job is None
                if job:
                    self._held[ticket] = job
        finally:
            for ticket in tickets:
                ticket.settle()

    def _let_go(self) -> None:
        ended = [ticket for ticket in self._held if ticket.ended.is_set()]
        for ticket in ended:
            if ticket.retry_after is not None:
                postpone(self._database, self._held[ticket], ticket.retry_after)
        answered = [self._held[ticket] for ticket in ended if ticket.retry_after is None]
        for batch in _batches(answered):
            inbox.forget(self._database, batch)
        for ticket in ended:
            del self._held[ticket]

    def _renew(self) -> None:
        if time.monotonic() - self._renewed > self._lease / 3:
            for batch in _batches(list(self._held.values())):
                inbox.renew(self._database, batch, self._lease)
            self._renewed = time.monotonic()

    def _take_up(self, answer: Callable[[Ticket], object]) -> None:
        """For one tick at most, since this thread must also renew the leases that it holds."""
        until = time.monotonic() + _TICK_SECONDS
        while len(self._held) < _MOST_TAKEN_UP and self._to_keep.empty():
            if self._closed.is_set() or time.monotonic() > until:
                return
            job = take(self._database, [JobKind.INBOX], self._lease)
            if job is None:
                return
            ticket = self.ticket(job.payload, time.monotonic())
            ticket.job = self._held[ticket] = job
            ticket.awaits_its_ack = False
            ticket.settle()
            if job.attempt > _ATTEMPTS:
                log.error("A command was dropped, since the server stopped each time that it tried")
                ticket.end()
            else:
                answer(ticket)


def _batches(jobs: Sequence[Job]) -> Iterator[Sequence[Job]]:
    for first in range(0, len(jobs), _BATCH):
        yield jobs[first : first + _BATCH]
