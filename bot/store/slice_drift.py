"""Keeping, for each evaluation, the drop of one slice that it is part of."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlalchemy import Select
from sqlalchemy.orm import Session

from bot.errors import NotFound
from bot.metrics.direction import Directions, unit_of
from bot.metrics.drift_status import Episode, State
from bot.metrics.intervals import mean_of
from bot.metrics.recovery import followed, is_over
from bot.store import blobs
from bot.store.pairing import asked_of, pair, same_cases, shared_cases
from bot.store.rescoring import Purged, find_slice, query_scores_under, value_of
from bot.store.rows import from_json, scores_of, to_json
from bot.store.series import before
from bot.store.texts import slices_for
from bot.store.versions import same_judgments
from bot.values.scores import Scores
from bot.values.slices import Slice
from models import EvaluationRow

if TYPE_CHECKING:
    from bot.metrics.slice_drift import Fall

_ROWS_SEARCHED = 60
_WINDOW = 16
_MOST_RESCORED = 3


def assess_slices(session: Session, row: EvaluationRow, scores: Scores) -> None:
    """The row must have its ID and its drift status."""
    episode = None
    if (scores.run or _has_groups(scores)) and not row.accepted:
        episode = slice_drop(session, row, scores, before(row.series_id, row.at, row.id))
    if episode or row.slice_drop:  # Assigning nothing new would still cost a flush.
        row.slice_drop = to_json(episode) if episode else None


def _has_groups(scores: Scores) -> bool:
    return scores.several_classes or bool(scores.classes and scores.classes.segments)


def slice_drop(
    session: Session, row: EvaluationRow, scores: Scores, after: Select[EvaluationRow]
) -> Episode | None:
    """The drop that an evaluation is part of if it comes `after` these, nearest first."""
    slices = slices_for(session, row) if scores.run else {}
    if not slices and not _has_groups(scores):
        return None
    telling = after.where(~EvaluationRow.repeated | EvaluationRow.slice_drop.is_not(None))
    earlier = session.scalars(telling.limit(_ROWS_SEARCHED)).all()
    if not earlier:
        return None
    last = earlier[0]
    if last.slice_drop and not is_over(from_json(Episode, last.slice_drop)):
        return _followed(session, row, last, scores.directions)
    if row.drift["state"] == State.BROKEN:
        return None
    return _begun(session, [*_usual(earlier, row), row], scores, slices)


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
    except NotFound:  # Its queries were sliced anew. Unknown is no recovery; accepting ends it.
        return episode
    value = value_of(session, row, name, within=within)
    if value is None or row.drift["state"] == State.BROKEN:
        return episode
    if row.query_scores and not same_cases(session, last, row):
        episode = replace(episode, usual=episode.usual + _shift(session, last, row, name, within))
    factor = directions.gain(name, 1 / unit_of(name, episode.usual))
    return followed(episode.scaled(factor), value * factor).scaled(1 / factor)


def _shift(
    session: Session, last: EvaluationRow, row: EvaluationRow, name: str, within: Slice | None
) -> float:
    """What the change of judgments between two runs did to a slice's score."""
    try:
        system = mean_of(pair(session, last, row, [name], within=within).changes(name))
    except Purged:
        return 0.0
    then = value_of(session, last, name, within=within)
    now = value_of(session, row, name, within=within)
    if system is None or then is None or now is None:
        return 0.0
    return now - then - system


@dataclass(frozen=True)
class _Found:
    measure: str
    onset: EvaluationRow
    fall: "Fall"
    factor: float = 1.0
    """What the measure was multiplied by, so that more is better and 0.01 is a point."""


def _begun(
    session: Session, rows: list[EvaluationRow], scores: Scores, slices: Mapping[str, set[str]]
) -> Episode | None:
    if scores.run:
        found = list(_query_falls(session, rows, scores, slices))
    else:
        found = list(_class_falls(session, rows))
    if not found:
        return None
    # The surest fall says which slice and since when. Its largest says by which measure.
    surest = min(found, key=lambda each: each.fall.p)
    alike = [
        each
        for each in found
        if each.fall.slice == surest.fall.slice and each.onset is surest.onset
    ]
    largest = min(alike, key=lambda each: each.fall.now - each.fall.usual)
    fall = largest.fall
    episode = Episode(
        measure=largest.measure,
        onset=largest.onset.id,
        usual=fall.usual,
        change=fall.now - fall.usual,
        noise=fall.noise,
        nights=fall.length,
        slice=fall.slice,
    )
    return episode.scaled(1 / largest.factor)


def _class_falls(session: Session, rows: list[EvaluationRow]) -> Iterator[_Found]:
    from bot.metrics.slice_drift import class_falls

    relabelled = [place for place, row in enumerate(rows) if row.shift_from is not None]
    under_these_labels = rows[max(relabelled, default=0) :]
    details = [each for row in under_these_labels if (each := scores_of(session, row).classes)]
    histories = [("recall", [each.recalls for each in details])]
    for name in details[-1].segment_measures if details[-1].segments else ():
        histories.append((name, [each.in_segments(name) for each in details]))
    for name, history in histories:
        for fall in class_falls(history) if history[-1] else ():
            yield _Found(name, rows[-fall.length], fall)


def _query_falls(
    session: Session, rows: list[EvaluationRow], scores: Scores, slices: Mapping[str, set[str]]
) -> Iterator[_Found]:
    undirected = scores.directions.lacking(scores.deciding)
    names = [name for name in scores.deciding if name not in undirected]
    if not names:
        return
    newest = query_scores_under(session, rows[-1], rows[-1].judgments_id, names)
    if not newest.is_pooled:
        yield from _falls_among(session, rows, scores, names, slices, None, len(names))
        return
    for name, members in slices.items():  # A pooled value is of its slice, so each is by itself.
        if not members.isdisjoint(newest.queries):
            within, tries = Slice(name, frozenset(members)), len(names) * len(slices)
            yield from _falls_among(session, rows, scores, names, {name: members}, within, tries)


def _falls_among(
    session: Session,
    rows: list[EvaluationRow],
    scores: Scores,
    names: Sequence[str],
    slices: Mapping[str, set[str]],
    within: Slice | None,
    tries: int,
) -> Iterator[_Found]:
    import numpy as np

    from bot.metrics.slice_drift import query_falls

    version = rows[-1].judgments_id
    queries = query_scores_under(session, rows[-1], version, names, within).queries
    used: list[EvaluationRow] = []
    history = []
    for place, row in enumerate(reversed(rows)):
        if place > _MOST_RESCORED and not same_judgments(session, row.judgments_id, version):
            continue
        with suppress(Purged):
            found = query_scores_under(session, row, version, names, within)
            asked = (
                shared_cases(session, row, rows[-1])
                if found.table
                else asked_of(session, row, found)
            )
            places = {query: at for at, query in enumerate(found.queries) if query in asked}
            order = [places.get(query, -1) for query in queries]
            history.append([np.append(found.values[name], np.nan)[order] for name in names])
            used.append(row)
        blobs.forget(session, row.query_scores)
    masks = {
        name: np.array([query in members for query in queries]) for name, members in slices.items()
    }
    for name, values in zip(names, np.array(history[::-1]).transpose(1, 0, 2), strict=True):
        factor = scores.directions.gain(name, 1 / unit_of(name, used[-1].measures.get(name) or 0))
        for fall in query_falls(values * factor, masks, tries):
            yield _Found(name, used[fall.length - 1], fall, factor)
