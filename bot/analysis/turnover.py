"""How much of one run's results another kept, and whether documents have left the index."""

from statistics import fmean

from sqlalchemy.orm import Session

from bot.metrics.run import Run
from bot.metrics.turnover import Loss, kept_shares
from bot.store import blobs
from bot.store.asked import asked_of
from bot.store.rows import scores_of
from bot.store.series import one_before
from bot.store.texts import slices_for, titles_of
from bot.values.slices import Overlap, Slice, Turnover, Vanished
from models import EvaluationRow

_DEPTH = 10
_EXAMPLES = 5


def turnover(
    session: Session, older: EvaluationRow, newer: EvaluationRow, within: Slice | None = None
) -> Turnover:
    """Nothing, unless both are runs whose rankings are kept."""
    old, new = _run(session, older), _run(session, newer)
    if old is None or new is None:
        return Turnover()
    return Turnover(_overlap(session, newer, old, new, within), _vanished(session, older, old, new))


def _run(session: Session, row: EvaluationRow | None) -> Run | None:
    return blobs.read_run(session, row.input) if row and row.query_scores and row.input else None


def _overlap(
    session: Session, newer: EvaluationRow, old: Run, new: Run, within: Slice | None
) -> Overlap | None:
    asked = new.results.keys() | asked_of(session, newer)
    if within:
        asked &= within.ids
    depth = scores_of(session, newer).conventions.k or _DEPTH
    shares = kept_shares(old, new, sorted(asked), depth)
    if not shares:
        return None
    slices = {
        name: fmean(shares[query] for query in queries & shares.keys())
        for name, queries in slices_for(session, newer).items()
        if not queries.isdisjoint(shares)
    }
    lowest_first = dict(sorted(slices.items(), key=lambda each: (each[1], each[0])))
    return Overlap(depth, fmean(shares.values()), lowest_first)


def _vanished(session: Session, older: EvaluationRow, old: Run, new: Run) -> Vanished | None:
    loss = Loss.between(old, new)
    if not loss.looks_like_a_hole:
        return None
    earlier = _run(session, one_before(session, older))
    usual = Loss.between(earlier, old) if earlier else None
    if usual and usual.looks_like_a_hole and not loss.is_far_more_than(usual):
        return None
    examples = tuple(document for document, _ in loss.results.most_common(_EXAMPLES))
    titles = titles_of(session, older.suite_id, examples)
    return Vanished(len(loss.results), loss.results.total(), examples, titles)
