"""Getting a message to Slack, by whichever way is still open."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

from slack_sdk import WebClient
from slack_sdk.web import SlackResponse
from slack_sdk.webhook import WebhookClient

from bot.network import proxy_for, tls
from bot.settings import Settings
from bot.slack.blocks import Block
from bot.slack.client import (
    FAILURES,
    REFUSED_BLOCKS,
    HookFailed,
    error_code,
    is_slacks,
    may_pass,
    retry_after,
    status_of,
)
from bot.slack.directory import Directory, Readers
from bot.slack.home import home_view
from bot.slack.invitation import INVITE, NOT_A_MEMBER
from bot.slack.messages import Message
from bot.slack.origin import Origin
from bot.translation import say, speaking
from bot.verbs.base.download import Download

log = logging.getLogger(__name__)

_RATE_LIMITED = 429
_PATIENT_ATTEMPTS = 3


def _with_advice(message: Message, origin: Origin, code: str) -> Message:
    if code not in NOT_A_MEMBER or not origin.in_a_channel:
        return message
    with speaking(origin.language):
        return message.with_small_print(
            say("I can't post in the channel where you asked. {invite}", invite=INVITE)
        )


@dataclass(frozen=True)
class Sender:
    client: WebClient
    settings: Settings
    directory: Directory
    insists: bool = False
    """The trouble has lasted, so it tries other ways and plainer forms, and does not just wait."""

    def on_attempt(self, attempt: int) -> "Sender":
        return replace(self, insists=attempt > _PATIENT_ATTEMPTS)

    def reply(self, origin: Origin, message: Message) -> None:
        """Where the origin says. Failing that, privately in its channel, and else in a DM.

        Raises if the trouble may pass, or no way is left.
        """
        if origin.on_home:
            self._publish_home(origin, message)
            return
        if self._respond(origin, message, "ephemeral", replace_original=origin.replaces):
            return
        if origin.channel:
            try:
                self._in_its_channel(origin, message)
            except FAILURES as error:
                if self._is_worth_waiting(error):
                    raise
                log.info("A reply could not go to its channel: %s", error_code(error))
                message = _with_advice(message, origin, error_code(error))
            else:
                return
        direct = self.direct_channel(origin.user)
        self._in_its_channel(Origin(origin.user, direct, origin.receipt, direct=True), message)

    def share(self, origin: Origin, message: Message) -> bool:
        """By `response_url`, which works in channels that the bot has not joined."""
        return self._respond(
            origin,
            message,
            "in_channel",
            replace_original=False,
            delete_original=origin.on_private_card,
        )

    def post(self, channel: str, message: Message, thread: str | None = None) -> str:
        """Returns the message's `ts`."""
        options: Block = {"channel": channel, "thread_ts": thread, "unfurl_links": False}
        answer = self._in_some_form(
            message, lambda form: self.client.chat_postMessage(**options, **form)
        )
        return str(answer["ts"])

    def update(self, channel: str, ts: str, message: Message) -> None:
        def send(form: Block) -> SlackResponse:
            return self.client.chat_update(channel=channel, ts=ts, **{"blocks": [], **form})

        self._in_some_form(message, send)

    def open_form(self, trigger: str, view: Block) -> None:
        self.client.views_open(trigger_id=trigger, view=view)

    def send_file(self, user: str, download: Download) -> None:
        self.client.files_upload_v2(
            channel=self.direct_channel(user),
            filename=download.attachment_name,
            content=download.attachment(),
        )

    def direct_channel(self, user: str) -> str:
        return str(self.client.conversations_open(users=user)["channel"]["id"])

    def _in_its_channel(self, origin: Origin, message: Message) -> None:
        if self._may_last(origin, message):
            self.post(origin.channel, message, origin.public_under or origin.thread)
            return
        where: Block = {"channel": origin.channel, "user": origin.user, "thread_ts": origin.thread}
        self._in_some_form(message, lambda form: self.client.chat_postEphemeral(**where, **form))

    def _may_last(self, origin: Origin, message: Message) -> bool:
        """Whether it goes as an ordinary message, which stays, and which all who are there read."""
        if message.is_secret:
            return False
        if origin.public_under:
            return self.directory.who_will_read(origin.channel) is Readers.COLLEAGUES
        return origin.direct

    def _publish_home(self, origin: Origin, message: Message) -> None:
        view = home_view(message.plain, origin.channel)
        self.client.views_publish(user_id=origin.user, view=view)

    def _is_worth_waiting(self, error: Exception) -> bool:
        return status_of(error) == _RATE_LIMITED or (may_pass(error) and not self.insists)

    def _may_be_the_blocks(self, error: Exception, are_rich: bool) -> bool:
        """Slack has answered a table with an error of its own, again and again."""
        if error_code(error) in REFUSED_BLOCKS:
            return True
        is_slacks_own = (
            error_code(error) in ("internal_error", "fatal_error") or (status_of(error) or 0) >= 500
        )
        return is_slacks_own and (are_rich or self.insists)

    def _in_some_form(
        self, message: Message, send: Callable[[Block], SlackResponse]
    ) -> SlackResponse:
        *with_blocks, text_alone = message.forms
        for form in with_blocks:
            try:
                return send(form)
            except FAILURES as error:
                if not self._may_be_the_blocks(error, form is message.rich):
                    raise
        return send(text_alone)

    def _respond(self, origin: Origin, message: Message, to: str, **options: object) -> bool:
        url = origin.response_url
        if url is None or not is_slacks(url, self.settings):
            return False
        options |= {"response_type": to, "unfurl_links": False}
        if origin.thread and not options["replace_original"]:
            options["thread_ts"] = origin.thread
        hook = WebhookClient(url, timeout=10, ssl=tls(), retry_handlers=[])
        hook.proxy = proxy_for(url)
        for form in message.forms:
            try:
                answer = hook.send_dict(form | options)
            except FAILURES as error:
                log.warning("A response_url could not be reached: %s", error_code(error))
                return False
            if answer.status_code == 200 and '"ok":false' not in answer.body.replace(" ", ""):
                return True
            log.info("A response_url answered %s", answer.status_code)
            if answer.status_code == _RATE_LIMITED or answer.status_code >= 500:
                failure = HookFailed(answer.status_code, retry_after(answer.headers))
                if not self._may_be_the_blocks(failure, form is message.rich):
                    raise failure
            elif form is not message.rich and "blocks" not in answer.body:
                break
        return False
