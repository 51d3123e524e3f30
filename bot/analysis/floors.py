"""The fixed floors and ceilings that watches set."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.commands.requests import UNTAGGED
from bot.errors import Refusal
from bot.metrics.significance import ROUNDING
from bot.store.main_series import main_series
from bot.store.measuring import find_slice, value_of
from models import EvaluationRow, SeriesRow, SuiteRow, WatchRow


def watches_of(session: Session, suites: Collection[int]) -> dict[int, list[WatchRow]]:
    watches = defaultdict(list)
    for watch in session.scalars(select(WatchRow).where(WatchRow.suite_id.in_(suites))):
        watches[watch.suite_id].append(watch)
    return watches


def against_limits(
    session: Session, row: EvaluationRow, watch: WatchRow
) -> Iterator[tuple[str, float | None, float, bool]]:
    """For each limit: what it is of, the value if there is one, the limit, and if it is passed."""
    for limits, side in ((watch.floors, 1), (watch.ceilings or {}, -1)):
        for name, limit in limits.items():
            try:
                value = value_of(session, row, name, within=find_slice(session, row, watch.slice))
            except Refusal:
                value = None
            is_past = value is not None and side * (limit - value) > ROUNDING
            yield f"{name} in {watch.slice}" if watch.slice else name, value, limit, is_past


def past_limits(
    session: Session, row: EvaluationRow, watches: Iterable[WatchRow]
) -> dict[str, tuple[float, float]]:
    """Of several limits on one measure, the strictest."""
    past = [
        (name, value or 0.0, limit)
        for watch in watches
        for name, value, limit, is_past in against_limits(session, row, watch)
        if is_past
    ]
    return {
        name: (value, limit)
        for name, value, limit in sorted(past, key=lambda each: abs(each[1] - each[2]))
    }


def holds_for(watch: WatchRow, series: SeriesRow, main: SeriesRow | None) -> bool:
    """A watch's limits are of the main series, unless it names a tag."""
    if watch.tag:
        return watch.tag == (series.tag or UNTAGGED) and not series.query
    return series is main


def watches_with_limits_on(session: Session, row: EvaluationRow) -> list[WatchRow]:
    series = session.get_one(SeriesRow, row.series_id)
    main = main_series(session, session.get_one(SuiteRow, row.suite_id))
    watches = watches_of(session, [row.suite_id])[row.suite_id]
    return [watch for watch in watches if holds_for(watch, series, main)]
