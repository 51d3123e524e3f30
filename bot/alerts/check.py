"""The one check behind every alert, whatever prompts it: bad, fine or unknown."""

from dataclasses import dataclass
from enum import Enum, auto

from sqlalchemy.orm import Session

from bot.analysis.floors import against_limits, holds_for, past_limits
from bot.metrics.drift_status import DriftStatus, State
from bot.store.main_series import main_series_beside
from bot.store.rows import drift_of
from bot.values.evaluation import GateOutcome
from bot.values.limits import Below
from models import AlertRow, EvaluationRow, SeriesRow, WatchRow

_OWN_HISTORY = 8
"""With this many evaluations, a variant is past being an experiment, and its drops are told."""


class Health(Enum):
    BAD = auto()
    FINE = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Finding:
    health: Health
    below: Below


def check(session: Session, row: EvaluationRow, watch: WatchRow, alert: AlertRow | None) -> Finding:
    """An open `alert` follows its series, whether or not that is still the main one."""
    series, drift = session.get_one(SeriesRow, row.series_id), drift_of(row)
    main = main_series_beside(session, row)
    followed = alert is not None or holds_for(watch, series, main)
    measured = [*against_limits(session, row, [watch] if followed else [])]
    below = past_limits(measured)
    is_down = _is_down(drift, watch) and (followed or _has_its_own_history(series))
    if below or (is_down and not _lacks_what_dropped(row, drift)):
        return Finding(Health.BAD, below)
    lacks_a_value = any(each.value is None for each in measured)
    is_in_doubt = drift.unconfirmed or drift.unchecked or row.gate == GateOutcome.FAILED
    if is_down or is_in_doubt or lacks_a_value or _lost_its_past(session, drift, alert):
        return Finding(Health.UNKNOWN, below)
    return Finding(Health.FINE, below)


def _is_down(drift: DriftStatus, watch: WatchRow) -> bool:
    """A watch on one slice hears of every drop but those that are known to be another slice's."""
    is_anothers = (
        None not in (watch.slice, drift.slice)
        and str(drift.slice).casefold() != str(watch.slice).casefold()
    )
    return drift.alarming and not is_anothers


def _has_its_own_history(series: SeriesRow) -> bool:
    return not series.query and (not series.tag or series.size >= _OWN_HISTORY)


def _lacks_what_dropped(row: EvaluationRow, drift: DriftStatus) -> bool:
    if drift.state is not State.DROPPED or drift.episode is None or drift.episode.slice:
        return False
    return row.measures.get(drift.episode.measure) is None


def _lost_its_past(session: Session, drift: DriftStatus, alert: AlertRow | None) -> bool:
    """The drop still stands, and so much before it was deleted that it can't be judged."""
    if drift.state is not State.LEARNING or alert is None or alert.onset is None:
        return False
    onset = session.get(EvaluationRow, alert.onset)
    return onset is not None and onset.deleted_at is None
