"""One evaluation's own rows, with the words that score them again."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy.orm import Session

from bot.commands.inputs import Lists, RunFiles
from bot.commands.requests import NO_CHUNKS, WHOLE_LIST, Record
from bot.metrics.run import Run
from bot.metrics.text import QueryText
from bot.store import blobs
from bot.store.case_columns import fields_of
from bot.store.rescoring import Purged, run_with_its_scores
from bot.store.rows import scores_of
from bot.store.texts import query_texts
from bot.store.versions import judgments_in
from bot.values.scores import Scores
from bot.verbs.export.sheet import FILE, Sheet, declared, slice_cell
from models import EvaluationRow


def own_lines(session: Session, row: EvaluationRow) -> Iterator[str]:
    scores = scores_of(session, row)
    if scores.run:
        sheet = _of_a_run(session, row, scores)
    elif scores.lists:
        sheet = _of_lists(session, row, scores)
    elif scores.cases:
        sheet = _of_cases(session, row, scores)
    else:
        counts = {name: [count] for name, count in vars(scores.counts).items()}
        sheet = Sheet(counts, Record("", scores.counts))
    measures = scores.conventions.measures or None
    return replace(sheet, record=replace(sheet.record, measures=measures)).lines()


def _of_cases(session: Session, row: EvaluationRow, scores: Scores) -> Sheet:
    from bot.store.cases import load_whole
    from bot.verbs.export.case_rows import case_of_each_row, sheet_of  # with NumPy

    cases = load_whole(session, row, [], None, None)
    if cases is None:
        raise Purged(row.id)
    return sheet_of(cases, scores).with_fields(fields_of(session, row, case_of_each_row(cases)))


def _of_a_run(session: Session, row: EvaluationRow, scores: Scores) -> Sheet:
    """A row for each query that it answered or was scored on."""
    assert scores.run is not None
    assert row.judgments_id is not None
    run, waiting = run_with_its_scores(session, row), {*scores.run.waiting}
    judgments = judgments_in(session, row.judgments_id)
    judged = {query: grades for query, grades in judgments.items() if query not in waiting}
    queries = [*{**judged, **run.results}]
    is_unjudged = scores.run.is_unjudged
    texts = query_texts(session, row.suite_id)
    about = [texts.get(query, QueryText()) for query in queries]
    columns: dict[str, Sequence[object] | None] = {
        "query_id": queries,
        "text": [each.text for each in about],
        "slice": [slice_cell(each.slices or ()) for each in about],
        "retrieved": [_json(_results(run, query)) for query in queries],
        "relevant": None if is_unjudged else [_json(judged.get(query)) for query in queries],
        **{name: [own.get(query, math.nan) for query in queries] for name, own in run.own.items()},
    }
    record = Record(
        "",
        RunFiles(FILE, None),
        k=scores.conventions.k or WHOLE_LIST,
        level=scores.conventions.level,
        match="exact",
        chunks=NO_CHUNKS if scores.conventions.chunks else None,
        scores=declared([*run.own], scores) or None,
        unjudged=is_unjudged,
    )
    return Sheet(columns, record).with_fields(fields_of(session, row, queries))


def _of_lists(session: Session, row: EvaluationRow, scores: Scores) -> Sheet:
    if row.input is None:
        raise Purged(row.id)
    kept = blobs.read_json(session, row.input)
    if kept["relevant"] is None:
        assert row.judgments_id is not None
        grades = judgments_in(session, row.judgments_id)[kept["query"]]
    else:
        grades = dict(kept["relevant"])
    graded = tuple(grades.items())
    lists = Lists(tuple(kept["retrieved"]), graded, kept.get("total"), kept.get("unlisted", 0))
    columns = {
        "query_id": [kept["query"] or "1"],
        "retrieved": [_json(lists.retrieved)],
        "relevant": [_json(grades)],
    }
    k, level = scores.conventions.k, scores.conventions.level
    return Sheet(columns, Record("", lists, k=k, level=level, query=kept["query"]))


def _results(run: Run, query: str) -> Sequence[str]:
    return run.documents(query, run.retrieved(query))


def _json(value: object) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False)
