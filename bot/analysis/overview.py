"""Where each of many suites stands, read in a few statements however many there are."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from bot.analysis.floors import against_limits, holds_for, past_limits, watches_of
from bot.metrics.direction import unit_of
from bot.store.access import described
from bot.store.context import Context
from bot.store.evaluations import evaluations_of
from bot.store.main_series import shown_series
from bot.store.series import COUNTED, LIVE, NEWEST_FIRST, members
from bot.values.evaluation import Evaluation
from bot.values.limits import Below
from bot.values.suites import Series, Suite
from models import EvaluationRow, SeriesRow, SuiteRow

WEEK = dt.timedelta(days=7)
_SHORTEST_HABIT = dt.timedelta(days=2)
_GAPS_TO_BE_SILENT = 2
_DAYS_TO_SUCCEED = 3
_DAYS_TO_SUCCEED_IF_TAGGED = 7
"""A tag is likelier to be an experiment than the nightly run's new form."""


@dataclass(frozen=True)
class Standing:
    """Where one series stands."""

    newest: Evaluation
    below: Below

    @property
    def is_in_trouble(self) -> bool:
        drift = self.newest.shown_drift
        if self.below or self.newest.failed_its_gate:
            return True
        return not drift.is_sound or bool(drift.unchecked)

    @property
    def depth(self) -> float:
        """How far down it is, as a share. A broken run is as far as can be."""
        gaps = [
            abs(value - limit) / unit_of(what.split()[0], limit)
            for what, (value, limit) in self.below.items()
        ]
        drift = self.newest.shown_drift
        if drift.broken_since:
            gaps.append(1)
        elif drift.alarming and drift.episode:
            episode = drift.episode
            gaps.append(abs(episode.change) / unit_of(episode.measure, episode.usual))
        return max(gaps, default=0)


@dataclass(frozen=True)
class SuiteSummary:
    suite: Suite
    evaluations: int
    main: Standing | None
    others_in_trouble: tuple[Standing, ...] = ()
    """Of the series that are still being recorded, worst first."""
    successor: Series | None = None
    """A series that has carried on while the main one has gone quiet."""
    days_quiet: int | None = None
    """None unless the main series has gone a week without an evaluation."""
    has_gone_silent: bool = False
    """It has been quiet for a week, and for far longer than it used to be."""

    @property
    def trouble(self) -> Standing | None:
        """The series that most needs attention."""
        if self.main and self.main.is_in_trouble:
            return self.main
        return self.others_in_trouble[0] if self.others_in_trouble else None

    @property
    def needs_attention(self) -> bool:
        return self.trouble is not None or self.successor is not None or self.has_gone_silent

    @property
    def urgency(self) -> tuple[bool, bool, float]:
        """The worst sorts first: what is down, by how far, and then what has gone quiet."""
        depth = self.trouble.depth if self.trouble else 0
        return not self.needs_attention, self.trouble is None, -depth


def summaries(session: Session, context: Context, suites: Sequence[SuiteRow]) -> list[SuiteSummary]:
    numbers = [suite.id for suite in suites]
    totals = select(SeriesRow.suite_id, func.sum(SeriesRow.size))
    totals = totals.where(SeriesRow.suite_id.in_(numbers)).group_by(SeriesRow.suite_id)
    sizes = dict(session.execute(totals).all())
    chosen = select(SeriesRow).where(SeriesRow.id.in_([suite.main_series_id for suite in suites]))
    _held = session.scalars(chosen).all()  # so that `main_series` finds each in the session
    begun_suites = [suite for suite in suites if sizes.get(suite.id)]
    shown = {suite.id: series for suite in begun_suites if (series := shown_series(session, suite))}
    rows = _newest_rows(session, numbers, [series.id for series in shown.values()])
    every_series = select(SeriesRow).where(SeriesRow.id.in_({row.series_id for row in rows}))
    series_by_id = {series.id: series for series in session.scalars(every_series)}
    watches = watches_of(session, numbers)
    begun = _first_times(session, [row.series_id for row in rows if context.now - row.at >= WEEK])
    standings: dict[int, dict[int, Standing]] = defaultdict(dict)
    for row, evaluation in zip(rows, evaluations_of(session, context, rows), strict=True):
        series, main = series_by_id[row.series_id], shown.get(row.suite_id)
        limiting = [] if row.build else watches[row.suite_id]
        limiting = [watch for watch in limiting if holds_for(watch, series, main)]
        below = past_limits(against_limits(session, row, limiting))
        standings[row.suite_id][row.series_id] = Standing(evaluation, below)

    def summary(suite: SuiteRow) -> SuiteSummary:
        others = standings[suite.id]
        main = others.pop(shown[suite.id].id, None) if suite.id in shown else None
        if main is None:
            return SuiteSummary(described(suite, context.asker), 0, None)
        troubled = [each for each in others.values() if each.is_in_trouble]
        quiet = context.now - main.newest.at
        return SuiteSummary(
            suite=main.newest.suite,
            evaluations=sizes[suite.id],
            main=main,
            others_in_trouble=tuple(sorted(troubled, key=lambda each: -each.depth)),
            successor=_successor(session, main.newest, [each.newest for each in others.values()]),
            days_quiet=quiet.days if quiet >= WEEK else None,
            has_gone_silent=_has_gone_silent(main.newest, begun.get(shown[suite.id].id), quiet),
        )

    return [summary(suite) for suite in suites]


