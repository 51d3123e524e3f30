"""Which JSON object each kind of result gets."""

from collections.abc import Callable
from typing import Any

from bot.commands.requests import Help
from bot.contract.compare import comparison_json
from bot.contract.configure import configuration_json
from bot.contract.curve import curve_json
from bot.contract.evaluation import evaluation_json
from bot.contract.gate import gate_json
from bot.contract.help import help_json
from bot.contract.history import history_json
from bot.contract.inspect import inspection_json
from bot.contract.judge import judging_json, relabelled_json
from bot.contract.judgments import versions_json
from bot.contract.leaderboard import leaderboard_json
from bot.contract.notice import download_json, notice_json
from bot.contract.objects import Json
from bot.contract.overview import suites_json
from bot.contract.problems import error_json, question_json
from bot.contract.queries import queries_json
from bot.contract.tokens import new_token_json, tokens_json
from bot.contract.trend import trend_json
from bot.contract.why import explanation_json
from bot.errors import EvalbotError, Question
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
from bot.results.result import Result
from bot.results.tokens import NewToken, TokenList
from bot.results.trend import TrendLines
from bot.results.why import Explanation

OBJECTS: dict[type, Callable[[Any], Json]] = {
    Comparison: comparison_json,
    Configuration: configuration_json,
    Download: download_json,
    Evaluation: evaluation_json,
    Explanation: explanation_json,
    GateResult: gate_json,
    Help: help_json,
    HistoryPage: history_json,
    Inspection: inspection_json,
    PrecisionRecall: curve_json,
    RankedVariants: leaderboard_json,
    Judging: judging_json,
    NewToken: new_token_json,
    Notice: notice_json,
    QueriesPage: queries_json,
    Relabelled: relabelled_json,
    SuitesPage: suites_json,
    TokenList: tokens_json,
    TrendLines: trend_json,
    Versions: versions_json,
}


def json_for(result: Result | EvalbotError) -> Json:
    if isinstance(result, Question):
        return question_json(result)
    if isinstance(result, EvalbotError):
        return error_json(result)
    return OBJECTS[type(result)](result)
