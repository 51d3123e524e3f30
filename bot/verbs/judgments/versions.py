"""Reading a suite's versions, and what one of them changed."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.errors import NotFound
from bot.store.access import described
from bot.store.asked import asked_of
from bot.store.context import Context
from bot.store.edits import EditKind, Edits
from bot.store.main_series import main_series
from bot.store.series import newest_counted
from bot.store.texts import query_texts
from bot.store.versions import (
    judgments_of,
    pending_grades,
    version_number,
    versions_of,
)
from bot.translation import say
from bot.values.people import Author
from bot.verbs.judgments.result import Difference, GradeChange, Version, Versions
from models import EditRow, JudgmentsRow, SuiteRow


def versions_in(session: Session, context: Context, suite: SuiteRow) -> Versions:
    versions = tuple(_version(row, context) for row in session.scalars(versions_of(suite)))
    return Versions(
        described(suite, context.asker),
        versions,
        len(pending_grades(session, suite)),
        waiting=_waiting(session, suite),
    )


def find_version(session: Session, suite: SuiteRow, number: int) -> JudgmentsRow:
    version = session.scalar(versions_of(suite).filter_by(version=number))
    if version is None:
        raise NotFound(
            say("{suite} has no version {number}.", suite=suite.name, number=number),
            f"judgments {suite.name}",
        )
    return version


def difference_of(session: Session, context: Context, suite: SuiteRow, number: int) -> Difference:
    version = find_version(session, suite, number)
    new = judgments_of(session, version)
    earlier = find_version(session, suite, number - 1) if number > 1 else None
    old = judgments_of(session, earlier)
    is_new = EditRow.id.between(earlier.last_edit + 1 if earlier else 0, version.last_edit)
    joined = select(EditRow).filter_by(suite_id=suite.id, kind=EditKind.GRADE).where(is_new)
    graded = {
        (row.query, row.document, row.grade): row
        for row in session.scalars(joined.order_by(EditRow.id))
    }
    changed = []
    for query in sorted(query for query in old.keys() & new.keys() if old[query] != new[query]):
        for document in sorted(old[query].keys() | new[query].keys()):
            before, after = old[query].get(document), new[query].get(document)
            if before != after:
                row = graded.get((query, document, after))
                by = (Author(row.author), row.note) if row else (None, None)
                changed.append(GradeChange(query, document, before, after, *by))
    added, removed = sorted(new.keys() - old.keys()), sorted(old.keys() - new.keys())
    named = {*added, *removed, *(each.query for each in changed)}
    texts = query_texts(session, suite.id)
    words = {query: text for query in named & texts.keys() if (text := texts[query].text)}
    return Difference(
        _version(version, context), tuple(added), tuple(removed), tuple(changed), words
    )


def _version(row: JudgmentsRow, context: Context) -> Version:
    return Version(
        number=version_number(row),
        queries=row.queries,
        grades=row.grades,
        at=context.local(row.at),
        days_old=(context.now - row.at).days,
        author=Author(row.author),
        note=row.note,
        link=row.link,
    )


def _waiting(session: Session, suite: SuiteRow) -> tuple[str, ...]:
    edits = Edits.of(session, suite.id)
    waiting = edits.added - edits.retired
    main = main_series(session, suite) if waiting else None
    newest = newest_counted(session, main.id) if main else None
    if newest and newest.query_scores:
        waiting -= asked_of(session, newest)
    return tuple(sorted(waiting))