def _newest_rows(
    session: Session, suites: Sequence[int], shown: Sequence[int]
) -> Sequence[EvaluationRow]:
    """Of each series that is shown, and of each other that is still being recorded: it has had an
    evaluation within a week of its suite's last. Spot checks and builds do not count."""
    is_shown = SeriesRow.id.in_(shown)
    of_one = select(EvaluationRow.id).where(
        EvaluationRow.series_id == SeriesRow.id, LIVE, is_shown | COUNTED | ~EvaluationRow.build
    )
    newest = of_one.order_by(*NEWEST_FIRST).limit(1).scalar_subquery()
    wanted = SeriesRow.suite_id.in_(suites) & (is_shown | (SeriesRow.query == ""))
    ids = select(newest).select_from(SeriesRow).where(wanted)
    columns = (EvaluationRow.id, EvaluationRow.suite_id, EvaluationRow.series_id, EvaluationRow.at)
    found = session.execute(select(*columns).where(EvaluationRow.id.in_(ids))).all()
    last: dict[int, dt.datetime] = {}
    for row in found:
        last[row.suite_id] = max(row.at, last.get(row.suite_id, row.at))
    always = set(shown)
    kept = [
        row.id for row in found if row.series_id in always or last[row.suite_id] - row.at <= WEEK
    ]
    return session.scalars(select(EvaluationRow).where(EvaluationRow.id.in_(kept))).all()


def _first_times(session: Session, series: Sequence[int]) -> dict[int, dt.datetime]:
    if not series:
        return {}
    times = select(EvaluationRow.at).where(EvaluationRow.series_id == SeriesRow.id, LIVE)
    first = times.order_by(EvaluationRow.at).limit(1).scalar_subquery()
    return dict(session.execute(select(SeriesRow.id, first).where(SeriesRow.id.in_(series))).all())


def _has_gone_silent(newest: Evaluation, begun: dt.datetime | None, quiet: dt.timedelta) -> bool:
    """A one-off has no habit to break, and a monthly suite is not late after a week."""
    if begun is None or newest.suite.scratch or newest.at - begun < _SHORTEST_HABIT:
        return False
    usual_gap = (newest.at - begun) / max(1, newest.series.size - 1)
    return quiet >= max(WEEK, _GAPS_TO_BE_SILENT * usual_gap)


def _successor(session: Session, main: Evaluation, others: Sequence[Evaluation]) -> Series | None:
    """One that has been recorded, more than once, for some days since the main series was."""
    for other in sorted(others, key=lambda each: (bool(each.series.tag), -each.series.size)):
        needed = _DAYS_TO_SUCCEED_IF_TAGGED if other.series.tag else _DAYS_TO_SUCCEED
        if (other.at.date() - main.at.date()).days >= needed:
            since = members(other.series.id or 0).where(EvaluationRow.at > main.at)
            if len(session.scalars(since.with_only_columns(EvaluationRow.id).limit(2)).all()) == 2:
                return other.series
    return None
