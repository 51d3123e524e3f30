"""Whether the difference between two evaluations is real, and how much of it is the system's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy.orm import Session

from bot.analysis.causes import causes_of, changed_cases
from bot.cases.comparing import measure_changes
from bot.cases.pairing import are_other_cases
from bot.cases.sides import Sides
from bot.metrics import significance
from bot.metrics.direction import Directions
from bot.metrics.measures import measure
from bot.metrics.significance import Test, Verdict
from bot.store.cases import load_sides
from bot.store.context import Context
from bot.store.conventions import deciding_between
from bot.store.evaluations import evaluations_of
from bot.store.measuring import scores_under
from bot.store.rows import traffic_of
from bot.store.versions import same_judgments
from bot.values.cases import CaseChanges, MeasureChange
from bot.values.evaluation import Evaluation
from bot.values.params import ParamChange, changed_params
from bot.values.slices import Causes, Slice, Turnover
from models import EvaluationRow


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
    cases: CaseChanges | None = None
    """None unless the two could be paired."""
    causes: Causes = Causes()
    turnover: Turnover = Turnover()
    within: str | None = None
    missing: int = 0
    """How many of the older's cases the newer lacks."""

    @property
    def params(self) -> Mapping[str, ParamChange]:
        return changed_params(self.before.params, self.after.params)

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
    if not before.series.is_comparable_with(after.series):
        return Comparison(before, after, Verdict.NOT_COMPARABLE)
    deciding = asked or deciding_between(session, older, newer, within)
    defined = [name for name, value in after.scores.measures.items() if value is not None]
    names = list(dict.fromkeys(asked or (*deciding, *defined)))
    sides = load_sides(session, older, newer, names, under, within)
    changes = changes_between(session, older, newer, sides, names)
    missing = _missing(sides) if sides and not traffic_of(session, newer) else 0
    directions = after.scores.directions
    tests = {name: test for name in deciding if (test := changes[name].test)}
    verdict = verdict_on(changes, deciding, directions, hides_items=bool(missing and newer.gate))
    if before.scores.is_empty_run or after.scores.is_empty_run:
        verdict = Verdict.BROKEN
    unsettled = [test.needed(len(tests)) for test in tests.values() if not test.negligible]
    moved = significance.moved(tests)
    found = Comparison(
        before,
        after,
        verdict,
        asked=asked,
        deciding=deciding,
        moved=tuple(moved),
        measures=changes,
        relabelled=_is_relabelled(session, older, newer, sides),
        needed=min(unsettled, default=None) if verdict is Verdict.UNCLEAR else None,
        within=within.name if within else None,
        missing=missing,
    )
    if sides is None:
        return found
    by = _most_telling(found, tests)
    causes = Causes() if within else causes_of(session, newer, sides, [by, *deciding], directions)
    return replace(found, causes=causes, cases=changed_cases(session, newer, sides, by, directions))


def _most_telling(found: Comparison, tests: Mapping[str, Test]) -> str:
    """What got worse is the news, even where something else got better more surely."""
    falls = [
        name for name in found.moved if found.directions.gain(name, tests[name].difference) < 0
    ]
    candidates = [name for name in falls if not tests[name].negligible] or falls or [*tests]
    of_each_case = [name for name in candidates if found.measures[name].wins is not None]
    return min(
        of_each_case or candidates, key=lambda name: tests[name].p, default=found.deciding[0]
    )


def _is_relabelled(
    session: Session, older: EvaluationRow, newer: EvaluationRow, sides: Sides | None
) -> bool:
    if sides and sides.paired:
        return not sides.paired.is_of_one_test
    return not same_judgments(session, older.judgments_id, newer.judgments_id)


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


def _missing(sides: Sides) -> int:
    if sides.paired:
        return len(sides.paired.missing)
    is_a_part = not are_other_cases(sides.before, sides.after)
    return max(0, sides.before.how_many - sides.after.how_many) if is_a_part else 0


def changes_between(
    session: Session,
    older: EvaluationRow,
    newer: EvaluationRow,
    sides: Sides | None,
    names: Sequence[str],
) -> dict[str, MeasureChange]:
    """With no cases, each proportion is taken for a sample of its own."""
    if sides:
        return measure_changes(sides, names)
    old = scores_under(session, older, older.judgments_id, names)
    rescored = scores_under(session, older, newer.judgments_id, names)
    new = scores_under(session, newer, newer.judgments_id, names)
    found = {}
    for name in names:
        before, then, after = (each.measures.get(name) for each in (old, rescored, new))
        if before is None or then is None or after is None:
            found[name] = MeasureChange(before, after)
            continue
        one, other = (measure(name).proportion(each.counts) for each in (rescored, new))
        test = significance.independent(one, other) if one and other else None
        from_judgments = then - before if older.judgments_id and newer.judgments_id else None
        found[name] = MeasureChange(before, after, then, after, from_judgments, test)
    return found
