"""Whether the difference between two evaluations is real, and how much of it is the system's."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from sqlalchemy.orm import Session

from bot.analysis.documents import query_change
from bot.metrics import significance
from bot.metrics.significance import ROUNDING, Verdict
from bot.results.compare import Comparison, MeasureChange, QueryDetails
from bot.store.context import Context
from bot.store.conventions import deciding_measures
from bot.store.rescoring import Pairing, pair, same_judgments, scores_under
from bot.store.rows import evaluations_of, scores_of, stored_query_scores
from bot.store.versions import judgments_in
from models import EvaluationRow

_QUERIES_KEPT = 10


def comparison(
    session: Session,
    context: Context,
    older: EvaluationRow,
    newer: EvaluationRow,
    asked: tuple[str, ...] | None,
) -> Comparison:
    before, after = evaluations_of(session, context, [older, newer])
    sorts = [
        (e.series.kind, e.series.k, e.series.level, e.series.positive) for e in (before, after)
    ]
    if sorts[0] != sorts[1]:
        return Comparison(before, after, Verdict.NOT_COMPARABLE)

    deciding = asked or deciding_measures(session, newer)
    if not asked and after.scores.several_classes:
        deciding = (*deciding, "accuracy")
    defined = (name for name, value in after.scores.measures.items() if value is not None)
    names = list(dict.fromkeys(asked or (*deciding, *defined)))
    relabelled = not same_judgments(session, older.judgments_id, newer.judgments_id)
    pairing = pair(session, older, newer, names) if after.scores.run else None
    if pairing:
        changes = _of_runs(session, older, newer, pairing, names, relabelled)
    else:
        changes = _of_counts(session, older, newer, names)

    tests = {name: test for name in deciding if (test := changes[name].test)}
    verdict = significance.verdict(tests)
    unsettled = [test.needed(len(tests)) for test in tests.values() if not test.negligible]
    by = min(tests, key=lambda name: tests[name].p, default=deciding[0])
    return Comparison(
        before,
        after,
        verdict,
        asked=asked,
        deciding=deciding,
        moved=tuple(significance.moved(tests)),
        measures=changes,
        relabelled=relabelled,
        needed=min(unsettled) if verdict is Verdict.UNCLEAR and unsettled else None,
        queries=_queries(session, older, newer, pairing, by) if pairing else None,
    )


def _of_runs(
    session: Session,
    older: EvaluationRow,
    newer: EvaluationRow,
    pairing: Pairing,
    names: Sequence[str],
    relabelled: bool,
) -> dict[str, MeasureChange]:
    old, found = scores_under(session, older, older.judgments_id, names).measures, {}
    for name in names:
        each = MeasureChange(old[name], fmean(pairing.after.values[name]))
        if (changes := pairing.changes(name)) and each.change is not None:
            system = fmean(changes) if relabelled else each.change
            wins, losses = sum(c > ROUNDING for c in changes), sum(c < -ROUNDING for c in changes)
            each = replace(
                each,
                system=system,
                from_judgments=each.change - system,
                test=significance.paired(changes),
            )
            each = replace(each, wins=wins, ties=len(changes) - wins - losses, losses=losses)
        found[name] = each
    return found


def _of_counts(
    session: Session, older: EvaluationRow, newer: EvaluationRow, names: Sequence[str]
) -> dict[str, MeasureChange]:
    old = scores_under(session, older, older.judgments_id, names)
    rescored = scores_under(session, older, newer.judgments_id, names)
    new = scores_under(session, newer, newer.judgments_id, names)
    found = {}
    for name in names:
        before, between, after = (each.measures.get(name) for each in (old, rescored, new))
        found[name] = MeasureChange(before, after)
        if before is not None and between is not None and after is not None:
            one, other = rescored.proportion(name), new.proportion(name)
            test = significance.independent(one, other) if one and other else None
            from_judgments = between - before if older.judgments_id and newer.judgments_id else None
            found[name] = MeasureChange(before, after, after - between, from_judgments, test)
    return found


def _queries(
    session: Session, older: EvaluationRow, newer: EvaluationRow, pairing: Pairing, by: str
) -> QueryDetails:
    before, after, conventions = (
        pairing.before,
        pairing.after,
        scores_of(session, newer).conventions,
    )
    judgments = judgments_in(session, newer.judgments_id or 0)
    ordered = sorted(zip(pairing.changes(by), pairing.shared, strict=True))
    losers = [places for change, places in ordered[:_QUERIES_KEPT] if change < -ROUNDING]
    gainers = [places for change, places in ordered[::-1][:_QUERIES_KEPT] if change > ROUNDING]
    lost, gained = (
        tuple(
            query_change(
                (after.queries[j], before.values[by][i], after.values[by][j]),
                [before.found[i]],
                after.found[j],
                judgments[after.queries[j]],
                by,
                conventions,
            )
            for i, j in group
        )
        for group in (losers, gainers)
    )
    then, now = (stored_query_scores(session, older) or before).covered(), after.covered()
    return QueryDetails(
        len(ordered), by, lost, gained, tuple(sorted(then - now)), tuple(sorted(now - then))
    )
