"""The object of `gate`."""

from bot.contract.evaluation import evaluation_json
from bot.contract.objects import Json, json_for
from bot.results.gate import GateResult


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
