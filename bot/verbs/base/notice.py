"""Results that only say that something was done."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import SkipValidation

from bot.cards.card import Card, undo_buttons
from bot.cards.readings import reading_lines
from bot.commands.requests import Undo
from bot.files.hints import Reading
from bot.translation import retold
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
    small_print = reading_lines(notice.readings)
    return Card(retold(notice.json.message), [], small_print, undo_buttons(notice.undo))


@json_of.register(Notice)
def notice_json(notice: Notice[NoticeJson]) -> NoticeJson:
    return notice.json
