"""What an evaluation is held against. Every verb and every alert asks here.

A sound evaluation is not in a drop, is not broken and did not fail its gate. A gate's reference is
the main series' newest sound one, and a baseline must be met as well. Other verbs compare with the
baseline if there is one. `against=` replaces both.
"""

import re

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from bot.errors import NotFound, Refusal
from bot.store.asked import same_queries
from bot.store.evaluations import as_previous
from bot.store.main_series import main_series_beside, role_of
from bot.store.measuring import value_of
from bot.store.rows import drift_of, onset_of_its_drop
from bot.store.series import (
    COUNTED,
    LIVE,
    NEWEST_FIRST,
    PLACE,
    largest_first,
    members,
    newest_counted,
    newest_first,
    one_before,
    series_of,
    tagged,
    up_to,
)
from bot.store.window import Window, check_is_not_empty
from bot.translation import phrase, say
from bot.values.evaluation import GateOutcome, Previous
from bot.values.limits import bounds_of
from bot.values.suites import SeriesRole
from models import AlertRow, EvaluationRow, SeriesRow, SuiteRow, WatchRow

_MOST_SEARCHED = 400
NO_REFERENCE = phrase(
    "There is no baseline or sound evaluation in the main series with the same kind "
    "of input, k and level."
)


def reference_for(
    session: Session, row: EvaluationRow, against: str | None = None
) -> EvaluationRow | None:
    """An evaluation of the main series is held against one before it."""
    if against:
        return _named(session, row, against)
    return baseline_for(session, row) or _soundest(session, row, standard_for(session, row))


def gate_reference(
    session: Session, row: EvaluationRow, against: str | None
) -> EvaluationRow | None:
    if against:
        return _named(session, row, against)
    return _soundest(session, row, standard_for(session, row)) or baseline_for(session, row)


def accepted_build(session: Session, row: EvaluationRow) -> EvaluationRow | None:
    """The newest under its tag that someone accepted, unless that is the main series' tag."""
    standard = standard_for(session, row)
    if standard and standard.id == row.series_id:
        return None
    accepted = newest_first(row.series_id).where(EvaluationRow.accepted, EvaluationRow.id != row.id)
    return session.scalar(accepted.limit(1))


def before_an_open_drop(session: Session, row: EvaluationRow) -> EvaluationRow | None:
    """Another k or level begins another series, which would take a dropped level for its usual.
    This is the last sound run of a series that was left in a drop, until someone accepts that."""
    standard = standard_for(session, row) if row.query_scores else None
    if standard is None:
        return None
    left = select(SeriesRow).filter_by(suite_id=row.suite_id, kind=standard.kind, tag=standard.tag)
    for series in session.scalars(left.where(SeriesRow.id < standard.id)).all():
        last = newest_counted(session, series.id)
        if last and drift_of(last).alarming:
            accepted = members(standard.id).where(
                EvaluationRow.accepted, EvaluationRow.at >= last.at
            )
            return None if session.scalar(accepted.limit(1)) else _sound_up_to(session, last)
    return None


def own_reference(session: Session, row: EvaluationRow) -> EvaluationRow | None:
    """For explaining a series by its own past: the reference, if that series were the main one."""
    baseline = baseline_for(session, row)
    if baseline and baseline.series_id == row.series_id and baseline.place < row.place:
        return baseline
    return _soundest(session, row, session.get_one(SeriesRow, row.series_id))


def reference_of_series(session: Session, series: SeriesRow) -> EvaluationRow | None:
    """What the next build would be held against."""
    newest = newest_counted(session, series.id)
    return session.scalar(_baselines(series).limit(1)) or _sound_up_to(session, newest)


def standard_for(session: Session, row: EvaluationRow) -> SeriesRow | None:
    """The main series, or if that is of another kind, k or level, the one of this evaluation's
    that has the main series' tag or none."""
    series = session.get_one(SeriesRow, row.series_id)
    main = main_series_beside(session, row)
    if main and series_of(main).differs_only_by_tag(series_of(series)):
        return main
    usual = _alike(series).where(SeriesRow.tag.in_(["", main.tag if main else ""]))
    return session.scalar(usual.where(SeriesRow.size > 0).order_by(SeriesRow.tag.desc()).limit(1))


def baseline_for(session: Session, row: EvaluationRow) -> EvaluationRow | None:
    """None also when the evaluation is the baseline itself."""
    baseline = session.scalar(_baselines(session.get_one(SeriesRow, row.series_id)).limit(1))
    return None if baseline is row else baseline


def reference_of_variant(
    session: Session, row: EvaluationRow, main: SeriesRow | None
) -> Previous | None:
    """None unless it has a tag, and stands beside a main series."""
    series = session.get_one(SeriesRow, row.series_id)
    if main is None or role_of(series, main) is not SeriesRole.VARIANT:
        return None
    found = reference_for(session, row)
    return as_previous(found, not same_queries(session, found, row)) if found else None


