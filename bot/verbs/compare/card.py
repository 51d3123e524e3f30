"""The card of a comparison."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.analysis.compare import Comparison
from bot.cards import numbers
from bot.cards.card import (
    Button,
    Card,
    Fold,
    Line,
    Mark,
    Moved,
    Part,
    Table,
    button,
    details_button,
    joined,
    next_step,
    quotation,
    section,
    share_button,
)
from bot.cards.cases import case_lines, ids_behind
from bot.cards.directions import direction_questions
from bot.cards.grading import unjudged_lines
from bot.cards.inputs import confusion_table
from bot.cards.naming import name_of
from bot.cards.params import changed_line, every_change
from bot.cards.slices import changes_table, where_lines
from bot.cards.turnover import overlap_lines, vanished_lines
from bot.commands.requests import Baseline, Compare, Inspect, Judge
from bot.metrics.intervals import FEWEST_QUERIES
from bot.metrics.significance import Verdict, moved
from bot.metrics.units import Pooling
from bot.phrases import clipped, counted_cases, listed
from bot.translation import say
from bot.values.cases import CaseChange, CaseChanges, MeasureChange
from bot.verbs.base.views import card_of

_CASES_SHOWN = 3
_CASES_IN_DETAIL = 5
_MEASURES_SHOWN = 3
_MARKS = {
    Verdict.BETTER: Mark.GOOD,
    Verdict.WORSE: Mark.BAD,
    Verdict.MIXED: Mark.BROKEN,
    Verdict.BROKEN: Mark.BROKEN,
}


@card_of.register
def comparison_card(found: Comparison) -> Card:
    before, after = found.before, found.after
    mark = _MARKS.get(found.verdict)
    old, new = _names(found)
    if found.against_baseline:
        old = say("the baseline, {old}", old=old)
    headline = _headline(found.verdict, old, new)
    if found.verdict is Verdict.NOT_COMPARABLE:
        sorts = " ".join(
            say("#{id} is {series}.", id=each.id, series=each.series.title)
            for each in (before, after)
        )
        advice = say("Both need the same kind of input, k, level and positive class.")
        return Card(headline, [(f"{sorts} {advice}",)])

    if after.scores.run and after.scores.run.is_unjudged:
        lines = [*vanished_lines(found.turnover), *overlap_lines(found.turnover)]
        lines.append(changed_line(found.params))
        judge = next_step(say("Judge what differs"), Judge(after.suite.address))
        return Card(
            say("Until {new} is judged, only its overlap with {old} is known", new=new, old=old),
            lines,
            buttons=[judge],
        )

    if found.verdict is Verdict.UNCLEAR and _all_tie(found):
        headline = say("{new} ties with {old}", new=new, old=old)
    if found.within:
        headline += say(" on {within}", within=found.within)
    if found.causes.worse and not _is_worse(found):
        slices = listed([each.name for each in found.causes.worse], 2)
        headline += say(", but it is worse on {slices}", slices=slices)
        mark = Mark.BROKEN
    body: list[Part] = [
        _verdict(found),
        changed_line(found.params),
        *where_lines(found.causes),
        *vanished_lines(found.turnover),
        *direction_questions(after, found.deciding),
        *_caveats(found),
        *unjudged_lines(_like_for_like(found)),
        Fold(),
    ]
    if found.cases and _leads_with_losses(found):
        worst = found.cases.losers[:_CASES_SHOWN]
        body += _case_list(say("Lost most"), worst, found, found.cases)
    details: list[Part] = [
        _table(found),
        *_split(found),
        *every_change(found.params),
        *overlap_lines(found.turnover),
        *changes_table(found.causes),
        *confusion_table(after.scores),
        *_cases(found),
        _method(found),
    ]
    small_print = [
        (
            say(
                "{suite} #{after} against #{before}",
                suite=after.suite.title,
                after=after.id,
                before=before.id,
            ),
        )
    ]
    return Card(headline, body, small_print, _buttons(found), mark, details)


def _headline(verdict: Verdict, old: str, new: str) -> str:
    return {
        Verdict.BETTER: say("{new} is better than {old}", new=new, old=old),
        Verdict.WORSE: say("{new} is worse than {old}", new=new, old=old),
        Verdict.MIXED: say("{new} is both better and worse than {old}", new=new, old=old),
        Verdict.SAME: say("{new} is the same as {old}", new=new, old=old),
        Verdict.UNCLEAR: say("It is unclear whether {new} differs from {old}", new=new, old=old),
        Verdict.BROKEN: say(
            "{new} can't be weighed against {old}: one is broken", new=new, old=old
        ),
        Verdict.NOT_COMPARABLE: say("{new} can't be compared with {old}", new=new, old=old),
    }[verdict]


def _buttons(found: Comparison) -> list[Button]:
    before, after = found.before, found.after
    request = Compare(after.suite.address, before.id, after.id, found.asked, slice=found.within)
    buttons = [replace(details_button(request), primary=True), share_button(request)]
    if found.causes.worse:
        worst = found.causes.worse[0].name
        only_worst = replace(request, slice=worst)
        buttons.append(
            button(say("Only {worst}", worst=clipped(worst, 30)), only_worst, in_terminal=True)
        )
    label = say("Make #{after} the baseline", after=after.id)
    buttons.append(button(label, Baseline(after.stored_id), in_menu=True))
    if after.scores.run:
        buttons.append(button(say("Judge"), Judge(request.suite), in_menu=True))
    return buttons


def _is_worse(found: Comparison) -> bool:
    return found.verdict in (Verdict.WORSE, Verdict.MIXED)


def _all_tie(found: Comparison) -> bool:
    cases = found.cases
    no_case_moved = cases is not None and cases.shared > 0 and cases.worse == cases.better == 0
    return no_case_moved and not any(found.measures[name].system for name in found.deciding)


def _leads_with_losses(found: Comparison) -> bool:
    return _is_worse(found) or bool(found.causes.worse)


def _case_list(
    title: str, changes: Sequence[CaseChange], found: Comparison, cases: CaseChanges
) -> list[Part]:
    def inspect(query: str) -> Inspect:
        before, after = found.before, found.after
        return Inspect(after.suite.address, query, before.id, after.id, (cases.by,), found.within)

    heading = say("{title}, by {by}", title=title, by=cases.by)
    return section(heading, case_lines(changes, cases.by, inspect))


def _names(found: Comparison) -> tuple[str, str]:
    """By tag; where that does not tell them apart, by note; and failing that by number."""
    pair = found.before, found.after
    old, new = map(name_of, pair)
    if old == new:
        old, new = (name_of(replace(each, series=replace(each.series, tag=None))) for each in pair)
    return (old, new) if old != new else (f"#{found.before.id}", f"#{found.after.id}")


def _verdict(found: Comparison) -> Line:
    if found.verdict is Verdict.BROKEN:
        empty = found.after if found.after.scores.is_empty_run else found.before
        return (say("No query of #{id} has results. Check what made the run.", id=empty.id),)
    leading = [name for name in found.after.scores.leading if name in found.deciding]
    names = list(found.moved or leading or found.deciding)[:_MEASURES_SHOWN]
    movements = _movements(found, names)
    if not movements:
        return (_certainty(found),)
    cases = found.cases
    if cases and (cases.worse or cases.better):
        by = (
            say(" by {by}", by=cases.by)
            if cases.are_ranked_by_a_measure and names != [cases.by]
            else ""
        )
        tally = say(
            ": {cases} gained, {worse:,} lost{by}",
            cases=cases.counted(cases.better),
            worse=cases.worse,
            by=by,
        )
        return *movements, tally, ". ", _certainty(found)
    return *movements, ". ", _certainty(found)


def _movements(found: Comparison, names: list[str]) -> Line:
    movements: list[Line] = []
    for name in names:
        each = found.measures[name]
        if each.shared_before is None or each.shared_after is None:
            continue
        said = numbers.movement(name, each.shared_before, each.shared_after)
        if not movements:
            said = numbers.sentence(said)
        if name in found.moved and found.directions.of(name):
            is_better = found.directions.gain(name, each.shared_after - each.shared_before) > 0
            movements.append((Moved(said, is_better),))
        else:
            movements.append((said,))
    return joined(movements, ", ")


def _certainty(found: Comparison) -> str:
    if found.moved:
        return say("That is unlikely to be chance.")
    if found.verdict is Verdict.SAME:
        return say("Any difference is within one point.")
    cases = found.cases
    if cases and _all_tie(found):
        return say("All {cases} tie, but others might not.", cases=cases.counted(cases.shared))
    if found.needed:
        each = "" if cases else say(" in each evaluation")
        # A measure may rest on only some of the cases, as recall does on the positive items.
        at_least = 2 * cases.shared if cases and found.needed <= cases.shared else found.needed
        rounded = int(float(f"{at_least:.1g}"))
        enough = counted_cases(rounded, found.after.scores.unit)
        return say(
            "That could be chance. Very roughly {enough}{each} might settle it.",
            enough=enough,
            each=each,
        )
    if cases:
        return say(
            "A test needs at least {cases} that both share.", cases=cases.counted(FEWEST_QUERIES)
        )
    return say("None of these measures is a share of items, so none can be tested.")


def _like_for_like(found: Comparison) -> list[dict[str, float | None]]:
    return [
        {name: each.shared_before for name, each in found.measures.items()},
        {name: each.shared_after for name, each in found.measures.items()},
    ]


def _caveats(found: Comparison) -> Iterator[Line]:
    tests = {name: each.test for name, each in found.measures.items() if each.test}
    others = [n for n in moved(tests) if n not in found.deciding and not n.startswith("Judged")]
    if others and not found.moved:
        yield (
            say(
                "It is not judged on {others}, which did move. See Details.", others=listed(others)
            ),
        )
    if found.relabelled:
        basis = say("The judgments have changed, so both are scored under the newer ones")
        if found.after.scores.cases:
            basis = say("Their cases or labels differ, so both are scored alike")
        if found.cases:
            shared = found.cases.counted(found.cases.shared)
            basis += say(", on the {cases} that both were asked", cases=shared)
        yield (f"{basis}.",)
    for name in found.deciding:
        if found.measures[name].lacking:
            queries = counted_cases(found.measures[name].lacking, found.after.scores.unit)
            yield (say("{queries} had {name} and now lack it.", queries=queries, name=name),)
    if found.missing and not found.cases:
        yield (
            say(
                "#{after} has {missing:,} fewer items, and no IDs to say which.",
                after=found.after.id,
                missing=found.missing,
            ),
        )
    if found.before.series.query != found.after.series.query:
        yield (say("These are evaluations of different queries."),)
    if cases := found.cases:
        for each, only in ((found.before, cases.only_before), (found.after, cases.only_after)):
            if only:
                ids = quotation(listed(only), cases.may_be_quoted, cases.listed_in_public(only))
                yield (
                    say("Only #{id} has {cases}: ", id=each.id, cases=cases.counted(len(only))),
                    ids,
                    ".",
                )


def _table(found: Comparison) -> Table:
    def row(name: str, each: MeasureChange) -> tuple[str, ...]:
        change = numbers.signed(name, each.system)
        if each.test:
            low, high = (numbers.signed(name, end) for end in each.test.interval)
            bounds = say("{low} to {high}", low=low, high=high)
            change += f" ({bounds}), p {numbers.p_value(each.test.p)}"
        return numbers.title(name), numbers.from_to(name, each.before, each.after), change

    change = say("System's part") if found.relabelled else say("Change")
    header = (
        say("Measure"),
        f"#{found.before.id} → #{found.after.id}",
        say("{change} (95% interval)", change=change),
    )
    return Table(header, [row(name, each) for name, each in found.measures.items()])


def _split(found: Comparison) -> Iterator[Table]:
    if found.relabelled:
        rows = [
            (
                numbers.title(name),
                numbers.signed(name, each.from_judgments),
                numbers.signed(name, each.system),
            )
            for name, each in found.measures.items()
            if name in found.deciding or each.from_judgments
        ]
        yield Table((say("Change"), say("= labels"), say("+ system")), rows, small=True)


def _cases(found: Comparison) -> Iterator[Part]:
    cases = found.cases
    if cases is None:
        return
    shown, lost = 0, say("Lost most")
    if _leads_with_losses(found):
        shown, lost = _CASES_SHOWN, say("Also lost")
    losers, gainers = cases.losers[: shown + _CASES_IN_DETAIL], cases.gainers[:_CASES_IN_DETAIL]
    yield from _case_list(lost, losers[shown:], found, cases)
    yield from _case_list(say("Gained most"), gainers, found, cases)
    yield ids_behind([*losers, *gainers])


def _method(found: Comparison) -> Line:
    cases = found.cases
    summary = found.after.scores.cases
    is_of_means = summary is None or summary.pooling is Pooling.MEAN
    if cases and is_of_means:
        test = say("A paired t-test over {cases}", cases=cases.counted(cases.shared))
    elif cases:
        test = say(
            "A sign-flip test, or DeLong's for an area, over {cases}",
            cases=cases.counted(cases.shared),
        )
    elif is_of_means and found.after.scores.has_cases:
        test = say("Welch's t-test, which assumes independent samples")
    else:
        test = say("Newcombe's interval and Fisher's p, which assume independent samples")
    holm = say(", with Holm's correction") if len(found.deciding) > 1 else ""
    return (
        say(
            "{test}. Judged on {names} at 5%{holm}.",
            test=test,
            names=", ".join(found.deciding),
            holm=holm,
        ),
    )
