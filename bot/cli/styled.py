"""A card on a real terminal: in colour, and wrapped at its width."""

import os

from rich.console import Console
from rich.text import Text

from bot.cards.card import Bold, Card, Link, Mark, Moved, Span, Typed
from bot.cards.text import Faint, Verbatim, lines_of, words

_HEADLINES = {Mark.BAD: "red", Mark.BROKEN: "yellow", Mark.GOOD: "green", Mark.UP: "green"}


def print_card(card: Card, to_stderr: bool) -> None:
    """rich reads NO_COLOR and the width. People's text goes in as Text, so it is never markup."""
    console = Console(stderr=to_stderr, color_system=None if os.environ.get("NO_COLOR") else "auto")
    for place, line in enumerate(lines_of(card)):
        text = Text.assemble(*((words(span), _style(span)) for span in line))
        if place == 0 and card.mark:
            text.stylize(_HEADLINES[card.mark])
        elif isinstance(line, Faint):
            text.stylize("dim")
        # A command must survive being copied, so the terminal wraps that, and adds no line break.
        console.print(text, soft_wrap=isinstance(line, Verbatim))


def _style(span: Span) -> str:
    if isinstance(span, Moved):
        return "green" if span.better else "red"
    return {Bold: "bold", Typed: "cyan", Link: "underline"}.get(type(span), "")
