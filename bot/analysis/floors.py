"""The fixed floors and ceilings that watches set."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.commands.requests import UNTAGGED
from bot.errors import Refusal
from bot.store.main_series import main_series_beside
from bot.store.measuring import find_slice, value_of
from bot.values.limits import Below, Bound, bounds_of
from models import EvaluationRow, SeriesRow, WatchRow


def watches_of(session: Session, suites: Collection[int]) -> dict[int, list[WatchRow]]:
    watches = defaultdict(list)
    for watch in session.scalars(select(WatchRow).where(WatchRow.suite_id.in_(suites))):
        watches[watch.suite_id].append(watch)
    return watches


@dataclass(frozen=True)
class Measured:
    """An evaluation beside one of a watch's bounds."""

    what: str
    """Such as "recall", or "recall in heat"."""
    value: float | None
    bound: Bound


def against_limits(
    session: Session, row: EvaluationRow, watches: Iterable[WatchRow]
) -> Iterator[Measured]:
    for watch in watches:
        for bound in bounds_of(watch.floors.items(), (watch.ceilings or {}).items()):
            try:
                value = value_of(
                    session, row, bound.name, within=find_slice(session, row, watch.slice)
                )
            except Refusal:
                value = None
            yield Measured(
                f"{bound.name} in {watch.slice}" if watch.slice else bound.name, value, bound
            )


def past_limits(measured: Iterable[Measured]) -> Below:
    """Of several limits on one measure, the strictest."""
    past = [
        (each.what, each.value, each.bound.level)
        for each in measured
        if each.value is not None and each.bound.is_broken_by(each.value)
    ]
    strictest_last = sorted(past, key=lambda each: abs(each[1] - each[2]))
    return {what: (value, level) for what, value, level in strictest_last}


def holds_for(watch: WatchRow, series: SeriesRow, main: SeriesRow | None) -> bool:
    """A watch's limits are of the main series, unless it names a tag."""
    if watch.tag:
        return watch.tag == (series.tag or UNTAGGED) and not series.query
    return series is main


def watches_with_limits_on(session: Session, row: EvaluationRow) -> list[WatchRow]:
    series = session.get_one(SeriesRow, row.series_id)
    main = main_series_beside(session, row)
    watches = watches_of(session, [row.suite_id])[row.suite_id]
    return [watch for watch in watches if holds_for(watch, series, main)]
