"""One query of a run, before and after."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy.orm import Session

from bot.analysis.documents import query_change
from bot.commands.requests import Inspect
from bot.commands.write import choice
from bot.errors import NotFound, Question, Refusal
from bot.metrics.intervals import mean_of
from bot.metrics.ranking import Grades
from bot.metrics.text import DocumentText, QueryText
from bot.phrases import clipped, listed, quoted
from bot.results.inspect import Hit, Inspection, QueryPoint
from bot.results.slices import Slice
from bot.store import blobs
from bot.store.access import described, find_evaluation, find_suite
from bot.store.answers import grade_scale
from bot.store.context import Context
from bot.store.main_series import choose
from bot.store.references import held_against
from bot.store.rescoring import Purged, query_scores_under
from bot.store.rows import drift_of, scores_of
from bot.store.series import before, newest_of
from bot.store.texts import document_texts, in_words, query_texts
from bot.store.versions import judgments_in
from models import EvaluationRow

_MOST_RESULTS, _MOST_POINTS, _MOST_CHOICES = 100, 30, 10


def inspect(request: Inspect, context: Context) -> Inspection:
    with context.database.reading() as session:
        if request.after:
            newer, suite = find_evaluation(session, context.asker, request.after)
        else:
            suite = find_suite(session, context.asker, request)
            newer = newest_of(session, choose(session, suite).id)
        older = (
            find_evaluation(session, context.asker, request.before)[0]
            if request.before
            else held_against(session, newer)
        )
        for row in filter(None, (older, newer)):
            if row.query_scores is None or row.suite_id != suite.id:
                raise Refusal(
                    f"#{row.id} is not a run of {suite.name}, so it has none of its queries."
                )
        judgments = judgments_in(session, newer.judgments_id or 0)
        texts = query_texts(session, suite.id)
        query = _query_meant(
            request, {name: texts.get(name, QueryText()).text or name for name in judgments}
        )
        within = Slice(query, frozenset([query]))
        scores = scores_of(session, newer)
        episode = drift_of(newer).episode
        names = request.measures or tuple(
            dict.fromkeys((*([episode.measure] if episode else ()), *scores.leading))
        )
        old, new = (
            query_scores_under(session, row, newer.judgments_id, names, within)
            for row in (older or newer, newer)
        )
        then, now = (mean_of(each.values[names[0]]) or 0.0 for each in (old, new))
        change = query_change(
            (query, then, now),
            old.found,
            new.found[0],
            judgments[query],
            names[0],
            scores.conventions,
        )
        depth = scores.conventions.k or _MOST_RESULTS
        return Inspection(
            replace(
                request,
                suite=described(suite, context.asker).address,
                query=query,
                before=older.id if older else None,
                after=newer.id,
            ),
            described(suite, context.asker),
            texts.get(query, QueryText()).text,
            texts.get(query, QueryText()).slices or (),
            names[0],
            scores.conventions.level,
            in_words(session, suite.id, [change])[0],
            _hits(session, older, query, judgments[query], depth) if older else (),
            _hits(session, newer, query, judgments[query], depth),
            _points(session, context, newer, names, within),
            grade_scale(suite, judgments, scores.conventions.level),
        )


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
            f"No query has the ID or the words {quoted(request.query)}. There are "
            f"{listed([*texts.values()], 3)}."
        )
    raise Question(
        f"{len(found):,} queries have those words. Which one?",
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


def _points(
    session: Session, context: Context, newest: EvaluationRow, names: Sequence[str], within: Slice
) -> tuple[QueryPoint, ...]:
    """Each under its own judgments, which needs no run to be scored again."""
    points = []
    for row in session.scalars(
        before(newest.series_id, newest.at, newest.id + 1).limit(_MOST_POINTS)
    ).all():
        with suppress(Purged):
            if (
                scores := query_scores_under(session, row, row.judgments_id, names, within)
            ).queries:
                points.append(
                    QueryPoint(
                        row.id,
                        context.local(row.at),
                        {name: mean_of(scores.values[name]) for name in names},
                    )
                )
    return tuple(reversed(points))
