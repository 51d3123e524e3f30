"""Listing, saving and exporting a suite's judgments."""

import json
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.actions.hints import hints_for
from bot.commands.requests import Adopt, ListJudgments
from bot.errors import NotFound, Refusal
from bot.phrases import counted
from bot.results.judgments import Version, Versions
from bot.results.notice import Download
from bot.results.suites import Author
from bot.scoring.loading import asking, check_all_applied
from bot.store import blobs
from bot.store.access import described, find_evaluation, find_suite, note_change, open_suite
from bot.store.answers import remember_answers
from bot.store.context import Context
from bot.store.versions import amended, judgments_in, pending_grades, save_version, versions_of
from models import JudgmentsRow, SuiteRow


def judgments(request: ListJudgments, context: Context) -> Versions | Download:
    if request.file:
        hints = hints_for(request, context)
        with asking(request):
            given, reading = context.reader.judgments(request.file, hints)
        check_all_applied(hints, [reading])
        with context.database.writing() as session:
            fresh, suite = context.claim(session), open_suite(session, context.asker, request)
            if fresh:
                remember_answers(suite, [reading])
                content = amended(session, suite, given)
                _, fresh = save_version(
                    session, context, suite, content, blobs.pack_json(content.judgments)
                )
            return replace(_versions(session, context, suite, saved=fresh), readings=(reading,))
    with context.database.reading() as session:
        suite = find_suite(session, context.asker, request)
        return (
            _export(session, suite, request.export)
            if request.export
            else _versions(session, context, suite)
        )


def adopt(request: Adopt, context: Context) -> Versions:
    with context.changing() as session:
        row, suite = find_evaluation(session, context.asker, request.id, lock=True, deleted=True)
        if row.judgments_id is None:
            raise Refusal(f"#{row.id} was not scored with judgments.", f"show {row.id}")
        content = amended(session, suite, judgments_in(session, row.judgments_id))
        _, is_new = save_version(
            session, context, suite, content, blobs.pack_json(content.judgments)
        )
        if is_new:
            note_change(session, context, suite, f"adopted the judgments of #{row.id}")
        return _versions(session, context, suite, saved=is_new)


def _versions(
    session: Session, context: Context, suite: SuiteRow, saved: bool | None = None
) -> Versions:
    versions = tuple(
        Version(
            row.version,
            row.queries,
            row.grades,
            context.local(row.at),
            (context.now - row.at).days,
            Author(row.author),
        )
        for row in session.scalars(versions_of(suite))
    )
    return Versions(
        described(suite, context.asker), versions, pending_grades(session, suite), saved
    )


def _export(session: Session, suite: SuiteRow, number: int) -> Download:
    version = session.scalar(select(JudgmentsRow).filter_by(suite_id=suite.id, version=number))
    if version is None:
        raise NotFound(f"{suite.name} has no version {number}.", f"judgments {suite.name}")
    content = judgments_in(session, version.id)
    rows = [
        (query, name, grade) for query, grades in content.items() for name, grade in grades.items()
    ]
    name, summary = f"{suite.name}-v{number}", f"{counted(len(rows), 'grade')} of {suite.name}"
    if all(content.values()) and all(
        len(f"{q} {d}".split()) == 2 and q[0] != "#" for q, d, _ in rows
    ):
        lines = (
            f"{query} 0 {name} {repr(grade).removesuffix('.0')}\n" for query, name, grade in rows
        )
        return Download("qrels", f"{name}.qrels", summary, "".join(lines))
    summary += ", as JSON, since TREC qrels can't hold a space in an ID or a query with no grades"
    return Download(
        "qrels", f"{name}.json", summary, json.dumps(content, ensure_ascii=False) + "\n"
    )
