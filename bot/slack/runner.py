"""Starting a command's work on a pool of its own, so that its ack need not wait for it."""

import logging
import re
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from bot import telemetry
from bot.cards.card import Button, Card, Once
from bot.commands.parse import parse
from bot.commands.requests import (
    DEFAULT_SUITE,
    Command,
    Help,
    Language,
    OpenForm,
    Record,
    Share,
    Status,
    Suites,
    Undo,
    Upload,
)
from bot.commands.verbs import Display, Request, shown_on
from bot.commands.write import write
from bot.errors import EvalbotError, Unavailable, handle_error
from bot.jobs.pools import BoundedPool
from bot.jobs.scheduler import Scheduler
from bot.scoring.evaluate import without_database
from bot.service import Service
from bot.slack.acks import Pending
from bot.slack.directory import Directory, NoAnswer
from bot.slack.home import ON_HOME
from bot.slack.last_cards import LastCards
from bot.slack.messages import DRAFT, needs_draft
from bot.slack.origin import Origin, short_key
from bot.slack.replies import Replies, Reply
from bot.store.drafts import read_draft
from bot.store.receipts import Receipt
from bot.translation import phrase, say, speaking
from bot.values.evaluation import Saving
from bot.values.people import Asker, Role
from bot.verbs.base.problems import problem_card
from bot.verbs.base.views import card_for, exit_status_of

log = logging.getLogger(__name__)

IN_SLACK = Display(page_size=10, most_points=20, width=39, worst_first=True)
"""Slack's chart takes 20 points."""

NOT_KEPT = phrase("It is not saved. I am still trying, so send it again only if no answer comes.")
_OUR_NONCE = re.compile(r"[0-9a-f]{20}|upload\d+")
Outcome = Reply | Future[Reply]


