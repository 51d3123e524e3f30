"""Which part of a long list a request asks for."""

from bot.commands.requests import History, ListQueries, Suites
from bot.errors import Refusal
from bot.results.paging import Page


def page_of(request: History | ListQueries | Suites, total: int) -> Page:
    page = Page(request.page, request.display.page_size, total)
    if page.number > page.last:
        raise Refusal(f"There is no page {page.number}. The last is page {page.last}.")
    return page
