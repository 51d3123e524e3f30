"""The fixed floors that watches set."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.metrics.significance import ROUNDING
from bot.store.rescoring import value_of
from models import EvaluationRow, WatchRow


def floors_of(session: Session, suites: Collection[int]) -> dict[int, dict[str, float]]:
    """For each suite, the highest floor that any watch sets on each measure."""
    floors: dict[int, dict[str, float]] = defaultdict(dict)
    watches = select(WatchRow.suite_id, WatchRow.floors).where(WatchRow.suite_id.in_(suites))
    for suite, each in session.execute(watches):
        for name, floor in each.items():
            floors[suite][name] = max(floor, floors[suite].get(name, floor))
    return floors


def under(
    session: Session, row: EvaluationRow, floors: Mapping[str, float]
) -> dict[str, tuple[float, float]]:
    values = {name: value_of(session, row, name) for name in floors}
    return {
        name: (value, floors[name])
        for name, value in values.items()
        if value is not None and value < floors[name] - ROUNDING
    }
