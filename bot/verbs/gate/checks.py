"""Passing or failing one evaluation, from values alone. What can't be checked fails."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.cases.noise import Noise
from bot.cases.pairing import Paired
from bot.cases.sides import groups_of
from bot.commands.requests import Gate
from bot.metrics.direction import Direction, unit_of
from bot.metrics.drift_status import DriftStatus, State
from bot.metrics.measures import measure
from bot.metrics.significance import NEGLIGIBLE, ROUNDING
from bot.phrases import counted_cases, labelled, listed
from bot.translation import say, say_counting, together
from bot.verbs.gate.evidence import Evidence, Levels, Missing, Standard
from bot.verbs.gate.limits import Limit, given_limits, limit_for
from bot.verbs.gate.result import Check
from bot.verbs.gate.slices import fallen_slices

_BROKEN_SHARE = 0.1
_VISIBLE = NEGLIGIBLE / 10


@dataclass(frozen=True)
class _Fall:
    name: str
    before: float
    after: float
    size: float
    """How much worse it got. Below 0, it got better."""
    limit: Limit


def checks(evidence: Evidence, gate: Gate) -> list[Check]:
    found = [_bound(evidence, gate, name, floor, is_floor=True) for name, floor in gate.min]
    found += [_bound(evidence, gate, name, most, is_floor=False) for name, most in gate.max]
    found += _soundness(evidence)
    if evidence.is_accepted:
        return [*found, Check("accepted", True, say("Its change was accepted."))]
    found += _completeness(evidence)
    if gate.has_only_bounds:
        return found
    if evidence.drift and not gate.slice:
        found += _drift(evidence.drift, has_limits=bool(gate.max_drop))
    if evidence.obstacle:
        found.append(Check("max_drop" if gate.max_drop else "drift", False, evidence.obstacle))
    for standard in evidence.standards:
        found += _against(standard, evidence, gate)
    return found


def limits_of(evidence: Evidence, gate: Gate) -> dict[str, float]:
    """The fall against the reference at which each measure would have failed."""
    if gate.has_only_bounds or not evidence.standards:
        return {}
    falls = (_fall(evidence.standards[0], name, evidence, gate) for name in limited(evidence, gate))
    return {fall.name: fall.limit.amount for fall in falls if isinstance(fall, _Fall)}


def limited(evidence: Evidence, gate: Gate) -> tuple[str, ...]:
    named = [limit.measure for limit in gate.max_drop if limit.measure]
    return tuple(dict.fromkeys((*evidence.judged, *named)))


def _bound(evidence: Evidence, gate: Gate, name: str, bound: float, is_floor: bool) -> Check:
    """It must hold as the build scored itself, and on the reference's cases and labels."""
    option, kind = ("min", say("floor")) if is_floor else ("max", say("ceiling"))
    what = say("{name} in {slice}", name=name, slice=gate.slice) if gate.slice else name
    value, on, was = evidence.values.get(name), "", ""
    if value is None:
        return Check(
            option,
            False,
            say("{what} has no value here, so its {kind} can't be checked.", what=what, kind=kind),
        )

    def is_past(level: float) -> bool:
        return level < bound - ROUNDING if is_floor else level > bound + ROUNDING

    for reference in evidence.standards[:1]:
        lacking = _lacking(reference, name)
        if lacking:
            return Check(
                option,
                False,
                say("{lacking}, so its {kind} can't be checked.", lacking=lacking, kind=kind),
                name,
            )
        before, after = reference.both.values(name)
        if reference.missing and after is not None and is_past(after) and not is_past(value):
            value, on = after, reference.on
        was = (
            ""
            if before is None
            else say(" It was {before:.4g} in #{reference}.", before=before, reference=reference.id)
        )
    below, above = say("below"), say("above")
    bad, good = (below, above) if is_floor else (above, below)
    limit = say("its {kind} of {bound:g}.", kind=kind, bound=bound)
    if is_past(value):
        return Check(
            option,
            False,
            say(
                "{what} is {value:.6g}{on}, {side} {limit}{was}",
                what=what,
                value=value,
                on=on,
                side=bad,
                limit=limit,
                was=was,
            ),
            name,
        )
    return Check(
        option,
        True,
        say(
            "{what} is {value:.6g}, at or {good} {limit}",
            what=what,
            value=value,
            good=good,
            limit=limit,
        ),
        name,
    )


