"""Bolt's listeners. Each reads a payload, starts its work, and acknowledges when it may."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

from slack_bolt import Ack, App, BoltContext

from bot.commands.language import language_of
from bot.commands.requests import Command, Help, Suites
from bot.errors import Refusal, Unavailable
from bot.phrases import clipped
from bot.service import Service
from bot.slack import forms
from bot.slack.acks import Acks, Pending
from bot.slack.blocks import Block
from bot.slack.conversation import Conversation
from bot.slack.directory import Directory
from bot.slack.heard import message_for_us
from bot.slack.inbox import Ticket
from bot.slack.incoming import as_typed
from bot.slack.installation import Installation
from bot.slack.manifest import SHORTCUT
from bot.slack.origin import Origin, clicked, command_origin, message_origin, shortcut_origin
from bot.slack.replies import Reply
from bot.slack.runner import CommandRunner, Outcome
from bot.slack.upload import UPLOAD_FORM, submission
from bot.slack.wording import without_signature
from bot.store.receipts import is_first_greeting
from bot.translation import speaking
from bot.verbs.base.problems import with_its_example

Body: TypeAlias = dict[str, Any]

TICKET = "ticket"
"""The key under which Bolt's context has the payload's `Ticket`."""


@dataclass(frozen=True)
class Listeners:
    runner: CommandRunner
    acks: Acks
    directory: Directory
    conversation: Conversation
    installation: Installation
    service: Service

    def register(self, app: App, command: str) -> None:
        app.command(command)(self.on_command)
        app.action(re.compile(r"(replace|reply):\d+"))(self.on_click)
        app.message_shortcut(SHORTCUT)(self.on_shortcut)
        for form in self._forms:
            app.view(form)(self.on_form)
        app.event("message")(self.on_message)
        app.event("app_mention")(self.on_message)
        app.event("app_home_opened")(self.on_home)

    def on_command(self, ack: Ack, body: Body, context: BoltContext) -> None:
        answer = None
        if self.directory.could_be_ours(body.get("team_id")):
            text = (
                as_typed(without_signature(body.get("text") or "").strip(), with_ids=True) or "form"
            )
            pending = self.runner.start(text, self._with_language(command_origin(body), text))
            answer = self.acks.by_the_deadline(context[TICKET], pending, Reply.as_ack)
        ack(answer or "")

    def on_click(self, ack: Ack, body: Body, context: BoltContext) -> None:
        if self.directory.could_be_ours(body["user"].get("team_id")):
            text, origin = clicked(body)
            pending = self.runner.start(text, self._with_language(origin, text))
            self.acks.by_the_deadline(context[TICKET], pending)
        ack()

    def on_shortcut(self, ack: Ack, body: Body, context: BoltContext) -> None:
        pending = self.conversation.evaluate(
            body["message"], self._with_language(shortcut_origin(body))
        )
        self.acks.by_the_deadline(context[TICKET], pending)
        ack()

    def on_form(self, ack: Ack, body: Body, context: BoltContext) -> None:
        """Closes a form and sends its reply, unless that is a refusal, which keeps it open."""
        start, field = self._forms[body["view"]["callback_id"]]
        origin = forms.origin_of(body)
        try:
            pending = start(body, origin)
        except forms.FieldError as problem:
            ack(_beside(problem.block, problem.error, origin))
            return

        def as_ack(reply: Reply) -> Block | None:
            if isinstance(reply.result, Refusal | Unavailable):
                return _beside(field, reply.result, reply.origin)
            return None

        ack(self.acks.by_the_deadline(context[TICKET], pending, as_ack) or "")

    @property
    def _forms(self) -> dict[str, tuple[Callable[[Body, Origin], Pending], str]]:
        """How each one's work starts, and the field beside which a refusal is shown."""
        return {
            forms.PASTE_FORM: (partial(self._typed, forms.pasted_command), "paste"),
            forms.COUNTS_FORM: (partial(self._typed, forms.pasted_command), "tp"),
            forms.NUMBERS_FORM: (partial(self._typed, forms.numbers_of), "number0"),
            forms.NOTE_FORM: (partial(self._typed, forms.note_command), "note"),
            forms.QUERY_FORM: (self._query, "text"),
            UPLOAD_FORM: (self._upload, "files"),
        }

    def _typed(self, write: Callable[[Body], str], body: Body, origin: Origin) -> Pending:
        return self.runner.start(write(body), origin)

    def _upload(self, body: Body, origin: Origin) -> Pending:
        return self.runner.submit(Command(submission(body, origin, self.service.settings)), origin)

    def _query(self, body: Body, origin: Origin) -> Pending:
        return self.runner.submit(Command(forms.added_query(body, origin.channel)), origin)

    def on_message(self, event: dict[str, Any], context: BoltContext) -> None:
        """It is kept before anything else, since that is also what tells a second delivery."""
        ticket: Ticket = context[TICKET]
        message = message_for_us(event)
        known = self.installation.known
        if message is None:
            return
        if known and (message["user"] == known.bot_user or message.get("bot_id", "") == known.bot):
            return
        is_kept = ticket.keep_by(ticket.halfway if ticket.awaits_its_ack else ticket.deadline)
        if ticket.has_come_before:
            return
        if is_kept:
            ticket.awaits_its_ack = False
        text = without_signature(message.get("text") or "")
        origin = self._with_language(message_origin(message), text)
        self.acks.by_the_deadline(ticket, self.conversation.hear(message, origin))

    def on_home(self, event: dict[str, Any], context: BoltContext) -> None:
        user, channel = event["user"], event.get("channel", "")
        if event.get("tab") == "home":
            origin = self._with_language(Origin(user, channel, "", on_home=True, replaces=True))
            work = partial(self.runner.work, Command(Suites()), origin)
        else:
            origin = self._with_language(Origin(user, channel, "", direct=True))
            work = partial(self._greet, origin)
        self.acks.answer_later(context[TICKET], self.runner.later(work, origin))

    def _with_language(self, origin: Origin, text: str = "") -> Origin:
        return replace(origin, language=self.service.languages.of(origin.user, language_of(text)))

    def _greet(self, origin: Origin) -> Outcome:
        if is_first_greeting(self.service.database, origin.user):
            return self.runner.work(Command(Help()), origin)
        return Reply(origin)


def _beside(field: str, error: Exception, origin: Origin) -> Block:
    with speaking(origin.language):
        said = with_its_example(error)
    return {"response_action": "errors", "errors": {field: clipped(said, 500)}}
