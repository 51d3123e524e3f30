"""Comparing the means of two periods, like for like, against the series' noise."""

from dataclasses import dataclass, replace
from math import sqrt

from sqlalchemy.orm import Session

from bot.cases.noise import FEWEST_CHANGES, variance_of_nights
from bot.commands.periods import Days, read_period
from bot.commands.requests import Compare
from bot.errors import Refusal
from bot.metrics import significance
from bot.metrics.departure import NOISE_FLOOR
from bot.metrics.direction import Directions, unit_of
from bot.metrics.intervals import Interval, Z
from bot.metrics.observations import Observation, eras_of, under_newest_judgments
from bot.metrics.significance import NEGLIGIBLE, Test, Verdict
from bot.store.access import find_suite
from bot.store.context import Context
from bot.store.evaluations import evaluations_of
from bot.store.main_series import choose
from bot.store.measuring import find_slice, scores_under
from bot.store.points import Stretch
from bot.store.recent import observations_of
from bot.store.rescored_points import reader_of
from bot.store.series import newest_first, newest_of, up_to
from bot.store.window import Window, window_between
from bot.translation import say
from bot.values.cases import MeasureChange
from bot.values.evaluation import Evaluation
from bot.values.points import Point


@dataclass(frozen=True)
class Period:
    days: Days
    evaluations: int


@dataclass(frozen=True)
class PeriodComparison:
    request: Compare
    last: Evaluation
    """The later period's."""
    sides: tuple[Period, Period]
    """The earlier comes first."""
    measures: dict[str, MeasureChange]
    judged: tuple[str, ...]
    verdict: Verdict
    moved: list[str]
    relabelled: bool


def compare_periods(session: Session, request: Compare, context: Context) -> PeriodComparison:
    earlier, later = _windows(request, context)
    series = choose(session, find_suite(session, context.asker, request), request.tag)
    row = session.scalar(newest_first(series.id).where(later.holds).limit(1))
    row = row or newest_of(session, series.id)
    [last] = evaluations_of(session, context, [row])
    judged = request.measures or last.scores.deciding
    names = list(dict.fromkeys((*judged, *(() if request.measures else last.scores.leading))))
    within = find_slice(session, row, request.slice)
    stretch = Stretch(series.id, names, earlier.start, later.end)
    reader = reader_of(session, context, stretch, row.judgments_id, within)
    before, after = (reader.between(each.start, each.end) for each in (earlier, later))
    history = (
        [] if within else under_newest_judgments(observations_of(session, context, up_to(row)))
    )
    nights = _nights(before, earlier), _nights(after, later)
    changes = {}
    for name in names:
        interval = scores_under(session, row, row.judgments_id, [name], within).intervals.get(name)
        variance = _variance_of_a_night(history, name, interval)
        changes[name] = _change(before, after, name, variance, nights)
    tests = {name: test for name in judged if (test := changes[name].test)}
    verdict = _verdict(tests, last.scores.directions, len(judged) - len(tests))
    if last.suite.scratch or not (before.evaluations and after.evaluations):
        verdict, tests = Verdict.NOT_COMPARABLE, {}
    sides = Period(earlier.days, before.evaluations), Period(later.days, after.evaluations)
    relabelled = any(before.shifts.values())
    return PeriodComparison(
        request, last, sides, changes, judged, verdict, significance.moved(tests), relabelled
    )


def _windows(request: Compare, context: Context) -> list[Window]:
    if len(request.periods) != 2 or request.before or request.against:
        raise Refusal(
            say("Give a suite and two periods, and nothing else to compare."),
            "compare search November December",
        )
    every = (read_period(each, context.now.date()) for each in request.periods)
    windows = sorted((window_between(days, context.now) for days in every), key=lambda w: w.start)
    if windows[0].end > windows[1].start:
        raise Refusal(say("Those periods overlap."), "compare search November December")
    return windows


def _nights(point: Point, window: Window) -> int:
    """Many evaluations of one day say no more than one does."""
    return min(point.evaluations, max(1, (window.end - window.start).days))


def _variance_of_a_night(
    history: list[Observation], name: str, interval: Interval | None
) -> float | None:
    """From the series' nights, or until there are enough, from one evaluation's interval."""
    eras = eras_of(history, name)
    if sum(len(era) - 1 for era in eras) >= FEWEST_CHANGES:
        return variance_of_nights(eras) / 2
    return ((interval[1] - interval[0]) / 2 / Z) ** 2 if interval else None


def _change(
    before: Point, after: Point, name: str, variance: float | None, nights: tuple[int, int]
) -> MeasureChange:
    old, new = before.value(name), after.value(name)
    if old is None or new is None:
        return MeasureChange(old, new)
    then, now = before.like_for_like(name), after.like_for_like(name)
    test = None
    if variance is not None:
        unit = unit_of(name, then)
        variance = max(variance, (NOISE_FLOOR * unit) ** 2) * sum(1 / each for each in nights)
        scaled = significance.normal((now - then) / unit, variance / unit**2, min(nights))
        margin = Z * sqrt(variance)
        interval = now - then - margin, now - then + margin
        test = replace(scaled, difference=now - then, interval=interval, unit=unit)
    return MeasureChange(old, new, then, now, (new - old) - (now - then), test)


def _verdict(tests: dict[str, Test], directions: Directions, untested: int) -> Verdict:
    verdict = significance.verdict(tests, directions, untested)
    are_within_a_point = all(
        max(map(abs, test.interval)) < NEGLIGIBLE * test.unit for test in tests.values()
    )
    return Verdict.SAME if tests and not untested and are_within_a_point else verdict
