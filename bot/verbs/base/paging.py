"""One page of a long list: which it is, its buttons and its keys."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bot.cards.card import Button, Line, button
from bot.commands.requests import History, Leaderboard, ListQueries, Status
from bot.commands.verbs import Request
from bot.errors import Refusal
from bot.translation import say
from bot.verbs.base.json import Answer


@dataclass(frozen=True)
class Page:
    number: int
    size: int
    total: int

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size


def page_of(request: History | Leaderboard | ListQueries | Status, total: int) -> Page:
    page = Page(request.page, request.display.page_size, total)
    if page.number > page.last:
        raise Refusal(
            say(
                "There is no page {number}. The last is page {last}.",
                number=page.number,
                last=page.last,
            )
        )
    return page


def page_buttons(page: Page, at: Callable[[int], Request]) -> Iterator[Button]:
    if page.number > 1:
        yield button(say("Previous page"), at(page.number - 1), replaces=True)
    if page.number < page.last:
        yield button(say("Next page"), at(page.number + 1), replaces=True, in_terminal=True)


def page_number(page: Page) -> list[Line]:
    return (
        [(say("page {number:,} of {last:,}", number=page.number, last=page.last),)]
        if page.last > 1
        else []
    )


class PageJson(Answer):
    total: int
    page: int
    pages: int
