"""Which card each kind of result gets."""

from collections.abc import Callable
from typing import Any

from bot.cards.card import Card, in_detail
from bot.cards.compare import comparison_card
from bot.cards.configure import configuration_card
from bot.cards.curve import curve_card
from bot.cards.evaluation import evaluation_card
from bot.cards.gate import gate_card
from bot.cards.help import help_card
from bot.cards.history import history_card
from bot.cards.inspect import inspection_card
from bot.cards.judge import judging_card, relabelled_card
from bot.cards.judgments import versions_card
from bot.cards.leaderboard import leaderboard_card
from bot.cards.notice import download_card, notice_card
from bot.cards.overview import suites_card
from bot.cards.problems import problem_card
from bot.cards.queries import queries_card
from bot.cards.tokens import token_card, tokens_card
from bot.cards.trend import trend_card
from bot.cards.variants import variants_card
from bot.cards.watch import watching_card
from bot.cards.why import explanation_card
from bot.commands.requests import Help
from bot.errors import EvalbotError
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
from bot.results.variants import Variants
from bot.results.watch import Watching
from bot.results.why import Explanation

CARDS: dict[type, Callable[[Any], Card]] = {
    Comparison: comparison_card,
    Configuration: configuration_card,
    Download: download_card,
    Evaluation: evaluation_card,
    Explanation: explanation_card,
    GateResult: gate_card,
    Help: help_card,
    HistoryPage: history_card,
    Inspection: inspection_card,
    PrecisionRecall: curve_card,
    RankedVariants: leaderboard_card,
    Judging: judging_card,
    NewToken: token_card,
    Notice: notice_card,
    QueriesPage: queries_card,
    Relabelled: relabelled_card,
    SuitesPage: suites_card,
    TokenList: tokens_card,
    TrendLines: trend_card,
    Variants: variants_card,
    Versions: versions_card,
    Watching: watching_card,
}


def card_for(result: Result, details: bool = False) -> Card:
    card = CARDS[type(result)](result)
    return in_detail(card) if details else card


def any_card(result: Result | EvalbotError, details: bool = False) -> Card:
    return problem_card(result) if isinstance(result, EvalbotError) else card_for(result, details)
