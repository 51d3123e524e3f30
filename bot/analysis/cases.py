"""Pairing two evaluations case by case, and naming the cases that got worse and better."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeAlias

from sqlalchemy.orm import Session

from bot.analysis.documents import query_change
from bot.metrics import significance
from bot.metrics.direction import Directions, unit_of
from bot.metrics.intervals import known
from bot.metrics.ranking import Judgments
from bot.metrics.significance import ROUNDING, Test
from bot.scoring.items import ItemPairs, class_sizes
from bot.store.pairing import Pairing, are_two_samples, pair, pair_stored_items
from bot.store.rescoring import items_of, query_scores_under
from bot.store.rows import is_a_table, scores_of, stored_query_scores
from bot.store.series import up_to
from bot.store.texts import in_words, may_quote
from bot.store.versions import judgments_in, same_judgments
from bot.values.cases import CaseChange, Cases, QueryChange
from bot.values.scores import Conventions
from bot.values.slices import Slice
from models import EvaluationRow

Levels: TypeAlias = Mapping[str, tuple[float, float]]
"""Each query's score before and after."""
_QUERIES_KEPT, _ITEMS_KEPT = 10, 100


@dataclass(frozen=True)
class QueryPairs:
    """What `ItemPairs` is to a classifier, for two runs."""

    pairing: Pairing
    judgments: Judgments
    conventions: Conventions
    covered_before: set[str]
    covered_after: set[str]
    relabelled: bool
    directions: Directions

    def changes(self, name: str) -> list[float]:
        return known(self.pairing.own_changes(name))

    def levels(self, name: str, among: Collection[str] | None = None) -> Levels:
        pairing = self.pairing if among is None else self.pairing.only(among)
        before, after = pairing.before, pairing.after
        levels = {
            after.queries[j]: (before.values[name][i], after.values[name][j])
            for i, j in pairing.shared
        }
        return {query: level for query, level in levels.items() if not math.isnan(sum(level))}

    def own_levels(self, name: str) -> Levels:
        """Of each case by itself, to be shown."""
        before, after = self.pairing.before, self.pairing.after
        old, new = before.own_values[name], after.own_values[name]
        levels = {after.queries[j]: (old[i], new[j]) for i, j in self.pairing.shared}
        return {query: level for query, level in levels.items() if not math.isnan(sum(level))}

    def means(self, name: str) -> tuple[float | None, float | None]:
        return self.pairing.means(name)

    def tests(self, names: Sequence[str]) -> dict[str, Test]:
        tests = {}
        for name in names:
            before, _ = self.means(name)
            test = significance.paired(self.pairing.changes(name), unit_of(name, before or 0))
            if test:
                tests[name] = test
        return tests

    def without(self, name: str) -> int:
        """How many queries had this score and now lack it, as one that timed out would."""
        old, new = self.pairing.before.values[name], self.pairing.after.values[name]
        return sum(math.isnan(new[j]) and not math.isnan(old[i]) for i, j in self.pairing.shared)

    def gains(self, by: str) -> list[float]:
        return [
            0 if math.isnan(each) else self.directions.gain(by, each)
            for each in self.pairing.own_changes(by)
        ]

    def case(self, place: int, by: str) -> QueryChange:
        (i, j), before, after = self.pairing.shared[place], self.pairing.before, self.pairing.after
        levels = after.queries[j], before.own_values[by][i], after.own_values[by][j]
        if after.table:
            return QueryChange(*levels, (), (), (), has_documents=False)
        grades = self.judgments[after.queries[j]]
        return query_change(levels, [before.found[i]], after.found[j], grades, by, self.conventions)

    def unshared(self) -> tuple[set[str], set[str]]:
        both = self.covered_before & self.covered_after
        if self.pairing.after.table:
            both = {self.pairing.after.queries[j] for _, j in self.pairing.shared}
        return self.covered_before - both, self.covered_after - both


Pairs: TypeAlias = QueryPairs | ItemPairs


