"""What a suite can tell the reader of a file."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.commands.inputs import (
    CasesFile,
    Classes,
    Lists,
    PastedTable,
    PredictionsFile,
    Queries,
    RunFiles,
)
from bot.commands.requests import Describe, ListJudgments, Record
from bot.errors import Unavailable
from bot.files.hints import Hints
from bot.metrics.counts import Counts
from bot.metrics.ranking import Judgments
from bot.scoring.loading import hints_of, kind_of, may_need_judgments
from bot.store import versions
from bot.store.access import look_up
from bot.store.answers import remembered_answers
from bot.store.context import Context
from bot.store.conventions import remembered
from bot.store.rows import scores_of
from bot.store.series import LIVE, NEWEST_FIRST, largest_first
from bot.store.texts import document_texts
from bot.values.scores import Conventions, Kind
from models import EvaluationRow, SeriesRow, SuiteRow


def hints_for(request: Record | ListJudgments | Describe, context: Context) -> Hints:
    """With the database down, the file is read by itself."""
    hints = hints_of(request)
    if isinstance(request, Record) and isinstance(request.input, Counts | Lists):
        return hints

    @cache
    def judgments() -> Judgments | None:
        with suppress(Unavailable), context.database.reading() as session:
            suite = look_up(session, context.asker, request.suite)
            if suite and (newest := versions.newest_version(session, suite)):
                return versions.judgments_in(session, newest.id)
        return None

    def passages(suite: int, names: Collection[str]) -> dict[str, str]:
        with context.database.reading() as session:
            texts = document_texts(session, suite, names)
        return {name: text.snippet for name, text in texts.items() if text.snippet}

    with suppress(Unavailable), context.database.reading() as session:
        if suite := look_up(session, context.asker, request.suite):
            answers = remembered_answers(suite, hints.tag)
            return replace(
                hints,
                positives={each.positive for each in largest_first(session, suite)},
                remembered=answers,
                case_scores=_case_scores(session, suite, hints.tag),
                judgments=judgments,
                passages=partial(passages, suite.id),
            )
    return hints


def _case_scores(session: Session, suite: SuiteRow, tag: str | None) -> tuple[str, ...]:
    """Those of its newest table of cases: this tag's, or else the first series'."""
    series = (
        select(SeriesRow.id)
        .where(SeriesRow.suite_id == suite.id, SeriesRow.kind == Kind.CASES, SeriesRow.size > 0)
        .order_by((SeriesRow.tag == (tag or "")).desc(), SeriesRow.id)
        .limit(1)
    )
    of_it = select(EvaluationRow).where(EvaluationRow.series_id == series.scalar_subquery(), LIVE)
    newest = session.scalar(of_it.order_by(*NEWEST_FIRST).limit(1))
    cases = scores_of(session, newest).cases if newest else None
    return tuple(cases.blank) if cases else ()


def usual_for(request: Record, context: Context) -> Conventions:
    """The suite's conventions, if reading the input depends on them."""
    given = request.input
    if isinstance(given, Queries | RunFiles) or may_need_judgments(given):
        kind = Kind.RUN
    elif isinstance(given, PredictionsFile | Classes | CasesFile | PastedTable):
        kind = kind_of(given)
    else:
        return Conventions()
    with suppress(Unavailable), context.database.reading() as session:
        suite = look_up(session, context.asker, request.suite)
        if suite:
            usual = remembered(suite)
            is_a_classifiers = isinstance(given, PredictionsFile | Classes)
            if is_a_classifiers and kind not in usual:  # Its items may be scored as cases.
                kind = Kind.CASES
            return usual.get(kind, Conventions())
    return Conventions()
