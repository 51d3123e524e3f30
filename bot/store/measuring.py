"""A stored evaluation's measures: as it kept them, or in a slice or under other labels."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy.orm import Session

from bot.errors import Refusal
from bot.metrics.measures import measure
from bot.scoring.counts import score_counts
from bot.scoring.lists import score_lists
from bot.store import blobs
from bot.store.rows import scores_of
from bot.store.texts import slice_named, slices_for
from bot.store.versions import judgments_in, same_judgments
from bot.translation import say
from bot.values.scores import Scores
from bot.values.slices import Slice
from models import EvaluationRow


def find_slice(session: Session, row: EvaluationRow, name: str | None) -> Slice | None:
    """One that its own rows or its suite name, or one of a classifier's classes."""
    if name is None:
        return None
    from bot.cases.from_items import classes_of
    from bot.store.cases import load_cases

    cases = load_cases(session, row, [])
    if cases is None:
        raise Refusal(say("#{id} has no queries or classes, so it has no slices.", id=row.id))
    found = slice_named(name, {*cases.slices, *classes_of(cases)})
    if found not in cases.slices:
        return Slice(found, is_class=True)
    return Slice(found, frozenset(slices_for(session, row).get(found, ())))


def scores_under(
    session: Session,
    row: EvaluationRow,
    version_id: int | None,
    names: Sequence[str],
    within: Slice | None = None,
) -> Scores:
    """Under a version of the judgments. Only the measures and intervals of `names` are sure."""
    scores = scores_of(session, row)
    has_its_judgments = same_judgments(session, row.judgments_id, version_id)
    if has_its_judgments and scores.measures.keys() >= {*names} and within is None:
        return scores
    if scores.has_cases:
        from bot.cases.measuring import intervals_of, values_of
        from bot.store.cases import load_cases

        scored = [measure(name).score for name in names]
        cases = load_cases(session, row, scored, version_id, within)
        assert cases is not None
        return replace(
            scores, measures=values_of(cases, names), intervals=intervals_of(cases, names)
        )
    conventions = replace(scores.conventions, measures=tuple(names))
    if row.input is None:
        return score_counts(scores.counts, conventions)
    given = blobs.read_json(session, row.input)
    grades = dict(given["relevant"] or ())
    if row.judgments_id and version_id:
        grades = dict(judgments_in(session, version_id).get(given["query"], {}))
    return score_lists(
        given["retrieved"], grades, given["total"], conventions, given.get("unlisted", 0)
    )


def value_of(
    session: Session,
    row: EvaluationRow,
    name: str,
    under: int | None = None,
    within: Slice | None = None,
) -> float | None:
    """One measure, worked out if it was not stored. None if it can't be."""
    try:
        return scores_under(session, row, under or row.judgments_id, [name], within).measures.get(
            name
        )
    except Refusal:
        return None
