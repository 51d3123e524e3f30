"""The object of `gate`."""

from bot.contract.cases import cases_json
from bot.contract.evaluation import evaluation_json
from bot.contract.objects import Json
from bot.contract.slices import causes_json
from bot.results.gate import GateResult
from bot.results.slices import Causes


def gate_json(gate: GateResult) -> Json:
    return {
        "kind": "gate",
        "passed": gate.passed,
        "reasons": [check.reason for check in gate.checks if not check.passed],
        "checks": [vars(check) for check in gate.checks],
        "reference": gate.reference.id if gate.reference else None,
        "losers": cases_json(gate.cases)["losers"],
        **causes_json(gate.comparison.causes if gate.comparison else Causes()),
        "evaluation": evaluation_json(gate.evaluation),
    }
