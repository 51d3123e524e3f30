"""Answering a command in time, however slow the database is.

The work runs on a pool of its own. If it is done by the deadline, the ack carries the card.
Otherwise the ack carries what can be said without the database, and the outcome follows.
"""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace

from bot import telemetry
from bot.cards.card import Card
from bot.cards.every import card_for
from bot.cards.problems import expected, problem_card
from bot.commands.parse import parse
from bot.commands.requests import (
    DEFAULT_SUITE,
    Command,
    Compare,
    Export,
    Grade,
    Help,
    Judge,
    ListQueries,
    Record,
    Relabel,
    Request,
    Rerun,
    Share,
    Trend,
    Upload,
    Watch,
    Why,
    name_of,
)
from bot.errors import EvalbotError, Refusal, Repeated, Unavailable
from bot.history.drafts import read_draft
from bot.history.share import give_back
from bot.history.store import Store
from bot.history.uploads import Resubmit
from bot.results.alerts import Watching
from bot.results.asker import Asker
from bot.results.evaluations import Saving
from bot.results.notices import Download, Shared
from bot.results.outcome import exit_status
from bot.results.suites import Role
from bot.scoring.evaluate import unstored
from bot.scoring.material import load, needs_judgments
from bot.slack.blocks import Block
from bot.slack.client import FAILURES, error_code
from bot.slack.courier import Courier
from bot.slack.directory import Directory, Outsider
from bot.slack.messages import DRAFT, Message, compose, for_everyone, needs_draft
from bot.slack.origin import Origin
from bot.slack.pools import BoundedPool
from bot.slack.subscribing import confirm_watch

log = logging.getLogger(__name__)

DEADLINE_SECONDS = 1.5
"""From a command's arrival. The rest of Slack's 3 s is for the network and for a burst's tail."""

_SLOW = (Compare, Why, Export, Judge, Grade, Relabel, ListQueries, Watch)


@dataclass(frozen=True)
class Reply:
    origin: Origin
    message: Message | None = None
    result: object = None

    @property
    def fits_in_ack(self) -> bool:
        """Slack says nothing if it dislikes an ack's blocks, so only the plainest go that way."""
        special = isinstance(self.result, Shared | Download) or self.origin.clicked
        return self.message is not None and self.message.rich is None and not special


