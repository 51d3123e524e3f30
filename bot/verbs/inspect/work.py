"""One query of a run, before and after."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy.orm import Session

from bot.cases.documents import query_change
from bot.commands.requests import Inspect
from bot.commands.write import choice
from bot.errors import NotFound, Question, Refusal
from bot.metrics.intervals import mean_of
from bot.metrics.ranking import Grades
from bot.metrics.text import DocumentText, QueryText
from bot.phrases import clipped, listed, quoted
from bot.store import blobs
from bot.store.access import described, find_evaluation, find_suite
from bot.store.answers import grade_scale
from bot.store.asked import asked_of
from bot.store.context import Context
from bot.store.main_series import choose
from bot.store.references import held_against
from bot.store.rescoring import Purged, query_scores_under
from bot.store.rows import drift_of, scores_of, stored_query_scores
from bot.store.series import newest_of, up_to
from bot.store.texts import document_texts, in_words, query_texts
from bot.store.versions import basis_of, judgments_in
from bot.translation import say
from bot.values.cases import QueryChange
from bot.values.scores import Conventions
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.inspect.result import Hit, Inspection, QueryPoint
from models import EvaluationRow, SuiteRow

_MOST_RESULTS = 100
_MOST_POINTS = 30
_MOST_CHOICES = 10


@action(Inspect, ANYONE, route="/inspection")
def inspect(request: Inspect, context: Context) -> Inspection:
    with context.database.reading() as session:
        suite_row, older, newer = _runs_meant(session, request, context)
        suite = described(suite_row, context.asker)
        judgments = judgments_in(session, newer.judgments_id or 0)
        texts = query_texts(session, suite_row.id)
        stored = stored_query_scores(session, newer)
        assert stored is not None
        words = {name: texts.get(name, QueryText()).text or name for name in stored.queries}
        query = _query_meant(request, words)
        about, grades = texts.get(query, QueryText()), judgments[query]
        conventions = scores_of(session, newer).conventions
        names = request.measures or _usual_measures(session, newer)
        depth = conventions.k or _MOST_RESULTS
        if older and not _was_asked(session, older, query):
            older = None
        place = stored.queries.index(query)
        older_id = older.id if older else None
        return Inspection(
            request=replace(
                request, suite=suite.address, query=query, before=older_id, after=newer.id
            ),
            suite=suite,
            text=about.text,
            slices=about.slices or (),
            measure=names[0],
            level=conventions.level,
            change=_change(session, older or newer, newer, query, grades, names[0]),
            before=_hits(session, older, query, grades, depth) if older else (),
            after=_hits(session, newer, query, grades, depth),
            points=_points(session, context, newer, names, query),
            scale=grade_scale(suite_row, judgments, conventions.level),
            missing=_missing(session, newer, grades, stored.found[place], conventions),
            scores={name: mean_of([values[place]]) for name, values in stored.values.items()},
            answer=stored.answers.get(query),
        )


def _runs_meant(
    session: Session, request: Inspect, context: Context
) -> tuple[SuiteRow, EvaluationRow | None, EvaluationRow]:
    """The suite, the run before if there is one, and the run after."""
    if request.after:
        newer, suite = find_evaluation(session, context.asker, request.after)
    else:
        suite = find_suite(session, context.asker, request)
        newer = newest_of(session, choose(session, suite).id)
    older: EvaluationRow | None
    if request.before:
        older, _ = find_evaluation(session, context.asker, request.before)
    else:
        older = held_against(session, newer)
    for row in (older, newer):
        if row and (row.query_scores is None or row.suite_id != suite.id):
            raise Refusal(
                say(
                    "#{id} is not a run of {suite}, so it has none of its queries.",
                    id=row.id,
                    suite=suite.name,
                )
            )
    return suite, older, newer


def _usual_measures(session: Session, row: EvaluationRow) -> tuple[str, ...]:
    """The one that dropped comes first."""
    leading = scores_of(session, row).leading
    episode = drift_of(row).episode
    if episode is None:
        return leading
    return tuple(dict.fromkeys((episode.measure, *leading)))


def _was_asked(session: Session, row: EvaluationRow, query: str) -> bool:
    if query in asked_of(session, row):
        return True
    return row.input is not None and query in blobs.read_run(session, row.input).results


def _change(
    session: Session,
    older: EvaluationRow,
    newer: EvaluationRow,
    query: str,
    grades: Grades,
    name: str,
) -> QueryChange:
    old_value, old_ranks = _scored(session, older, newer, query, name)
    new_value, new_ranks = _scored(session, newer, newer, query, name)
    conventions = scores_of(session, newer).conventions
    levels = query, old_value, new_value
    change = query_change(levels, old_ranks, new_ranks, grades, name, conventions)
    [titled] = in_words(session, newer.suite_id, [change])
    return titled


def _scored(
    session: Session, row: EvaluationRow, under: EvaluationRow, query: str, name: str
) -> tuple[float, Mapping[str, int]]:
    """One query's value and the ranks of what it found, under another run's judgments."""
    scores = query_scores_under(session, row, basis_of(session, under.judgments_id), [name])
    if query not in scores.queries:
        return 0.0, {}
    place = scores.queries.index(query)
    return mean_of([scores.values[name][place]]) or 0.0, scores.found[place]


def _query_meant(request: Inspect, texts: Mapping[str, str]) -> str:
    if request.query in texts:
        return request.query
    wanted = re.findall(r"\w+", request.query.casefold())
    words = {query: re.findall(r"\w+", text.casefold()) for query, text in texts.items()}
    same = [
        query
        for query in texts
        if words[query] == wanted or query.casefold() == request.query.casefold()
    ]
    found = same or [query for query in texts if wanted and {*wanted} <= {*words[query]}]
    if len(found) == 1:
        return found[0]
    if not found:
        raise NotFound(
            say(
                "No query has the ID or the words {query}. There are {names}.",
                query=quoted(request.query),
                names=listed([*texts.values()], 3),
            )
        )
    raise Question(
        say("{number:,} queries have those words. Which one?", number=len(found)),
        [
            choice(clipped(texts[query], 70), request, query=query)
            for query in found[:_MOST_CHOICES]
        ],
    )


def _hits(
    session: Session, row: EvaluationRow, query: str, grades: Grades, depth: int
) -> tuple[Hit, ...]:
    if row.input is None:
        raise Purged(row.id)
    documents = blobs.read_run(session, row.input).documents(query, depth)
    about = document_texts(session, row.suite_id, documents)
    return tuple(Hit(name, about.get(name, DocumentText()), grades.get(name)) for name in documents)


def _missing(
    session: Session,
    row: EvaluationRow,
    grades: Grades,
    ranks: Mapping[str, int],
    conventions: Conventions,
) -> tuple[Hit, ...]:
    found = {name for name, rank in ranks.items() if rank <= (conventions.k or rank)}
    relevant = [name for name, grade in grades.items() if grade >= conventions.level]
    documents = sorted(set(relevant) - found, key=lambda name: (-grades[name], name))
    about = document_texts(session, row.suite_id, documents)
    return tuple(Hit(name, about.get(name, DocumentText()), grades[name]) for name in documents)


def _points(
    session: Session, context: Context, newest: EvaluationRow, names: Sequence[str], query: str
) -> tuple[QueryPoint, ...]:
    """Each under its own judgments, which needs no run to be scored again."""
    up_to_it = up_to(newest).limit(_MOST_POINTS)
    points = []
    for row in session.scalars(up_to_it).all():
        with suppress(Purged):
            scores = query_scores_under(session, row, None, names)
            if query in scores.queries and query in asked_of(session, row, scores):
                place = scores.queries.index(query)
                measures = {name: mean_of([scores.values[name][place]]) for name in names}
                points.append(QueryPoint(row.id, context.local(row.at), measures))
    return tuple(reversed(points))
