"""The keys that every page of a long list has."""

from bot.contract.objects import Json
from bot.results.paging import Page


def page_json(page: Page) -> Json:
    return {"total": page.total, "page": page.number, "pages": page.last}
