"""How a result counts for a script."""

from bot.errors import EvalbotError, Unavailable
from bot.results.evaluation import Evaluation
from bot.results.gate import GateResult


def exit_status(result: object) -> int:
    match result:
        case EvalbotError():
            return result.exit_status
        case Evaluation(lost=True) | GateResult(evaluation=Evaluation(lost=True)):
            return Unavailable.exit_status
        case GateResult(passed=False):
            return 1
    return 0
