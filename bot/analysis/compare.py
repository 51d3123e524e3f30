"""Whether the difference between two evaluations is real, and how much of it is the system's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy.orm import Session

from bot.analysis.cases import Pairs, QueryPairs, losers_and_gainers, missing_items, pair_cases
from bot.analysis.causes import causes_in_items, causes_in_queries
from bot.metrics import significance
from bot.metrics.direction import Directions, unit_of
from bot.metrics.intervals import mean_of
from bot.metrics.measures import OF_SCORES, measure
from bot.metrics.significance import ROUNDING, Test, Verdict
from bot.store.context import Context
from bot.store.conventions import deciding_between
from bot.store.rescoring import items_of, query_scores_under, scores_under
from bot.store.rows import evaluations_of, is_a_table, scores_of
from bot.store.versions import same_judgments
from bot.values.cases import Cases
from bot.values.evaluation import Evaluation
from bot.values.scores import Scores
from bot.values.slices import Causes, Slice, Turnover
from models import EvaluationRow


@dataclass(frozen=True)
class MeasureChange:
    before: float | None
    after: float | None
    """These two are as each was recorded. The next two are like for like: on the cases that both
    were asked, under the same judgments."""
    shared_before: float | None = None
    shared_after: float | None = None
    from_judgments: float | None = None
    test: Test | None = None
    wins: int | None = None
    ties: int | None = None
    losses: int | None = None
    lacking: int = 0
    """How many queries had this score and now lack it."""

    @property
    def change(self) -> float | None:
        if self.before is None or self.after is None:
            return None
        return self.after - self.before

    @property
    def system(self) -> float | None:
        """The change less the judgments' part. The test is of this."""
        if self.shared_before is None or self.shared_after is None:
            return None
        return self.shared_after - self.shared_before


@dataclass(frozen=True)
class Comparison:
    before: Evaluation
    after: Evaluation
    verdict: Verdict
    against_baseline: bool = False
    asked: tuple[str, ...] | None = None
    deciding: tuple[str, ...] = ()
    moved: tuple[str, ...] = ()
    measures: Mapping[str, MeasureChange] = field(default_factory=dict)
    relabelled: bool = False
    needed: int | None = None
    """About how many queries or items would settle an unclear verdict."""
    cases: Cases | None = None
    """None unless the two could be paired."""
    causes: Causes = Causes()
    turnover: Turnover = Turnover()
    within: str | None = None
    missing: int = 0
    """How many of a classifier's items the newer lacks."""

    @property
    def directions(self) -> Directions:
        return self.after.scores.directions


def comparison(
    session: Session,
    context: Context,
    older: EvaluationRow,
    newer: EvaluationRow,
    asked: tuple[str, ...] | None,
    under: int | None = None,
    within: Slice | None = None,
) -> Comparison:
    """Both are scored under the newer one's judgments, or `under`."""
    before, after = evaluations_of(session, context, [older, newer])
    if not replace(before.series, query=after.series.query).differs_only_by_tag(after.series):
        return Comparison(before, after, Verdict.NOT_COMPARABLE)
    deciding = asked or deciding_for(session, older, newer, within)
    defined = [name for name, value in after.scores.measures.items() if value is not None]
    names = list(dict.fromkeys(asked or (*deciding, *defined)))
    pairs = pair_cases(session, older, newer, names, under, within)
    changes = changes_between(session, older, newer, pairs, names, within)
    missing = missing_items(session, older, newer, pairs)

    directions = after.scores.directions
    tests = {name: test for name in deciding if (test := changes[name].test)}
    verdict = verdict_on(changes, deciding, directions, hides_items=bool(missing and newer.gate))
    if before.scores.is_empty_run or after.scores.is_empty_run:
        verdict = Verdict.BROKEN
    unsettled = [test.needed(len(tests)) for test in tests.values() if not test.negligible]
    moved = significance.moved(tests)
    # What got worse is the news, even where something else got better more surely.
    falls = [name for name in moved if directions.gain(name, tests[name].difference) < 0]
    by = min(falls or tests, key=lambda name: tests[name].p, default=deciding[0])

    causes = Causes()
    if within is None:
        causes = _causes(session, newer, before.scores, after.scores, pairs, [by, *deciding])
    has_other_judgments = not same_judgments(session, older.judgments_id, newer.judgments_id)
    return Comparison(
        before,
        after,
        verdict,
        asked=asked,
        deciding=deciding,
        moved=tuple(moved),
        measures=changes,
        relabelled=pairs.relabelled if pairs else has_other_judgments and not is_a_table(newer),
        needed=min(unsettled) if verdict is Verdict.UNCLEAR and unsettled else None,
        cases=losers_and_gainers(session, newer.suite_id, pairs, by) if pairs else None,
        within=within.name if within else None,
        causes=causes,
        missing=missing,
    )


