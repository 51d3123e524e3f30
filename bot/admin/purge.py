"""Erasing for good. Without `really`, each function only counts what it would erase."""

import datetime as dt
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import ColumnElement, Text, and_, cast, delete, exists, func, select, true, update
from sqlalchemy.orm import InstrumentedAttribute, Session, aliased

from bot.commands.periods import length_of, moved
from bot.errors import NotFound
from bot.phrases import quoted
from bot.store import blobs
from bot.store.access import (
    deleted_suites,
    described,
    look_up_deleted_or_not,
)
from bot.store.case_blobs import without_texts
from bot.store.case_columns import Column, ColumnRole, attach_columns, store_columns
from bot.store.context import Context
from bot.store.journal import forget_changes
from bot.store.patches import make_whole
from bot.store.series import LIVE
from models import BlobRow, CaseColumnRow, DraftRow, EvaluationRow, JobRow, JudgmentsRow, SuiteRow
from models.engine import allow_slow_work, database_time

_Cleaned = tuple[blobs.Packed, list[Column]]
"""A blob without its texts, and the columns that its evaluations keep."""
_DIGESTS_AT_ONCE = 10_000


def purge_suite(context: Context, name: str, really: bool) -> int:
    with _erasing(context, really) as session:
        suite = _suite(session, context, name)
        number = _count(session, EvaluationRow.suite_id == suite.id)
        if really:
            session.execute(delete(EvaluationRow).filter_by(suite_id=suite.id))
            session.execute(delete(SuiteRow).filter_by(id=suite.id))
        return number


def purge_deleted(context: Context, name: str | None, really: bool) -> tuple[int, list[str]]:
    """How many evaluations, and which deleted suites, whose evaluations are among those."""
    with _erasing(context, really) as session:
        suites = deleted_suites(session, context.asker)
        if name:
            named = _suite(session, context, name)
            suites = [each for each in suites if each is named]
        ids = [each.id for each in suites]
        doomed = _within(session, context, name) & (~LIVE | EvaluationRow.suite_id.in_(ids))
        number = _count(session, doomed)
        names = [described(each, context.asker).address for each in suites]
        if really:
            session.execute(delete(EvaluationRow).where(doomed))
            session.execute(delete(SuiteRow).where(SuiteRow.id.in_(ids)))
        return number, names


def purge_rankings(context: Context, name: str | None, older_than: str, really: bool) -> int:
    """Spares baselines and each series' newest run, which the next comparison needs.

    Cases' own texts and links go too. No comparison needs those, so none is spared.
    """
    cutoff = context.now
    if older_than != "all":
        number, unit = length_of(older_than)
        cutoff = dt.datetime.combine(moved(cutoff.date(), -number, unit), cutoff.timetz())
    later = aliased(EvaluationRow)
    superseded = exists().where(
        later.series_id == EvaluationRow.series_id,
        later.deleted_at.is_(None),
        (later.at > EvaluationRow.at)
        | ((later.at == EvaluationRow.at) & (later.id > EvaluationRow.id)),
    )
    with _erasing(context, really) as session:
        doomed = and_(
            _within(session, context, name),
            EvaluationRow.query_scores.is_not(None),
            EvaluationRow.input.is_not(None),
            EvaluationRow.baseline_at.is_(None),
            EvaluationRow.at < cutoff,
            superseded,
        )
        erased = _ids(session, doomed)
        if really:
            session.execute(update(EvaluationRow).where(doomed).values(input=None))
        old = _within(session, context, name) & (EvaluationRow.at < cutoff)
        allow_slow_work(session)
        for purge in (_purge_texts, _purge_older_answers, _purge_columns):
            erased |= purge(session, old, really)
        return len(erased)


def _purge_texts(session: Session, among: ColumnElement[bool], really: bool) -> set[int]:
    with_cases = among & EvaluationRow.details["cases"]["size"].as_integer().is_not(None)
    return _rewrite(session, with_cases, EvaluationRow.input, without_texts, really)


