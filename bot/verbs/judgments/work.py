"""Listing, saving and adopting a suite's judgments."""

from dataclasses import replace

from sqlalchemy.orm import Session

from bot.commands.inputs import File
from bot.commands.requests import Adopt, EditJudgments, ListJudgments
from bot.commands.write import choice
from bot.errors import Question, Refusal
from bot.metrics.ranking import Judgments
from bot.metrics.text import QueryText, Texts
from bot.scoring.loading import asking, check_all_applied
from bot.store import blobs
from bot.store.access import described, find_evaluation, find_suite, open_suite
from bot.store.answers import remember_answers
from bot.store.context import Context
from bot.store.edits import Edits
from bot.store.hints import hints_for
from bot.store.journal import note_action, note_change
from bot.store.texts import query_texts, save_documents
from bot.store.unjudged import score_the_unjudged
from bot.store.versions import (
    current_judgments,
    file_of,
    filed_judgments,
    give_way_to,
    judgments_in,
    lacks_a_large_part,
    save_version,
)
from bot.translation import say
from bot.verbs.base.actions import ANYONE, PEOPLE, action
from bot.verbs.base.download import Download
from bot.verbs.judgments.editing import edit
from bot.verbs.judgments.export import exported
from bot.verbs.judgments.result import SuiteQueries, Versions
from bot.verbs.judgments.versions import difference_of, find_version, versions_in
from models import JudgmentsRow, SuiteRow


@action(ListJudgments, ANYONE, route="/judgments")
def judgments(request: ListJudgments, context: Context) -> Versions | SuiteQueries | Download:
    if request.file:
        return save_judgments(request, request.file, context)
    with context.database.reading() as session:
        suite = find_suite(session, context.asker, request)
        if request.export:
            content = judgments_in(session, find_version(session, suite, request.export).id)
            return exported(suite.name, request.export, content)
        if request.test_set:
            return _queries(session, context, suite)
        found = versions_in(session, context, suite)
        if request.diff:
            return replace(found, difference=difference_of(session, context, suite, request.diff))
        return found


@action(EditJudgments, PEOPLE)
def edit_judgments(request: EditJudgments, context: Context) -> Versions:
    with context.changing() as session:
        return edit(session, context, request)


def save_judgments(request: ListJudgments, file: File, context: Context) -> Versions:
    if request.merge and request.replace:
        raise Refusal(say("Give merge=yes or replace=yes, not both."))
    hints = hints_for(request, context)
    with asking(request):
        given, reading = context.reader.judgments(file, hints)
    check_all_applied(hints, [reading])
    with context.writing() as session:
        is_first_delivery = context.claim(session)
        suite = open_suite(session, context.asker, request)
        found = replace(versions_in(session, context, suite), saved=False)
        if is_first_delivery:
            remember_answers(suite, [reading])
            filed = _with_those_it_keeps(request, given, filed_judgments(session, suite))
            note_action(session, say("saved {file} as its judgments", file=file.name))
            found = _saved(session, context, suite, filed)
    save_documents(context, suite.id, reading.texts, overwrite=False)
    return replace(found, readings=(replace(reading, texts=Texts(), passages={}),))


def _with_those_it_keeps(request: ListJudgments, given: Judgments, old: Judgments) -> Judgments:
    if request.merge:
        return {**old, **{query: {**old.get(query, {}), **given[query]} for query in given}}
    if lacks_a_large_part(given, old) and not request.replace:
        lost = len(old.keys() - given.keys())
        raise Question(
            say(
                "That file lacks {lost:,} of the suite's {number:,} queries. Should it "
                "join them, or take their place?",
                lost=lost,
                number=len(old),
            ),
            [
                choice(say("Merge, and keep the others"), request, merge=True),
                choice(say("Replace, and drop {lost:,}", lost=lost), request, replace=True),
            ],
        )
    return given


@action(Adopt, PEOPLE)
def adopt(request: Adopt, context: Context) -> Versions:
    with context.changing() as session:
        row, suite = find_evaluation(session, context.asker, request.id, lock=True, deleted=True)
        used = judgments_in(session, row.judgments_id)
        if not any(used.values()):
            raise Refusal(say("#{id} was not scored with judgments.", id=row.id), f"show {row.id}")
        note_change(session, suite, say("adopted the judgments of #{id}", id=row.id))
        filed = file_of(session, session.get_one(JudgmentsRow, row.judgments_id))
        return _saved(session, context, suite, filed)


def _saved(session: Session, context: Context, suite: SuiteRow, filed: Judgments) -> Versions:
    """Makes this the suite's file."""
    warnings = give_way_to(session, context, suite, filed)
    content = Edits.of(session, suite.id).over(filed)
    file = blobs.store(session, blobs.pack_json(filed))
    version, is_new = save_version(session, context, suite, content, file)
    if is_new:
        score_the_unjudged(session, context, version)
    found = versions_in(session, context, suite)
    return replace(found, saved=is_new, warnings=warnings, undo=context.undo if is_new else None)


def _queries(session: Session, context: Context, suite: SuiteRow) -> SuiteQueries:
    """The judged ones. Until a file of judgments has come, also those that were only described."""
    texts = query_texts(session, suite.id)
    judged = current_judgments(session, suite)
    wanted = set(judged)
    if not filed_judgments(session, suite):
        wanted = (wanted | texts.keys()) - Edits.of(session, suite.id).retired
    queries = {query: texts.get(query, QueryText()) for query in sorted(wanted)}
    may_be_quoted = suite.quotes or wanted <= judged.keys()
    return SuiteQueries(described(suite, context.asker), queries, may_be_quoted)