class CommandRunner:
    def __init__(
        self, service: Service, directory: Directory, replies: Replies, scheduler: Scheduler
    ) -> None:
        self._service, self._directory, self._replies = service, directory, replies
        self._scheduler = scheduler
        self._last_cards = LastCards(service)
        self._on_slack = BoundedPool("slack", threads=32, most_waiting=2_000, for_one_key=32)

    def start(self, text: str, origin: Origin) -> Pending:
        if origin.clicked and text.startswith(DRAFT):
            return self.later(partial(self._from_draft, text, origin), origin)
        try:
            command = parse(text, origin.channel or DEFAULT_SUITE)
        except Exception as error:
            problem = handle_error(error)
            telemetry.count_command("slack", "unread", problem.exit_status)
            reply = partial(self._replies.problem, origin, problem, text)
            if needs_draft(problem_card(problem)):
                start = partial(self._scheduler.submit, reply, origin.channel, is_slow=False)
                return self._pending(start, origin)
            return Pending.of(reply())
        return self.submit(command, origin, text)

    def submit(self, command: Command, origin: Origin, typed: str = "") -> Pending:
        request = command.request
        if isinstance(request, Help):
            return Pending.of(self._answer(command, origin, typed))
        if request.is_instant or not self._directory.knows(origin.user, origin.channel):
            asking_first = partial(self.work, command, origin, typed)
            start = partial(self._on_slack.submit, asking_first, _suite_of(request, origin))
            return self._pending(start, origin, request)
        work = partial(self._answer, command, origin, typed)
        return self._pending(partial(self._in_turn, work, request, origin), origin, request)

    def work(self, command: Command, origin: Origin, typed: str = "") -> Outcome:
        """Waits for Slack here, so that no thread which could use the database does."""
        request = command.request
        try:
            asker = self._asker(request, origin)
            answer = partial(self._answer, command, origin, typed, asker)
            if request.is_instant:
                return answer()
            return self._in_turn(answer, request, origin)
        except Exception as error:
            return self._failed(handle_error(error), request, origin, typed)

    def later(self, work: Callable[[], Outcome], origin: Origin) -> Pending:
        """For work that must ask Slack, or the database, what the command is."""
        return self._pending(partial(self._on_slack.submit, work), origin)

    def finish(self) -> None:
        """Completes the work in hand."""
        for each in (self._on_slack, self._scheduler, self._last_cards):
            each.finish()

    def _in_turn(
        self, work: Callable[[], Reply], request: Request, origin: Origin
    ) -> Future[Reply]:
        return self._scheduler.submit(work, _suite_of(request, origin), request.is_slow)

    def _pending(
        self, start: Callable[[], Future[Reply]], origin: Origin, request: Request | None = None
    ) -> Pending:
        try:
            return Pending(start(), partial(self._meanwhile, request, origin))
        except Unavailable as full:
            numbers = self._numbers(request, origin, Saving.FAILED, str(full))
            with speaking(origin.language):
                return Pending.of(self._replies.interim(origin, numbers or problem_card(full)))

    def _meanwhile(self, request: Request | None, origin: Origin, is_kept: bool) -> Reply:
        if isinstance(request, Upload | OpenForm) or origin.on_home:  # The answer takes its place.
            return Reply(origin)
        outlook = say("The answer will follow.") if is_kept else NOT_KEPT
        numbers = self._numbers(request, origin, Saving.PENDING, outlook)
        with speaking(origin.language):
            waiting = Card(say("This is taking longer than usual. {outlook}", outlook=outlook))
        return self._replies.interim(origin, numbers or waiting)

    def _failed(self, error: EvalbotError, request: Request, origin: Origin, typed: str) -> Reply:
        telemetry.count_command("slack", request.verb_name(), error.exit_status)
        if isinstance(error, NoAnswer) and (
            numbers := self._numbers(request, origin, Saving.FAILED, str(error))
        ):
            with speaking(origin.language):
                again = Button(say("Try again"), write(request), Once.THE_COMMANDS, replaces=True)
            return self._replies.interim(origin, replace(numbers, buttons=[again]), error)
        return self._replies.problem(origin, error, typed)

    def _numbers(
        self, request: Request | None, origin: Origin, saving: Saving, trouble: str | None = None
    ) -> Card | None:
        if request is None:
            return None
        asker, service = Asker(Role.UNVERIFIED, origin.user, origin.channel), self._service
        evaluation = without_database(
            request, service.reader, asker, service.settings.now(), saving, trouble
        )
        if evaluation is None:
            return None
        with speaking(origin.language):
            return replace(card_for(evaluation), buttons=[])

    def _from_draft(self, value: str, origin: Origin) -> Outcome:
        try:
            text = read_draft(self._service.database, origin.user, value.removeprefix(DRAFT))
            command = parse(text, origin.channel)
        except Exception as error:
            return self._replies.problem(origin, handle_error(error))
        return self.work(command, origin)

    def _answer(
        self, command: Command, origin: Origin, typed: str, asker: Asker | None = None
    ) -> Reply:
        request = shown_on(
            ON_HOME
            if origin.on_home and isinstance(command.request, Suites | Status)
            else IN_SLACK,
            command.request,
        )
        if isinstance(request, Share):
            request = replace(request, channel=origin.picked or request.channel)
            if request.request is None:
                self._last_cards.catch_up()
        key, fingerprint = _once(command, origin)
        origin = replace(origin, receipt=key)
        receipt = Receipt(origin.receipt_key, fingerprint)
        try:
            answer = self._scheduler.children.answer if request.is_slow else self._service.answer
            result = answer(request, asker or self._asker(request, origin), receipt, vars(origin))
            if isinstance(request, Language | Undo):
                self._service.languages.refresh()
            self._last_cards.note(origin, request, result)
            reply = self._replies.of(origin, result, command.details)
        except Exception as error:
            reply = self._replies.problem(origin, handle_error(error), typed)
        verb, status = request.verb_name(), exit_status_of(reply.result)
        telemetry.count_command("slack", verb, status)
        log.info("Answered", extra={"verb": verb, "user": origin.user, "status": status})
        return reply

    def _asker(self, request: Request, origin: Origin) -> Asker:
        if request.is_instant:
            return Asker(Role.UNVERIFIED, origin.user, origin.channel)
        afresh = request.verb is not None and request.verb.subscribes
        try:
            return self._directory.asker(origin.user, origin.channel, origin.team, afresh)
        except NoAnswer:
            # A channel's own suite is the same for everyone in it, so nothing rests on the answer.
            if isinstance(request.subject, Record) and request.subject.suite == origin.channel:
                return Asker(Role.UNVERIFIED, origin.user, origin.channel)
            raise


def _suite_of(request: Request, origin: Origin) -> str:
    """Whose turn a request waits for. An evaluation's ID does not say, so its channel stands in."""
    return str(getattr(request.subject, "suite", None) or origin.channel).casefold()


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
