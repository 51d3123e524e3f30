"""Whether an evaluation is whole, and its series is not in a drop."""

from collections.abc import Iterator

from bot.cards.numbers import exactly
from bot.metrics.drift_status import DriftStatus, State
from bot.metrics.significance import ROUNDING
from bot.phrases import counted_cases, labelled, listed
from bot.translation import say, say_counting
from bot.values.scores import RunDetails
from bot.verbs.gate.evidence import Evidence, Missing
from bot.verbs.gate.result import Check

_BROKEN_SHARE = 0.1


def check_run(run: RunDetails, evidence: Evidence) -> Iterator[Check]:
    if run.doubted_order:
        reason = say(
            "Its scores rise down each list, so it may be upside down. Send it again with "
            "columns=distance:{name} if the lowest is best, or else with columns=score:{name}.",
            name=run.doubted_order,
        )
        yield Check("broken", False, reason)
    yield _can_it_be_judged(run, evidence)


def _can_it_be_judged(run: RunDetails, evidence: Evidence) -> Check:
    if run.is_unjudged:
        return Check("judged", False, say("Nobody has judged it, so it can't be checked."))
    if not evidence.has_relevant:
        return Check("judged", False, say("No document is relevant, so it can't be checked."))
    if run.unmatched and evidence.has_a_reference:
        return Check("broken", False, say("It is broken: none of its results is judged."))
    said = say("{share:.0%} of its queries have no results.", share=run.unanswered / run.queries)
    if run.unanswered == run.queries or evidence.drift.state is State.BROKEN:
        return Check("broken", False, say("It is broken: {said}", said=said))
    return Check("broken", True, said)


def check_completeness(evidence: Evidence) -> Iterator[Check]:
    accept = say("If the test set has changed, accept {id}.", id=evidence.id)
    if evidence.drift.lacking:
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


def check_drift(drift: DriftStatus, has_limits: bool) -> Iterator[Check]:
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
        usual = exactly(fall.measure, fall.usual)
        now = exactly(fall.measure, fall.usual + fall.change)
        moved = say("went from its usual {usual} to {now}", usual=usual, now=now)
        what = say("may have dropped") if drift.unconfirmed else say("has dropped")
        where = say(" in {slice}", slice=fall.slice) if fall.slice else ""
        reason = say(
            "It {what}: {measure}{where} {moved}, starting with #{onset}.",
            what=what,
            measure=fall.measure,
            where=where,
            moved=moved,
            onset=fall.onset,
        )
        yield Check("drift", False, reason, fall.measure)
