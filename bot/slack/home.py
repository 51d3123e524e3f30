"""The Home tab."""

from dataclasses import replace

from bot.cards.card import Buttons, Card, Line, button
from bot.commands.requests import Help, Suites
from bot.commands.verbs import Display
from bot.slack.blocks import Block
from bot.translation import say
from bot.verbs.help.card import starting_buttons

ON_HOME = Display(page_size=20, worst_first=True)


def home_card(card: Card) -> Card:
    """Every suite, or why they can't be shown, with the ways to start."""
    return replace(
        card,
        body=[*card.body, Buttons(card.buttons)],
        small_print=[*card.small_print, _write_to_me()],
        buttons=[*starting_buttons(), button(say("Help"), Help())],
    )


def home_view(message: Block, direct_channel: str) -> Block:
    return {"type": "home", "blocks": message["blocks"], "private_metadata": direct_channel}


def on_home(card: Card) -> Card:
    """An answer takes the tab's place, so it needs a way back."""
    if _write_to_me() in card.small_print:
        return card
    back = Buttons([button(say("Back to all suites"), Suites())])
    return replace(card, body=[*card.body, back])


def _write_to_me() -> Line:
    return (say("You can also write to me, in the Messages tab."),)
