"""The object of `help`."""

from bot.cards.card import card_for
from bot.cards.text import as_text
from bot.commands.requests import Help
from bot.contract.objects import Json, json_for


@json_for.register
def _help(request: Help) -> Json:
    return {"kind": "help", "topic": request.topic, "text": as_text(card_for(request))}
