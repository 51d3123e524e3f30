"""Which cases a change is in."""

import heapq

import numpy as np
from sqlalchemy.orm import Session

from bot.cases.comparing import described
from bot.cases.pairing import Paired
from bot.metrics.direction import Directions
from bot.metrics.significance import ROUNDING
from bot.store.texts import in_words
from bot.values.cases import QueryChange

_CASES_KEPT = 20


def worst_cases(
    session: Session,
    suite_id: int,
    paired: Paired,
    name: str,
    directions: Directions,
) -> tuple[tuple[QueryChange, ...], float]:
    """Worst first, by the figures that they show. Also the sum of the losses of all."""
    changes = paired.own_changes(name)
    gains = directions.gain(name, changes)
    losers = np.flatnonzero(gains < -ROUNDING)
    worst = np.array(
        heapq.nsmallest(_CASES_KEPT, losers.tolist(), lambda at: (gains[at], paired.after.id(at))),
        np.intp,
    )
    found = [each for each in described(paired, worst, name) if isinstance(each, QueryChange)]
    return in_words(session, suite_id, found), float(changes[losers].sum())