def _purge_older_answers(session: Session, among: ColumnElement[bool], really: bool) -> set[int]:
    """Up to 0.3, a run's answers were stored with its queries' scores."""

    def without_answers(session: Session, digest: str) -> _Cleaned | None:
        stored = json.loads(blobs.read(session, digest))
        return (blobs.pack_json(stored | {"answers": {}}), []) if stored.get("answers") else None

    had_the_column = among & cast(EvaluationRow.details, Text).contains('"answer"')
    return _rewrite(session, had_the_column, EvaluationRow.query_scores, without_answers, really)


def _rewrite(
    session: Session,
    among: ColumnElement[bool],
    blob: InstrumentedAttribute[str | None],
    cleaned: Callable[[Session, str], _Cleaned | None],
    really: bool,
) -> set[int]:
    changed: set[int] = set()
    for digest in session.scalars(select(blob).where(among).distinct()).all():
        if digest and (clean := cleaned(session, digest)):
            have_it = _ids(session, among & (blob == digest))
            changed |= have_it
            for number in have_it if really else ():
                _replace(session, number, blob, clean)
    return changed


def _replace(
    session: Session, number: int, blob: InstrumentedAttribute[str | None], clean: _Cleaned
) -> None:
    packed, columns = clean
    kept = {blob: blobs.store(session, packed)}
    session.connection().execute(update(EvaluationRow).filter_by(id=number).values(kept))
    session.connection().execute(delete(CaseColumnRow).filter_by(evaluation_id=number))
    store_columns(session, columns)
    attach_columns(session, number, columns)


def _purge_columns(session: Session, among: ColumnElement[bool], really: bool) -> set[int]:
    """The IDs, which by now are no texts, stay, since comparisons pair cases by them."""
    doomed = and_(
        CaseColumnRow.role != ColumnRole.IDS,
        CaseColumnRow.evaluation_id.in_(select(EvaluationRow.id).where(among)),
    )
    had_them = set(session.scalars(select(CaseColumnRow.evaluation_id).where(doomed)))
    if really:
        session.connection().execute(delete(CaseColumnRow).where(doomed))
    return had_them


def _ids(session: Session, where: ColumnElement[bool]) -> set[int]:
    return set(session.scalars(select(EvaluationRow.id).where(where)))


def _suite(session: Session, context: Context, name: str) -> SuiteRow:
    if suite := look_up_deleted_or_not(session, context.asker, name):
        return suite
    raise NotFound(f"There is no suite named {quoted(name)}.", "suites")


def _within(session: Session, context: Context, name: str | None) -> ColumnElement[bool]:
    return EvaluationRow.suite_id == _suite(session, context, name).id if name else true()


def _count(session: Session, where: ColumnElement[bool]) -> int:
    return session.scalars(select(func.count()).select_from(EvaluationRow).where(where)).one()


@contextmanager
def _erasing(context: Context, really: bool) -> Iterator[Session]:
    with context.database.writing() as session:
        yield session
        if really:
            _sweep(session)
    if really:
        context.database.empty_its_log()


def _sweep(session: Session) -> None:
    """Removes content that nothing refers to, and whatever may still quote what was erased."""
    session.execute(delete(JobRow).where(JobRow.finished_at.is_not(None)))
    session.execute(delete(DraftRow))
    forget_changes(session, database_time(session))
    users = (EvaluationRow.input, EvaluationRow.query_scores, JudgmentsRow.blob, CaseColumnRow.blob)
    unused = select(BlobRow.digest).where(
        *(~exists().where(user == BlobRow.digest) for user in users)
    )
    doomed = session.scalars(unused.with_for_update(skip_locked=True)).all()
    erased = {*doomed}
    patches = select(BlobRow.digest, BlobRow.base).where(BlobRow.base.is_not(None))
    for digest, base in session.execute(patches).all():
        if base in erased and digest not in erased:
            make_whole(session, digest)
    for start in range(0, len(doomed), _DIGESTS_AT_ONCE):
        some = doomed[start : start + _DIGESTS_AT_ONCE]
        session.execute(delete(BlobRow).where(BlobRow.digest.in_(some)))