def _lacking(standard: Standard, name: str) -> str | None:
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


def _soundness(evidence: Evidence) -> Iterator[Check]:
    run, drift = evidence.run, evidence.drift
    if run and run.doubted_order:
        reason = say(
            "Its scores rise down each list, so it may be upside down. Send it again with "
            "columns=distance:{name} if the lowest is best, or else with columns=score:{name}.",
            name=run.doubted_order,
        )
        yield Check("broken", False, reason)
    if run and run.is_unjudged:
        yield Check("judged", False, say("Nobody has judged it, so it can't be checked."))
    elif run and not evidence.has_relevant:
        yield Check("judged", False, say("No document is relevant, so it can't be checked."))
    elif run and run.unmatched and evidence.has_a_reference:
        yield Check("broken", False, say("It is broken: none of its results is judged."))
    elif run:
        share = run.unanswered / run.queries
        said = say("{share:.0%} of its queries have no results.", share=share)
        is_broken = run.unanswered == run.queries or bool(drift and drift.state is State.BROKEN)
        yield Check(
            "broken", not is_broken, say("It is broken: {said}", said=said) if is_broken else said
        )


def _completeness(evidence: Evidence) -> Iterator[Check]:
    accept = say("If the test set has changed, accept {id}.", id=evidence.id)
    if evidence.drift and evidence.drift.lacking:
        lacking = listed(evidence.drift.lacking)
        yield Check(
            "cases",
            False,
            say(
                "It lacks {lacking}, or many of the cases behind that. {accept}",
                lacking=lacking,
                accept=accept,
            ),
        )
    for standard in evidence.standards:
        missing = standard.missing
        if missing and missing.number:
            said = _how_many(missing, standard.id)
            if missing.number >= _BROKEN_SHARE * missing.of - ROUNDING or not missing.are_known:
                traffic = say("If its cases are a sample of traffic, add traffic=yes.")
                yield Check(
                    "broken",
                    False,
                    say(
                        "It is broken: {said}. {accept} {traffic}",
                        said=said,
                        accept=accept,
                        traffic=traffic,
                    ),
                )
            else:
                yield Check("cases", True, say("{said}. Each took the worst score.", said=said))


def _how_many(missing: Missing, reference: int) -> str:
    cases = counted_cases(missing.number, missing.unit)
    if not missing.are_known and missing.number < missing.of:
        return say_counting(
            "{cases} of #{reference} is missing, and there are no IDs to say which",
            "{cases} of #{reference} are missing, and there are no IDs to say which",
            missing.number,
            cases=cases,
            reference=reference,
        )
    if not missing.are_known:
        return say(
            "its cases or their true labels are not those of #{reference}", reference=reference
        )
    said = say_counting(
        "{cases} of #{reference} is missing, blank or short of a trial",
        "{cases} of #{reference} are missing, blank or short of a trial",
        missing.number,
        cases=cases,
        reference=reference,
    )
    return labelled(said, missing.named) if missing.named else said


def _drift(drift: DriftStatus, has_limits: bool) -> Iterator[Check]:
    """A limit that was given says how large a fall matters, in place of the series' noise."""
    fall = drift.unconfirmed or (drift.episode if drift.state is State.DROPPED else None)
    if drift.asks_traffic:
        question = say("Say which with traffic=yes or traffic=no, to configure.")
        reason = say(
            "It has dropped if its cases are traffic, but not if they are a test set. {question}",
            question=question,
        )
        yield Check("drift", False, reason)
    elif fall and not has_limits:
        now = fall.usual + fall.change
        moved = say("went from its usual {usual:.4g} to {now:.4g}", usual=fall.usual, now=now)
        what = say("may have dropped") if drift.unconfirmed else say("has dropped")
        where = say(" in {slice}", slice=fall.slice) if fall.slice else ""
        reason = say(
            "Its series {what}: {measure}{where} {moved}, starting with #{onset}.",
            what=what,
            measure=fall.measure,
            where=where,
            moved=moved,
            onset=fall.onset,
        )
        yield Check("drift", False, reason, fall.measure)


