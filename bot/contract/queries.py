"""The object of `queries`."""

from bot.contract.objects import Json
from bot.contract.paging import page_json
from bot.results.queries import QueriesPage


def queries_json(page: QueriesPage) -> Json:
    queries = [vars(each) | {"missed": list(each.missed)} for each in page.queries]
    return {"kind": "queries", "id": page.request.id, **page_json(page.page), "queries": queries}
