"""The keys that name the cases which got worse and better."""

from bot.contract.objects import Json
from bot.results.cases import CaseChange, Cases, ItemChange


def case_json(each: CaseChange) -> Json:
    if isinstance(each, ItemChange):
        return dict(vars(each))
    documents = {key: list(getattr(each, key)) for key in ("lost", "gained", "demoted")}
    return vars(each) | {"change": each.change, **documents}


def cases_json(cases: Cases | None) -> Json:
    return {
        "losers": [case_json(each) for each in cases.losers] if cases else [],
        "gainers": [case_json(each) for each in cases.gainers] if cases else [],
    }
