"""Scoring a build on its reference's cases, labels, weights and slices.

A build makes its own file, so whatever it leaves out or changes there could hide a loss.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bot.cases.cases import Cases
from bot.cases.from_items import POSITIVE
from bot.cases.measuring import own_values
from bot.cases.pairing import Paired, pair
from bot.metrics.arrays import Flags, Rows
from bot.metrics.direction import KNOWN, SHARES, Direction, Directions
from bot.metrics.measures import measure
from bot.metrics.observations import UNANSWERED


@dataclass(frozen=True, eq=False)
class Held:
    whole: Paired
    """Every case of the reference. What the build lacks has the worst score, if there is one."""
    given: Paired
    """Those that the build has."""
    missing: Rows
    """The places, in `whole`, of the cases that the build left out, left blank or tried less."""


def hold(
    reference: Cases, build: Cases, names: Sequence[str], directions: Directions
) -> Held | None:
    """None if they can't be paired."""
    backwards = pair(build, reference)
    if backwards is None:
        return None
    given = Paired(backwards.after, backwards.before, relabelled=backwards.relabelled)
    kept = given.where(given.after.trials_of_each >= given.before.trials_of_each)
    lost = reference.only(
        np.delete(np.arange(reference.size), reference.places_of(kept.before.rows))
    )

    before = reference.only(reference.places_of(np.append(kept.before.rows, lost.rows)))
    after = _with_the_lost(before, kept.after, lost)
    is_missing = np.arange(before.size) >= kept.size
    values = dict(after.values)
    for name in before.values.keys() & {measure(each).score for each in names}:
        is_blank = np.isnan(values[name]) & ~np.isnan(before.values[name])
        values[name] = np.where(is_blank, worst_of(reference, name, directions), values[name])
        is_missing |= is_blank
    is_missing |= _is_newly_unanswered(before, after)
    whole = Paired(before, replace(after, values=values), relabelled=given.relabelled)
    return Held(whole, given, np.flatnonzero(is_missing))


def worst_of(cases: Cases, name: str, directions: Directions) -> float:
    """NaN for a score that has no worst value, such as a latency."""
    values = own_values(cases, name)
    values = values[~np.isnan(values)]
    if directions.of(name) is Direction.HIGHER and (values >= 0).all():
        return 0.0
    is_yes_or_no = name.lower() not in KNOWN and 0 in values and np.isin(values, (0, 1)).all()
    is_a_share = name.lower() in SHARES or is_yes_or_no
    if directions.of(name) is Direction.LOWER and is_a_share and (values <= 1).all():
        return 1.0
    return np.nan


def _with_the_lost(before: Cases, kept: Cases, lost: Cases) -> Cases:
    """The build's columns, under the names of `before`, which is `kept` and then `lost`."""
    blanks = np.full(lost.size, np.nan)
    values = {
        name: np.append(own_values(kept, name), blanks) for name in {**before.values, **kept.values}
    }
    tallies = kept.tallies if before.tallies else None
    if tallies and lost.tallies and lost.size:
        tallies = tallies.followed_by(lost.source.worst_tallies(lost))
    confidence = None
    if kept.confidence is not None and lost.truth is not None:
        worst = np.where(lost.truth.is_of(POSITIVE), -np.inf, np.inf)
        confidence = np.append(kept.confidence, worst)
    return replace(before, tallies=tallies, values=values, confidence=confidence)


def _is_newly_unanswered(before: Cases, after: Cases) -> Flags | bool:
    """A query with no results has scored 0 already."""
    if UNANSWERED not in before.values:
        return False
    return np.asarray(after.values[UNANSWERED] > before.values[UNANSWERED])
