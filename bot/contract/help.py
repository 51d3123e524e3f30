"""The object of `help`."""

from bot.cards.help import help_card
from bot.cards.text import as_text
from bot.commands.requests import Help
from bot.contract.objects import Json


def help_json(request: Help) -> Json:
    return {"kind": "help", "topic": request.topic, "text": as_text(help_card(request))}
