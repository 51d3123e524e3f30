"""Answering a command in time, however slow the database is.

The work runs on a pool of its own. If it is done by the deadline, the ack carries the card.
Otherwise the ack carries what can be said without the database, and the outcome follows.
"""

import logging
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot import telemetry
from bot.actions.service import Service
from bot.cards.card import Card
from bot.cards.problems import problem_card
from bot.cards.table import card_for
from bot.commands.parse import parse
from bot.commands.requests import DEFAULT_SUITE, Command
from bot.commands.verbs import Display, Request, shown_on
from bot.commands.write import write
from bot.errors import Unavailable, handle_error
from bot.results.asker import Asker
from bot.results.evaluation import Saving
from bot.results.result import exit_status
from bot.results.suites import Role
from bot.scoring.evaluate import without_database
from bot.slack.directory import Directory
from bot.slack.messages import DRAFT, needs_draft
from bot.slack.origin import Origin, short_key
from bot.slack.pools import BoundedPool
from bot.slack.replies import Replies, Reply
from bot.store.drafts import read_draft
from bot.store.receipts import Receipt

log = logging.getLogger(__name__)

IN_SLACK = Display(page_size=10, most_points=20)
"""Slack's chart takes 20 points."""

_OUR_NONCE = re.compile(r"[0-9a-f]{20}|upload\d+")


class CommandRunner:
    def __init__(self, service: Service, directory: Directory, replies: Replies) -> None:
        self._service, self._directory, self._replies = service, directory, replies
        self._quick = BoundedPool("work", threads=4, most_waiting=2_000)
        self._slow = BoundedPool("analysis", threads=2, most_waiting=100)

    def answer(self, text: str, origin: Origin, arrived: float) -> Reply:
        """The reply as it stands at the deadline. If that is not the outcome, that follows."""
        if origin.clicked and text.startswith(DRAFT):
            return self._by_deadline(partial(self._from_draft, text, origin), origin, arrived)
        try:
            command = parse(text, origin.channel or DEFAULT_SUITE)
        except Exception as error:
            problem = handle_error(error)
            telemetry.count_command("slack", "unread", problem.exit_status)
            reply = partial(self._replies.problem, origin, problem, text)
            if needs_draft(problem_card(problem)):
                return self._by_deadline(reply, origin, arrived)
            return reply()
        return self.submit(command, origin, arrived, text)

    def submit(self, command: Command, origin: Origin, arrived: float, typed: str = "") -> Reply:
        work, verb = partial(self._work, command, origin, typed), command.request.verb
        if verb and verb.instant:
            return work()
        return self._by_deadline(work, origin, arrived, command.request)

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
            future = (self._slow if request and request.is_slow else self._quick).submit(work)
        except Unavailable as full:
            numbers = self._numbers(request, origin, Saving.FAILED, str(full))
            return self._replies.interim(origin, numbers or problem_card(full))
        deadline = arrived + self._service.settings.ack_seconds
        try:
            return future.result(timeout=max(0, deadline - time.monotonic()))
        except TimeoutError:
            future.add_done_callback(lambda done: self._replies.send(done.result()))
            waiting = Card("This is taking longer than usual. The answer will follow.")
            return self._replies.interim(
                origin, self._numbers(request, origin, Saving.PENDING) or waiting
            )

    def _numbers(
        self, request: Request | None, origin: Origin, saving: Saving, trouble: str | None = None
    ) -> Card | None:
        if request is None:
            return None
        asker, service = Asker(Role.UNVERIFIED, origin.user, origin.channel), self._service
        evaluation = without_database(request, service.reader, asker, service.settings.now())
        if evaluation is None:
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
        request = shown_on(IN_SLACK, command.request)
        key, fingerprint = _once(command, origin)
        origin, receipt = replace(origin, receipt=key), Receipt(f"slack:{key}", fingerprint)
        try:
            result = self._service.answer(
                request, self._asker(request, origin), receipt, vars(origin)
            )
            reply = self._replies.of(origin, result)
        except Exception as error:
            reply = self._replies.problem(origin, handle_error(error), typed)
        verb, status = request.verb_name(), exit_status(reply.result)
        telemetry.count_command("slack", verb, status)
        log.info("Answered", extra={"verb": verb, "user": origin.user, "status": status})
        return reply

    def _asker(self, request: Request, origin: Origin) -> Asker:
        verb = request.verb
        if verb and verb.instant:
            return Asker(Role.UNVERIFIED, origin.user, origin.channel)
        afresh = verb is not None and verb.subscribes
        return self._directory.asker(origin.user, origin.channel, origin.team, afresh)


def _once(command: Command, origin: Origin) -> tuple[str, str | None]:
    """The key under which a command takes effect once, and a fingerprint if a person chose it."""
    request, nonce = command.request, command.nonce
    if nonce is None or (origin.clicked and request.is_repeatable):
        return origin.receipt, None
    if origin.clicked and _OUR_NONCE.fullmatch(nonce):
        return nonce, None
    # Anyone may think of build-1, so a nonce that was typed holds for one suite in one channel.
    suite = str(getattr(request.subject, "suite", "")).casefold()
    return short_key(origin.channel, suite, nonce), short_key(write(request))
