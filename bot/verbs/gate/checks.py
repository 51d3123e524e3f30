"""Passing or failing one evaluation, from values alone. What can't be checked fails."""

from collections.abc import Iterator

from bot.commands.requests import Gate
from bot.metrics.direction import unit_of
from bot.metrics.significance import NEGLIGIBLE
from bot.translation import say
from bot.values.limits import bounds_of
from bot.verbs.gate.bounds import check_bound
from bot.verbs.gate.evidence import Evidence
from bot.verbs.gate.falls import MeasureFall, check_falls, fall_of, from_and_to, limited
from bot.verbs.gate.result import Check
from bot.verbs.gate.soundness import check_completeness, check_drift, check_run

_VISIBLE = NEGLIGIBLE / 10


def checks(evidence: Evidence, gate: Gate) -> list[Check]:
    found = [check_bound(each, evidence, gate.slice) for each in bounds_of(gate.min, gate.max)]
    if evidence.run:
        found += check_run(evidence.run, evidence)
    if evidence.is_accepted:
        return [*found, Check("accepted", True, say("Its change was accepted."))]
    found += check_completeness(evidence)
    if gate.has_only_bounds:
        return found
    if not gate.slice:
        found += check_drift(evidence.drift, has_limits=bool(gate.max_drop))
    if evidence.obstacle:
        found.append(Check("max_drop" if gate.max_drop else "drift", False, evidence.obstacle))
    for standard in evidence.standards:
        found += check_falls(standard, evidence, gate)
    return found


def limits_of(evidence: Evidence, gate: Gate) -> dict[str, float]:
    """The fall against the reference at which each measure would have failed."""
    if gate.has_only_bounds:
        return {}
    return {fall.name: fall.limit.amount for fall in _from_the_reference(evidence, gate)}


def unchecked_falls(evidence: Evidence, gate: Gate) -> Iterator[str]:
    """A gate that has only floors and ceilings still names the other judged measures that fell."""
    if not gate.has_only_bounds:
        return
    bounded = {name for name, _ in (*gate.min, *gate.max)}
    for fall in _from_the_reference(evidence, gate):
        if fall.name not in bounded and fall.size > _VISIBLE * unit_of(fall.name, fall.before):
            change = from_and_to(evidence.standards[0], fall)
            yield say("{change}. To check that too, add max_drop=.", change=change)


def _from_the_reference(evidence: Evidence, gate: Gate) -> list[MeasureFall]:
    """Those that can be checked."""
    if not evidence.standards:
        return []
    falls = (
        fall_of(evidence.standards[0], name, evidence, gate) for name in limited(evidence, gate)
    )
    return [fall for fall in falls if isinstance(fall, MeasureFall)]
