"""The object of `suites`."""

from bot.contract.evaluation import evaluation_json
from bot.contract.objects import Json
from bot.contract.paging import page_json
from bot.results.overview import SuitesPage


def suites_json(page: SuitesPage) -> Json:
    suites = [
        {
            "name": each.suite.name,
            "address": each.suite.address,
            "private": each.suite.private,
            "evaluations": each.evaluations,
            "newest": evaluation_json(each.newest) if each.newest else None,
        }
        for each in page.suites
    ]
    return {"kind": "suites", **page_json(page.page), "suites": suites}
