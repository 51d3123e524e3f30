"""The Bolt app, and everything behind it."""

import logging
import os
import time
from typing import Any

from slack_bolt import App, BoltRequest, BoltResponse

from bot.actions.service import Service
from bot.errors import EvalbotError, handle_error
from bot.slack.blocks import Block
from bot.slack.client import identify, web_client
from bot.slack.directory import Directory
from bot.slack.listeners import ARRIVED, Listeners
from bot.slack.messages import Message
from bot.slack.origin import command_origin
from bot.slack.replies import Replies, Reply
from bot.slack.runner import CommandRunner
from bot.slack.sender import Sender
from bot.store.workspace import claim_workspace
from bot.telemetry import ACK_SECONDS, FAILURES

log = logging.getLogger(__name__)

DISPATCH_THREADS = 16
"""These mostly wait on the runner, each until its own command's deadline."""


class SlackApp:
    def __init__(self, service: Service) -> None:
        settings = service.settings
        self.client = web_client(settings)
        workspace = identify(self.client)
        claim_workspace(service.database, workspace.team)
        hurried = web_client(settings, timeout=max(1, int(settings.ack_seconds)))
        self.directory = Directory(hurried, workspace)
        self.sender = Sender(self.client, hurried, settings)
        self._replies = Replies(service, self.sender)
        self.runner = CommandRunner(service, self.directory, self._replies)

        # Given these, Bolt would turn on OAuth and ignore the bot's token.
        for name in ("SLACK_CLIENT_ID", "SLACK_CLIENT_SECRET"):
            os.environ.pop(name, None)
        self._bolt = App(
            client=self.client,
            logger=logging.getLogger("slack_bolt"),
            request_verification_enabled=False,  # each transport does its own
            process_before_response=True,
        )
        self._bolt.error(_on_error)
        Listeners(self.runner, self._replies, self.directory, hurried, service).register(
            self._bolt, settings.command
        )

    def dispatch(self, arrived: float, **request: Any) -> BoltResponse:
        """Takes the arguments of a BoltRequest."""
        response = self._bolt.dispatch(BoltRequest(context={ARRIVED: arrived}, **request))
        ACK_SECONDS.observe(time.monotonic() - arrived)
        return response

    def answers(self) -> bool:
        """Whether Slack is up, and still takes the bot's token."""
        try:
            identify(self.client)
        except EvalbotError:
            return False
        return True

    def rescue(self, payload: dict[str, Any], ack: Block | None) -> None:
        """Sends a command's answer another way, when the connection for its ack has gone."""
        log.warning("An ack could not be sent")
        FAILURES.labels("ack").inc()
        if ack and "command" in payload:
            self._replies.send(Reply(command_origin(payload), Message(ack, None)))


def _on_error(error: Exception) -> BoltResponse:
    return BoltResponse(status=200, body={"text": str(handle_error(error))})
