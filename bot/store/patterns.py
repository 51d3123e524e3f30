"""Watches of a pattern, such as shop-* or all. Each suite that fits has a watch of its own.

Those follow from the pattern, so they are written past the journal, and again after an undo.
"""

from collections.abc import Sequence

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from bot.commands.patterns import fits
from models import WORKSPACE, PatternRow, SuiteRow, WatchRow


def follow_pattern(session: Session, channel: str, pattern: str) -> None:
    """After it was set, changed or ended."""
    within_reach = select(SuiteRow).where(SuiteRow.scope.in_([WORKSPACE, channel]))
    suites = [each for each in session.scalars(within_reach) if fits(each.name, pattern)]
    _follow(session, suites, [channel])


def follow_suite(session: Session, suite: SuiteRow) -> None:
    """After it was made, or got another name or scope."""
    _follow(session, [suite], session.scalars(select(PatternRow.channel).distinct()).all())


def _follow(session: Session, suites: Sequence[SuiteRow], channels: Sequence[str]) -> None:
    session.flush()
    for channel in channels:
        newest_first = select(PatternRow).filter_by(channel=channel).order_by(PatternRow.id.desc())
        patterns = session.scalars(newest_first).all()
        watches = select(WatchRow.suite_id, WatchRow.id, WatchRow.pattern).filter_by(
            channel=channel
        )
        existing = session.execute(watches).all()
        by_name = {suite for suite, _, pattern in existing if pattern is None}
        by_pattern = {suite: number for suite, number, pattern in existing if pattern}
        for suite in suites:
            wanted = None if suite.id in by_name else _first_to_fit(patterns, suite)
            _set(session, suite, by_pattern.get(suite.id), wanted)


def _first_to_fit(patterns: Sequence[PatternRow], suite: SuiteRow) -> PatternRow | None:
    """A channel's own suite holds unrelated sums, so no pattern means it."""
    for each in patterns:
        is_within_reach = suite.is_open_to(each.channel) and not suite.is_a_channels_own
        if is_within_reach and fits(suite.name, each.pattern):
            return each
    return None


def _set(session: Session, suite: SuiteRow, number: int | None, wanted: PatternRow | None) -> None:
    if wanted is None:
        session.execute(delete(WatchRow).filter_by(id=number))
    elif number:
        changed = update(WatchRow).filter_by(id=number)
        session.execute(changed.values(pattern=wanted.pattern, **wanted.settings))
    else:
        place = {"suite_id": suite.id, "channel": wanted.channel, "at": wanted.at}
        session.execute(insert(WatchRow).values(pattern=wanted.pattern, **place, **wanted.settings))
