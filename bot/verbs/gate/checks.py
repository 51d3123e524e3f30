"""Passing or failing one evaluation. A check that can't be made fails."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import fmean

from sqlalchemy.orm import Session

from bot.analysis.cases import QueryPairs, losers_and_gainers
from bot.analysis.compare import Comparison
from bot.commands.requests import Gate
from bot.metrics.drift import far_more_unanswered
from bot.metrics.drift_status import State
from bot.metrics.measures import measure
from bot.metrics.observations import UNANSWERED
from bot.metrics.significance import ROUNDING
from bot.phrases import counted
from bot.store.context import Context
from bot.store.conventions import deciding_measures
from bot.store.pairing import pair
from bot.store.references import reference_for
from bot.store.rescoring import Purged, find_slice, query_scores_under, value_of
from bot.store.rows import drift_of, evaluation_of, is_a_table, scores_of
from bot.values.cases import Cases
from bot.verbs.gate.drop_limits import within_drop_limits
from bot.verbs.gate.merits import on_its_merits
from bot.verbs.gate.result import Check, GateResult
from bot.verbs.gate.trial import Trial
from bot.verbs.gate.true_labels import under_the_references_labels
from models import EvaluationRow


def pass_or_fail(
    session: Session, context: Context, row: EvaluationRow, request: Gate
) -> GateResult:
    """A build that removes or changes grades could hide a loss, so the suite's judge it too."""
    reference = reference_for(session, row, request.against)
    within = find_slice(session, row, request.slice)
    trial = Trial(session, context, row, reference, request, within)
    checks = list(_checks(trial))
    if row.bypassed_id:
        again = replace(trial, under=row.bypassed_id)
        if all(each.passed for each in checks):
            trial = again
        for each in _checks(again):
            checks.append(replace(each, reason=f"Under the suite's judgments: {each.reason}"))
    failed = [each for each in checks if not each.passed]
    return GateResult(
        evaluation_of(session, context, row),
        tuple(checks),
        evaluation_of(session, context, reference) if reference else None,
        _worst_cases(trial, failed) if failed else None,
        trial.comparison if isinstance(trial.comparison, Comparison) else None,
    )


def _checks(trial: Trial) -> Iterator[Check]:
    request = trial.request
    for name, floor in request.min:
        yield _limit(trial, name, floor, is_floor=True)
    for name, ceiling in request.max:
        yield _limit(trial, name, ceiling, is_floor=False)
    if trial.row.unanswered is not None and not is_a_table(trial.row):
        yield _soundness(trial)
    yield from _completeness(trial)
    yield from under_the_references_labels(trial)
    if request.max_drop:
        yield from within_drop_limits(trial)
    elif not (request.min or request.max):
        yield from on_its_merits(trial)


def _worst_cases(trial: Trial, failed: Sequence[Check]) -> Cases | None:
    names = [measure(each.measure).score for each in failed if each.measure]
    by = names[0] if names else deciding_measures(trial.session, trial.row)[0]
    pairs = trial.pairs([by])
    return losers_and_gainers(trial.session, trial.row.suite_id, pairs, by) if pairs else None


def _limit(trial: Trial, name: str, limit: float, is_floor: bool) -> Check:
    option, kind = ("min", "floor") if is_floor else ("max", "ceiling")
    what = f"{name} in {trial.within.name}" if trial.within else name
    value = value_of(trial.session, trial.row, name, trial.under, trial.within)
    if value is None:
        return Check(option, False, f"{what} has no value here, so its {kind} can't be checked.")
    lost = _queries_without(trial, name)
    if lost and trial.reference:
        reason = (
            f"{counted(lost, 'query', 'queries')} had {measure(name).score} in "
            f"#{trial.reference.id} and now lack it, so its {kind} can't be checked."
        )
        return Check(option, False, reason, name)
    if is_floor:
        passed = value >= limit - ROUNDING
        side = "at or above" if passed else "below"
    else:
        passed = value <= limit + ROUNDING
        side = "at or below" if passed else "above"
    reason = f"{what} is {value:.6g}, {side} its {kind} of {limit:g}."
    return Check(option, passed, reason if passed else reason + _as_it_was(trial, name), name)


def _queries_without(trial: Trial, name: str) -> int:
    score = measure(name).score
    pairs = trial.pairs([score]) if measure(name).is_own else None
    return pairs.without(score) if isinstance(pairs, QueryPairs) else 0


def _as_it_was(trial: Trial, name: str) -> str:
    reference = trial.reference
    if reference is None or isinstance(trial.comparison, str):
        return ""
    found = trial.compared_on((name,)) if measure(name).percentile is None else None
    if isinstance(found, Comparison) and found.relabelled and found.cases:
        each = found.measures[name]
        if each.shared_before is None or each.shared_after is None:
            return ""
        return (
            f" On the {found.cases.counted(found.cases.shared)} that #{reference.id} had too, it "
            f"was {each.shared_before:.4g} and is {each.shared_after:.4g}."
        )
    under = trial.under or trial.row.judgments_id
    was = value_of(trial.session, reference, name, under, trial.within)
    return "" if was is None else f" It was {was:.4g} in #{reference.id}."


def _soundness(trial: Trial) -> Check:
    """A build's tag starts a series of its own, so its reference stands in for the usual."""
    session, row = trial.session, trial.row
    reference = None if isinstance(trial.comparison, str) else trial.reference
    run = scores_of(session, row).run
    if run and run.is_unjudged:
        return Check("judged", False, "Nobody has judged it, so it can't be checked.")
    if run and run.unmatched and trial.reference:
        return Check("broken", False, "It is broken: none of its results is judged.")
    share = row.unanswered or 0.0
    if trial.under:
        share = 1 - fmean(query_scores_under(session, row, trial.under, []).answered)
    broken = drift_of(row).state is State.BROKEN
    if reference:
        with suppress(Purged):
            pairing = pair(session, reference, row, [], under=trial.under)
            more = fmean(pairing.changes(UNANSWERED) or [0.0])
            broken = broken or far_more_unanswered(share, share - more)
    said = f"{share:.0%} of its queries have no results."
    return Check("broken", not broken, f"It is broken: {said}" if broken else said)


def _completeness(trial: Trial) -> Iterator[Check]:
    """A run's missing query scores 0. A classifier's missing item has no score to count."""
    found = trial.comparison
    if isinstance(found, str) or not found.missing:
        return
    are = "is" if found.missing == 1 else "are"
    unit = "case" if found.after.scores.table else "item"
    reason = f"{counted(found.missing, unit, unit + 's')} of #{found.before.id} {are} missing"
    if found.after.scores.table:
        reason += ", relabelled, or short of a trial"
    if found.cases and found.cases.only_before:
        reason += f": {found.cases.listed_in_public(found.cases.only_before)}"
    accept = f"If the test set has changed, accept it with baseline {trial.row.id}."
    yield Check("cases", False, f"{reason}. {accept}")
