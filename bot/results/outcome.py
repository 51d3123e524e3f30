"""How a result counts for a script."""

from bot.errors import EvalbotError, Unavailable
from bot.results.analyses import GateResult
from bot.results.evaluations import Evaluation


def exit_status(result: object) -> int:
    match result:
        case EvalbotError():
            return result.exit_status
        case Evaluation(lost=True) | GateResult(evaluation=Evaluation(lost=True)):
            return Unavailable.exit_status
        case GateResult(passed=False):
            return 1
    return 0
