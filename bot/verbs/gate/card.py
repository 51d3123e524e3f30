"""The card of a gate."""

from collections.abc import Iterator

from bot.cards import numbers
from bot.cards.card import Bold, Card, Fold, Mark, Moved, Part, Table, button, next_step, unquoted
from bot.cards.cases import worst_cases
from bot.cards.naming import levels, name_of
from bot.cards.params import changed_line, every_change
from bot.cards.slices import changes_table, where_lines
from bot.commands.requests import Accept, Compare, Inspect
from bot.translation import retold, say
from bot.values.cases import MeasureChange
from bot.verbs.base.views import card_of
from bot.verbs.gate.result import GateResult


@card_of.register
def gate_card(gate: GateResult) -> Card:
    evaluation, reference = gate.evaluation, gate.reference
    suite = evaluation.suite
    passed: list[Part] = [("✓ ", retold(check.reason)) for check in gate.checks if check.passed]
    warnings: list[Part] = [(Bold(say("Not checked: ")), retold(each)) for each in gate.unchecked]
    warnings += [(Bold(say("Warning: ")), retold(each)) for each in evaluation.scores.warnings]
    if evaluation.own_judgments:
        warnings.append(
            (
                say(
                    "The judgments that it sent are not {suite}'s, so only what they add counts.",
                    suite=suite.name,
                ),
            )
        )
    measures = list(_measures(gate))
    worst = list(_worst(gate))
    name = suite.title
    scores = levels(evaluation.scores)
    buttons = []
    if evaluation.id:
        name += f" {name_of(evaluation)}"
        scores = f"#{evaluation.id}: {scores}"
        if reference:
            compare = Compare(suite.address, reference.id, evaluation.id)
            buttons.append(next_step(say("Compare"), compare))
    if gate.passed:
        headline, mark = say("Gate passed: {name}", name=name), Mark.GOOD
        body = [*passed, changed_line(gate.params), *warnings]
        details = measures + worst
    else:
        headline, mark = say("Gate failed: {name}", name=name), Mark.BAD
        body = [*_failures(gate), changed_line(gate.params), *warnings, Fold(), *worst]
        details = passed + measures
        may_be_wanted = any(
            not each.passed and each.name not in ("min", "max") for each in gate.checks
        )
        if evaluation.id and reference and may_be_wanted:
            buttons.append(
                button(say("Accept the change"), Accept(evaluation.id), in_terminal=True)
            )
    details += every_change(gate.params)
    return unquoted(Card(headline, body, [(scores,)], buttons, mark, details, is_report=True))


def _failures(gate: GateResult) -> Iterator[Part]:
    """A slice that fell has a check of its own. A word has none."""
    for check in gate.checks:
        if not check.passed:
            yield Moved("✗ ", better=False), retold(check.reason)
    if not gate.causes.worse:
        yield from where_lines(gate.causes)


def _worst(gate: GateResult) -> Iterator[Part]:
    evaluation, reference = gate.evaluation, gate.reference
    cases = gate.cases
    if cases and reference:
        suite = evaluation.suite.address
        yield from worst_cases(
            cases,
            lambda query: Inspect(
                suite, query, reference.id, evaluation.id, (cases.by,), gate.within
            ),
        )


def _measures(gate: GateResult) -> Iterator[Part]:
    if gate.reference is None or not gate.levels:
        return
    rows = [
        (
            numbers.title(name),
            numbers.from_to(name, before, after),
            numbers.signed(name, MeasureChange(before, after).change),
        )
        for name, (before, after) in gate.levels.items()
    ]
    yield Table(
        (say("Measure"), f"#{gate.reference.id} → #{gate.evaluation.id}", say("Change")),
        rows,
        small=True,
    )
    yield from changes_table(gate.causes)
