"""The Bolt app, and everything behind it."""

import logging
import os
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from slack_bolt import App, BoltRequest, BoltResponse
from slack_bolt.authorization import AuthorizeResult

from bot.errors import handle_error
from bot.jobs.scheduler import Scheduler
from bot.service import Service
from bot.slack.acks import Acks, CannotPromise
from bot.slack.blocks import Block, plain
from bot.slack.client import check_token_kinds, web_client
from bot.slack.conversation import Conversation
from bot.slack.directory import Directory
from bot.slack.inbox import Inbox, Ticket
from bot.slack.installation import Installation
from bot.slack.listeners import TICKET, Listeners
from bot.slack.messages import Message
from bot.slack.origin import command_origin
from bot.slack.outbox import Outbox
from bot.slack.replies import Replies, Reply
from bot.slack.runner import NOT_KEPT, CommandRunner
from bot.slack.sender import Sender
from bot.telemetry import ACK_SECONDS, FAILURES, LATE_ACKS

log = logging.getLogger(__name__)

DISPATCH_THREADS = 16
"""These mostly wait on the runner, each until its own command's deadline."""
BEHIND = 24
"""With more payloads than this in hand, a new one is kept and acknowledged before it is read."""
NO_ACK = 503


class SlackApp:
    def __init__(self, service: Service, scheduler: Scheduler) -> None:
        settings = service.settings
        check_token_kinds(settings)
        self.client = web_client(settings)
        self.installation = Installation(self.client, service.database)
        self.directory = Directory(self.client, self.installation)
        self.sender = Sender(self.client, settings, self.directory)
        self._inbox = Inbox(service.database, settings.ack_seconds, settings.lease_seconds)
        self._outbox = Outbox(service, self.sender)
        self._late = ThreadPoolExecutor(1, thread_name_prefix="late")
        replies = Replies(service, self.sender)
        self._runner = CommandRunner(service, self.directory, replies, scheduler)
        conversation = Conversation(
            service, self._runner, replies, self.client, self.installation, self.directory
        )

        # Given these, Bolt would turn on OAuth and ignore the bot's token.
        for name in ("SLACK_CLIENT_ID", "SLACK_CLIENT_SECRET"):
            os.environ.pop(name, None)
        self._bolt = App(
            name="evalbot",  # Or Bolt would read the source of the whole stack to choose one.
            client=self.client,
            # Bolt's own would call Slack, and refuse every payload while that is down.
            authorize=lambda: AuthorizeResult(
                enterprise_id=None, team_id=None, bot_token=self.client.token
            ),
            logger=logging.getLogger("slack_bolt"),
            request_verification_enabled=False,  # each transport does its own
            process_before_response=True,
        )
        self._bolt.error(_on_error)
        listeners = Listeners(
            self._runner,
            Acks(self._outbox),
            self.directory,
            conversation,
            self.installation,
            service,
        )
        listeners.register(self._bolt, settings.command)

    @contextmanager
    def running(self) -> Iterator[None]:
        """On the way out, it completes the work in hand."""
        with self._inbox.running(self.dispatch_late):
            try:
                yield
            finally:
                self._inbox.close()
                self._late.shutdown()
                self._runner.finish()
                self._outbox.finish()

    def dispatch(self, arrived: float, **arguments: Any) -> BoltResponse:
        """Takes the arguments of a BoltRequest. With the status `NO_ACK`, send none."""
        request = BoltRequest(**arguments)
        response = self._dispatch(request, self._inbox.ticket(request.body, arrived))
        ACK_SECONDS.observe(time.monotonic() - arrived)
        return response

    def keep_unread(self, payload: dict[str, Any], arrived: float) -> Ticket:
        """For a burst. Acknowledge it with `late_ack`, and give it to `dispatch_late`."""
        LATE_ACKS.inc()
        ticket = self._inbox.ticket(payload, arrived)
        ticket.awaits_its_ack = False
        ticket.keep()
        return ticket

    def dispatch_late(self, ticket: Ticket) -> Future[BoltResponse]:
        request = BoltRequest(mode="socket_mode", body=ticket.payload)
        return self._late.submit(self._dispatch, request, ticket)

    def rescue(self, payload: dict[str, Any], ack: Block | None) -> None:
        """Sends a command's answer another way, when the connection for its ack has gone."""
        log.warning("An ack could not be sent")
        FAILURES.labels("ack").inc()
        if ack and "command" in payload:
            self._outbox.send(Reply(command_origin(payload), Message(ack, None, is_secret=True)))

    def _dispatch(self, request: BoltRequest, ticket: Ticket) -> BoltResponse:
        request.context[TICKET] = ticket
        try:
            return self._bolt.dispatch(request)
        finally:
            if not ticket.is_being_answered:
                ticket.end()


def late_ack(ticket: Ticket) -> Block:
    """Of a command that was not read."""
    said = f"I am busy just now. {'The answer will follow.' if ticket.is_safe else NOT_KEPT}"
    blocks = [{"type": "section", "text": plain(said)}]
    return {"response_type": "ephemeral", "text": said, "blocks": blocks}


def _on_error(error: Exception) -> BoltResponse:
    if isinstance(error, CannotPromise):
        return BoltResponse(status=NO_ACK)
    return BoltResponse(status=200, body={"text": str(handle_error(error))})
