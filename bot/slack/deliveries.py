"""The jobs that post to Slack: replies that come late, alerts and digests."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from slack_sdk.errors import SlackApiError

from bot.alerts.back_fill import seconds_to_wait
from bot.alerts.news import News, PausedWatch
from bot.alerts.posts import (
    Post,
    authors_behind,
    channel_asker,
    prepare,
    prepare_update,
    remember_thread,
)
from bot.alerts.watches import abandon, is_running, set_paused
from bot.cards.card import Card, Mark, unquoted
from bot.commands.requests import Frequency
from bot.errors import EvalbotError, Refusal, StoppedShort, TooLarge
from bot.jobs.child import Children
from bot.jobs.worker import Handler, Later, NotYet
from bot.service import Service
from bot.slack.channel_ids import without_channel_id
from bot.slack.client import (
    CHANNEL_GONE,
    FAILURES,
    error_code,
    may_pass,
    seconds_asked,
)
from bot.slack.directory import Readers
from bot.slack.installation import Installation
from bot.slack.messages import Message, compose
from bot.slack.origin import Origin
from bot.slack.sender import Sender
from bot.slack.undelivered import ended_card, lost_card
from bot.store.drafts import ANYONE
from bot.store.queue import Job, JobKind, NewJob
from bot.stored_phrases import restored
from bot.translation import retold, say, speaking
from bot.verbs.report.card import posted_card
from bot.verbs.report.result import Report
from bot.verbs.report.work import report_for_a_channel
from bot.verbs.watch.alert_card import announcement_card
from bot.verbs.watch.card import paused_card

log = logging.getLogger(__name__)

_ATTEMPTS = 4_000
"""At a minute apart, nearly three days."""
_ATTEMPTS_TO_UPDATE = 5
"""The thread has the news too, so this is not worth holding up the channel for."""


def reply_job(origin: Origin, message: Message) -> NewJob:
    return NewJob(JobKind.REPLY, {"origin": vars(origin), "message": vars(message)})


@contextmanager
def _retrying() -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        code = error_code(error)
        if not may_pass(error):
            log.error("A post was dropped, since Slack said %s", code)
            raise Refusal(say("Slack said {code}.", code=code)) from None
        log.warning("A post will be tried again, since Slack said %s", code)
        raise Later(say("Slack said {code}.", code=code), seconds_asked(error)) from None


def _prepared(payload: dict[str, Any], service: Service) -> Post | None:
    return prepare(service.context(channel_asker("")), payload)


def _as_it_stands(alert: int, service: Service) -> Post | None:
    return prepare_update(service.context(channel_asker("")), alert)


def _report_of(channel: str, frequency: Frequency, service: Service) -> Report:
    context = service.context(channel_asker(channel))
    return report_for_a_channel(context, frequency)


@dataclass(frozen=True)
class Deliveries:
    service: Service
    children: Children
    sender: Sender
    installation: Installation

    @property
    def of_replies(self) -> dict[JobKind, Handler]:
        return {JobKind.REPLY: Handler(self._reply, _ATTEMPTS)}

    @property
    def of_posts(self) -> dict[JobKind, Handler]:
        """What a watching channel is told."""
        return {
            JobKind.ANNOUNCE: Handler(self._announce, _ATTEMPTS, self._tell_of_loss),
            JobKind.DIGEST: Handler(self._digest, _ATTEMPTS, self._tell_of_loss),
            JobKind.NOTICE: Handler(self._notice, _ATTEMPTS, self._tell_of_loss),
            JobKind.UPDATE_ALERT: Handler(self._update_alert, _ATTEMPTS_TO_UPDATE),
        }

    def _reply(self, job: Job) -> list[NewJob]:
        origin, message = Origin(**job.payload["origin"]), Message(**job.payload["message"])
        with _retrying():
            self.sender.on_attempt(job.attempt).reply(origin, message)
        return []

    def _announce(self, job: Job) -> list[NewJob]:
        wait = seconds_to_wait(self.service.context(channel_asker("")), job.payload["evaluation"])
        if wait:
            raise NotYet(wait)
        work = partial(_prepared, job.payload)
        explains = job.payload["news"] in (News.ALERT, News.STILL_BAD, News.EVALUATION)
        post = self._within_the_cap(work, job) if explains else work(self.service)
        if post and self._may_tell(post.channel, job.payload["watch"]):
            news = post.announcement
            card = self._card_of(post)
            posted = self._post(job, post.channel, card, post.thread)
            if posted and news.news is News.ALERT and news.alert:
                remember_thread(self.service.database, news.alert, posted, card.headline)
        return []

    def _card_of(self, post: Post) -> Card:
        with speaking(self.service.settings.language):
            return announcement_card(post.announcement)

    def _within_the_cap(self, work: Callable[[Service], Post | None], job: Job) -> Post | None:
        """An alert whose cause takes too much memory to find still goes, without it."""
        try:
            return self.children.run(work)
        except (TooLarge, StoppedShort):
            return prepare(self.service.context(channel_asker("")), job.payload, briefly=True)

    def _update_alert(self, job: Job) -> list[NewJob]:
        post = self.children.run(partial(_as_it_stands, job.payload["alert"]))
        if post and post.thread and self._may_tell(post.channel, job.payload["watch"]):
            message = self._composed(job, post.channel, self._card_of(post))
            with _retrying():
                self.sender.on_attempt(job.attempt).update(post.channel, post.thread, message)
        return []

    def _digest(self, job: Job) -> list[NewJob]:
        channel = job.payload["channel"]
        self._pause_if_shared(channel)
        frequency = job.payload.get("report", "weekly")
        report = self.children.run(partial(_report_of, channel, frequency))
        if report.entries:
            with speaking(self.service.settings.language):
                self._post(job, channel, posted_card(report), None)
        return []

    def _notice(self, job: Job) -> list[NewJob]:
        channel = job.payload["channel"]
        if self._may_tell(channel, job.payload["watch"]):
            with speaking(self.service.settings.language):
                card = Card(retold(restored(job.payload["text"])), mark=Mark.BROKEN)
            self._post(job, channel, card, None)
        return []

    def _may_tell(self, channel: str, watch: int | None) -> bool:
        self._pause_if_shared(channel)
        return watch is None or is_running(self.service.database, watch)

    def _pause_if_shared(self, channel: str) -> None:
        try:
            self.installation.workspace()  # To another workspace's token, every channel is gone.
        except EvalbotError as error:
            log.warning("A post will be tried again. %s", error)
            raise Later(str(error)) from None
        with _retrying():
            readers = self.sender.directory.who_will_read(channel)
        has_outsiders = readers is Readers.OUTSIDERS_TOO
        set_paused(self.service.database, channel, has_outsiders, self._ask_to_go_on)

    def _ask_to_go_on(self, paused: PausedWatch) -> NewJob:
        return self._in_a_dm(
            paused.author, paused.channel, partial(paused_card, paused), f"paused{paused.id}"
        )

    def _composed(self, job: Job, channel: str, card: Card) -> Message:
        origin = Origin(ANYONE, channel, f"job{job.id}", language=self.service.settings.language)
        with speaking(origin.language):
            return compose(self.service, unquoted(card), origin)

    def _post(self, job: Job, channel: str, card: Card, thread: str | None) -> str | None:
        """The message's `ts`, or None if the channel is gone."""
        with _retrying():
            try:
                return self.sender.on_attempt(job.attempt).post(
                    channel, self._composed(job, channel, card), thread
                )
            except SlackApiError as error:
                code = error_code(error)
                if code not in CHANNEL_GONE:
                    if thread and ("thread" in code or code == "cannot_reply_to_message"):
                        return self._post(job, channel, card, None)
                    raise

        def tell(person: str, suites: list[str]) -> NewJob:
            return self._in_a_dm(person, channel, partial(ended_card, channel, code, suites))

        abandon(self.service.database, channel, tell)
        return None

    def _tell_of_loss(self, job: Job, why: str) -> list[NewJob]:
        return [
            self._in_a_dm(
                each.person,
                each.channel,
                partial(lost_card, job.kind, each.channel, why, each.suites),
            )
            for each in authors_behind(self.service.database, job.payload)
        ]

    def _in_a_dm(
        self, person: str, about: str, draw: Callable[[], Card], receipt: str = ""
    ) -> NewJob:
        """`about` is the channel that the card speaks of."""
        origin = Origin(person, "", receipt, language=self.service.languages.of(person))
        with speaking(origin.language):
            card = without_channel_id(draw(), about, say("that channel's suite"))
            return reply_job(origin, compose(self.service, card, origin))
