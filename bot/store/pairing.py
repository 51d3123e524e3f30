"""On which cases two evaluations are compared: those that both were asked, under one version of
the judgments. A case that the older has and a later one lacks counts against the later."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from bot.errors import Refusal
from bot.metrics.intervals import mean_of
from bot.metrics.observations import UNANSWERED
from bot.store.rescoring import Rescored, items_of, query_scores_under, scores_under
from bot.store.rows import is_a_table
from bot.store.versions import judgments_in, same_judgments, source_of
from bot.values.scores import QueryScores
from bot.values.slices import Slice
from models import EvaluationRow, JudgmentsRow

if TYPE_CHECKING:
    from bot.scoring.items import ItemPairs

_SAME_LABELS = 0.9


@dataclass(frozen=True)
class Pairing:
    """Two runs' query scores under the newer one's judgments, and the queries that they share."""

    before: QueryScores
    after: QueryScores
    shared: list[tuple[int, int]]
    """Each shared query's place in `before` and in `after`."""

    def changes(self, name: str) -> list[float]:
        if name == UNANSWERED:
            return [self.before.answered[i] - self.after.answered[j] for i, j in self.shared]
        old, new = self.before.values[name], self.after.values[name]
        return [new[j] - old[i] for i, j in self.shared]

    def only(self, cases: Collection[str]) -> "Pairing":
        """Pooled values are worked out again, from these cases alone."""
        shared = [(i, j) for i, j in self.shared if self.after.queries[j] in cases]
        if not self.after.is_pooled:
            return Pairing(self.before, self.after, shared)
        kept = {self.after.queries[j] for _, j in shared}
        before, after = self.before.only(kept), self.after.only(kept)
        places = {case: place for place, case in enumerate(before.queries)}
        return Pairing(before, after, [(places[case], j) for j, case in enumerate(after.queries)])

    def own_changes(self, name: str) -> list[float]:
        """Of each case by itself."""
        old, new = self.before.own_values[name], self.after.own_values[name]
        return [new[j] - old[i] for i, j in self.shared]

    def means(self, name: str) -> tuple[float | None, float | None]:
        """Before and after, over the shared queries that have the measure on both sides."""
        old, new = self.before.values[name], self.after.values[name]
        both = [(old[i], new[j]) for i, j in self.shared if not math.isnan(old[i] + new[j])]
        return mean_of(then for then, _ in both), mean_of(now for _, now in both)


def unasked_in(row: EvaluationRow) -> Sequence[str]:
    unasked: Sequence[str] = (row.details.get("run") or {}).get("unasked", ())
    return unasked


def asked_of(session: Session, row: EvaluationRow, scores: QueryScores | None = None) -> set[str]:
    """The queries that a run was put to, whether or not it found anything for them.

    `scores` are its own under other judgments, which show what else it answered.
    """
    asked = set(judgments_in(session, row.judgments_id)) if row.judgments_id else set()
    has_its_own = session.get_one(JudgmentsRow, row.judgments_id).version is None
    if row.bypassed_id and has_its_own:  # Sending fewer judgments retires nothing.
        asked |= judgments_in(session, row.bypassed_id).keys()
    asked -= set(unasked_in(row))
    return asked | scores.covered() if scores else asked


def same_cases(session: Session, one: EvaluationRow, other: EvaluationRow) -> bool:
    """Whether their stored scores can be set side by side as they are."""
    has_same_judgments = same_judgments(session, one.judgments_id, other.judgments_id)
    return has_same_judgments and unasked_in(one) == unasked_in(other)


def pair(
    session: Session,
    older: EvaluationRow,
    newer: EvaluationRow,
    names: Sequence[str],
    rescored: Rescored | None = None,
    under: int | None = None,
    within: Slice | None = None,
) -> Pairing:
    version = under or newer.judgments_id
    source = source_of(session.get_one(JudgmentsRow, version))
    if rescored and (rescored.evaluation, rescored.judgments) == (older.id, source):
        before = rescored.query_scores
    else:
        before = query_scores_under(session, older, version, names)
    after = query_scores_under(session, newer, version, names, within)
    asked = shared_cases(session, older, newer) if after.table else asked_of(session, older, before)
    could_have_had_them = newer.gate is not None or newer.at >= older.at
    if not could_have_had_them:
        asked &= asked_of(session, newer, after)
    places = {query: place for place, query in enumerate(before.queries)}
    shared = [(places[query], place) for place, query in enumerate(after.queries) if query in asked]
    pairing = Pairing(before, after, shared)
    return pairing.only(asked) if after.is_pooled else pairing


def shared_cases(session: Session, older: EvaluationRow, newer: EvaluationRow) -> set[str]:
    """Of two tables: those that both have, with the same true labels."""
    old, new = (judgments_in(session, row.judgments_id or 0) for row in (older, newer))
    return {case for case, truth in new.items() if old.get(case, {}).keys() == truth.keys()}


def are_two_samples(session: Session, older: EvaluationRow, newer: EvaluationRow) -> bool:
    """Whether these are tables that have too little in common to be paired."""
    if not is_a_table(newer):
        return False
    old, new = (judgments_in(session, row.judgments_id or 0) for row in (older, newer))
    # Cases with no IDs of their own are numbered, and some have the same true labels by chance.
    same_names = old.keys() & new.keys()
    shared = len(shared_cases(session, older, newer))
    return 2 * len(same_names) < min(len(old), len(new)) or shared < _SAME_LABELS * len(same_names)


def judgments_part(
    session: Session, older: EvaluationRow, newer: EvaluationRow, rescored: Rescored | None = None
) -> dict[str, float] | None:
    """How much of the change in each measure is due to the judgments. None if it can't be known."""
    old = {**older.measures, UNANSWERED: older.unanswered}
    new = {**newer.measures, UNANSWERED: newer.unanswered}
    names = [name for name in newer.measures if None not in (old.get(name), new[name])]
    try:
        if newer.query_scores is None:
            again = scores_under(session, older, newer.judgments_id, names).measures
            return {n: value - old[n] for n in names if (value := again[n]) is not None}
        pairing = pair(session, older, newer, names, rescored)
    except Refusal:
        return None
    if not pairing.shared:
        return None
    system = {name: mean_of(pairing.changes(name)) for name in (*names, UNANSWERED)}
    return {name: new[name] - old[name] - part for name, part in system.items() if part is not None}


def pair_stored_items(
    session: Session, older: EvaluationRow, newer: EvaluationRow, within: Slice | None = None
) -> "ItemPairs | None":
    from bot.scoring.items import pair_items

    old, new = items_of(session, older, within), items_of(session, newer, within)
    return pair_items(old, new) if old and new else None


def labels_part(
    pairs: "ItemPairs | None", before: Mapping[str, float | None], after: Mapping[str, float | None]
) -> dict[str, float] | None:
    """The same for a classifier's items and true labels. None if they moved nothing.

    Where items both come and go it is a sample of traffic, and the new ones are the system's.
    """
    if pairs is None or not pairs.relabelled:
        return None
    parts: dict[str, float | None] = {}
    if pairs.is_another_sample:
        if not pairs.has_other_labels:
            return None
        parts = {name: pairs.labels_part(name) for name in after}
    else:
        for name, new in after.items():
            old = before.get(name)
            then, now = pairs.means(name)
            if new is not None and old is not None and then is not None and now is not None:
                parts[name] = (new - old) - (now - then)
    return {name: part for name, part in parts.items() if part is not None}
