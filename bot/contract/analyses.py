"""The objects of `compare`, `why` and `gate`."""

from bot.contract.evaluations import evaluation_json
from bot.contract.objects import Json, json_for
from bot.results.analyses import Comparison, Explanation, GateResult, MeasureChange, QueryChange


def _query(each: QueryChange) -> Json:
    documents = {key: list(getattr(each, key)) for key in ("lost", "gained", "demoted")}
    return vars(each) | {"change": each.change, **documents}


def _measure(each: MeasureChange) -> Json:
    numbers = {key: value for key, value in vars(each).items() if key != "test"}
    interval, p = (list(each.test.interval), each.test.p) if each.test else (None, None)
    return numbers | {"change": each.change, "interval": interval, "p": p}


@json_for.register
def _comparison(found: Comparison) -> Json:
    details = found.queries
    return {
        "kind": "comparison",
        "suite": found.after.suite.name,
        "before": found.before.id,
        "after": found.after.id,
        "against_baseline": found.against_baseline,
        "verdict": found.verdict.value,
        "judged": list(found.judged),
        "needed": found.needed,
        "judgments_changed": found.relabelled,
        "measures": {name: _measure(each) for name, each in found.measures.items()},
        "by": details.by if details else None,
        "losers": [_query(each) for each in details.losers] if details else [],
        "gainers": [_query(each) for each in details.gainers] if details else [],
        "only_before": list(details.only_before) if details else [],
        "only_after": list(details.only_after) if details else [],
    }


@json_for.register
def _explanation(found: Explanation) -> Json:
    onset = found.onset
    return {
        "kind": "explanation",
        "suite": found.newest.suite.name,
        "newest": found.newest.id,
        "state": found.standing.state.value,
        "onset": onset.id if onset else None,
        "onset_note": onset.note if onset else None,
        "onset_author": onset.author.name if onset else None,
        **{key: getattr(found, key) for key in ("measure", "usual", "system", "noise")},
        "labels": found.labels[found.measure] if found.labels else None,
        "judgments_changed_at": list(found.relabelled_at),
        "queries": [_query(each) for each in found.queries],
        "mistakes": {cell: vars(each) for cell, each in found.mistakes.items()},
    }


@json_for.register
def _gate(gate: GateResult) -> Json:
    return {
        "kind": "gate",
        "passed": gate.passed,
        "reasons": [check.reason for check in gate.checks if not check.passed],
        "checks": [vars(check) for check in gate.checks],
        "reference": gate.reference,
        "evaluation": evaluation_json(gate.evaluation),
    }
