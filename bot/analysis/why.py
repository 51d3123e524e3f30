"""Explaining where a series stands: since when, in which queries, and the judgments' part."""

import datetime as dt
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.analysis.cases import losers_and_gainers, pair_cases
from bot.analysis.documents import query_change
from bot.analysis.floors import floors_of, under
from bot.commands.requests import Why
from bot.metrics.attribution import EVALUATIONS_BEFORE, EVALUATIONS_SINCE, grew, query_levels
from bot.metrics.departure import MOST_EARLIER
from bot.metrics.drift import State
from bot.metrics.intervals import deviation
from bot.metrics.significance import ROUNDING
from bot.results.cases import Cases, QueryChange
from bot.results.overview import Below
from bot.results.why import Explanation, MistakeChange
from bot.store.context import Context
from bot.store.main_series import main_series
from bot.store.rescoring import Pairing, Purged, pair
from bot.store.rows import drift_of, evaluations_of, scores_of
from bot.store.series import (
    LIVE,
    OLDEST_FIRST,
    PLACE,
    before,
    newest_first,
)
from bot.store.versions import judgments_in
from models import EvaluationRow, SuiteRow

_QUERIES_KEPT, _POINTS_KEPT = 20, 10


def explain(session: Session, context: Context, row: EvaluationRow) -> Explanation:
    """As things stood at this evaluation. With no drop, it is set against those before it."""
    drift = drift_of(row)
    start = session.get_one(EvaluationRow, drift.onset) if drift.onset else row
    usual_rows = _usual_before(session, start)
    latest = newest_first(row.series_id).where(
        (start.at, start.id) <= PLACE, (row.at, row.id) >= PLACE
    )
    since = session.scalars(latest.limit(EVALUATIONS_SINCE)).all()[::-1]
    relabellings = _relabellings(session, usual_rows[0] if usual_rows else start, row)
    newest, onset = evaluations_of(session, context, [row, start])

    episode = (drift.episode or drift.unconfirmed) if drift.state is not State.BROKEN else None
    below = _under_floors(session, row)
    deciding = (episode.measure,) if episode else (*below,) or newest.scores.deciding
    pasts = {name: _under_newest_judgments(usual_rows, relabellings, name) for name in deciding}
    changes = {
        name: value - fmean(past)
        for name, past in pasts.items()
        if past and (value := row.measures.get(name)) is not None
    }
    name = min(changes, key=changes.__getitem__, default=deciding[0])
    past, known = pasts[name], all(each.shift is not None for each in relabellings)
    usual, system = (fmean(past), changes.get(name)) if past else (None, None)
    noise = deviation(past) if len(past) > 2 else None
    if episode:
        usual, system, noise = episode.usual, episode.change, episode.noise
    from_judgments = {
        each: sum((row.shift or {}).get(each, 0.0) for row in relabellings)
        for each in (name, *newest.scores.deciding)
    }
    queries, total_loss = _queries(session, usual_rows[-EVALUATIONS_BEFORE:], since, name)
    return Explanation(
        Why(newest.suite.address, series=row.series_id),
        newest,
        drift,
        onset if drift.onset else None,
        name,
        usual,
        system,
        noise,
        from_judgments if known else None,
        tuple(each.id for each in relabellings),
        queries,
        total_loss,
        _mistakes(usual_rows, since) if row.query_scores is None else {},
        _items(session, usual_rows[-1], row, name)
        if usual_rows and newest.scores.classes
        else None,
        _recent(session, context, row, name),
        below,
    )


def _recent(
    session: Session, context: Context, row: EvaluationRow, name: str
) -> tuple[tuple[int, dt.datetime, float], ...]:
    """Under the newest judgments, so that a change of labels does not look like the fall."""
    rows = session.scalars(before(row.series_id, row.at, row.id + 1).limit(_POINTS_KEPT)).all()[
        ::-1
    ]
    relabellings = _relabellings(session, rows[0], row) if rows else []
    return tuple(
        (each.id, context.local(each.at), value)
        for each in rows
        for value in _under_newest_judgments([each], relabellings, name)
    )


