"""A sentence is shown as the command that it stood for is."""

from dataclasses import replace

from bot.cards.card import Card, Line, Typed
from bot.commands.write import as_people_type
from bot.phrases import quoted
from bot.translation import say
from bot.verbs.ask.result import Understood
from bot.verbs.base.json import Answer
from bot.verbs.base.views import card_for, card_of, exit_status_of, json_of, picture_of


@card_of.register
def understood_card(understood: Understood) -> Card:
    card = card_for(understood.result)
    said: list[Line] = [(say("I took that as "), Typed(as_people_type(understood.request)))]
    if understood.left_out:
        said.append((say("I left out {words}", words=quoted(" ".join(understood.left_out))),))
    return replace(card, small_print=[*card.small_print, *said])


@json_of.register
def understood_json(understood: Understood) -> Answer:
    return json_of(understood.result)


@picture_of.register
def understood_picture(understood: Understood) -> bytes | None:
    return picture_of(understood.result)


@exit_status_of.register
def understood_exit_status(understood: Understood) -> int:
    return exit_status_of(understood.result)
