"""Answering a command in time, however slow the database is.

The work runs on a pool of its own. If it is done by the deadline, the ack carries the card.
Otherwise the ack carries what can be said without the database, and the outcome follows.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot import telemetry
from bot.actions.service import Service
from bot.actions.upload import Resubmit
from bot.cards.card import Card
from bot.cards.every import card_for
from bot.cards.problems import problem_card
from bot.commands.parse import parse
from bot.commands.requests import (
    DEFAULT_SUITE,
    Command,
    Help,
    Record,
    Rerun,
    Share,
    Upload,
    Watch,
    is_slow,
)
from bot.commands.verbs import Request, name_of
from bot.errors import EvalbotError, Refusal, Unavailable, handle_error
from bot.results.asker import Asker
from bot.results.evaluation import Saving
from bot.results.outcome import exit_status
from bot.results.suites import Role
from bot.results.watch import Watching
from bot.scoring.evaluate import unstored
from bot.scoring.loading import load, may_need_judgments
from bot.slack.directory import Directory
from bot.slack.messages import DRAFT, needs_draft
from bot.slack.origin import Origin
from bot.slack.pools import BoundedPool
from bot.slack.replies import Replies, Reply
from bot.slack.sender import Sender
from bot.slack.watch import confirm_watch
from bot.store.drafts import read_draft

log = logging.getLogger(__name__)

DEADLINE_SECONDS = 1.5
"""From a command's arrival. The rest of Slack's 3 s is for the network and for a burst's tail."""


class CommandRunner:
    def __init__(
        self, service: Service, directory: Directory, sender: Sender, replies: Replies
    ) -> None:
        self._service, self._directory, self._sender, self._replies = (
            service,
            directory,
            sender,
            replies,
        )
        self._quick = BoundedPool("work", threads=4, most_waiting=2_000)
        self._slow = BoundedPool("analysis", threads=2, most_waiting=100)

    def answer(self, text: str, origin: Origin, arrived: float) -> Reply:
        """The reply as it stands at the deadline. If that is not the outcome, that follows."""
        if origin.clicked and text.startswith(DRAFT):
            return self._by_deadline(partial(self._from_draft, text, origin), origin, arrived)
        try:
            command = parse(text, origin.channel or DEFAULT_SUITE)
            if isinstance(command.request, Help):
                return self._replies.of(origin, command.request)
        except Exception as error:
            problem = handle_error(error)
            telemetry.count_command("slack", "unread", problem.exit_status)
            reply = partial(self._replies.problem, origin, problem, text)
            return (
                self._by_deadline(reply, origin, arrived)
                if needs_draft(problem_card(problem))
                else reply()
            )
        if not isinstance(command.request, Upload):
            return self.submit(command, origin, arrived, text)
        # Its form must open at once, which only the listener of a typed command can do.
        if origin.trigger_id is None or origin.clicked:
            return self._replies.problem(origin, Refusal("Type that as a command.", "upload"))
        return Reply(origin, result=command.request)

    def submit(self, command: Command, origin: Origin, arrived: float, typed: str = "") -> Reply:
        return self._by_deadline(
            partial(self._work, command, origin, typed), origin, arrived, command.request
        )

    def in_background(self, work: Callable[[], None]) -> None:
        """For work that nobody is waiting on an ack for. If there is no room, it is not done."""
        with suppress(Unavailable):
            self._slow.submit(work)

    def finish(self) -> None:
        """Completes the work in hand."""
        self._quick.finish()
        self._slow.finish()
        self._replies.finish()

    def _by_deadline(
        self,
        work: Callable[[], Reply],
        origin: Origin,
        arrived: float,
        request: Request | None = None,
    ) -> Reply:
        try:
            future = (self._slow if request and is_slow(request) else self._quick).submit(work)
        except Unavailable as full:
            numbers = self._numbers(request, origin, Saving.FAILED, str(full))
            return self._replies.interim(origin, numbers or problem_card(full))
        try:
            return future.result(timeout=max(0, arrived + DEADLINE_SECONDS - time.monotonic()))
        except TimeoutError:
            future.add_done_callback(lambda done: self._replies.send(done.result()))
            waiting = Card("This is taking longer than usual. The answer will follow.")
            return self._replies.interim(
                origin, self._numbers(request, origin, Saving.PENDING) or waiting
            )

    def _numbers(
        self, request: Request | None, origin: Origin, saving: Saving, trouble: str | None = None
    ) -> Card | None:
        """An evaluation's numbers, if they can be had without the database."""
        request = request.request if isinstance(request, Share) else request
        if not isinstance(request, Record) or may_need_judgments(request.input):
            return None
        asker = Asker(Role.UNVERIFIED, origin.user, origin.channel)
        try:
            loaded = load(request.input, self._service.reader)
            evaluation = unstored(request, loaded, asker, self._service.settings.now())
        except EvalbotError:
            return None
        return card_for(replace(evaluation, saving=saving, trouble=trouble, request=None))

    def _from_draft(self, value: str, origin: Origin) -> Reply:
        try:
            text = read_draft(self._service.database, origin.user, value.removeprefix(DRAFT))
            command = parse(text, origin.channel)
        except Exception as error:
            return self._replies.problem(origin, handle_error(error))
        return self._work(command, origin, "")

    def _work(self, command: Command, origin: Origin, typed: str) -> Reply:
        request, origin = command.request, replace(origin, receipt=command.nonce or origin.receipt)
        if isinstance(request, Rerun):
            request = Resubmit(request, vars(origin))
        try:
            asker = self._directory.asker(
                origin.user, origin.channel, origin.team, fresh=isinstance(request, Watch)
            )
            result = self._service.answer(request, asker, f"slack:{origin.receipt}")
            if isinstance(result, Watching):
                result = confirm_watch(self._service, self._sender, result, asker, origin)
            reply = self._replies.of(origin, result)
        except Exception as error:
            reply = self._replies.problem(origin, handle_error(error), typed)
        verb, status = name_of(request), exit_status(reply.result)
        telemetry.count_command("slack", verb, status)
        log.info("Answered", extra={"verb": verb, "user": origin.user, "status": status})
        return reply
