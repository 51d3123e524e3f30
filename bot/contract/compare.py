"""The object of `compare`."""

from bot.contract.cases import cases_json
from bot.contract.objects import Json
from bot.contract.slices import causes_json
from bot.results.compare import Comparison, MeasureChange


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
    details = found.cases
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
        "paired": details is not None,
        **cases_json(details),
        **causes_json(found.causes),
        "slice": found.within,
        "only_before": list(details.only_before) if details else [],
        "only_after": list(details.only_after) if details else [],
    }
