"""Keeping, for each evaluation, the drop of one slice that it is part of."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqlalchemy.orm import Session

from bot.errors import NotFound
from bot.metrics.departure import SMALLEST_CHANGE
from bot.metrics.direction import Directions, unit_of
from bot.metrics.drift_status import Episode, State
from bot.metrics.recovery import followed, is_over
from bot.store.details import slices_in
from bot.store.measuring import find_slice, value_of
from bot.store.rescoring import Purged
from bot.store.rows import from_json, to_json, traffic_of
from bot.store.series import those_before
from bot.store.texts import slices_for
from bot.store.versions import basis_of, same_judgments
from bot.values.scores import Scores
from bot.values.slices import Slice, SliceScores
from models import EvaluationRow
from models.engine import allow_slow_work

if TYPE_CHECKING:
    from bot.cases.slice_falls import SliceFall

_ROWS_SEARCHED = 60
_WINDOW = 16
_MOST_RESCORED = 3


def assess_slices(session: Session, row: EvaluationRow, scores: Scores) -> None:
    """The row must have its ID and its drift status."""
    episode = None
    if scores.has_cases and not row.accepted:
        episode = _drop(session, row, scores)
    if episode or row.slice_drop:  # Assigning nothing new would still cost a flush.
        row.slice_drop = to_json(episode) if episode else None


def _drop(session: Session, row: EvaluationRow, scores: Scores) -> Episode | None:
    telling = those_before(row).where(
        ~EvaluationRow.repeated | EvaluationRow.slice_drop.is_not(None)
    )
    last = session.scalar(telling.limit(1))
    if last is None:
        return None
    if last.slice_drop and not is_over(from_json(Episode, last.slice_drop)):
        return _followed(session, row, last, scores.directions)
    has_slices = _own_slices(row) or _own_slices(last) or slices_for(session, row)
    if row.drift["state"] == State.BROKEN or not has_slices:
        return None
    earlier = _usual(session.scalars(telling.limit(_ROWS_SEARCHED)).all(), row)
    return _begun(session, earlier, row, scores) if earlier else None


def _usual(earlier: Sequence[EvaluationRow], newest: EvaluationRow) -> list[EvaluationRow]:
    """Oldest first, back to a drop that was accepted. A repeat on the same day counts once."""
    usual, last = [], newest
    for row in earlier:
        has_the_same_input = (row.input or row.query_scores) == (last.input or last.query_scores)
        is_repeat = has_the_same_input and row.at.date() == last.at.date()
        if not (is_repeat or row.slice_drop or row.drift["state"] == State.BROKEN):
            usual.append(last := row)
        if row.accepted:
            break
    return usual[:_WINDOW][::-1]


def _followed(
    session: Session, row: EvaluationRow, last: EvaluationRow, directions: Directions
) -> Episode:
    episode = from_json(Episode, last.slice_drop)
    name = episode.measure
    try:
        within = find_slice(session, row, episode.slice)
        assert within is not None
    except NotFound:  # Its queries were sliced anew. Unknown is no recovery; accepting ends it.
        return episode
    arrivals = _arrivals_in(row) if traffic_of(session, row) else None
    if arrivals is None:
        value = value_of(session, row, name, within=within)
    else:
        value = arrivals[within.name].measures.get(name) if within.name in arrivals else None
    if value is None or row.drift["state"] == State.BROKEN:
        return episode
    if row.shift_from:
        episode = replace(episode, usual=episode.usual + _shift(session, last, row, name, within))
    factor = directions.gain(name, 1 / unit_of(name, episode.usual))
    return followed(episode.scaled(factor), value * factor).scaled(1 / factor)


def _shift(
    session: Session, last: EvaluationRow, row: EvaluationRow, name: str, within: Slice
) -> float:
    """What changing the test between two evaluations did to a slice's score."""
    from bot.cases.comparing import measure_changes
    from bot.store.cases import load_sides

    try:
        sides = load_sides(session, last, row, [name], within=within)
    except Purged:
        return 0.0
    return (measure_changes(sides, [name])[name].from_judgments or 0.0) if sides else 0.0