def newest_in(
    session: Session,
    suite: SuiteRow,
    tag: str | None = None,
    builds_too: bool = True,
    window: Window | None = None,
) -> EvaluationRow:
    """A spot check is taken only where there is nothing else."""
    query = select(EvaluationRow).where(EvaluationRow.suite_id == suite.id, LIVE)
    if tag:
        wanted = [series.id for series in tagged(largest_first(session, suite), tag)]
        query = query.where(EvaluationRow.series_id.in_(wanted))
    query = query.order_by(*NEWEST_FIRST).limit(1)
    if window and window.is_given:
        check_is_not_empty(session, query, window)
        query = query.where(window.holds)
    is_no_spot_check = (SeriesRow.query == "") | (SeriesRow.id == suite.main_series_id)
    preferred = query.join(SeriesRow).where(is_no_spot_check)
    if not builds_too:
        preferred = preferred.where(COUNTED)
    row = session.scalar(preferred) or session.scalar(query)
    if row is None:
        raise NotFound(say("{suite} has no evaluations yet.", suite=suite.name))
    return row


def check_is_named(session: Session, suite: SuiteRow, against: str) -> None:
    """So that a gate with a slip in `against=` is refused before it records anything."""
    if _numbered(session, suite.id, against) is None:
        tagged(largest_first(session, suite), against)


def _named(session: Session, row: EvaluationRow, against: str) -> EvaluationRow | None:
    numbered = _numbered(session, row.suite_id, against)
    if numbered:
        return None if numbered is row else numbered
    suite = session.get_one(SuiteRow, row.suite_id)
    own = series_of(session.get_one(SeriesRow, row.series_id))
    for series in tagged(largest_first(session, suite), against):
        if series_of(series).differs_only_by_tag(own):
            # A release that passed its gate is a build, and is what the name means.
            passed = newest_first(series.id).where(
                COUNTED | (EvaluationRow.gate == GateOutcome.PASSED)
            )
            if series.id == row.series_id:
                passed = passed.where(row.place > PLACE)
            return _sound_up_to(session, session.scalar(passed.limit(1)))
    return None


def _numbered(session: Session, suite_id: int, against: str) -> EvaluationRow | None:
    """None if it is no number, or is one that only a tag has."""
    if not re.fullmatch(r"#?[0-9]{1,9}", against):
        return None
    number = int(against.removeprefix("#"))
    found = session.scalar(
        select(EvaluationRow).filter_by(id=number, suite_id=suite_id).where(LIVE)
    )
    as_a_tag = select(SeriesRow.id).filter_by(suite_id=suite_id, tag=against).limit(1)
    is_a_tag = session.scalar(as_a_tag.where(SeriesRow.size > 0)) is not None
    if found and is_a_tag:
        raise Refusal(
            say(
                "{against} is both an evaluation and a tag. Write against=#{against} for "
                "the evaluation, or the number of one of the tag's.",
                against=against,
            )
        )
    if not found and not is_a_tag:
        raise NotFound(say("That suite has no evaluation #{number}.", number=number), "history")
    return found


def _alike(series: SeriesRow) -> Select[SeriesRow]:
    """The suite's series that differ from this one by their tag at most."""
    return select(SeriesRow).filter_by(
        suite_id=series.suite_id,
        kind=series.kind,
        k=series.k,
        level=series.level,
        query=series.query,
        positive=series.positive,
    )


def _baselines(series: SeriesRow) -> Select[EvaluationRow]:
    """The one that was chosen last comes first."""
    is_alike = _alike(series).where(SeriesRow.id == EvaluationRow.series_id).exists()
    chosen = select(EvaluationRow).filter_by(suite_id=series.suite_id).where(LIVE, is_alike)
    return chosen.where(EvaluationRow.baseline_at.is_not(None)).order_by(
        EvaluationRow.baseline_at.desc()
    )


def _soundest(
    session: Session, row: EvaluationRow, series: SeriesRow | None
) -> EvaluationRow | None:
    if series is None:
        return None
    if series.id != row.series_id:
        return _sound_up_to(session, newest_counted(session, series.id))
    return _sound_up_to(session, _before_its_drop(session, row))


def _before_its_drop(session: Session, row: EvaluationRow) -> EvaluationRow | None:
    """The evaluation before this one, or before the drop that it is part of."""
    onset = onset_of_its_drop(session, row)
    return one_before(session, onset if onset and onset.place < row.place else row)


def _sound_up_to(session: Session, row: EvaluationRow | None) -> EvaluationRow | None:
    while row and not drift_of(row).is_sound:
        row = _before_its_drop(session, row)
    return _above_the_floors(session, row) if row else None


def _above_the_floors(session: Session, row: EvaluationRow) -> EvaluationRow:
    """While a floor's alert is open. A floor that was never met says nothing of what is sound."""
    alerting = (
        select(WatchRow.floors)
        .filter_by(slice=None)
        .join(AlertRow)
        .filter_by(series_id=row.series_id, closed_at=None)
    )
    floors = [floor for each in session.scalars(alerting) for floor in bounds_of(each.items())]
    if not floors:
        return row

    def is_under(each: EvaluationRow) -> bool:
        return any(floor.is_broken_by(value_of(session, each, floor.name)) for floor in floors)

    earlier = up_to(row).where(~EvaluationRow.repeated).limit(_MOST_SEARCHED)
    for each in (row, *session.scalars(earlier)):
        if not drift_of(each).alarming and not is_under(each):
            return each
    return row


def held_against(session: Session, row: EvaluationRow) -> EvaluationRow | None:
    """For a look at one run's queries: what `why` sets it against if it is in a drop, and
    otherwise its reference."""
    if drift_of(row).alarming:
        return own_reference(session, row) or reference_for(session, row)
    return reference_for(session, row)
