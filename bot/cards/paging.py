"""What every card of a long list has."""

from collections.abc import Callable, Iterator

from bot.cards.card import Button, Line, button
from bot.commands.verbs import Request
from bot.results.paging import Page


def page_buttons(page: Page, at: Callable[[int], Request]) -> Iterator[Button]:
    if page.number > 1:
        yield button("Previous page", at(page.number - 1), replaces=True)
    if page.number < page.last:
        yield button("Next page", at(page.number + 1), replaces=True, in_terminal=True)


def page_number(page: Page) -> list[Line]:
    return [(f"page {page.number:,} of {page.last:,}",)] if page.last > 1 else []
