"""The object of `compare`."""

from bot.contract.objects import Json
from bot.results.compare import Comparison, MeasureChange, QueryChange


def query_json(each: QueryChange) -> Json:
    documents = {key: list(getattr(each, key)) for key in ("lost", "gained", "demoted")}
    return vars(each) | {"change": each.change, **documents}


def _measure(each: MeasureChange) -> Json:
    numbers = {
        key: getattr(each, key) for key in ("before", "after", "system", "wins", "ties", "losses")
    }
    interval, p = (list(each.test.interval), each.test.p) if each.test else (None, None)
    return numbers | {
        "change": each.change,
        "labels": each.from_judgments,
        "interval": interval,
        "p": p,
    }


def comparison_json(found: Comparison) -> Json:
    details = found.queries
    return {
        "kind": "comparison",
        "suite": found.after.suite.name,
        "before": found.before.id,
        "after": found.after.id,
        "against_baseline": found.against_baseline,
        "verdict": found.verdict.value,
        "judged": list(found.deciding),
        "needed": found.needed,
        "judgments_changed": found.relabelled,
        "measures": {name: _measure(each) for name, each in found.measures.items()},
        "by": details.by if details else None,
        "losers": [query_json(each) for each in details.losers] if details else [],
        "gainers": [query_json(each) for each in details.gainers] if details else [],
        "only_before": list(details.only_before) if details else [],
        "only_after": list(details.only_after) if details else [],
    }
