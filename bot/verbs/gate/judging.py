"""A stored evaluation's gate: what it is held to, its checks, and what its card shows."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy.orm import Session

from bot.analysis.causes import causes_of, changed_cases
from bot.cases.sides import Sides
from bot.commands.requests import Gate
from bot.metrics.measures import measure
from bot.store.context import Context
from bot.store.evaluations import evaluation_of, evaluations_of
from bot.store.references import accepted_build, baseline_for, before_an_open_drop, gate_reference
from bot.translation import say
from bot.verbs.gate.checks import checks, limits_of, unchecked_falls
from bot.verbs.gate.evidence import Evidence
from bot.verbs.gate.falls import limited
from bot.verbs.gate.loading import Loader
from bot.verbs.gate.result import GateResult
from models import EvaluationRow


def pass_or_fail(
    session: Session, context: Context, row: EvaluationRow, request: Gate
) -> GateResult:
    """Once a build is accepted, its tag's later builds also pass if they are no worse than it."""
    reference, baseline = gate_reference(session, row, request.against), None
    others = []
    if not request.against:
        baseline = baseline_for(session, row)
        held_to = {
            baseline: say("the baseline"),
            before_an_open_drop(session, row): say("from before a drop"),
        }
        others = [(each, role) for each, role in held_to.items() if each and each is not reference]
    result = _judged(Loader(session, context, row, request, reference, others))
    accepted = None if result.passed else accepted_build(session, row)
    if accepted:
        result = _judged(Loader(session, context, row, request, accepted))
    return replace(result, baseline=baseline.id if baseline else None)


def _judged(loader: Loader) -> GateResult:
    session, context, request = loader.session, loader.context, loader.request
    evidence, sides = loader.load()
    references = evaluations_of(session, context, [loader.reference] if loader.reference else [])
    result = GateResult(
        evaluation_of(session, context, loader.row),
        tuple(checks(evidence, request)),
        next(iter(references), None),
        unchecked=tuple(unchecked_falls(evidence, request)),
        limits=limits_of(evidence, request),
        levels=_levels(evidence, limited(evidence, request)),
    )
    return _with_its_causes(result, loader, sides) if sides else result


def _levels(
    evidence: Evidence, names: Sequence[str]
) -> dict[str, tuple[float | None, float | None]]:
    return {name: each.both.values(name) for each in evidence.standards[:1] for name in names}


def _with_its_causes(result: GateResult, loader: Loader, sides: Sides) -> GateResult:
    session, row, directions = loader.session, loader.row, result.evaluation.scores.directions
    failed = [
        measure(each.measure).score for each in result.checks if each.measure and not each.passed
    ]
    names = [*(name for name in failed if name in loader.names), *loader.judged]
    if not loader.within:
        result = replace(result, causes=causes_of(session, row, sides, names, directions))
    if result.passed:
        return result
    by = next(iter(failed), names[0])
    cases = changed_cases(session, row, sides, by, directions)
    return replace(result, cases=cases, within=loader.request.slice)