def pair_cases(
    session: Session,
    older: EvaluationRow,
    newer: EvaluationRow,
    names: Sequence[str],
    under: int | None = None,
    within: Slice | None = None,
) -> Pairs | None:
    """Runs are paired under the newer one's judgments, or `under`. None if no case is shared."""
    scores = scores_of(session, newer)
    if not scores.run:
        return pair_stored_items(session, older, newer, within)
    if are_two_samples(session, older, newer):
        return None
    version = under or newer.judgments_id or 0
    pairing = pair(session, older, newer, names, under=version, within=within)
    covered = (stored_query_scores(session, older) or pairing.before).covered()
    covered &= within.queries if within else covered
    covered_after = pairing.after.covered()
    if scores.table:
        covered_after = query_scores_under(session, newer, version, [], within).covered()
        version = newer.judgments_id or 0
    has_other_judgments = not same_judgments(session, older.judgments_id, version)
    relabelled = has_other_judgments or len(pairing.shared) < len(pairing.after.queries)
    return QueryPairs(
        pairing,
        judgments_in(session, version),
        scores.conventions,
        covered,
        covered_after,
        relabelled,
        scores.directions,
    )


def losers_and_gainers(session: Session, suite_id: int, pairs: Pairs, by: str) -> Cases:
    are_queries, gains = isinstance(pairs, QueryPairs), pairs.gains(by)
    kept = _QUERIES_KEPT if are_queries else _ITEMS_KEPT
    moved = sorted((change, place) for place, change in enumerate(gains) if abs(change) > ROUNDING)
    worse = [place for change, place in moved if change < 0]
    better = [place for change, place in reversed(moved) if change > 0]
    only_before, only_after = pairs.unshared()
    quotes = may_quote(session, suite_id)
    is_of_a_table = isinstance(pairs, QueryPairs) and pairs.pairing.after.table is not None

    def cases(places: Sequence[int]) -> tuple[CaseChange, ...]:
        if isinstance(pairs, QueryPairs):
            return in_words(session, suite_id, [pairs.case(place, by) for place in places[:kept]])
        return tuple(
            replace(pairs.case(place, by), may_be_quoted=quotes) for place in places[:kept]
        )

    return Cases(
        are_queries,
        len(gains),
        by,
        len(worse),
        len(better),
        cases(worse),
        cases(better),
        tuple(sorted(only_before)),
        tuple(sorted(only_after)),
        is_of_a_table=is_of_a_table,
        may_be_quoted=quotes or (are_queries and not is_of_a_table),
    )


def missing_items(
    session: Session, older: EvaluationRow, newer: EvaluationRow, pairs: Pairs | None
) -> int:
    """How many of a classifier's items the newer lacks, unless its items change every time."""
    if is_a_table(newer):
        return _missing_cases(session, older, newer)
    if isinstance(pairs, QueryPairs):
        return 0
    if pairs:
        missing = len(pairs.unshared()[0])
    else:
        missing = _fewer_of_every_class(session, older, newer) or _size_if_fixed(session, older)
    return 0 if missing and _draws_fresh_items(session, older) else missing


def _missing_cases(session: Session, older: EvaluationRow, newer: EvaluationRow) -> int:
    """So is one that has fewer trials or other true labels, either of which can hide a fall."""

    def lost(one: EvaluationRow, other: EvaluationRow) -> int:
        had = judgments_in(session, one.judgments_id or 0)
        has = judgments_in(session, other.judgments_id or 0)
        return sum(
            has.get(case, {}).get(truth, -1) < trials
            for case, tested in had.items()
            for truth, trials in tested.items()
        )

    missing = lost(older, newer)
    rows = session.scalars(up_to(older).limit(3)).all() if missing else []
    is_always_fresh = len(rows) == 3 and all(lost(one, other) for other, one in pairwise(rows))
    return 0 if is_always_fresh else missing


def _fewer_of_every_class(session: Session, older: EvaluationRow, newer: EvaluationRow) -> int:
    """Rows with no IDs can't be followed, but a file with rows removed has no more of any class."""
    old, new = items_of(session, older), items_of(session, newer)
    if old is None or new is None:
        return 0
    had, has = class_sizes(old.predictions), class_sizes(new.predictions)
    return (had - has).total() if has <= had else 0


def _size_if_fixed(session: Session, row: EvaluationRow) -> int:
    """How many items it has, if the evaluation before it had the very same ones. Otherwise 0."""
    rows = session.scalars(up_to(row).limit(2)).all()
    pairs = pair_stored_items(session, rows[1], row) if len(rows) == 2 else None
    return pairs.size if pairs and pairs.older.keys and not pairs.relabelled else 0


def _draws_fresh_items(session: Session, row: EvaluationRow) -> bool:
    """Whether each of its series' last two evaluations left some of the items before it out."""
    rows = session.scalars(up_to(row).limit(3)).all()
    if len(rows) < 3:
        return False
    for newer, older in pairwise(rows):
        pairs = pair_stored_items(session, older, newer)
        if pairs and not pairs.unshared()[0]:
            return False
    return True