def _begun(
    session: Session, earlier: list[EvaluationRow], row: EvaluationRow, scores: Scores
) -> Episode | None:
    if traffic_of(session, row) or row.is_a_fresh_sample:
        rows, found = [*earlier, row], _falls_in_samples([*earlier, row], scores)
    else:
        rows, found = _falls_in_a_test_set(session, earlier, row, scores)
    if not found:
        return None
    # The surest fall says which slice and since when. Its largest says by which measure.
    surest = min(found, key=lambda each: each.fall.p).fall
    alike = [
        each
        for each in found
        if (each.fall.slice, each.fall.length) == (surest.slice, surest.length)
    ]
    largest = min(alike, key=lambda each: each.fall.now - each.fall.usual)
    fall = largest.fall
    episode = Episode(
        measure=largest.measure,
        onset=rows[-fall.length].id,
        usual=fall.usual,
        change=fall.now - fall.usual,
        noise=fall.noise,
        nights=fall.length,
        slice=fall.slice,
    )
    return episode.scaled(1 / largest.factor)


def _own_slices(row: EvaluationRow) -> dict[str, Any]:
    stored: dict[str, Any] = (row.details.get("cases") or {}).get("slices", {})
    return stored


def _arrivals_in(row: EvaluationRow) -> dict[str, SliceScores] | None:
    """The slices of its new cases, if it has old ones too."""
    return slices_in(row.arrivals["slices"]) if row.arrivals and "slices" in row.arrivals else None


def _falls_in_samples(rows: Sequence[EvaluationRow], scores: Scores) -> "list[SliceFall]":
    from bot.cases.slice_falls import in_samples

    history = [_arrivals_in(row) or slices_in(_own_slices(row)) for row in rows]
    return list(in_samples(history, scores.directions))


def _falls_in_a_test_set(
    session: Session, earlier: Sequence[EvaluationRow], row: EvaluationRow, scores: Scores
) -> "tuple[list[EvaluationRow], list[SliceFall]]":
    """Also the evaluations that could be paired with it, and then itself."""
    from bot.cases.pairing import pair
    from bot.cases.slice_falls import in_a_test_set
    from bot.store.cases import load_asked, load_cases

    undirected = scores.directions.lacking(scores.deciding)
    names = tuple(name for name in scores.deciding if name not in undirected)
    if not names or _has_no_slice_moved(session, [*earlier, row], names):
        return [], []
    allow_slow_work(session)
    newest, basis = load_cases(session, row, names), basis_of(session, row.judgments_id)
    assert newest is not None
    nights = {}
    for place, night in enumerate(earlier):
        is_recent = len(earlier) - place <= _MOST_RESCORED
        if is_recent or same_judgments(session, night.judgments_id, row.judgments_id):
            with suppress(Purged):
                cases = load_asked(session, night, names, basis)
                paired = pair(cases, newest) if cases else None
                if paired:
                    nights[night] = paired
    found = in_a_test_set(newest, [*nights.values()], names, scores.directions)
    return [*nights, row], list(found)


def _has_no_slice_moved(
    session: Session, rows: Sequence[EvaluationRow], names: Sequence[str]
) -> bool:
    """Whether their stored scores show that, which saves loading the cases of each."""
    *earlier, now = (_own_slices(row) for row in rows)
    if slices_for(session, rows[-1]) or any(row.shift_from for row in rows[1:]):
        return False
    if any(then.keys() != now.keys() for then in earlier):
        return False
    return all(
        _are_close(name, then[label]["measures"].get(name), each["measures"].get(name))
        for then in earlier
        for label, each in now.items()
        for name in (*names, *each["worths"])
    )


def _are_close(name: str, one: float | None, other: float | None) -> bool:
    if one is None or other is None:
        return one == other
    return abs(one - other) < SMALLEST_CHANGE / 2 * unit_of(name, one)
