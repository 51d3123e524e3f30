"""How an evaluation's cases stand to those of the one before it, which drift needs to know."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sqlalchemy.orm import Session

from bot.errors import Refusal
from bot.metrics.measures import OF_SCORES
from bot.metrics.observations import UNANSWERED
from bot.store.details import stored_slices, unasked_in
from bot.store.measuring import scores_under
from bot.store.rescoring import Purged
from bot.store.rows import traffic_of
from bot.store.versions import Basis, basis_of, same_judgments
from bot.values.scores import Scores
from models import EvaluationRow
from models.engine import allow_slow_work

if TYPE_CHECKING:
    from bot.cases.cases import Cases
    from bot.cases.pairing import Paired


@dataclass(frozen=True)
class Link:
    """It is slow to work out, so a recording does that before it takes any lock."""

    previous: int
    variances: dict[str, float] | None = None
    has_another_test: bool = False
    """Cases were added, retired, relabelled or reweighted."""
    shift: dict[str, float] | None = None
    """What that did to each measure, if it can be known."""
    arrivals: dict[str, Any] | None = None
    """As `EvaluationRow.arrivals`."""


def link_to(
    session: Session, last: EvaluationRow, scores: Scores, cases: "Cases", basis: Basis | None
) -> Link:
    """`basis` has a run's judgments."""
    from bot.cases.noise import sampling_variances
    from bot.cases.pairing import labels_part, pair
    from bot.store.cases import load_asked

    names = [name for name in scores.measures if name in last.measures]
    try:
        before = load_asked(session, last, names, basis)
    except Purged:
        return Link(last.id, has_another_test=True)
    paired = pair(before, cases) if before else None
    if paired is None:
        return Link(last.id, arrivals={"cases": cases.size})
    slow = {*OF_SCORES} - {*scores.deciding, *cases.values}
    variances = sampling_variances(paired, [name for name in names if name not in slow]) or None
    if _is_the_same_test(session, last, scores, paired, basis):
        return Link(last.id, variances)
    old = {**last.measures, UNANSWERED: last.unanswered}
    new = {**scores.measures, UNANSWERED: scores.unanswered_share}
    shift = labels_part(paired, old, new) if paired.size else None
    return Link(last.id, variances, True, shift, _arrivals(scores, cases, paired))


def _is_the_same_test(
    session: Session, last: EvaluationRow, scores: Scores, paired: "Paired", basis: Basis | None
) -> bool:
    if basis is None or scores.run is None:
        return paired.is_of_one_test
    has_its_queries = scores.run.unasked == unasked_in(last.details)
    return has_its_queries and basis.is_that_of(session, last.judgments_id)


def _arrivals(scores: Scores, cases: "Cases", paired: "Paired") -> dict[str, Any] | None:
    from bot.cases.measuring import values_of, worths_of
    from bot.cases.slices import slice_scores

    if not len(paired.added):
        return None
    new, names = cases.only(paired.added), [*scores.measures]
    return {
        "cases": new.size,
        "measures": values_of(new, names),
        "worths": worths_of(new, names),
        "slices": stored_slices(slice_scores(new, names, scores.deciding)),
    }


def relink(
    session: Session,
    last: EvaluationRow | None,
    row: EvaluationRow,
    scores: Scores,
    known: Link | None,
) -> None:
    """Now that `last` comes before `row`. What is `known` is used if it is of that one."""
    if last is None:
        row.variances = row.shift_from = row.shift = row.arrivals = None
        return
    link = known if known and known.previous == last.id else _link(session, last, row, scores)
    if link.has_another_test and link.shift is None and row.shift_from == last.id:
        return  # It was worked out before the rankings were purged.
    row.variances, row.arrivals = link.variances, link.arrivals
    if link.has_another_test and not (scores.has_cases and traffic_of(session, row)):
        row.shift, row.shift_from = link.shift, last.id
    else:
        row.shift = row.shift_from = None


def _link(session: Session, last: EvaluationRow, row: EvaluationRow, scores: Scores) -> Link:
    if not scores.has_cases:
        return _link_of_lists(session, last, row)
    from bot.store.cases import load_cases

    allow_slow_work(session)
    cases = load_cases(session, row, [*scores.measures])
    assert cases is not None
    return link_to(session, last, scores, cases, basis_of(session, row.judgments_id))


def _link_of_lists(session: Session, last: EvaluationRow, row: EvaluationRow) -> Link:
    """Lists that were scored with the suite's judgments are moved by a change of those."""
    if same_judgments(session, last.judgments_id, row.judgments_id):
        return Link(last.id)
    names = [
        name for name, value in row.measures.items() if None not in (value, last.measures.get(name))
    ]
    try:
        again = scores_under(session, last, row.judgments_id, names).measures
    except Refusal:
        return Link(last.id, has_another_test=True)
    shift = {
        name: value - last.measures[name] for name in names if (value := again[name]) is not None
    }
    return Link(last.id, has_another_test=True, shift=shift)
