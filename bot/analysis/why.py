"""Explaining where a series stands: since when, in which queries, and the judgments' part."""

import datetime as dt
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import fmean

from sqlalchemy.orm import Session

from bot.analysis.causes import causes_of, changed_cases
from bot.analysis.floors import past_limits, watches_with_limits_on
from bot.analysis.overview import Standing
from bot.analysis.query_history import worst_cases
from bot.analysis.slices import narrowed
from bot.analysis.turnover import turnover
from bot.commands.requests import Why
from bot.errors import NotFound
from bot.metrics.attribution import EVALUATIONS_BEFORE, EVALUATIONS_SINCE, grew
from bot.metrics.departure import MOST_EARLIER
from bot.metrics.direction import unit_of
from bot.metrics.drift_status import DriftStatus, Episode, State
from bot.metrics.intervals import deviation
from bot.metrics.measures import measure
from bot.metrics.significance import NEGLIGIBLE
from bot.store.cases import load_sides
from bot.store.context import Context
from bot.store.evaluations import evaluations_of
from bot.store.measuring import find_slice, value_of
from bot.store.references import baseline_for, own_reference
from bot.store.rescoring import Purged
from bot.store.rows import drift_of, scores_of
from bot.store.series import PLACE, before, up_to
from bot.values.cases import CaseChanges, QueryChange
from bot.values.evaluation import Evaluation, Previous
from bot.values.limits import Below
from bot.values.params import ParamChange, changed_params
from bot.values.scores import Kind, Scores
from bot.values.slices import Causes, Slice, Turnover
from bot.values.suites import Series
from models import EvaluationRow


@dataclass(frozen=True)
class MistakeChange:
    """False positives or misses, as a mean for each evaluation."""

    before: float
    since: float
    grew: bool


@dataclass(frozen=True)
class Explanation:
    request: Why
    newest: Evaluation
    drift: DriftStatus
    onset: Evaluation | None
    measure: str
    usual: float | None
    """Under the newest evaluation's judgments."""
    system: float | None
    noise: float | None
    from_judgments: Mapping[str, float] | None
    """The judgments' part of each deciding measure. None if rankings were purged."""
    relabelled_at: tuple[int, ...]
    queries: tuple[QueryChange, ...]
    total_loss: float
    """The sum of the losses of all the queries that lost."""
    mistakes: Mapping[str, MistakeChange]
    items: CaseChanges | None
    """A classifier's, against the last sound evaluation."""
    recent: tuple[tuple[int, dt.datetime, float], ...]
    """The ID, time and value of the last few evaluations, oldest first."""
    below: Below
    causes: Causes = Causes()
    listed_within: str | None = None
    """The slice that its queries and items are from."""
    turnover: Turnover = Turnover()
    sound: int | None = None
    """The reference: the evaluation that its queries and items are set against."""
    examined: int | None = None
    """The evaluation that its queries and items are of: the newest, unless that is back up."""
    also_in_trouble: tuple[Standing, ...] = ()
    """The suite's other series that are still being recorded."""
    is_of_the_suite: bool = False
    """No series or slice was named."""
    successor: Series | None = None
    """A series that has carried on while this one, the main series, has gone quiet."""
    recall_fell: tuple[float, float] | None = None
    """From what to what, if it plainly fell, in the slice that is in question."""
    baseline: Previous | None = None
    params: Mapping[str, ParamChange] = field(default_factory=dict)
    """At the onset, against the last sound evaluation before it."""


_POINTS_KEPT = 10
_COUNTED_KINDS = (Kind.TYPED, Kind.PREDICTIONS)
"""Their scores are rates of their counts, so the counts say which mistake grew."""


def explain(
    session: Session,
    context: Context,
    row: EvaluationRow,
    of_slice: str | None = None,
    measures: tuple[str, ...] | None = None,
) -> Explanation:
    """As things stood at this evaluation. With no drop, it is set against those before it."""
    drift = drift_of(row)
    asked = find_slice(session, row, of_slice)
    start = session.get_one(EvaluationRow, drift.onset) if drift.onset else row
    usual_rows = _usual_before(session, start)
    since = _since(session, start, row)
    examined = since[-1]
    relabellings = _relabellings(session, usual_rows[0] if usual_rows else start, row)
    newest, onset = evaluations_of(session, context, [row, start])
    episode = None if drift.state is State.BROKEN else drift.episode or drift.unconfirmed
    if episode and measures and episode.measure not in measures:
        episode = None
    within = asked
    if episode and not asked:
        with suppress(NotFound):  # The queries may have been sliced anew since it dropped.
            within = find_slice(session, row, episode.slice)

    below = past_limits(session, row, watches_with_limits_on(session, row))
    candidates = _measures_in_question(episode, below, newest.scores)
    if measures and not episode:
        candidates = measures
    name, usual, system, noise = _levels(session, usual_rows, relabellings, row, candidates, asked)
    if episode and not asked:
        usual = episode.usual
        system = episode.change
        noise = None if episode.slice else episode.noise

    reference = own_reference(session, examined)
    sides = None
    with suppress(Purged):
        if reference:
            of_class = asked if asked and asked.is_class else None
            sides = load_sides(session, reference, examined, [name], within=of_class)
    queries: tuple[QueryChange, ...] = ()
    total_loss, items, causes, listed_within = 0.0, None, Causes(), asked
    if sides:
        directions = newest.scores.directions
        causes = causes_of(session, row, sides, [name], directions)
        if newest.scores.classes:
            items = changed_cases(session, row, sides.within(asked), name, directions)
        elif sides.paired:
            paired, listed_within = sides.within(within).paired or sides.paired, within
            queries, total_loss = worst_cases(session, row.suite_id, paired, name, directions)

    last_sound = usual_rows[-1] if usual_rows else own_reference(session, start)
    return Explanation(
        request=Why(
            newest.suite.address,
            series=row.series_id,
            slice=asked.name if asked else None,
            measures=measures,
        ),
        newest=narrowed(session, row, newest, asked),
        drift=drift,
        onset=onset if drift.onset else None,
        measure=name,
        usual=usual,
        system=system,
        noise=noise,
        from_judgments=_from_judgments(relabellings, (name, *newest.scores.deciding)),
        relabelled_at=tuple(each.id for each in relabellings),
        queries=queries,
        total_loss=total_loss,
        mistakes=_mistakes(usual_rows, since) if newest.scores.kind in _COUNTED_KINDS else {},
        items=items,
        listed_within=listed_within.name if listed_within else None,
        recent=_recent(session, context, row, name, within),
        below=below,
        causes=Causes() if asked else causes,
        turnover=turnover(session, reference, examined, asked) if reference else Turnover(),
        sound=reference.id if reference else None,
        examined=examined.id,
        baseline=_baseline(session, context, row),
        params=changed_params(last_sound.params or {}, onset.params) if last_sound else {},
        recall_fell=_fall_of_recall(session, usual_rows, relabellings, row, within),
    )


