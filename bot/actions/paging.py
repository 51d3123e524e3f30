"""Which part of a long list a request asks for."""

from bot.errors import Refusal
from bot.results.paging import Page
from bot.store.context import Context


def page_of(number: int, context: Context, total: int) -> Page:
    page = Page(number, context.asker.page_size, total)
    if number > page.last:
        raise Refusal(f"There is no page {number}. The last is page {page.last}.")
    return page