def verdict_on(
    changes: Mapping[str, MeasureChange],
    deciding: Sequence[str],
    directions: Directions,
    hides_items: bool = False,
) -> Verdict:
    """What was left out may be where it got worse, so then nothing is better or the same."""
    tests = {name: test for name in deciding if (test := changes[name].test)}
    verdict = significance.verdict(tests, directions, untested=len(deciding) - len(tests))
    hides_scores = any(_is_hidden(changes[name]) for name in deciding)
    if (hides_items or hides_scores) and verdict in (Verdict.BETTER, Verdict.SAME):
        return Verdict.UNCLEAR
    return verdict


def _is_hidden(change: MeasureChange) -> bool:
    return change.lacking > 0 or (change.before is not None and change.after is None)


def deciding_for(
    session: Session, older: EvaluationRow, newer: EvaluationRow, within: Slice | None = None
) -> tuple[str, ...]:
    scores = scores_of(session, newer)
    left_out = set()
    if older.measures.get("roc_auc") is None and not scores.conventions.measures:
        left_out.add("roc_auc")  # Scores that are sent for the first time have no past.
    if within and scores.several_classes:
        left_out.add("accuracy")  # One class has none of its own.
    deciding = deciding_between(session, older, newer)
    return tuple(name for name in deciding if name not in left_out) or deciding


def _causes(
    session: Session,
    row: EvaluationRow,
    before: Scores,
    after: Scores,
    pairs: Pairs | None,
    names: Sequence[str],
) -> Causes:
    if isinstance(pairs, QueryPairs):
        return causes_in_queries(session, row, pairs, names)
    return causes_in_items(before, after, pairs)


def changes_between(
    session: Session,
    older: EvaluationRow,
    newer: EvaluationRow,
    pairs: Pairs | None,
    names: Sequence[str],
    within: Slice | None = None,
) -> dict[str, MeasureChange]:
    if pairs is None:
        return _independent(session, older, newer, names, within)
    old = scores_under(session, older, older.judgments_id, names, within).measures
    new: Mapping[str, float | None]
    if isinstance(pairs, QueryPairs) and not is_a_table(newer):
        new = {name: mean_of(pairs.pairing.after.values[name]) for name in names}
    else:
        new = scores_under(session, newer, None, names, within).measures
    tests = pairs.tests(names)
    return {
        name: _paired(pairs, name, old.get(name), new.get(name), tests.get(name)) for name in names
    }


def _paired(
    pairs: Pairs, name: str, before: float | None, after: float | None, test: Test | None
) -> MeasureChange:
    then, now = before, after
    if pairs.relabelled or measure(name).is_own:
        then, now = pairs.means(name)
    from_judgments = None
    if before is not None and after is not None and then is not None and now is not None:
        from_judgments = (after - before) - (now - then)
    changes = pairs.changes(name)
    wins = sum(change > ROUNDING for change in changes)
    losses = sum(change < -ROUNDING for change in changes)
    return MeasureChange(
        before=before,
        after=after,
        shared_before=then,
        shared_after=now,
        from_judgments=from_judgments,
        test=test,
        wins=wins if changes else None,
        ties=len(changes) - wins - losses if changes else None,
        losses=losses if changes else None,
        lacking=pairs.without(name) if isinstance(pairs, QueryPairs) else 0,
    )


def _independent(
    session: Session,
    older: EvaluationRow,
    newer: EvaluationRow,
    names: Sequence[str],
    within: Slice | None,
) -> dict[str, MeasureChange]:
    old = scores_under(session, older, older.judgments_id, names, within)
    rescored = scores_under(session, older, newer.judgments_id, names, within)
    new = scores_under(session, newer, newer.judgments_id, names, within)
    found = {}
    for name in names:
        before, then, after = (each.measures.get(name) for each in (old, rescored, new))
        if before is None or then is None or after is None:
            found[name] = MeasureChange(before, after)
            continue
        one, other = rescored.proportion(name), new.proportion(name)
        test = significance.independent(one, other) if one and other else None
        if name in OF_SCORES and new.classes:
            test = _unpaired_area_test(session, older, newer, name)
        if new.table:
            samples = [
                query_scores_under(session, row, None, [name], within) for row in (older, newer)
            ]
            test = significance.welch(
                samples[0].values[name], samples[1].values[name], unit_of(name, then)
            )
        from_judgments = then - before if older.judgments_id and newer.judgments_id else None
        found[name] = MeasureChange(before, after, then, after, from_judgments, test)
    return found


def _unpaired_area_test(
    session: Session, older: EvaluationRow, newer: EvaluationRow, name: str
) -> Test | None:
    from bot.metrics.areas import area_test

    areas = []
    for row in (older, newer):
        items = items_of(session, row)
        area = items.whole_area(name) if items else None
        if area is None:
            return None
        areas.append(area)
    return area_test(areas[0], areas[1], paired=False)
