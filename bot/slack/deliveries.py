"""The jobs that post to Slack: replies that come late, alerts and digests."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from slack_sdk.errors import SlackApiError

from bot.actions.service import Service
from bot.alerts.digest import digest_for
from bot.alerts.posts import channel_asker, prepare, remember_thread
from bot.alerts.watches import abandon
from bot.cards.alerts import announcement_card
from bot.cards.card import Card
from bot.cards.digest import digest_card
from bot.errors import Refusal
from bot.jobs.worker import Handler, Later
from bot.phrases import listed
from bot.results.alerts import News
from bot.slack.client import CHANNEL_GONE, FAILURES, error_code, retry_after
from bot.slack.messages import Message, compose
from bot.slack.origin import Origin
from bot.slack.sender import Sender
from bot.store.queue import Job, JobKind, NewJob

_ATTEMPTS = 4_000
"""At a minute apart, nearly three days."""
_MAY_PASS = (
    *("no answer", "ratelimited", "rate_limited", "request_timeout"),
    *("internal_error", "fatal_error", "service_unavailable"),
    *("invalid_auth", "token_revoked", "token_expired", "missing_scope"),
)
"""Slack's own troubles, and what an operator can mend. Any other error would only come again, and
hold up the channel's later posts."""


def reply_job(origin: Origin, message: Message) -> NewJob:
    return NewJob(JobKind.REPLY, {"origin": vars(origin), "message": vars(message)})


@contextmanager
def _retrying() -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        code = error_code(error)
        if isinstance(error, SlackApiError) and code not in _MAY_PASS and not _is_outage(error):
            raise Refusal(f"Slack said {code}.") from None
        headers = getattr(error.response, "headers", {}) if isinstance(error, SlackApiError) else {}
        raise Later(f"Slack said {code}.", retry_after(headers)) from None


def _is_outage(error: SlackApiError) -> bool:
    return getattr(error.response, "status_code", 500) != 200


@dataclass(frozen=True)
class Deliveries:
    service: Service
    sender: Sender

    @property
    def handlers(self) -> dict[JobKind, Handler]:
        runs = {
            JobKind.REPLY: self._reply,
            JobKind.ANNOUNCE: self._announce,
            JobKind.DIGEST: self._digest,
        }
        return {kind: Handler(run, _ATTEMPTS) for kind, run in runs.items()}

    def _reply(self, job: Job) -> list[NewJob]:
        with _retrying():
            self.sender.reply(Origin(**job.payload["origin"]), Message(**job.payload["message"]))
        return []

    def _announce(self, job: Job) -> list[NewJob]:
        if post := prepare(self.service.context(channel_asker("")), job.payload):
            news = post.announcement
            posted = self._post(job, post.channel, announcement_card(news), post.thread)
            if posted and news.news is News.ALERT and news.alert:
                remember_thread(self.service.database, news.alert, posted)
        return []

    def _digest(self, job: Job) -> list[NewJob]:
        channel = job.payload["channel"]
        if (digest := digest_for(self.service.context(channel_asker(channel)))).suites:
            self._post(job, channel, digest_card(digest), None)
        return []

    def _post(self, job: Job, channel: str, card: Card, thread: str | None) -> str | None:
        """The message's `ts`, or None if the channel is gone."""
        with _retrying():
            try:
                return self.sender.post(
                    channel, compose(self.service, card, "", f"job{job.id}"), thread
                )
            except SlackApiError as error:
                if (code := error_code(error)) not in CHANNEL_GONE:
                    if thread and ("thread" in code or code == "cannot_reply_to_message"):
                        return self._post(job, channel, card, None)
                    raise

        def tell(person: str, suites: list[str]) -> NewJob:
            card = Card(
                f"I can no longer post in the channel {channel} ({code}), so it has stopped "
                f"watching {listed(suites)}. To go on, type watch in a channel that I can post in."
            )
            return reply_job(Origin(person, "", ""), compose(self.service, card, person, ""))

        abandon(self.service.database, channel, tell)
        return None
