"""Which series stands for a suite. Every reader asks here.

It is the suite's first that is no spot check or build, until someone chooses another.
"""

import datetime as dt

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.errors import NotFound
from bot.store.rows import referred_to
from bot.store.series import COUNTED, LIVE, OLDEST_FIRST, largest_first, members, tagged
from bot.translation import say
from bot.values.suites import SeriesRole
from models import EvaluationRow, SeriesRow, SuiteRow


def main_series(session: Session, suite: SuiteRow) -> SeriesRow | None:
    """None while the suite has nothing but spot checks, builds and failed gates."""
    chosen = referred_to(session, SeriesRow, suite.main_series_id)
    if chosen and chosen.size > 0:
        return chosen
    return _by_its_history(session, suite)


def main_series_beside(session: Session, row: EvaluationRow) -> SeriesRow | None:
    """Of an evaluation's suite."""
    return main_series(session, session.get_one(SuiteRow, row.suite_id))


def shown_series(session: Session, suite: SuiteRow) -> SeriesRow | None:
    """The main series, or for want of one, the largest. None if the suite has no evaluations."""
    return main_series(session, suite) or next(iter(largest_first(session, suite)), None)


def choose(
    session: Session, suite: SuiteRow, tag: str | None = None, number: int | None = None
) -> SeriesRow:
    """The series that was asked for, or else the one that is shown."""
    shown = shown_series(session, suite)
    if shown is None:
        raise NotFound(say("That suite has no evaluations yet."), "tp=8 fp=10 fn=12")
    if not tag and number in (None, shown.id):
        return shown
    every = [shown, *largest_first(session, suite)]
    for series in tagged(every, tag) if tag else every:
        if not number or series.id == number:
            return series
    raise NotFound(
        say("That suite has no evaluations in series {number}.", number=number),
        f"configure {suite.name}",
    )


def role_of(series: SeriesRow, main: SeriesRow | None) -> SeriesRole:
    return SeriesRole.SPOT_CHECK if series.query else role_beside(main, series.tag)


def role_beside(main: SeriesRow | None, tag: str | None) -> SeriesRole:
    """The role of what comes under this tag."""
    if not tag or main is None or tag == main.tag:
        return SeriesRole.USUAL
    return SeriesRole.VARIANT


def is_a_builds_tag(main: SeriesRow | None, tag: str | None) -> bool:
    """Whether what a gate records under it is a build."""
    return bool(tag) and (main is None or tag != main.tag)


def settle_main(
    session: Session, suite: SuiteRow, main: SeriesRow | None, grown: SeriesRow
) -> SeriesRow | None:
    """The main series, now that `grown` has another evaluation that counts. Lock the suite."""
    if grown.id == suite.main_series_id:
        return grown
    if grown.query:
        return main
    if grown.id == suite.next_series_id:
        main = grown
        suite.next_series_id = None
    elif main is None or (not suite.pinned and _outgrows(session, grown, main)):
        main = grown
        suite.pinned = False
    if suite.main_series_id != main.id:  # The journal takes any assignment for a decision.
        suite.main_series_id = main.id
    return main


def settle_main_after_a_load(session: Session, suite: SuiteRow) -> None:
    """As if the evaluations had been recorded one by one."""
    if suite.main_series_id is None:
        main = _by_its_history(session, suite)
        suite.main_series_id = main.id if main else None
        return
    for series in largest_first(session, suite):
        settle_main(session, suite, main_series(session, suite), series)


def _outgrows(session: Session, rival: SeriesRow, main: SeriesRow) -> bool:
    """A main series of one evaluation may itself have been the stray. No tag takes over unasked."""
    if rival.tag or rival.size < 2 or rival is main:
        return False
    return len(_first_two(session, main)) < 2 <= len(_first_two(session, rival))


def _by_its_history(session: Session, suite: SuiteRow) -> SeriesRow | None:
    has_any = select(EvaluationRow.id).where(EvaluationRow.series_id == SeriesRow.id, LIVE, COUNTED)
    candidates = select(SeriesRow).filter_by(suite_id=suite.id, query="").where(has_any.exists())
    starts = {series: _first_two(session, series) for series in session.scalars(candidates).all()}
    if not starts:
        return None
    first = min(starts, key=lambda series: starts[series][0])
    may_lead = [series for series in starts if series is first or not series.tag]
    repeated = [series for series in may_lead if len(starts[series]) == 2]
    return min(repeated, key=lambda series: starts[series][1], default=first)


def _first_two(session: Session, series: SeriesRow) -> list[tuple[dt.datetime, int]]:
    """The places of its first two evaluations that count."""
    counted = members(series.id).where(COUNTED).order_by(*OLDEST_FIRST).limit(2)
    return [
        (at, number) for at, number in session.execute(counted.with_only_columns(*OLDEST_FIRST))
    ]
