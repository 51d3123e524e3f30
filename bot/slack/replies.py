"""Results and errors as replies."""

from dataclasses import dataclass, replace

from slack_sdk.errors import SlackApiError

from bot.cards.card import Card, next_step
from bot.commands.requests import OpenForm, Upload
from bot.commands.verbs import Request
from bot.errors import EvalbotError, Repeated
from bot.service import Service
from bot.slack.blocks import Block
from bot.slack.client import FAILURES, error_code
from bot.slack.directory import Outsider
from bot.slack.forms import counts_form, note_form, numbers_form, paste_form, query_form
from bot.slack.home import home_card
from bot.slack.messages import Message, addressed, compose, for_everyone
from bot.slack.origin import Origin
from bot.slack.sender import Sender
from bot.slack.upload import upload_form
from bot.slack.watch import confirm_watch
from bot.translation import say, speaking
from bot.verbs.base.download import Download
from bot.verbs.base.problems import problem_card
from bot.verbs.base.views import card_for
from bot.verbs.language import Chosen
from bot.verbs.report.result import Report
from bot.verbs.share import Shared
from bot.verbs.upload.result import UploadForm
from bot.verbs.watch.result import Watching


@dataclass(frozen=True)
class Reply:
    origin: Origin
    message: Message | None = None
    result: object = None

    def as_ack(self) -> Block | None:
        """Slack says nothing if it dislikes an ack's blocks, so only the plainest go that way."""
        if self.message is None or self.message.rich or isinstance(self.result, Shared | Download):
            return None
        return self.message.plain | {"response_type": "ephemeral"}


class Replies:
    def __init__(self, service: Service, sender: Sender) -> None:
        self._service, self._sender = service, sender

    def of(self, origin: Origin, result: object, details: bool = False) -> Reply:
        if isinstance(result, Chosen) and result.language:
            origin = replace(origin, language=result.language)
        with speaking(origin.language):
            return self._reply(origin, result, details)

    def _reply(self, origin: Origin, result: object, details: bool) -> Reply:
        match result:
            case UploadForm():
                return self._form(origin, upload_form(origin, result.suite), Upload(result.suite))
            case OpenForm(add_to=str(suite)):
                return self._form(origin, query_form(origin, suite), result)
            case OpenForm(word_problem=str(typed)):
                return self._form(origin, numbers_form(origin, typed), result)
            case OpenForm():
                blank = counts_form if result.plain else paste_form
                view = note_form(origin, result.id) if result.id else blank(origin)
                return self._form(origin, view, result)
            case Watching():
                origin, card = (
                    origin.privately(),
                    confirm_watch(self._service, self._sender, result, origin),
                )
            case Shared():
                card = for_everyone(card_for(result.result, details, standalone=True), origin.user)
            case Report() if origin.on_home:
                origin, card = replace(origin, replaces=True), home_card(card_for(result))
            case _:
                origin, card = addressed(origin, result, details)
        return Reply(origin, self._compose(card, origin), result)

    def _form(self, origin: Origin, view: Block, request: Request) -> Reply:
        """Only a command or a click can open one, and only for three seconds."""
        if origin.trigger_id is None:
            card = Card(
                say("Send me the files here, or use the form."),
                buttons=[next_step(say("Open the form"), request)],
            )
            return Reply(origin.privately(), self._compose(card, origin))
        try:
            self._sender.open_form(origin.trigger_id, view)
        except FAILURES as error:
            if (code := error_code(error)) != "exchanged_trigger_id":
                refused = isinstance(error, SlackApiError)
                what = (
                    say("The form did not open")
                    if refused
                    else say("Slack did not say whether the form opened")
                )
                card = Card(f"{what} ({code}).", buttons=[next_step(say("Try again"), request)])
                return Reply(replace(origin, replaces=False), self._compose(card, origin))
        return Reply(origin)

    def interim(self, origin: Origin, card: Card, result: object = None) -> Reply:
        """It leaves a clicked card in place, for the outcome to replace."""
        origin = replace(origin.privately(), replaces=False)
        return Reply(origin, self._compose(card, origin), result)

    def problem(self, origin: Origin, error: EvalbotError, typed: str = "") -> Reply:
        with speaking(origin.language):
            if isinstance(error, Outsider) or (isinstance(error, Repeated) and origin.clicked):
                return Reply(origin, result=error)
            card = problem_card(
                error, "" if origin.clicked or isinstance(error, Repeated) else typed
            )
            if origin.on_home and origin.replaces:
                return Reply(origin, self._compose(home_card(card), origin), error)
            # A failure leaves the clicked card in place, so that its buttons can be tried again.
            origin = replace(origin.privately(), replaces=origin.replaces and bool(card.buttons))
            return Reply(origin, self._compose(card, origin), error)

    def _compose(self, card: Card, origin: Origin) -> Message:
        return compose(self._service, card, origin)
