"""Sending the replies that can't go in an ack. One that fails becomes a job."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from bot import telemetry
from bot.cards.card import Card
from bot.errors import Unavailable, handle_error
from bot.jobs.pools import ready
from bot.service import Service
from bot.slack.client import FAILURES, error_code, may_pass, seconds_asked
from bot.slack.deliveries import reply_job
from bot.slack.messages import Message, compose
from bot.slack.origin import Origin
from bot.slack.replies import Reply
from bot.slack.sender import Sender
from bot.slack.sharing import not_taken, share
from bot.store.queue import enqueue
from bot.store.receipts import give_back
from bot.translation import say, speaking
from bot.verbs.base.download import Download
from bot.verbs.share import Shared

log = logging.getLogger(__name__)

T = TypeVar("T")
_TRIES = 4
_LONGEST_PAUSE = 10


class Outbox:
    def __init__(self, service: Service, sender: Sender) -> None:
        self._service = service
        self._sender = sender
        self._sending = ThreadPoolExecutor(16, thread_name_prefix="reply")

    def send(self, reply: Reply) -> Future[None]:
        """Done once the reply is with Slack or in the queue."""
        if reply.message:
            return self._sending.submit(self._deliver, reply, reply.message)
        return ready(None)

    def finish(self) -> None:
        self._sending.shutdown()

    def _deliver(self, reply: Reply, message: Message) -> None:
        origin = reply.origin
        try:
            if isinstance(reply.result, Shared):
                with speaking(origin.language):
                    instead = self._share(origin, reply.result, message)
                if instead is None:
                    return
                origin = replace(origin, replaces=False)
                message = compose(self._service, instead, origin)
            elif isinstance(reply.result, Download):
                message = self._send_file(origin, reply.result) or message
            _patiently(partial(self._reply_or_queue, origin, message))
        except FAILURES as error:
            log.warning("A reply could not be delivered: %s", error_code(error))
            telemetry.FAILURES.labels("reply").inc()
        except Exception as error:
            handle_error(error)

    def _reply_or_queue(self, origin: Origin, message: Message) -> None:
        try:
            self._sender.reply(origin, message)
        except FAILURES as error:
            if message.is_secret or not may_pass(error):
                raise
            job = replace(reply_job(origin, message), delay=seconds_asked(error))
            try:
                with self._service.database.writing() as session:
                    enqueue(session, job)
            except Unavailable:
                raise error from None

    def _share(self, origin: Origin, shared: Shared, message: Message) -> Card | None:
        """What the asker is told, unless they can see that it was posted."""
        try:
            instead = _patiently(partial(share, self._sender, origin, shared, message))
        except FAILURES:
            instead = not_taken(shared)
        if instead is None:
            return Card(say("It is shared.")) if shared.channel else None
        if shared.receipt:
            with suppress(Unavailable):
                give_back(self._service.database, shared.receipt)
        return instead

    def _send_file(self, origin: Origin, download: Download) -> Message | None:
        """A message only if it failed."""
        try:
            _patiently(partial(self._sender.send_file, origin.user, download))
        except FAILURES as error:
            with speaking(origin.language):
                said = say(
                    "Slack did not take the file ({code}). A terminal can export it.",
                    code=error_code(error),
                )
                return compose(self._service, Card(said), origin)
        return None


def _patiently(call: Callable[[], T]) -> T:
    """For what can't wait in the queue: a secret, a file, or anything in a database outage."""
    for tried in range(1, _TRIES):
        try:
            return call()
        except FAILURES as error:
            if not may_pass(error):
                raise
            time.sleep(min(seconds_asked(error) or tried / 2, _LONGEST_PAUSE))
    return call()
