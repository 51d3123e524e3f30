"""How each measure changed between two evaluations' cases, and which cases got worse and better."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bot.case_ids import handle_of
from bot.cases.cases import Cases
from bot.cases.measuring import own_values, value_of
from bot.cases.pairing import Paired
from bot.cases.sides import Sides
from bot.metrics.arrays import Floats, Rows
from bot.metrics.direction import Directions
from bot.metrics.significance import ROUNDING
from bot.values.cases import CaseChange, CaseChanges, MeasureChange

_CASES_KEPT, _ITEMS_KEPT = 10, 100
"""An item takes one short line, and is all that there is to see."""


def measure_changes(sides: Sides, names: Sequence[str]) -> dict[str, MeasureChange]:
    return {name: _measure_change(sides, name) for name in names}


def _measure_change(sides: Sides, name: str) -> MeasureChange:
    before, after = value_of(sides.before, name), value_of(sides.after, name)
    paired = sides.paired
    if paired is None:
        if before is None or after is None:
            return MeasureChange(before, after)
        return MeasureChange(before, after, before, after, test=sides.like_for_like.test(name))

    then, now = paired.values(name)
    from_judgments = None
    if before is not None and after is not None and then is not None and now is not None:
        from_judgments = (after - before) - (now - then)
    change = MeasureChange(
        before=before,
        after=after,
        shared_before=then,
        shared_after=now,
        from_judgments=from_judgments,
        test=paired.test(name),
        lacking=paired.lacking(name),
    )
    changes = paired.own_changes(name)
    counted = int((~np.isnan(changes)).sum())
    if not counted:
        return change
    wins, losses = int((changes > ROUNDING).sum()), int((changes < -ROUNDING).sum())
    return replace(change, wins=wins, ties=counted - wins - losses, losses=losses)


def case_changes(sides: Sides, paired: Paired, by: str, directions: Directions) -> CaseChanges:
    gains = gains_of(paired, by, directions)
    losers, gainers = losers_of(paired, gains), np.flatnonzero(gains > ROUNDING)
    gainers = gainers[np.argsort(gains[gainers], kind="stable")[::-1]]
    kept = _ITEMS_KEPT if paired.after.has_one_class_each else _CASES_KEPT
    only_before, only_after = _unshared(sides, paired)
    return CaseChanges(
        unit=paired.after.unit,
        shared=paired.size,
        by=by,
        worse=len(losers),
        better=len(gainers),
        losers=described(paired, losers[:kept], by),
        gainers=described(paired, gainers[:kept], by),
        only_before=only_before,
        only_after=only_after,
    )


def losers_of(paired: Paired, gains: Floats, ties_by_id: bool = False) -> Rows:
    """The places of the cases that got worse, in the order of every list of them: worst first, and
    then by ID or as in the newer's file. `gains` are from `gains_of`."""
    losers = np.flatnonzero(gains < -ROUNDING)
    ties = _ranks_by_id(paired.after.only(losers)) if ties_by_id else paired.after.rows[losers]
    return losers[np.lexsort([ties, gains[losers]])]


def _ranks_by_id(cases: Cases) -> Rows:
    ids = cases.ids
    return np.argsort(sorted(range(cases.size), key=ids.__getitem__))


def lowest_first(cases: Cases, names: Sequence[str], directions: Directions) -> Rows:
    """Their places, by each measure in turn."""
    merits = [directions.gain(name, own_values(cases, name)) for name in names]
    return np.lexsort([_ranks_by_id(cases), *reversed(merits)])


def gains_of(paired: Paired, by: str, directions: Directions) -> Floats:
    """Each case's. An item that broke is worse whatever the measure, and more so if it counts."""
    gains = np.nan_to_num(directions.gain(by, paired.own_changes(by)))
    if paired.after.has_one_class_each:
        gains += paired.own_changes("accuracy")
    return gains


def described(paired: Paired, places: Rows, by: str) -> tuple[CaseChange, ...]:
    before, after = paired.before.only(places), paired.after.only(places)
    levels = zip(own_values(before, by).tolist(), own_values(after, by).tolist(), strict=True)
    return tuple(
        after.source.change(before, after, place, by, level) for place, level in enumerate(levels)
    )


def _unshared(sides: Sides, paired: Paired) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The IDs of the cases that only one of them answered and was scored on."""
    old, new = (each.where(each.is_answered) for each in (sides.before, sides.after))
    if paired.is_of_one_test and old.size == new.size == paired.size:
        return (), ()
    old_ids, new_ids = ({handle_of(each): each for each in side.ids} for side in (old, new))
    both = old_ids.keys() & new_ids.keys() & {*map(handle_of, paired.after.ids)}
    missing, added = (sorted(ids[each] for each in ids.keys() - both) for ids in (old_ids, new_ids))
    return tuple(missing), tuple(added)
