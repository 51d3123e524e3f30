"""Whether an evaluation is as complete as those before it. A gap must not pass for steady."""

from collections.abc import Sequence
from statistics import median

from bot.metrics.drift_status import State
from bot.metrics.observations import UNANSWERED, Observation

_NIGHTS_HELD_STILL = 3
_HELD_STILL, _MANY_FEWER = 0.98, 0.9
"""As shares of the usual number of cases."""


def far_more_unanswered(now: float, usual: float) -> bool:
    return now == 1 or (now - usual > 0.0999 and now >= 2 * usual)


def is_broken(history: Sequence[Observation]) -> bool:
    *earlier, new = history
    if (now := new.values.get(UNANSWERED)) is None:
        return False
    if _matches_nothing(new) and not all(map(_matches_nothing, earlier)):
        last = earlier[-1]
        is_usual_now = _matches_nothing(last) and last.status.state is not State.BROKEN
        return not (last.accepted or is_usual_now)
    shares = [
        each.values.get(UNANSWERED) or 0.0
        for each in _since_accepted(earlier)
        if each.status.state is not State.BROKEN
    ]
    usual = median(shares) if shares else 0.0
    return far_more_unanswered(now, usual if earlier else now)


def is_lacking(history: Sequence[Observation], name: str) -> bool:
    """Whether the newest has lost this measure's value, or many of the cases behind it."""
    *earlier, new = history
    if not earlier or new.accepted:
        return False
    last = earlier[-1]
    if new.values.get(name) is None:
        return last.values.get(name) is not None or name in last.status.unchecked
    usual = [each for each in _since_accepted(earlier) if name not in each.status.lacking]
    if not usual:
        has_more = new.coverage.get(name, 0) > last.coverage.get(name, 0)
        has_fewer_blanks = new.blanks.get(name, 0) < last.blanks.get(name, 0)
        return not (has_more or has_fewer_blanks)
    return _has_many_fewer_cases(usual, new, name) or _has_many_more_blanks(usual, new, name)


def _has_many_fewer_cases(usual: Sequence[Observation], new: Observation, name: str) -> bool:
    recent = [each.coverage[name] for each in usual if name in each.coverage][-_NIGHTS_HELD_STILL:]
    if not recent or name not in new.coverage:
        return False
    has_their_cases = name in new.variances
    used_to_hold_still = min(recent) >= _HELD_STILL * max(recent)
    is_a_fixed_set = used_to_hold_still and (len(recent) > 1 or has_their_cases)
    return is_a_fixed_set and new.coverage[name] < _MANY_FEWER * min(recent)


def _has_many_more_blanks(usual: Sequence[Observation], new: Observation, name: str) -> bool:
    shares = [each.blanks[name] for each in usual if name in each.blanks]
    return bool(shares) and far_more_unanswered(new.blanks.get(name, 0), median(shares))


def _since_accepted(earlier: Sequence[Observation]) -> Sequence[Observation]:
    accepted = [place for place, each in enumerate(earlier) if each.accepted]
    return earlier[max(accepted, default=0) :]


def _matches_nothing(run: Observation) -> bool:
    return run.values.get("AP") == 0 and run.values.get("Judged@10") == 0
