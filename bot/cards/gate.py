"""The card of a gate."""

from collections.abc import Iterator

from bot.cards import numbers
from bot.cards.card import Bold, Card, Mark, Moved, Part, Table, next_step
from bot.cards.cases import worst_cases
from bot.cards.evaluation import levels, name_of
from bot.cards.slices import changes_table, where_lines
from bot.commands.requests import Compare, Inspect
from bot.results.compare import Comparison
from bot.results.gate import GateResult


def gate_card(gate: GateResult) -> Card:
    evaluation, reference = gate.evaluation, gate.reference
    failed = [check for check in gate.checks if not check.passed]
    passed: list[Part] = [("✓ ", check.reason) for check in gate.checks if check.passed]
    body: list[Part] = [(Moved("✗ ", better=False), check.reason) for check in failed] or passed
    if (
        gate.comparison
        and gate.comparison.causes.word
        and failed
        and not gate.comparison.causes.worse
    ):
        body += where_lines(gate.comparison.causes, is_class=False)
    cases, worst = gate.cases or (gate.comparison.cases if gate.comparison else None), list[Part]()
    if cases and reference:
        worst += worst_cases(
            cases,
            lambda query: Inspect(evaluation.suite.address, query, reference.id, evaluation.id),
        )
    body += worst if failed else []
    body += [(Bold("Warning: "), warning) for warning in evaluation.scores.warnings]
    if failed and evaluation.id and not evaluation.series.tag:
        body.append(
            (
                "If this is a pull request's run, give it a tag, such as tag=pr-123. Otherwise "
                "it joins the suite's own history.",
            )
        )
    buttons = []
    if reference and evaluation.id:
        buttons.append(
            next_step("Compare", Compare(evaluation.suite.address, reference.id, evaluation.id))
        )
    name = (
        f"{evaluation.suite.title} {name_of(evaluation)}"
        if evaluation.id
        else evaluation.suite.title
    )
    return Card(
        f"Gate {'failed' if failed else 'passed'}: {name}",
        body,
        [
            (
                f"#{evaluation.id}: {levels(evaluation.scores)}"
                if evaluation.id
                else levels(evaluation.scores),
            )
        ],
        buttons,
        Mark.BAD if failed else Mark.GOOD,
        [*(passed if failed else []), *_measures(gate.comparison), *(() if failed else worst)],
        is_report=True,
    )


def _measures(found: Comparison | None) -> Iterator[Part]:
    if found and found.measures:
        rows = [
            (
                numbers.title(name),
                numbers.from_to(name, each.before, each.after),
                numbers.signed(name, each.system),
            )
            for name, each in found.measures.items()
        ]
        yield Table(
            ("Measure", f"#{found.before.id} → #{found.after.id}", "Change"), rows, small=True
        )
        yield from changes_table(found.causes)
