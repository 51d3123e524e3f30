"""Results that only say that something was done."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import SkipValidation

from bot.cards.card import Card, button
from bot.cards.readings import reading_lines
from bot.commands.requests import Undo
from bot.files.hints import Reading
from bot.translation import retold, say
from bot.verbs.base.json import Answer
from bot.verbs.base.views import card_of, json_of


class NoticeJson(Answer):
    message: SkipValidation[str]
    """Validation would copy a phrase into a plain string."""


Said = TypeVar("Said", bound=NoticeJson, covariant=True)


@dataclass(frozen=True)
class Notice(Generic[Said]):
    """Something was done. Its card is the message of its JSON."""

    json: Said
    undo: Undo | None = None
    readings: tuple[Reading, ...] = ()


@card_of.register(Notice)
def notice_card(notice: Notice[NoticeJson]) -> Card:
    buttons = []
    if notice.undo:
        buttons.append(button(say("Undo"), notice.undo, replaces=True, in_terminal=True))
    return Card(retold(notice.json.message), [], reading_lines(notice.readings), buttons)


@json_of.register(Notice)
def notice_json(notice: Notice[NoticeJson]) -> NoticeJson:
    return notice.json
