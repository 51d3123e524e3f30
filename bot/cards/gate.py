"""The card of a gate."""

from bot.cards.card import Bold, Card, Part
from bot.cards.evaluation import headline
from bot.results.gate import GateResult


def gate_card(gate: GateResult) -> Card:
    checks = sorted(gate.checks, key=lambda check: check.passed)
    body: list[Part] = [(Bold("pass  " if c.passed else "FAIL  "), c.reason) for c in checks]
    body += [(Bold("Warning: "), warning) for warning in gate.evaluation.scores.warnings]
    if not gate.passed and gate.evaluation.id and not gate.evaluation.series.tag:
        body.append(
            ("It has no tag, so without a baseline the next gate is held to it. Tag builds.",)
        )
    return Card(f"Gate {'passed' if gate.passed else 'failed'}. {headline(gate.evaluation)}", body)
