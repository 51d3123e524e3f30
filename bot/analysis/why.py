"""Explaining where a series stands: since when, in which queries, and the judgments' part."""

import datetime as dt
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from statistics import fmean

from sqlalchemy.orm import Session

from bot.analysis.causes import causes_of, changed_cases
from bot.analysis.events import MOST_SEARCHED
from bot.analysis.floors import against_limits, past_limits, watches_with_limits_on
from bot.analysis.levels import AgainstUsual, UsualNights, recent_values
from bot.analysis.overview import Standing
from bot.analysis.query_history import worst_cases
from bot.analysis.slices import narrowed
from bot.analysis.turnover import turnover
from bot.cases.sides import Sides
from bot.commands.requests import Why
from bot.errors import NotFound
from bot.metrics.attribution import EVALUATIONS_SINCE, grew
from bot.metrics.drift_status import DriftStatus, Episode, State
from bot.metrics.measures import measure
from bot.store.cases import load_sides
from bot.store.context import Context
from bot.store.evaluations import evaluations_of
from bot.store.measuring import find_slice
from bot.store.references import baseline_for, own_reference
from bot.store.rescoring import Purged
from bot.store.rows import drift_of, scores_of
from bot.store.series import PLACE, newest_first, up_to
from bot.store.window import Window, check_is_not_empty
from bot.values.cases import CaseChanges, QueryChange
from bot.values.evaluation import Evaluation, Previous
from bot.values.limits import Below
from bot.values.params import ParamChange, changed_params
from bot.values.scores import Kind, Scores
from bot.values.slices import Causes, Slice, Turnover
from bot.values.suites import Series
from models import EvaluationRow, SeriesRow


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
    mistakes: Mapping[str, MistakeChange]
    recent: tuple[tuple[int, dt.datetime, float], ...]
    """The ID, time and value of the last few evaluations, oldest first."""
    below: Below
    queries: tuple[QueryChange, ...] = ()
    total_loss: float = 0.0
    """The sum of the losses of all the queries that lost."""
    items: CaseChanges | None = None
    """A classifier's, against the last sound evaluation."""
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
    drift, asked = drift_of(row), find_slice(session, row, of_slice)
    start = session.get_one(EvaluationRow, drift.onset or row.id)
    past, since = UsualNights.before(session, start, row), _since(session, start, row)
    newest, onset = evaluations_of(session, context, [row, start])
    below = past_limits(against_limits(session, row, watches_with_limits_on(session, row)))

    episode, within = _episode_in_question(drift, measures), asked
    if episode and not asked:
        level = AgainstUsual.of(episode)
        with suppress(NotFound):  # The queries may have been sliced anew since it dropped.
            within = find_slice(session, row, episode.slice)
    else:
        names = _measures_in_question(episode, measures, below, newest.scores)
        level = past.furthest_down(names, asked)

    examined, baseline = since[-1], row if row.baseline_at else baseline_for(session, row)
    last_sound = past.usual[-1] if past.usual else own_reference(session, start)
    found = Explanation(
        request=Why(
            newest.suite.address,
            series=row.series_id,
            slice=asked.name if asked else None,
            measures=measures,
        ),
        newest=narrowed(session, row, newest, asked),
        drift=drift,
        onset=onset if drift.onset else None,
        measure=level.measure,
        usual=level.usual,
        system=level.change,
        noise=level.noise,
        from_judgments=past.from_judgments((level.measure, *newest.scores.deciding)),
        relabelled_at=tuple(each.id for each in past.relabellings),
        mistakes=_mistakes(past.usual, since) if newest.scores.kind in _COUNTED_KINDS else {},
        listed_within=asked.name if asked else None,
        recent=recent_values(session, context, row, level.measure, within),
        below=below,
        examined=examined.id,
        baseline=_as_baseline(context, baseline),
        params=changed_params(last_sound.params or {}, onset.params) if last_sound else {},
        recall_fell=past.fall_of_recall(within),
    )
    reference = own_reference(session, examined)
    if reference is None:
        return found
    found = replace(
        found, sound=reference.id, turnover=turnover(session, reference, examined, asked)
    )
    sides = _sides(session, reference, examined, level.measure, asked)
    return _with_its_cases(session, found, row, sides, asked, within) if sides else found


def _episode_in_question(drift: DriftStatus, measures: tuple[str, ...] | None) -> Episode | None:
    episode = drift.episode or drift.unconfirmed
    if drift.state is State.BROKEN or episode is None:
        return None
    return None if measures and episode.measure not in measures else episode


def _as_baseline(context: Context, row: EvaluationRow | None) -> Previous | None:
    return Previous(row.id, context.local(row.at), row.measures, relabelled=False) if row else None


def _sides(
    session: Session, older: EvaluationRow, newer: EvaluationRow, name: str, asked: Slice | None
) -> Sides | None:
    """Whole, with a class that was asked for as the positive one."""
    try:
        return load_sides(
            session, older, newer, [name], within=asked if asked and asked.is_class else None
        )
    except Purged:
        return None


def _with_its_cases(
    session: Session,
    found: Explanation,
    row: EvaluationRow,
    sides: Sides,
    asked: Slice | None,
    within: Slice | None,
) -> Explanation:
    """`within` is the slice that was `asked` for, or else the one that dropped."""
    name, scores = found.measure, scores_of(session, row)
    if asked is None:
        found = replace(found, causes=causes_of(session, row, sides, [name], scores.directions))
    if scores.classes:
        return replace(
            found, items=changed_cases(session, row, sides.within(asked), name, scores.directions)
        )
    paired = sides.within(within).paired
    if paired is None:
        return found
    queries, total_loss = worst_cases(session, row.suite_id, paired, name, scores.directions)
    return replace(
        found, queries=queries, total_loss=total_loss, listed_within=within.name if within else None
    )


def _since(session: Session, start: EvaluationRow, row: EvaluationRow) -> list[EvaluationRow]:
    """The last few evaluations of the change, oldest first."""
    latest = up_to(row).where(start.place <= PLACE).limit(EVALUATIONS_SINCE)
    since = list(reversed(session.scalars(latest).all())) or [row]
    return [each for each in since if not _is_mending(each)] or since


def _measures_in_question(
    episode: Episode | None, asked: tuple[str, ...] | None, below: Below, scores: Scores
) -> Sequence[str]:
    if episode:
        return [episode.measure]
    past_a_limit = [measure(what.split()[0]).score for what in below]
    return asked or past_a_limit or scores.deciding


def _is_mending(row: EvaluationRow) -> bool:
    """It is back up, though its drop is still open. It would only blur what went wrong."""
    episode = drift_of(row).episode
    return episode is not None and episode.nights_back > 0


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


def worst_in(session: Session, series: SeriesRow, window: Window) -> EvaluationRow:
    """The window's newest that was in a drop, or else its newest."""
    check_is_not_empty(session, newest_first(series.id).limit(1), window)
    rows = session.scalars(newest_first(series.id).where(window.holds).limit(MOST_SEARCHED)).all()
    down = (row for row in rows if drift_of(row).alarming and not _is_mending(row))
    return next(down, rows[0])
