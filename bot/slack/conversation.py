"""A DM to the bot, a mention of it, or its shortcut: the command's language, and files too."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from slack_sdk import WebClient

from bot.alerts.posts import channel_asker
from bot.alerts.watches import alert_in_thread
from bot.commands.inputs import File, PastedTable
from bot.commands.parse import parse, parse_with_files
from bot.commands.posted import with_posted
from bot.commands.requests import Command, Record, Share, Status, SubmitUpload, Trend, Why
from bot.commands.verbs import each_part
from bot.commands.write import option_values, write
from bot.errors import Choice, Question, Refusal, handle_error
from bot.service import Service
from bot.slack.acks import Pending
from bot.slack.client import FAILURES, error_code, seconds_asked
from bot.slack.directory import Directory, NoAnswer
from bot.slack.downloads import file_of, out_of_reach, pasted_file
from bot.slack.heard import Heard
from bot.slack.incoming import as_typed
from bot.slack.installation import Installation
from bot.slack.invitation import FILE_NOT_SEEN
from bot.slack.origin import Origin
from bot.slack.replies import Replies
from bot.slack.runner import CommandRunner, Outcome
from bot.store.receipts import has_taken_effect
from bot.translation import say

_LEADING_MENTION = re.compile(r"^\s*<@\w+(?:\|[^>]*)?>[:,]?")
_SHORTEST_CUT, _LONGEST_CUT = 3_500, 4_100
"""Slack may split a message near 4,000 characters, and nothing marks the first part."""


@dataclass(frozen=True)
class Conversation:
    service: Service
    runner: CommandRunner
    replies: Replies
    client: WebClient
    installation: Installation
    directory: Directory

    def hear(self, message: dict[str, Any], origin: Origin) -> Pending:
        return self.runner.later(partial(self._answer, Heard.of(message), origin), origin)

    def evaluate(self, message: dict[str, Any], origin: Origin) -> Pending:
        """One that was already posted is read as if it had been forwarded, with nothing added."""
        heard = replace(Heard.of(message), text="", is_an_edit=False, is_pointed_at=True)
        return self.runner.later(partial(self._answer, heard, origin), origin)

    def _answer(self, heard: Heard, origin: Origin) -> Outcome:
        text = as_typed(self._without_our_name(heard.text), with_ids=not heard.files)
        try:
            # First, since someone from another organisation gets no answer, not even to a mistake.
            asker = self.directory.asker(origin.user, origin.channel, origin.team)
            if heard.is_an_edit:
                self._check_is_not_done(origin)
            command = self._command(text, heard, origin)
            _check_is_whole(heard, command)
        except Exception as error:
            return self.replies.problem(origin, handle_error(error), text)
        request = command.request
        if origin.public_under and isinstance(request, Share) and not request.channel:
            request = request.subject  # Sharing is what a mention does anyway.
        if asker.external_place or not (request.is_shareable or isinstance(request, SubmitUpload)):
            origin = origin.privately()
        return self.runner.work(replace(command, request=request), origin, text)

    def _check_is_not_done(self, origin: Origin) -> None:
        if has_taken_effect(self.service.database, origin.receipt_key):
            raise Refusal(
                say(
                    "I had already acted on that message, so the edit changes nothing. Delete "
                    "what was wrong, and send a new one."
                )
            )

    def _as_typed(self, text: str) -> str:
        return as_typed(self._without_our_name(text))

    def _posted(self, heard: Heard, text: str) -> str:
        """What it says besides its sender's own `text`, with each passage once."""
        passages = {_gist(text): "", "": ""}
        for each in map(self._as_typed, heard.passages):
            passages.setdefault(_gist(each), each)
        return "\n".join(filter(None, passages.values()))

    def _without_our_name(self, text: str) -> str:
        if known := self.installation.known:
            return re.sub(rf"<@{known.bot_user}(?:\|[^>]*)?>[:,]?", " ", text).strip()
        return _LEADING_MENTION.sub("", text).strip()

    def _command(self, text: str, heard: Heard, origin: Origin) -> Command:
        alert = None
        if origin.thread:
            context = self.service.context(channel_asker(origin.channel))
            alert = alert_in_thread(context, origin.thread)
        suite, series = alert or (origin.channel, None)
        if heard.files or heard.tables:
            return self._with_data(text, heard, suite)
        posted = self._posted(heard, text)
        if posted and (command := with_posted(text, posted, suite)):
            return command
        if heard.has_a_picture and not text:
            raise Refusal(
                say("I can't read a picture. Type or paste its numbers."), "tp=8 fp=10 fn=12"
            )
        if heard.is_pointed_at or (posted and not text):
            parse(posted, suite)  # It may have a question, or a more exact refusal.
            raise Refusal(
                say("That message has no file, table or counts for me to evaluate."),
                "tp=8 fp=10 fn=12",
            )
        command = parse(text, suite)
        request = command.request
        if alert and request == Status():
            request = Why(suite)
        if (
            isinstance(request, Why | Trend)
            and request.suite == suite
            and "tag" not in option_values(request)
        ):
            request = replace(request, series=request.series or series)
        return replace(command, request=request)

    def _with_data(self, text: str, heard: Heard, suite: str) -> Command:
        """A few cells read as they would if typed. Any other table is read as a file is."""
        if len(heard.tables) == 1 and not heard.files:
            with suppress(Refusal):
                command = parse(f"{text}\n{heard.tables[0]}", suite)
                is_a_file = any(each_part(command.request, PastedTable))
                if any(each_part(command.request, Record)) and not is_a_file:
                    return command
        files = (*map(self._file, heard.files), *map(pasted_file, heard.tables))
        return parse_with_files(text, suite, files)

    def _file(self, shared: dict[str, Any]) -> File:
        if shared.get("file_access") == "check_file_info":  # as in a channel shared with others
            try:
                shared = self.client.files_info(file=shared["id"])["file"]
            except FAILURES as error:
                if error_code(error) in FILE_NOT_SEEN:
                    raise out_of_reach(say("the file")) from None
                said = say(
                    "Slack did not describe that file ({error_code}).", error_code=error_code(error)
                )
                raise NoAnswer(said, seconds_asked(error)) from None
        return file_of(shared, self.service.settings)


def _gist(passage: str) -> str:
    """What a message's text has in common with the blocks that repeat it in other markup."""
    return " ".join(re.findall(r"[^\W_]+", passage))


def _check_is_whole(heard: Heard, command: Command) -> None:
    longest = max(heard.passages, key=len)
    text = as_typed(longest)
    may_be_cut = len(longest.encode()) >= _SHORTEST_CUT and len(text) <= _LONGEST_CUT
    if may_be_cut and any(each_part(command.request, Record)) and not heard.files:
        raise Question(
            say(
                "Slack splits a message at about this length, so I may have only its first part, "
                "which ends “…{word}”. If there was more, send it all as a file.",
                word=text[-30:],
            ),
            [Choice(say("That is all of it"), write(command.request))],
        )
