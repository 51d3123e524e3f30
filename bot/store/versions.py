"""A suite's judgments: a change makes a new version, and the old ones stay."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from bot.metrics.ranking import Judgments
from bot.phrases import counted, listed
from bot.store import blobs
from bot.store.context import Context
from bot.store.edits import Amended, EditKind, Editor, Edits
from bot.store.memo import once
from bot.store.series import LIVE
from bot.translation import say
from bot.values.scores import Conventions
from models import EditRow, EvaluationRow, JudgmentsRow, SuiteRow

LARGE_PART = 0.2
"""To lose more of a suite's queries than this is more likely a slip than a decision."""


class Makeup(NamedTuple):
    """What judgments are made of. The same makeup gives the same judgments."""

    file: str
    """Its digest."""
    last_edit: int


def makeup_of(row: JudgmentsRow) -> Makeup:
    return Makeup(row.blob, row.last_edit)


@dataclass(frozen=True)
class Basis:
    """Judgments to score a run under, which need not have been stored yet."""

    makeup: Makeup
    judgments: Callable[[], Judgments]
    """They are large, and often not needed."""
    conventions: Conventions | None = None
    """Its k and level, if they need not be the run's own."""

    def is_that_of(self, session: Session, version_id: int | None) -> bool:
        if version_id is None:
            return False
        row = session.get_one(JudgmentsRow, version_id)
        if makeup_of(row) == self.makeup:
            return True
        is_edited = row.last_edit or self.makeup.last_edit
        return bool(is_edited) and judgments_in(session, version_id) == self.judgments()


def basis_of(session: Session, version_id: int | None) -> Basis | None:
    if version_id is None:
        return None
    makeup = makeup_of(session.get_one(JudgmentsRow, version_id))
    return Basis(makeup, partial(judgments_in, session, version_id))


def versions_of(suite: SuiteRow) -> Select[JudgmentsRow]:
    """Newest first."""
    query = select(JudgmentsRow).where(
        JudgmentsRow.suite_id == suite.id, JudgmentsRow.version.is_not(None)
    )
    return query.order_by(JudgmentsRow.version.desc())


def newest_version(session: Session, suite: SuiteRow) -> JudgmentsRow | None:
    return session.scalar(versions_of(suite).limit(1))


def version_number(row: JudgmentsRow) -> int:
    """Of judgments that are known to be one of the suite's versions."""
    assert row.version is not None
    return row.version


def file_of(session: Session, row: JudgmentsRow | None) -> Judgments:
    """Without the team's edits."""
    return blobs.read_json(session, row.blob) if row else {}


def judgments_in(session: Session, version_id: int | None) -> Judgments:
    return judgments_of(session, session.get_one(JudgmentsRow, version_id)) if version_id else {}


def judgments_of(session: Session, row: JudgmentsRow | None) -> Judgments:
    """With the team's edits."""
    if row is None or not row.last_edit:
        return file_of(session, row)

    def amended() -> Judgments:
        return Edits.of(session, row.suite_id, row.last_edit).over(file_of(session, row)).judgments

    return once(session, "judgments", makeup_of(row), amended)


def current_judgments(session: Session, suite: SuiteRow) -> Judgments:
    return judgments_of(session, newest_version(session, suite))


def filed_judgments(session: Session, suite: SuiteRow) -> Judgments:
    return file_of(session, newest_version(session, suite))


def same_judgments(session: Session, one: int | None, other: int | None) -> bool:
    """A typed `relevant=` list belongs to its evaluation, and never counts as a change."""
    basis = None if one in (None, other) else basis_of(session, other)
    return basis is None or basis.is_that_of(session, one)


def holds(session: Session, row: JudgmentsRow, content: Amended, file: str) -> bool:
    """Whether it has the same judgments as `content`, whose file has that digest."""
    if makeup_of(row) == (file, content.last_edit):
        return True
    return judgments_of(session, row) == content.judgments


def save_edits(session: Session, context: Context, suite: SuiteRow) -> tuple[JudgmentsRow, bool]:
    """The version that has every edit so far, and whether it is new. The suite must be locked."""
    newest = newest_version(session, suite)
    file = newest.blob if newest else blobs.store(session, blobs.pack_json({}))
    content = Edits.of(session, suite.id).over(file_of(session, newest))
    return save_version(session, context, suite, content, file)


def save_version(
    session: Session, context: Context, suite: SuiteRow, content: Amended, file: str
) -> tuple[JudgmentsRow, bool]:
    """The version that holds these judgments, and whether it is new. The suite must be locked."""
    newest = newest_version(session, suite)
    if newest is None or not holds(session, newest, content, file):
        number = version_number(newest) + 1 if newest else 1
        return _add(session, context, suite, number, content, file), True
    newest.blob, newest.last_edit = file, content.last_edit  # A file may have taken the edits in.
    return newest, False


