"""The card of a gate."""

from bot.cards.card import Bold, Card, Part
from bot.cards.cases import worst_cases
from bot.cards.evaluation import headline
from bot.results.gate import GateResult


def gate_card(gate: GateResult) -> Card:
    checks = sorted(gate.checks, key=lambda check: check.passed)
    body: list[Part] = [(Bold("pass  " if c.passed else "FAIL  "), c.reason) for c in checks]
    body += worst_cases(gate.cases) if gate.cases else []
    body += [(Bold("Warning: "), warning) for warning in gate.evaluation.scores.warnings]
    if not gate.passed and gate.evaluation.id and not gate.evaluation.series.tag:
        body.append(
            (
                "If this is a pull request's run, give it a tag, such as tag=pr-123. Otherwise "
                "it joins the suite's own history.",
            )
        )

    return Card(f"Gate {'passed' if gate.passed else 'failed'}. {headline(gate.evaluation)}", body)
