"""A suite's judgments: a change makes a new version, and the old ones stay."""

from dataclasses import dataclass

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from bot.metrics.ranking import Judgments
from bot.store import blobs
from bot.store.context import Context
from models import GradeRow, JudgmentsRow, SuiteRow


@dataclass(frozen=True)
class Amended:
    """Judgments with the grades from `judge` added wherever they have none of their own."""

    judgments: Judgments
    added: int = 0
    last_grade: int = 0


def newest_version(session: Session, suite: SuiteRow) -> JudgmentsRow | None:
    versions = select(JudgmentsRow).filter_by(suite_id=suite.id)
    return session.scalar(versions.order_by(JudgmentsRow.version.desc()).limit(1))


def judgments_in(session: Session, version_id: int) -> Judgments:
    judgments: Judgments = blobs.read_json(session, session.get_one(JudgmentsRow, version_id).blob)
    return judgments


def amended(session: Session, suite: SuiteRow, given: Judgments, override: bool = False) -> Amended:
    """CI sends the same file every night, and that must not undo what people graded since.

    With `override`, a grade that has joined no version yet replaces one that `given` has.
    """
    graded = select(GradeRow).where(GradeRow.suite_id == suite.id, GradeRow.grade.is_not(None))
    rows = session.scalars(graded.order_by(GradeRow.id)).all()
    additions: dict[str, dict[str, float]] = {}
    for row in rows:
        if row.query not in given or row.grade is None:
            continue
        if row.document not in given[row.query] or (override and row.version is None):
            additions.setdefault(row.query, {})[row.document] = row.grade
    judgments = {**given, **{query: {**given[query], **more} for query, more in additions.items()}}
    return Amended(judgments, sum(map(len, additions.values())), rows[-1].id if rows else 0)


def save_version(
    session: Session, context: Context, suite: SuiteRow, content: Amended, packed: blobs.Packed
) -> tuple[JudgmentsRow, bool]:
    """The version that holds these judgments, and whether it is new. The suite must be locked."""
    newest = version = newest_version(session, suite)
    if version is None or version.blob != packed.digest:
        version = JudgmentsRow(
            suite_id=suite.id,
            version=newest.version + 1 if newest else 1,
            blob=blobs.store(session, packed),
            queries=len(content.judgments),
            grades=sum(map(len, content.judgments.values())),
            at=context.now,
            author=context.asker.name,
        )
        session.add(version)
        session.flush()
    joined = update(GradeRow).filter_by(suite_id=suite.id, version=None)
    session.execute(joined.where(GradeRow.id <= content.last_grade).values(version=version.version))
    return version, version is not newest


def pending_grades(session: Session, suite: SuiteRow) -> int:
    waiting = select(func.count(GradeRow.grade)).filter_by(suite_id=suite.id, version=None)
    return session.scalars(waiting).one()