def save_unversioned(
    session: Session, context: Context, suite: SuiteRow, content: Amended, file: str
) -> JudgmentsRow:
    """Keeps judgments for one evaluation, and leaves the suite's as they are."""
    same = select(JudgmentsRow).filter_by(
        suite_id=suite.id, version=None, blob=file, last_edit=content.last_edit
    )
    return session.scalar(same) or _add(session, context, suite, None, content, file)


def _add(
    session: Session,
    context: Context,
    suite: SuiteRow,
    number: int | None,
    content: Amended,
    file: str,
) -> JudgmentsRow:
    version = JudgmentsRow(
        suite_id=suite.id,
        version=number,
        blob=file,
        last_edit=content.last_edit,
        at=context.now,
        author=context.asker.name,
    )
    count(version, content.judgments)
    session.add(version)
    session.flush()
    return version


def count(version: JudgmentsRow, judgments: Judgments) -> None:
    version.queries = len(judgments)
    version.grades = sum(map(len, judgments.values()))


def give_way_to(session: Session, context: Context, suite: SuiteRow, filed: Judgments) -> list[str]:
    """The suite's file has come, and ends the edits that it overrules. Returns what to warn of."""
    ended = Edits.of(session, suite.id).overruled_by(filed)
    Editor(session, context, suite, filed).end(ended)
    names = list(dict.fromkeys(_name_of(each, filed) for each in ended))
    if not names:
        return []
    return [
        say(
            "These judgments end {edits} by the team, since they now decide: {names}.",
            edits=counted(len(names), "edit", "edits"),
            names=listed(names),
        )
    ]


def _name_of(edit: EditRow, filed: Judgments) -> str:
    if edit.document is None:
        return edit.query
    return f"{edit.query}/{edit.document} {edit.grade:g} → {filed[edit.query][edit.document]:g}"


def only_adds(given: Judgments, old: Judgments) -> bool:
    return all(
        query in given and grades.items() <= given[query].items() for query, grades in old.items()
    )


def lacks_a_large_part(given: Judgments, old: Judgments) -> bool:
    return len(old.keys() - given.keys()) > LARGE_PART * len(old)


def pending_grades(session: Session, suite: SuiteRow) -> Sequence[EditRow]:
    """Those that no version has yet."""
    newest = newest_version(session, suite)
    joined = newest.last_edit if newest else 0
    return [
        each for each in Edits.of(session, suite.id).of_kind(EditKind.GRADE) if each.id > joined
    ]


def last_use(session: Session, version: JudgmentsRow) -> dt.datetime | None:
    """When the newest evaluation that it scored was measured."""
    return session.scalar(_newest_use(version).where(LIVE))


def came_with_a_run(session: Session, version: JudgmentsRow) -> bool:
    return session.scalar(_newest_use(version).filter_by(recorded_at=version.at)) is not None


def _newest_use(version: JudgmentsRow) -> Select[dt.datetime]:
    newest = select(func.max(EvaluationRow.at))
    return newest.filter_by(suite_id=version.suite_id, judgments_id=version.id)


def judgments_for_both(
    session: Session, before: EvaluationRow | None, after: EvaluationRow
) -> int | None:
    """The later of their versions, whichever is named first, with the team's later grades. A build
    keeps its own, unless they leave out queries of the suite's."""
    if after.gate:
        own, of_the_suite = (
            judgments_in(session, each) for each in (after.judgments_id, after.bypassed_id)
        )
        return after.bypassed_id if of_the_suite.keys() - own.keys() else after.judgments_id
    theirs = [row.judgments_id for row in filter(None, (before, after))]
    versions = select(JudgmentsRow.id).filter_by(suite_id=after.suite_id)
    versions = versions.where(JudgmentsRow.id.in_(theirs), JudgmentsRow.version.is_not(None))
    found = session.scalars(versions.order_by(JudgmentsRow.version)).all()
    if after.judgments_id not in found:
        return after.judgments_id
    can_be_scored_again = all(row.input for row in filter(None, (before, after)))
    return _as_graded_since(session, found[-1]) if can_be_scored_again else found[-1]


def _as_graded_since(session: Session, version_id: int) -> int:
    """The suite's newest version, if the team has only graded documents since this one."""
    version = session.get_one(JudgmentsRow, version_id)
    newest = newest_version(session, session.get_one(SuiteRow, version.suite_id))
    if newest is None or newest is version or newest.blob != version.blob:
        return version_id
    has_the_same_queries = (
        judgments_of(session, newest).keys() == judgments_of(session, version).keys()
    )
    return newest.id if has_the_same_queries else version_id
