"""The card of a comparison of two periods."""

from bot.cards import dates, numbers
from bot.cards.card import Card, Mark, Part, Table, button, details_button, share_button
from bot.commands.requests import Trend
from bot.metrics.significance import Verdict
from bot.phrases import all_of
from bot.translation import figure, say
from bot.values.cases import MeasureChange
from bot.verbs.base.views import card_of
from bot.verbs.compare.periods import PeriodComparison

_MARKS = {Verdict.BETTER: Mark.UP, Verdict.WORSE: Mark.BAD, Verdict.SAME: Mark.GOOD}


@card_of.register
def periods_card(found: PeriodComparison) -> Card:
    request, (earlier, later) = found.request, found.sides
    then, now = dates.stretch(earlier.days), dates.stretch(later.days)
    title = ", ".join(filter(None, (found.last.suite.title, request.tag, request.slice)))
    means = [
        (
            numbers.title(name),
            *(numbers.shown(name, mean) for mean in _means(it)),
        )
        for name, it in found.measures.items()
    ]
    rows = [*means, (say("Evaluations"), *(figure(each.evaluations) for each in found.sides))]
    body: list[Part] = [Table((say("Mean"), then, now), rows, small=True), (_is_it_real(found),)]
    if found.relabelled:
        body.append((say("The test changed in between, and these means allow for that."),))
    both = Trend(
        request.suite,
        since=earlier.days.first.isoformat() if earlier.days.first else None,
        until=later.days.last.isoformat() if later.days.last else None,
        measures=request.measures,
        tags=(request.tag,) if request.tag else (),
        slice=request.slice,
    )
    buttons = [
        button(say("Trend"), both, primary=True),
        share_button(request),
        details_button(request),
    ]
    headline = f"{title}: {_headline(found.verdict, then, now)}"
    return Card(headline, body, [], buttons, _MARKS.get(found.verdict), [_tests(found)])


def _means(change: MeasureChange) -> tuple[float | None, float | None]:
    if change.system is None:
        return change.before, change.after
    return change.shared_before, change.shared_after


def _headline(verdict: Verdict, then: str, now: str) -> str:
    headlines = {
        Verdict.BETTER: say("{now} was better than {then}", now=now, then=then),
        Verdict.WORSE: say("{now} was worse than {then}", now=now, then=then),
        Verdict.SAME: say("{now} was the same as {then}", now=now, then=then),
        Verdict.MIXED: say("{now} was both better and worse than {then}", now=now, then=then),
    }
    return headlines.get(verdict, say("{now} against {then}", now=now, then=then))


def _is_it_real(found: PeriodComparison) -> str:
    for side in found.sides:
        if not side.evaluations:
            return say("There are no evaluations in {days}.", days=dates.stretch(side.days))
    if found.verdict is Verdict.NOT_COMPARABLE:
        return say("These may be unrelated sums, so a difference is no verdict.")
    if found.verdict is Verdict.SAME:
        return say("They are within a point of each other.")
    if found.moved:
        return say(
            "The change in {names} stands out from the usual ups and downs.",
            names=all_of(found.moved),
        )
    return say("The difference does not stand out from the usual ups and downs.")


def _tests(found: PeriodComparison) -> Table:
    rows = [
        (
            name,
            numbers.signed(name, each.system),
            " … ".join(numbers.signed(name, end) for end in each.test.interval),
            numbers.p_value(each.test.p),
        )
        for name, each in found.measures.items()
        if each.test
    ]
    return Table(("", say("Change"), say("95% interval"), "p"), rows)
