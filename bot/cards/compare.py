"""The card of a comparison."""

from collections.abc import Iterator

from bot.cards import numbers
from bot.cards.card import Bold, Card, Line, Part, Table, button, share_button
from bot.cards.cases import case_lines
from bot.commands.requests import Baseline, Compare, Judge
from bot.metrics.intervals import FEWEST_QUERIES
from bot.metrics.significance import Verdict, moved
from bot.phrases import counted, listed
from bot.results.cases import Cases
from bot.results.compare import Comparison, MeasureChange

_QUERIES_SHOWN = 5
_HEADLINES = {
    Verdict.BETTER: "is better than {}",
    Verdict.WORSE: "is worse than {}",
    Verdict.MIXED: "is both better and worse than {}",
    Verdict.SAME: "is the same as {}",
    Verdict.UNCLEAR: "against {} is unclear",
    Verdict.BROKEN: "against {} is broken",
    Verdict.NOT_COMPARABLE: "can't be compared with {}",
}


def comparison_card(found: Comparison) -> Card:
    before, after = found.before, found.after
    other = f"the baseline, #{before.id}" if found.against_baseline else f"#{before.id}"
    headline = f"{after.suite.title} #{after.id} {_HEADLINES[found.verdict].format(other)}"
    if found.verdict is Verdict.NOT_COMPARABLE:
        sorts = " ".join(f"#{each.id} is {each.series.title}." for each in (before, after))
        rule = "Both need the same kind of input, k, level and positive class."
        return Card(headline, [(f"{sorts} {rule}",)])

    sizes = ", ".join(
        f"{n} {numbers.signed(n, found.measures[n].system)}" for n in found.deciding[:3]
    )
    body: list[Part] = [
        (Bold(f"{found.verdict.capitalize()}: "), _verdict(found)),
        *_caveats(found),
        _table(found),
    ]
    if found.relabelled:
        body += _split(found)
    if found.cases:
        body += _queries(found.cases, before.id, after.id)
    suite = after.suite.address
    buttons = [share_button(Compare(suite, before.id, after.id, found.asked))]
    buttons += [button(f"Make #{after.id} the baseline", Baseline(after.id))] if after.id else []
    buttons += [button("Judge", Judge(suite))] if after.scores.run else []
    if found.relabelled:
        headline += " under the same judgments"
    return Card(f"{headline} ({sizes})", body, [(line,) for line in _method(found)], buttons)


def _verdict(found: Comparison) -> str:
    unit = "queries" if found.after.scores.run else "items"
    if found.verdict is Verdict.BROKEN:
        empty = found.after if found.after.scores.is_empty_run else found.before
        return f"no query of #{empty.id} has results. Check what made the run."
    if found.moved:
        moves = (
            f"{name} {'rose' if test.difference > 0 else 'fell'} "
            f"by {numbers.size(name, test.difference)}"
            for name in found.moved
            if (test := found.measures[name].test)
        )
        return f"{', '.join(moves)}. That should hold on other {unit} too."
    if found.verdict is Verdict.SAME:
        return f"any difference in {' or '.join(found.deciding)} is within one point."
    doubt = "this could be chance, or a real change that there is too little here to show."
    if found.cases and found.cases.shared and not found.cases.worse + found.cases.better:
        doubt = f"all {found.cases.counted(found.cases.shared)} tie, but others might not."
    if found.needed:
        each = "" if found.cases else " in each evaluation"
        return (
            f"{doubt} Very roughly {int(float(f'{found.needed:.1g}')):,} {unit}{each} might "
            f"settle it."
        )
    if found.cases:
        return f"a test needs at least {FEWEST_QUERIES} queries that both runs share."
    return "none of the measures that it is judged on is a proportion of items, so none is tested."


def _caveats(found: Comparison) -> Iterator[Line]:
    tests = {name: each.test for name, each in found.measures.items() if each.test}
    others = [
        f"{name} {numbers.signed(name, tests[name].difference)}"
        for name in moved(tests)
        if name not in found.deciding and not name.startswith("Judged")
    ]
    if others and not found.moved:
        yield (f"Outside the verdict, these moved: {listed(others)}. measures= judges on them.",)
    if found.before.series.query != found.after.series.query:
        yield ("These are evaluations of different queries.",)


def _table(found: Comparison) -> Table:
    def row(name: str, each: MeasureChange) -> tuple[str, ...]:
        bounds = (
            " to ".join(numbers.signed(name, end) for end in each.test.interval)
            if each.test
            else ""
        )
        return (
            numbers.title(name),
            numbers.shown(name, each.before),
            numbers.shown(name, each.after),
            numbers.signed(name, each.system),
            bounds,
            numbers.p_value(each.test.p if each.test else None),
            *([f"{each.wins or 0}/{each.ties or 0}/{each.losses or 0}"] if found.cases else []),
        )

    change = "System's part" if found.relabelled else "Change"
    header = ("Measure", f"#{found.before.id}", f"#{found.after.id}", change, "95% interval", "p")
    rows = [row(name, each) for name, each in found.measures.items()]
    return Table((*header, "Win/tie/loss") if found.cases else header, rows)


def _split(found: Comparison) -> Iterator[Part]:
    yield (
        Bold("The judgments differ. "),
        f"#{found.before.id} was scored again under those of #{found.after.id}, and the verdict is "
        "about the system's part.",
    )
    rows = [
        (
            numbers.title(name),
            *(
                numbers.signed(name, part)
                for part in (each.change, each.from_judgments, each.system)
            ),
        )
        for name, each in found.measures.items()
        if name in found.deciding or each.from_judgments
    ]
    yield Table(("", "Change", "= labels", "+ system"), rows, small=True)


def _queries(details: Cases, before: int | None, after: int | None) -> Iterator[Line]:
    for title, changes in (("Lost most", details.losers), ("Gained most", details.gainers)):
        if changes:
            yield (Bold(f"{title}, by {details.by}"),)
            yield from case_lines(changes[:_QUERIES_SHOWN], details.by)
    for number, queries in ((before, details.only_before), (after, details.only_after)):
        if queries:
            only = details.counted(len(queries))
            yield (
                Bold("Different queries: "),
                f"only #{number} has results and judgments for {only}: {listed(queries)}.",
            )


def _method(found: Comparison) -> Iterator[str]:
    if found.cases and not found.cases.are_queries:
        yield (
            f"McNemar's exact test, or paired resampling, over "
            f"{found.cases.counted(found.cases.shared)}"
        )
    elif found.cases:
        yield f"paired t-test over {counted(found.cases.shared, 'query', 'queries')}"
    else:
        yield "Newcombe's interval and Fisher's p, which assume independent samples"
    holm = ", with Holm's correction" if len(found.deciding) > 1 else ""
    yield f"judged on {', '.join(found.deciding)} at 5%{holm}"
