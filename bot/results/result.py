"""Every kind of result, and how each counts for a script."""

from typing import TypeAlias

from bot.commands.requests import Help, OpenForm
from bot.errors import EvalbotError, Unavailable
from bot.results.compare import Comparison
from bot.results.configure import Configuration
from bot.results.curve import PrecisionRecall
from bot.results.evaluation import Evaluation
from bot.results.gate import GateResult
from bot.results.history import HistoryPage
from bot.results.inspect import Inspection
from bot.results.judge import Judging, Relabelled
from bot.results.judgments import Versions
from bot.results.leaderboard import RankedVariants
from bot.results.notice import Download, Notice
from bot.results.overview import SuitesPage
from bot.results.queries import QueriesPage
from bot.results.share import Shared
from bot.results.tokens import NewToken, TokenList
from bot.results.trend import TrendLines
from bot.results.upload import UploadForm
from bot.results.variants import Variants
from bot.results.watch import Watching
from bot.results.why import Explanation

Result: TypeAlias = (
    Comparison
    | Configuration
    | Download
    | Evaluation
    | Explanation
    | GateResult
    | Help
    | HistoryPage
    | Inspection
    | PrecisionRecall
    | RankedVariants
    | Judging
    | NewToken
    | Notice
    | OpenForm
    | QueriesPage
    | Relabelled
    | Shared
    | SuitesPage
    | TokenList
    | TrendLines
    | UploadForm
    | Variants
    | Versions
    | Watching
)


def exit_status(result: Result | EvalbotError | None) -> int:
    match result:
        case EvalbotError():
            return result.exit_status
        case Evaluation(lost=True) | GateResult(evaluation=Evaluation(lost=True)):
            return Unavailable.exit_status
        case GateResult(passed=False):
            return 1
    return 0
