"""Putting rows back as the journal has them, and working out again what follows from them."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import groupby

from sqlalchemy import delete, inspect, select, tuple_
from sqlalchemy.orm import Session

from bot.alerts.decide import announce_deletion, close_if_fine, reconsider, resume_alerts, tell
from bot.errors import Conflict
from bot.store import blobs
from bot.store.context import Context
from bot.store.drift import judged_again_after, reassess_the_newest, reassess_those_judged_on
from bot.store.edits import Amended
from bot.store.journal import Change, How
from bot.store.main_series import settle_main_after_a_load
from bot.store.memo import memo
from bot.store.patterns import follow_pattern, follow_suite
from bot.store.series import LIVE
from bot.store.versions import count, judgments_in, save_unversioned, versions_of
from bot.translation import say
from bot.verbs.undo.deed import Deed
from bot.verbs.undo.obstacles import Since
from models import Base, EditRow, EvaluationRow, JudgmentsRow, PatternRow, SuiteRow, WatchRow

_AT_ONCE = 400


def put_back(session: Session, context: Context, changes: Sequence[Change]) -> None:
    """An evaluation that was made is only hidden, so `restore` still finds it."""
    patterns = [
        each.was for each in changes if each.table is PatternRow and each.how is How.REMOVED
    ]
    rows = (session.get(PatternRow, each.key) for each in changes if each.table is PatternRow)
    patterns += [{"channel": row.channel, "pattern": row.pattern} for row in rows if row]
    order = {table.name: place for place, table in enumerate(Base.metadata.sorted_tables)}
    parents_first = sorted(changes, key=lambda change: order[change.table.__tablename__])
    for change in parents_first:
        if change.how is How.REMOVED:
            session.add(change.table(**change.was))
            session.flush()
        elif change.how is How.SET:
            _set(session, change)
    made = [change for change in reversed(parents_first) if change.how is How.MADE]
    for table, alike in groupby(made, lambda change: change.table):
        keys = [change.key for change in alike]
        if table is EvaluationRow:
            for key in keys:
                session.get_one(EvaluationRow, key).deleted_at = context.now
        elif table is not SuiteRow:
            _remove(session, table, keys)
    for each in patterns:
        follow_pattern(session, each["channel"], each["pattern"])


def _set(session: Session, change: Change) -> None:
    row = session.get(change.table, change.key)
    if row is None:
        raise Conflict(say("What it changed is no longer there."))
    for name, value in change.was.items():
        setattr(row, name, value)


def _remove(session: Session, table: type[Base], keys: Sequence[tuple[object, ...]]) -> None:
    rows = delete(table).execution_options(synchronize_session="fetch")
    if table is JudgmentsRow:  # One with no version serves whichever evaluations came with it.
        rows = rows.where(JudgmentsRow.version.is_not(None))
    key = tuple_(*inspect(table).primary_key)
    for start in range(0, len(keys), _AT_ONCE):
        session.execute(rows.where(key.in_(keys[start : start + _AT_ONCE])))


def put_back_in_suite(context: Context, suite: SuiteRow, since: Since) -> None:
    """The suite must be locked."""
    session, deed = since.session, since.deed
    directions = dict(suite.directions or {})
    evaluations = [session.get_one(EvaluationRow, each.key) for each in deed.of(EvaluationRow)]
    changes_judgments = any(deed.of(EditRow, JudgmentsRow))
    if changes_judgments:
        _copy_judgments_of_the_hidden(context, suite, since)
    with ExitStack() as judging:
        for row in evaluations:
            judging.enter_context(judged_again_after(session, context, row))
        put_back(session, context, deed.changes)
        if changes_judgments:
            _renumber_versions(session, suite, deed)
    if deed.set(SuiteRow, ["main_series_id"]):
        settle_main_after_a_load(session, suite)
    turned = {name for name, _ in directions.items() ^ (suite.directions or {}).items()}
    reassess_those_judged_on(session, context, suite, turned)
    if deed.set(SuiteRow, ["traffic"]):
        evaluations += reassess_the_newest(session, context, suite)
    if deed.set(SuiteRow, ["name", "scope"]) or any(deed.of(WatchRow)):
        follow_suite(session, suite)
    _settle_alerts(context, suite, since, evaluations)


def _copy_judgments_of_the_hidden(context: Context, suite: SuiteRow, since: Since) -> None:
    """A deleted evaluation may be restored, so it keeps what it was scored with, as its own."""
    session, own = since.session, since.deed.made(EvaluationRow)
    is_hidden = EvaluationRow.id.in_(own) | (
        EvaluationRow.id.in_(since.later.made(EvaluationRow)) & ~LIVE
    )
    undone_already = ~LIVE & (EvaluationRow.recorded_at >= since.deed.steps[0].at)
    rows = select(EvaluationRow).filter_by(suite_id=suite.id).where(is_hidden | undone_already)
    for row in session.scalars(rows).all():
        if row.judgments_id:
            whole = judgments_in(session, row.judgments_id)
            file = blobs.store(session, blobs.pack_json(whole))
            copy = save_unversioned(session, context, suite, Amended(whole, whole), file)
            row.judgments_id, row.bypassed_id = copy.id, None


def _renumber_versions(session: Session, suite: SuiteRow, deed: Deed) -> None:
    """Later versions have lost the action's edits, and may be left with nothing new."""
    memo(session, "judgments").clear()
    oldest_first = session.scalars(versions_of(suite)).all()[::-1]
    first_edit = min(deed.made(EditRow), default=None)
    kept: list[JudgmentsRow] = []
    for version in oldest_first:
        if first_edit and version.last_edit >= first_edit:
            content = judgments_in(session, version.id)
            count(version, content)
            if content == (judgments_in(session, kept[-1].id) if kept else {}):
                session.delete(version)
                continue
        kept.append(version)
    for number, version in enumerate(kept, 1):
        session.flush()  # No two may have the same number, even for a moment.
        version.version = number


def _settle_alerts(
    context: Context, suite: SuiteRow, since: Since, evaluations: Sequence[EvaluationRow]
) -> None:
    session = since.session
    returned = [each for each in since.deed.of(WatchRow) if each.how is How.REMOVED]
    for channel in {each.was["channel"] for each in returned} - {context.asker.channel}:
        tell(session, channel, say("This channel watches {suite} again.", suite=suite.name))
    for row in evaluations:
        if row.deleted_at:
            announce_deletion(session, context, row)
    for row in {row.series_id: row for row in (*evaluations, *since.scored_since())}.values():
        reconsider(session, context, row)
    close_if_fine(session, context, suite)
    if since.deed.set(SuiteRow, ["deleted_at"]):
        resume_alerts(session, suite)
