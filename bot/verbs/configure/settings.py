"""What each option of `configure` does to a suite."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy.orm import Session

from bot.alerts.decide import close_if_fine, reconsider
from bot.commands.requests import (
    AUTOMATIC,
    NO_CHUNKS,
    WHOLE_LIST,
    Configure,
    declared_in,
    score_names,
)
from bot.errors import Refusal
from bot.metrics.measures import measure
from bot.store.context import Context
from bot.store.conventions import amend, declare_directions, remembered_for
from bot.store.drift import reassess_those_judged_on, say_if_traffic
from bot.store.main_series import choose, main_series
from bot.store.rows import scores_of
from bot.store.series import newest_counted, newest_of, open_series, series_of
from bot.translation import say
from bot.values.scores import Kind, Scores
from models import SuiteRow


@dataclass(frozen=True)
class Setter:
    """The suite must be locked."""

    session: Session
    context: Context
    suite: SuiteRow

    def change(self, request: Configure) -> None:
        in_order: list[tuple[object, Callable[[Any], None]]] = [
            (request.scores, self._scores),
            (request.about, self._about),
            (request.quote, self._quote),
            (request.traffic, self._traffic),
            (request.threshold, self._threshold),
            (request.measures, self._measures),
            (request.chunks, self._chunks),
            (request.k, self._k),
            (request.level, self._level),
        ]
        for value, set_it in in_order:
            if value is not None:
                set_it(value)
        if request.k is not None or request.level is not None:
            self._follow_the_new_depth()
        if request.series is not None:
            self._series(request.series)

    def _scores(self, scores: tuple[str, ...]) -> None:
        """They join those that it keeps, unless none is named."""
        session, suite = self.session, self.suite
        main = main_series(session, suite)
        kind = Kind.CASES if main and main.kind == Kind.CASES else Kind.RUN
        kept = (*remembered_for(suite, kind).own_scores, *score_names(scores)) if scores else ()
        amend(suite, kind, own_scores=tuple(dict.fromkeys(kept)))
        turned = declare_directions(suite, declared_in(scores))
        reassess_those_judged_on(session, self.context, suite, turned)
        close_if_fine(session, self.context, suite)

    def _about(self, about: str) -> None:
        self.suite.about = None if about == "none" else about

    def _quote(self, quotes: bool) -> None:
        self.suite.quotes = quotes

    def _traffic(self, traffic: bool) -> None:
        for newest in say_if_traffic(self.session, self.context, self.suite, traffic):
            reconsider(self.session, self.context, newest)

    def _threshold(self, threshold: float) -> None:
        for kind in (Kind.PREDICTIONS, Kind.TYPED, Kind.CASES):
            amend(self.suite, kind, threshold=threshold)

    def _measures(self, names: tuple[str, ...]) -> None:
        """Each kind of input takes those that it can have. The main series must take all."""
        if main := main_series(self.session, self.suite):
            _check_all_fit(
                names, scores_of(self.session, newest_of(self.session, main.id)), self.suite.name
            )
        for kind in Kind:
            amend(self.suite, kind, measures=tuple(name for name in names if _fits(name, kind)))
        self.suite.configured_at = self.context.now

    def _chunks(self, separator: str) -> None:
        amend(self.suite, Kind.RUN, chunks=None if separator == NO_CHUNKS else separator)

    def _k(self, k: int) -> None:
        amend(self.suite, Kind.RUN, k=None if k == WHOLE_LIST else k)

    def _level(self, level: float) -> None:
        amend(self.suite, Kind.RUN, level=level)

    def _follow_the_new_depth(self) -> None:
        """Later runs fall in another series, which becomes the main one as soon as it has any."""
        session, suite = self.session, self.suite
        main, usual = main_series(session, suite), remembered_for(suite, Kind.RUN)
        if main and main.kind == Kind.RUN:
            series = open_series(
                session, suite, replace(series_of(main), k=usual.k, level=usual.level)
            )
            if newest_counted(session, series.id):
                suite.main_series_id, suite.next_series_id = series.id, None
            else:
                suite.next_series_id = series.id

    def _series(self, number: int) -> None:
        suite = self.suite
        if number == AUTOMATIC:
            suite.main_series_id, suite.pinned = None, False
        else:
            suite.main_series_id = choose(self.session, suite, number=number).id
            suite.next_series_id, suite.pinned = None, True


def _check_all_fit(names: Sequence[str], scores: Scores, suite: str) -> None:
    for name in names:
        if not (_fits(name, scores.kind) and scores.can_have(name)):
            said = say(
                "{unfit} needs {lacking}, which the evaluations of {suite} do not have.",
                unfit=name,
                lacking=say("true negatives") if measure(name).needs_tn else say("a ranking"),
                suite=suite,
            )
            raise Refusal(said, "help measures")


def _fits(name: str, kind: Kind) -> bool:
    if kind is Kind.CASES:
        return True
    if kind is Kind.RUN:
        return not measure(name).needs_tn
    if measure(name).is_own:
        return False
    return kind is Kind.TYPED or name == "AP" or not measure(name).family.ranked
