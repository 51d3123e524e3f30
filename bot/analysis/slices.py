"""An evaluation as one of its slices sees it."""

import math
from dataclasses import replace

from sqlalchemy.orm import Session

from bot.cases.cases import Cases
from bot.cases.from_run import Ranked
from bot.cases.measuring import by_case, intervals_of, values_of
from bot.metrics.counts import Counts
from bot.scoring.cases import score_cases
from bot.store import blobs
from bot.store.cases import load_cases
from bot.values.evaluation import Evaluation
from bot.values.scores import RunDetails, Scores
from bot.values.slices import Slice
from models import EvaluationRow


def narrowed(
    session: Session, row: EvaluationRow, evaluation: Evaluation, within: Slice | None
) -> Evaluation:
    if within is None:
        return evaluation
    whole, names = evaluation.scores, [*evaluation.scores.measures]
    cases = load_cases(session, row, names, within=within)
    assert cases is not None  # Or it would have no slice.
    if isinstance(cases.source, Ranked):
        scores = _of_a_run(session, row, whole, cases, cases.source)
    else:
        scores = replace(
            score_cases(cases, whole.kind, whole.conventions), directions=whole.directions
        )
    drift = evaluation.drift
    if not (drift and drift.episode and drift.episode.slice == within.name):
        drift = None
    return replace(
        evaluation,
        scores=replace(scores, warnings=()),
        within=within.name,
        drift=drift,
        previous=None,
        reference=None,
        by_case=by_case(cases, names) if evaluation.by_case else None,
    )


def _of_a_run(
    session: Session, row: EvaluationRow, whole: Scores, cases: Cases, ranked: Ranked
) -> Scores:
    judgments, queries = ranked.judgments(), cases.ids
    depth, level = whole.conventions.k or math.inf, whole.conventions.level
    tp = sum(
        rank <= depth and judgments[query][name] >= level
        for query, place in zip(queries, cases.rows, strict=True)
        for name, rank in ranked.scores.found[place].items()
    )
    relevant = sum(grade >= level for query in queries for grade in judgments[query].values())
    wrong = None
    if row.input:
        run = blobs.read_run(session, row.input)
        wrong = int(sum(min(run.retrieved(query), depth) for query in queries)) - tp
    unanswered = sum(not ranked.scores.answered[place] for place in cases.rows)
    return replace(
        whole,
        counts=Counts(tp, wrong, relevant - tp),
        measures=values_of(cases, whole.measures),
        intervals=intervals_of(cases, whole.measures),
        run=RunDetails(cases.size, unanswered),
    )
