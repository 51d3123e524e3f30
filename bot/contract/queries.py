"""The object of `queries`."""

from bot.contract.objects import Json, json_for
from bot.contract.paging import page_json
from bot.results.queries import QueriesPage


@json_for.register
def _queries(page: QueriesPage) -> Json:
    queries = [vars(each) | {"missed": list(each.missed)} for each in page.queries]
    return {"kind": "queries", "id": page.request.id, **page_json(page.page), "queries": queries}