def _against(standard: Standard, evidence: Evidence, gate: Gate) -> Iterator[Check]:
    limits = {}
    for name in limited(evidence, gate):
        fall = _fall(standard, name, evidence, gate)
        if isinstance(fall, str):
            yield Check("max_drop" if gate.max_drop else "compare", False, fall, name)
            continue
        limits[name] = fall.limit
        passed = fall.size <= fall.limit.amount + ROUNDING
        change, limit = _from_and_to(standard, fall), fall.limit.said
        reason = (
            say("{change}, within {limit}.", change=change, limit=limit)
            if passed
            else say("{change}, a drop of more than {limit}.", change=change, limit=limit)
        )
        yield Check("max_drop" if fall.limit.is_given else "compare", passed, reason, name)

    both = standard.both
    if isinstance(both, Levels) or gate.slice or not (limits and groups_of(both)):
        return
    fallen = fallen_slices(both, limits, evidence.noise, evidence.directions)
    for each in fallen:
        reason = say(
            "In {name} ({size:,} of {of:,}), {measure} went from {before:.4g} in "
            "#{standard}{role} to {after:.4g}, a drop of more than {said}.",
            name=each.name,
            size=each.size,
            of=each.of,
            measure=each.measure,
            before=each.before,
            standard=standard.id,
            role=standard.role,
            after=each.after,
            said=each.limit.said,
        )
        yield Check("slice", False, reason, each.measure)
    if not fallen:
        yield Check(
            "slice",
            True,
            say("No slice clearly fell from #{standard} by more than that.", standard=standard.id),
        )


def _fall(standard: Standard, name: str, evidence: Evidence, gate: Gate) -> _Fall | str:
    """Or why it can't be checked."""
    direction = evidence.directions.of(name)
    if direction is None:
        return say(
            "Nobody has said which way {name} is better. Add scores={name}:lower or "
            "scores={name}:higher, here or to configure.",
            name=name,
        )
    lacking = _lacking(standard, name)
    if lacking:
        return say("{lacking}, so it can't be checked.", lacking=lacking)
    before, after = standard.both.values(name)
    if before is None or after is None:
        return say("{name} can't be compared with #{standard}.", name=name, standard=standard.id)
    levels = {each: standard.both.values(each)[0] or 0.0 for each in limited(evidence, gate)}
    given = given_limits(gate.max_drop, levels, evidence.directions).get(name)
    is_a_rate = not measure(name).is_own or (direction is Direction.HIGHER and 0 <= before <= 1)
    if given and given.amount > 1 and is_a_rate:
        points = f"{given.amount:g}"
        return say(
            "{name} can't fall by {points}. For {points} points, write max_drop={points}%.",
            name=name,
            points=points,
        )
    limit = limit_for(name, before, given, evidence.noise.get(name, Noise()).size)
    return _Fall(name, before, after, direction.gain(before - after), limit)


def _from_and_to(standard: Standard, fall: _Fall) -> str:
    reference = together([f"#{standard.id}", standard.role], "")
    return say(
        "{name} went from {before:z.4g} in {reference} to {after:z.4g}{on}",
        name=fall.name,
        before=fall.before,
        reference=reference,
        after=fall.after,
        on=standard.on,
    )


def unchecked_falls(evidence: Evidence, gate: Gate) -> Iterator[str]:
    """A gate that has only floors and ceilings still names the other judged measures that fell."""
    if not (gate.has_only_bounds and evidence.standards):
        return
    reference, bounded = evidence.standards[0], {name for name, _ in (*gate.min, *gate.max)}
    for name in evidence.judged:
        fall = _fall(reference, name, evidence, gate)
        if isinstance(fall, str) or name in bounded:
            continue
        if fall.size > _VISIBLE * unit_of(name, fall.before):
            change = _from_and_to(reference, fall)
            yield say("{change}. To check that too, add max_drop=.", change=change)
