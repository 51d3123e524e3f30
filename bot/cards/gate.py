"""The card of a gate."""

from bot.cards.card import Bold, Card, Mark, Moved, Part, next_step
from bot.cards.cases import worst_cases
from bot.cards.evaluation import levels, name_of
from bot.commands.requests import Compare
from bot.results.gate import GateResult


def gate_card(gate: GateResult) -> Card:
    evaluation, reference = gate.evaluation, gate.reference
    failed = [check for check in gate.checks if not check.passed]
    passed: list[Part] = [("✓ ", check.reason) for check in gate.checks if check.passed]
    body: list[Part] = [(Moved("✗ ", better=False), check.reason) for check in failed] or passed
    body += worst_cases(gate.cases) if gate.cases else []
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
        passed if failed else [],
    )
