"""Which cases a change is in."""

from sqlalchemy.orm import Session

from bot.cases.comparing import described, gains_of, losers_of
from bot.cases.pairing import Paired
from bot.metrics.direction import Directions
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
    losers = losers_of(paired, gains_of(paired, name, directions), ties_by_id=True)
    worst = losers[:_CASES_KEPT]
    found = [each for each in described(paired, worst, name) if isinstance(each, QueryChange)]
    return in_words(session, suite_id, found), float(changes[losers].sum())
