"""Loading an evaluation's cases. Rows and blobs end here, and the engine takes over."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy.orm import Session

from bot.cases.cases import Cases
from bot.cases.from_run import from_run
from bot.cases.pairing import pair
from bot.cases.sides import Sides
from bot.store.asked import asked_of, is_compared_on_its_own_queries
from bot.store.case_blobs import cases_in, read_columns
from bot.store.memo import Room, Sized, lately
from bot.store.rescoring import query_scores_under
from bot.store.rows import scores_of, traffic_of
from bot.store.texts import slices_for
from bot.store.versions import Basis, basis_of
from bot.values.slices import Slice
from models import EvaluationRow

_CASES_KEPT = Room(2_000_000, fewest=2)
"""A transaction keeps about so many of those that it has decoded, since it often needs the same
evaluations again."""


def load_cases(
    session: Session,
    row: EvaluationRow,
    names: Sequence[str],
    under: int | None = None,
    within: Slice | None = None,
) -> Cases | None:
    """None for counts and typed lists. A run is scored by `names`, `under` those judgments or its
    own, and raises `Purged` if that needs rankings which are gone."""
    cases = load_whole(session, row, names, basis_of(session, under or row.judgments_id), within)
    return cases.with_slices(slices_for(session, row)).within(within) if cases else None


def load_asked(
    session: Session,
    row: EvaluationRow,
    names: Sequence[str],
    basis: Basis | None,
    within: Slice | None = None,
) -> Cases | None:
    """Those that it was put to, as a later evaluation's judgments score them. A query that it was
    never asked says nothing of it."""
    cases = load_whole(session, row, names, basis, within)
    if cases is None or row.query_scores is None:
        return cases
    asked = asked_of(session, row, query_scores_under(session, row, basis, names))
    return cases if asked.issuperset(cases.ids) else cases.named(asked)


def load_sides(
    session: Session,
    older: EvaluationRow,
    newer: EvaluationRow,
    names: Sequence[str],
    under: int | None = None,
    within: Slice | None = None,
) -> Sides | None:
    """Runs are paired under the newer one's judgments, or `under`. None unless both have cases."""
    basis = basis_of(session, under or newer.judgments_id)
    before = load_whole(session, older, names, basis_of(session, older.judgments_id), within)
    after = load_whole(session, newer, names, basis, within)
    if before is None or after is None:
        return None
    described = slices_for(session, newer)
    before, after = before.with_slices(described), after.with_slices(described)
    asked = load_asked(session, older, names, basis, within)
    assert asked is not None
    if is_compared_on_its_own_queries(older, newer):
        asked = asked.named(
            asked_of(session, newer, query_scores_under(session, newer, basis, names))
        )
    paired = pair(asked, after)

    traffic = traffic_of(session, newer)
    if paired and traffic and len(paired.added):
        after, paired = after.only(paired.added), None
    elif paired and traffic is None and not paired.is_mostly_shared:
        paired = None
    if paired and not (basis is None or basis.is_that_of(session, older.judgments_id)):
        paired = replace(paired, relabelled=True)
    return Sides(before, after, paired).within(within)


def load_whole(
    session: Session,
    row: EvaluationRow,
    names: Sequence[str],
    basis: Basis | None,
    within: Slice | None,
) -> Cases | None:
    """Without its suite's slices. `within` matters only if it is a class."""
    scores = scores_of(session, row)
    if scores.run:
        assert basis is not None
        found = query_scores_under(session, row, basis, names)
        return from_run(found, basis.judgments, basis.conventions or scores.conventions)
    if scores.cases is None or row.input is None:
        return None
    positive = scores.classes.positive if scores.classes else None
    if within and within.is_class and within.name != positive:  # Its scores are of another class.
        return replace(_decoded(session, row.input, within.name), confidence=None)
    cases = _decoded(session, row.input, positive)
    if positive and row.fn is None:  # Only the flagged items have true labels yet.
        return cases.without({*names, *scores.measures} - {"precision"})
    return cases


def _decoded(session: Session, digest: str, positive: str | None) -> Cases:
    def decoded() -> Sized[Cases]:
        cases = cases_in(read_columns(session, digest), positive)
        return cases, cases.size

    return lately(session, "cases", (digest, positive), decoded, _CASES_KEPT)
