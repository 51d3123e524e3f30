"""A gate's floors and ceilings."""

from dataclasses import dataclass

from bot.translation import phrase, say
from bot.values.limits import Bound
from bot.verbs.gate.evidence import Evidence
from bot.verbs.gate.falls import lacking_in
from bot.verbs.gate.result import Check


@dataclass(frozen=True)
class _Words:
    option: str
    kind: str
    bad: str
    good: str


_FLOOR = _Words("min", phrase("floor"), bad=phrase("below"), good=phrase("above"))
_CEILING = _Words("max", phrase("ceiling"), bad=phrase("above"), good=phrase("below"))


def check_bound(bound: Bound, evidence: Evidence, within: str | None) -> Check:
    """It must hold as the build scored itself, and on the reference's cases and labels."""
    name, words = bound.name, _FLOOR if bound.is_floor else _CEILING
    what = say("{name} in {slice}", name=name, slice=within) if within else name
    value, on, was = evidence.values.get(name), "", ""
    if value is None:
        reason = say(
            "{what} has no value here, so its {kind} can't be checked.", what=what, kind=words.kind
        )
        return Check(words.option, False, reason)

    for reference in evidence.standards[:1]:
        if lacking := lacking_in(reference, name):
            reason = say(
                "{lacking}, so its {kind} can't be checked.", lacking=lacking, kind=words.kind
            )
            return Check(words.option, False, reason, name)
        before, after = reference.both.values(name)
        hides_a_failure = bound.is_broken_by(after) and not bound.is_broken_by(value)
        if reference.missing and after is not None and hides_a_failure:
            value, on = after, reference.on
        if before is not None:
            was = say(
                " It was {before:.4g} in #{reference}.", before=before, reference=reference.id
            )

    limit = say("its {kind} of {bound:g}.", kind=words.kind, bound=bound.level)
    if bound.is_broken_by(value):
        reason = say(
            "{what} is {value:.6g}{on}, {side} {limit}{was}",
            what=what,
            value=value,
            on=on,
            side=words.bad,
            limit=limit,
            was=was,
        )
        return Check(words.option, False, reason, name)
    reason = say(
        "{what} is {value:.6g}, at or {good} {limit}",
        what=what,
        value=value,
        good=words.good,
        limit=limit,
    )
    return Check(words.option, True, reason, name)