def _under_floors(session: Session, row: EvaluationRow) -> Below:
    main = main_series(session, session.get_one(SuiteRow, row.suite_id))
    if main is None or main.id != row.series_id:
        return {}
    return under(session, row, floors_of(session, [row.suite_id])[row.suite_id])


def _usual_before(session: Session, start: EvaluationRow) -> list[EvaluationRow]:
    """The sound evaluations before one, oldest first, back to the last drop that was accepted."""
    usual = []
    for row in session.scalars(
        before(start.series_id, start.at, start.id).limit(MOST_EARLIER)
    ).all():
        if not drift_of(row).alarming:
            usual.append(row)
        if row.accepted:
            break
    return usual[::-1]


def _relabellings(
    session: Session, first: EvaluationRow, last: EvaluationRow
) -> Sequence[EvaluationRow]:
    query = select(EvaluationRow).filter_by(series_id=last.series_id).where(LIVE)
    between = query.where((first.at, first.id) < PLACE, (last.at, last.id) >= PLACE)
    return session.scalars(
        between.where(EvaluationRow.shift_from.is_not(None)).order_by(*OLDEST_FIRST)
    ).all()


def _under_newest_judgments(
    rows: Sequence[EvaluationRow], relabellings: Sequence[EvaluationRow], name: str
) -> list[float]:
    values = []
    for row in rows:
        shifts = [each.shift for each in relabellings if (each.at, each.id) > (row.at, row.id)]
        if row.measures.get(name) is not None and None not in shifts:
            values.append(row.measures[name] + sum(shift.get(name, 0) for shift in shifts if shift))
    return values


def _queries(
    session: Session, usual: Sequence[EvaluationRow], since: Sequence[EvaluationRow], name: str
) -> tuple[tuple[QueryChange, ...], float]:
    newest = since[-1]
    if newest.query_scores is None or newest.judgments_id is None:
        return (), 0.0
    old, new = (_pairings(session, rows, newest, name) for rows in (usual, since))
    if not old or not new:
        return (), 0.0
    before, after = (
        [
            {each.before.queries[i]: each.before.values[name][i] for i, _ in each.shared}
            for each in group
        ]
        for group in (old, new)
    )
    losers = [level for level in query_levels(before, after) if level[2] - level[1] < -ROUNDING]
    found = [
        dict(zip(each.before.queries, each.before.found, strict=True)) for each in (*old, new[-1])
    ]
    judgments, conventions = (
        judgments_in(session, newest.judgments_id),
        scores_of(session, newest).conventions,
    )
    changes = []
    for levels in losers[:_QUERIES_KEPT]:
        *then, now = (ranks[levels[0]] for ranks in found)
        changes.append(query_change(levels, then, now, judgments[levels[0]], name, conventions))
    return tuple(changes), sum(now - then for _, then, now in losers)


def _pairings(
    session: Session, rows: Sequence[EvaluationRow], newest: EvaluationRow, name: str
) -> list[Pairing]:
    pairings = []
    for row in rows:
        with suppress(Purged):
            pairings.append(pair(session, row, newest, [name]))
    return pairings


def _items(session: Session, sound: EvaluationRow, row: EvaluationRow, name: str) -> Cases | None:
    pairs = pair_cases(session, sound, row, [name])
    return losers_and_gainers(pairs, name) if pairs else None


def _mistakes(
    usual: Sequence[EvaluationRow], since: Sequence[EvaluationRow]
) -> dict[str, MistakeChange]:
    found = {}
    for cell in ("fp", "fn"):
        old, new = (
            [n for row in rows if (n := getattr(row, cell)) is not None] for rows in (usual, since)
        )
        if old and new:
            found[cell] = MistakeChange(fmean(old), fmean(new), grew(old, new))
    return found
