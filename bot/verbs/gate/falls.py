"""How far each measure and each slice fell from an evaluation that a build is held to."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.cards.numbers import exactly
from bot.cases.noise import Noise
from bot.cases.pairing import Paired
from bot.cases.sides import groups_of
from bot.commands.requests import Gate
from bot.metrics.direction import Direction
from bot.metrics.measures import measure
from bot.metrics.significance import ROUNDING
from bot.phrases import counted_cases
from bot.translation import say, together
from bot.verbs.gate.evidence import Evidence, Levels, Standard
from bot.verbs.gate.limits import Limit, given_limits, limit_for
from bot.verbs.gate.result import Check
from bot.verbs.gate.slices import fallen_slices


@dataclass(frozen=True)
class MeasureFall:
    name: str
    before: float
    after: float
    size: float
    """How much worse it got. Below 0, it got better."""
    limit: Limit


@dataclass(frozen=True)
class Unchecked:
    reason: str


def limited(evidence: Evidence, gate: Gate) -> tuple[str, ...]:
    named = [limit.measure for limit in gate.max_drop if limit.measure]
    return tuple(dict.fromkeys((*evidence.judged, *named)))


def check_falls(standard: Standard, evidence: Evidence, gate: Gate) -> Iterator[Check]:
    limits = {}
    for name in limited(evidence, gate):
        fall = fall_of(standard, name, evidence, gate)
        if isinstance(fall, Unchecked):
            yield Check("max_drop" if gate.max_drop else "compare", False, fall.reason, name)
            continue
        limits[name] = fall.limit
        passed = fall.size <= fall.limit.amount + ROUNDING
        change, limit = from_and_to(standard, fall), fall.limit.said
        reason = (
            say("{change}, within {limit}.", change=change, limit=limit)
            if passed
            else say("{change}, worse by over {limit}.", change=change, limit=limit)
        )
        yield Check("max_drop" if fall.limit.is_given else "compare", passed, reason, name)

    both = standard.both
    if isinstance(both, Levels) or gate.slice or not (limits and groups_of(both)):
        return
    fallen = fallen_slices(both, limits, evidence.noise, evidence.directions)
    for each in fallen:
        reason = say(
            "In {name} ({size:,} of {of:,}), {measure} went from {before} in "
            "#{standard}{role} to {after}, worse by over {said}.",
            name=each.name,
            size=each.size,
            of=each.of,
            measure=each.measure,
            before=exactly(each.measure, each.before),
            standard=standard.id,
            role=standard.role,
            after=exactly(each.measure, each.after),
            said=each.limit.said,
        )
        yield Check("slice", False, reason, each.measure)
    if not fallen:
        yield Check(
            "slice",
            True,
            say("No slice clearly fell from #{standard} by more than that.", standard=standard.id),
        )


def fall_of(
    standard: Standard, name: str, evidence: Evidence, gate: Gate
) -> MeasureFall | Unchecked:
    direction = evidence.directions.of(name)
    if direction is None:
        return Unchecked(
            say(
                "Nobody has said which way {name} is better. Add scores={name}:lower or "
                "scores={name}:higher, here or to configure.",
                name=name,
            )
        )
    lacking = lacking_in(standard, name)
    if lacking:
        return Unchecked(say("{lacking}, so it can't be checked.", lacking=lacking))
    before, after = standard.both.values(name)
    if before is None or after is None:
        return Unchecked(
            say("{name} can't be compared with #{standard}.", name=name, standard=standard.id)
        )
    levels = {each: standard.both.values(each)[0] or 0.0 for each in limited(evidence, gate)}
    given = given_limits(gate.max_drop, levels, evidence.directions).get(name)
    is_a_rate = not measure(name).is_own or (direction is Direction.HIGHER and 0 <= before <= 1)
    if given and given.amount > 1 and is_a_rate:
        points = f"{given.amount:g}"
        return Unchecked(
            say(
                "{name} can't fall by {points}. For {points} points, write max_drop={points}%.",
                name=name,
                points=points,
            )
        )
    limit = limit_for(name, before, given, evidence.noise.get(name, Noise()).size)
    return MeasureFall(name, before, after, direction.gain(before - after), limit)


def lacking_in(standard: Standard, name: str) -> str | None:
    """Cases that lack a score which has no worst value to take its place."""
    score, both = measure(name).score, standard.both
    if not (standard.missing and isinstance(both, Paired)):
        return None
    missing, tallies = standard.missing, both.after.tallies
    if both.lacking(score):
        cases = counted_cases(both.lacking(score), missing.unit)
        return say(
            "{cases} had {score} in #{standard} and now lack it",
            cases=cases,
            score=score,
            standard=standard.id,
        )
    counts_false_positives = score != "recall" and not measure(score).is_own
    if missing.number and counts_false_positives and tallies and not tallies.has_a_worst:
        return say("{score} has no worst value for what is missing", score=score)
    return None


def from_and_to(standard: Standard, fall: MeasureFall) -> str:
    reference = together([f"#{standard.id}", standard.role], "")
    return say(
        "{name} went from {before} in {reference} to {after}{on}",
        name=fall.name,
        before=exactly(fall.name, fall.before),
        reference=reference,
        after=exactly(fall.name, fall.after),
        on=standard.on,
    )