class Desk:
    def __init__(self, store: Store, directory: Directory, courier: Courier) -> None:
        self._store, self._directory, self._courier = store, directory, courier
        self._quick = BoundedPool("work", threads=4, most_waiting=2_000)
        self._slow = BoundedPool("analysis", threads=2, most_waiting=100)
        self._sending = ThreadPoolExecutor(8, thread_name_prefix="reply")

    def answer(self, text: str, origin: Origin, arrived: float) -> Reply:
        """The reply as it stands at the deadline. If that is not the outcome, that follows."""
        if origin.clicked and text.startswith(DRAFT):
            return self._by_deadline(
                self._quick, lambda: self._from_draft(text, origin), origin, arrived
            )
        try:
            command = parse(text, origin.channel or DEFAULT_SUITE)
            if isinstance(command.request, Help):
                return self._reply(origin, command.request)
            if isinstance(command.request, Upload):
                # Its form must open at once, which only the listener of a typed command can do.
                elsewhere = Refusal("Type that as a command.", "upload")
                return (
                    self.problem(origin, elsewhere)
                    if origin.trigger_id is None or origin.clicked
                    else Reply(origin, result=command.request)
                )
        except Exception as error:
            problem = expected(error)
            telemetry.count_command("slack", "unread", problem.exit_status)
            if not needs_draft(problem_card(problem)):
                return self.problem(origin, problem, text)
            return self._by_deadline(
                self._quick, lambda: self.problem(origin, problem, text), origin, arrived
            )
        return self.submit(command, origin, arrived, text)

    def submit(self, command: Command, origin: Origin, arrived: float, typed: str = "") -> Reply:
        origin = replace(origin, receipt=command.nonce or origin.receipt)
        request = command.request
        inner = request.request if isinstance(request, Share) else request
        slow = isinstance(inner, _SLOW) or (isinstance(inner, Trend) and inner.rescore)
        pool = self._slow if slow else self._quick
        return self._by_deadline(
            pool, lambda: self._work(request, origin, typed), origin, arrived, inner
        )

    def acknowledgement(self, reply: Reply) -> Block | None:
        """The body of the ack. A reply that can't go that way is sent by itself."""
        if reply.message and reply.fits_in_ack:
            return reply.message.plain | {"response_type": "ephemeral"}
        self.send(reply)
        return None

    def send(self, reply: Reply) -> None:
        if reply.message:
            self._sending.submit(self._deliver, reply, reply.message)

    def problem(self, origin: Origin, error: EvalbotError, typed: str = "") -> Reply:
        if isinstance(error, Outsider) or (isinstance(error, Repeated) and origin.clicked):
            return Reply(origin, result=error)
        card = problem_card(error, "" if origin.clicked or isinstance(error, Repeated) else typed)
        # A failure leaves the clicked card in place, so that its buttons can be tried again.
        origin = replace(origin, replaces=origin.replaces and bool(card.buttons))
        return Reply(origin, self._compose(card, origin), error)

    def at_leisure(self, work: Callable[[], None]) -> None:
        """For work that nobody is waiting on an ack for. If there is no room, it is not done."""
        with suppress(Unavailable):
            self._slow.submit(work)

    def finish(self) -> None:
        """Completes the work in hand."""
        self._quick.finish()
        self._slow.finish()
        self._sending.shutdown()

    def _by_deadline(
        self,
        pool: BoundedPool,
        work: Callable[[], Reply],
        origin: Origin,
        arrived: float,
        request: Request | None = None,
    ) -> Reply:
        try:
            future = pool.submit(work)
        except Unavailable as full:
            return self._numbers(request, origin, Saving.FAILED, str(full)) or self.problem(
                origin, full
            )
        try:
            return future.result(timeout=max(0, arrived + DEADLINE_SECONDS - time.monotonic()))
        except TimeoutError:
            waiting = Card("This is taking longer than usual. The answer will follow.")
            interim = self._numbers(request, origin, Saving.PENDING)
            future.add_done_callback(self._follow_up)
            origin = replace(origin, replaces=False)
            return interim or Reply(origin, self._compose(waiting, origin))

    def _follow_up(self, future: Future[Reply]) -> None:
        self.send(future.result())

    def _numbers(
        self, request: Request | None, origin: Origin, saving: Saving, trouble: str | None = None
    ) -> Reply | None:
        """An evaluation's numbers, if they can be had without the database."""
        if not isinstance(request, Record):
            return None
        asker = Asker(Role.UNVERIFIED, origin.user, origin.channel)
        try:
            if needs_judgments(material := load(request.input, self._store.reader)):
                return None
            evaluation = unstored(request, material, asker, self._store.settings.now())
        except EvalbotError:
            return None
        card = card_for(replace(evaluation, saving=saving, trouble=trouble, request=None))
        return Reply(replace(origin, replaces=False), self._compose(card, origin))

    def _from_draft(self, value: str, origin: Origin) -> Reply:
        try:
            text = read_draft(self._store.database, origin.user, value.removeprefix(DRAFT))
            command = parse(text, origin.channel)
        except Exception as error:
            return self.problem(origin, expected(error))
        return self._work(
            command.request, replace(origin, receipt=command.nonce or origin.receipt), ""
        )

    def _work(self, request: Request, origin: Origin, typed: str) -> Reply:
        if isinstance(request, Rerun):
            request = Resubmit(request, vars(origin))
        try:
            asker = self._directory.asker(origin.user, origin.channel, isinstance(request, Watch))
            result = self._store.answer(request, asker, f"slack:{origin.receipt}")
            if isinstance(result, Watching):
                result = confirm_watch(self._store, self._courier, result, asker, origin)
            reply = self._reply(origin, result)
        except Exception as error:
            reply = self.problem(origin, expected(error), typed)
        status = exit_status(reply.result)
        telemetry.count_command("slack", name_of(request), status)
        log.info(
            "Answered", extra={"verb": name_of(request), "user": origin.user, "status": status}
        )
        return reply

    def _reply(self, origin: Origin, result: object) -> Reply:
        if isinstance(result, Shared):
            card = for_everyone(card_for(result.result), origin.user)
        else:
            card = card_for(result)
        return Reply(origin, self._compose(card, origin), result)

    def _compose(self, card: Card, origin: Origin) -> Message:
        return compose(self._store, card, origin.user, origin.receipt)

    def _deliver(self, reply: Reply, message: Message) -> None:
        origin, result = reply.origin, reply.result
        try:
            if isinstance(result, Shared):
                if self._courier.share(origin, message):
                    return
                message = self._not_shared(origin, result)
            elif isinstance(result, Download):
                message = self._send_file(origin, result) or message
            self._courier.reply(origin, message)
        except FAILURES as error:
            log.warning("A reply could not be delivered: %s", error_code(error))
            telemetry.FAILURES.labels("reply").inc()
        except Exception as error:
            expected(error)

    def _not_shared(self, origin: Origin, shared: Shared) -> Message:
        if shared.receipt:
            with suppress(Unavailable):
                give_back(self._store.database, shared.receipt)
        card = card_for(shared.result)
        body = [("Slack did not take the post, so only you can see this.",), *card.body]
        return self._compose(replace(card, body=body), origin)

    def _send_file(self, origin: Origin, download: Download) -> Message | None:
        """A message only if it failed."""
        try:
            self._courier.send_file(origin.user, download)
        except FAILURES as error:
            card = Card(
                f"Slack did not take the file ({error_code(error)}). A terminal can export it."
            )
            return self._compose(card, origin)
        return None
