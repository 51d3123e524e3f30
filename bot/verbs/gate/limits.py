"""How far a measure may fall before a gate fails."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.cards import numbers
from bot.commands.requests import DropLimit
from bot.metrics.direction import SHARES, Direction, Directions, unit_of
from bot.metrics.measures import measure
from bot.metrics.significance import NEGLIGIBLE
from bot.translation import figure, say, together

NOISES = 2.5
"""An unchanged system falls further than this many times its noise in under 1% of builds."""
_ON_ITS_OWN_SCALE = 0.05
"""Under a limit that was meant for rates, how much worse a larger score may get, as a share."""


@dataclass(frozen=True)
class Limit:
    amount: float
    said: str
    is_given: bool = True


def given_limits(
    max_drop: Sequence[DropLimit], levels: Mapping[str, float], directions: Directions
) -> dict[str, DropLimit]:
    """For each measure that `max_drop` speaks of. `levels` are those of the reference."""
    named = {limit.measure: limit for limit in max_drop}
    bare = named.pop(None, None)
    found = {}
    if bare:
        large = [name for name, level in levels.items() if measure(name).is_own and abs(level) > 1]
        if bare.amount >= 1:  # No rate can fall so far.
            found = dict.fromkeys(large or levels, bare)
        else:
            found = {
                name: _meant_for_rates(bare, name, levels[name], directions) for name in levels
            }
    return found | {name: limit for name, limit in named.items() if name}


def limit_for(name: str, before: float, limit: DropLimit | None, noise: float) -> Limit:
    before = abs(before)
    if limit and limit.is_relative:
        return Limit(limit.amount * before, together([figure(100 * limit.amount, "g"), "%"], ""))
    if limit:
        return Limit(limit.amount, _amount(name, limit.amount, "g"))
    point = NEGLIGIBLE * unit_of(name, before)
    if NOISES * noise > point:
        amount = NOISES * noise
        said = say(
            "{amount}, which allows for its usual ups and downs",
            amount=_amount(name, amount, ".2g"),
        )
        return Limit(amount, said, False)
    return Limit(point, _amount(name, point, ".2g"), False)


def _amount(name: str, amount: float, digits: str) -> str:
    """On the scale that the measure is shown in."""
    rounded = float(f"{amount:{digits}}")
    if numbers.is_decimal(name):
        return figure(rounded, ",g")
    points = round(100 * rounded, 9)
    return say("1 point") if points == 1 else say("{points:g} points", points=points)


def _meant_for_rates(bare: DropLimit, name: str, level: float, directions: Directions) -> DropLimit:
    if not measure(name).is_own:
        return bare
    if abs(level) > 1:
        return DropLimit(name, _ON_ITS_OWN_SCALE, is_relative=True)
    is_a_cost = directions.of(name) is Direction.LOWER and name.lower() not in SHARES
    if is_a_cost and 0 < level < bare.amount:  # It could double, and stay within that.
        return DropLimit(name, 1, is_relative=True)
    return bare