def _baseline(session: Session, context: Context, row: EvaluationRow) -> Previous | None:
    found = row if row.baseline_at else baseline_for(session, row)
    return Previous(found.id, context.local(found.at), found.measures, False) if found else None


def _fall_of_recall(
    session: Session,
    usual_rows: Sequence[EvaluationRow],
    relabellings: Sequence[EvaluationRow],
    row: EvaluationRow,
    within: Slice | None,
) -> tuple[float, float] | None:
    if row.query_scores is None or row.measures.get("recall") is None:
        return None
    _, usual, change, noise = _levels(session, usual_rows, relabellings, row, ["recall"], within)
    if usual is None or change is None or -change < max(NEGLIGIBLE, 2 * (noise or 0)):
        return None
    return usual, usual + change


def _since(session: Session, start: EvaluationRow, row: EvaluationRow) -> list[EvaluationRow]:
    """The last few evaluations of the change, oldest first."""
    latest = up_to(row).where((start.at, start.id) <= PLACE).limit(EVALUATIONS_SINCE)
    since = list(reversed(session.scalars(latest).all())) or [row]
    return [each for each in since if not is_mending(each)] or since


def _measures_in_question(episode: Episode | None, below: Below, scores: Scores) -> Sequence[str]:
    if episode:
        return [episode.measure]
    past_a_limit = [measure(what.split()[0]).score for what in below]
    return past_a_limit or scores.deciding


def _from_judgments(
    relabellings: Sequence[EvaluationRow], names: Sequence[str]
) -> dict[str, float] | None:
    shifts = [row.shift for row in relabellings]
    if None in shifts:
        return None
    return {name: sum(shift.get(name, 0.0) for shift in shifts if shift) for name in names}


def is_mending(row: EvaluationRow) -> bool:
    """It is back up, though its drop is still open. It would only blur what went wrong."""
    episode = drift_of(row).episode
    return episode is not None and episode.nights_back > 0


def _levels(
    session: Session,
    usual_rows: Sequence[EvaluationRow],
    relabellings: Sequence[EvaluationRow],
    row: EvaluationRow,
    names: Sequence[str],
    within: Slice | None,
) -> tuple[str, float | None, float | None, float | None]:
    """The measure that is furthest down, with its usual level, its change and its noise."""
    if within:
        recent = usual_rows[-EVALUATIONS_BEFORE:]
        pasts = {
            name: [
                value
                for each in recent
                if (value := value_of(session, each, name, row.judgments_id, within)) is not None
            ]
            for name in names
        }
    else:
        pasts = {name: _under_newest_judgments(usual_rows, relabellings, name) for name in names}
    changes = {
        name: value - fmean(past)
        for name, past in pasts.items()
        if past and (value := value_of(session, row, name, within=within)) is not None
    }
    directions = scores_of(session, row).directions

    def points_gained(name: str) -> float:
        return directions.gain(name, changes[name]) / unit_of(name, fmean(pasts[name]))

    name = min(changes, key=points_gained, default=names[0])
    past = pasts[name]
    return (
        name,
        fmean(past) if past else None,
        changes.get(name),
        deviation(past) if len(past) > 2 else None,
    )


def _recent(
    session: Session, context: Context, row: EvaluationRow, name: str, within: Slice | None
) -> tuple[tuple[int, dt.datetime, float], ...]:
    """Under the newest judgments, so that a change of labels does not look like the fall."""
    rows = list(reversed(session.scalars(up_to(row).limit(_POINTS_KEPT)).all()))
    if within:
        values = ((each, value_of(session, each, name, row.judgments_id, within)) for each in rows)
        return tuple(
            (each.id, context.local(each.at), value) for each, value in values if value is not None
        )
    relabellings = _relabellings(session, rows[0], row) if rows else []
    return tuple(
        (each.id, context.local(each.at), value)
        for each in rows
        for value in _under_newest_judgments([each], relabellings, name)
    )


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
    between = up_to(last).where((first.at, first.id) < PLACE, EvaluationRow.shift_from.is_not(None))
    return session.scalars(between).all()[::-1]


def _under_newest_judgments(
    rows: Sequence[EvaluationRow], relabellings: Sequence[EvaluationRow], name: str
) -> list[float]:
    values = []
    for row in rows:
        shifts = [each.shift for each in relabellings if (each.at, each.id) > (row.at, row.id)]
        if row.measures.get(name) is not None and None not in shifts:
            values.append(row.measures[name] + sum(shift.get(name, 0) for shift in shifts if shift))
    return values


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
