"""The object of `gate`."""

from bot.contract.cases import cases_json
from bot.contract.evaluation import evaluation_json
from bot.contract.objects import Json
from bot.results.gate import GateResult


def gate_json(gate: GateResult) -> Json:
    return {
        "kind": "gate",
        "passed": gate.passed,
        "reasons": [check.reason for check in gate.checks if not check.passed],
        "checks": [vars(check) for check in gate.checks],
        "reference": gate.reference.id if gate.reference else None,
        "losers": cases_json(gate.cases)["losers"],
        "evaluation": evaluation_json(gate.evaluation),
    }
