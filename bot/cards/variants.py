"""The card of several runs that came together."""

from bot.cards.card import Bold, Button, Card, Part, Row, button, next_step
from bot.cards.naming import levels, name_of
from bot.commands.requests import Compare, Leaderboard, Show
from bot.metrics.measures import measure
from bot.results.evaluation import Evaluation
from bot.results.variants import Variants


def variants_card(found: Variants) -> Card:
    by = found.evaluations[0].scores.leading[0]
    sign = measure(by).sign
    best, *others = sorted(
        found.evaluations, key=lambda each: -sign * (each.scores.measures[by] or 0)
    )
    body: list[Part] = [
        Row(f"{name_of(each)}: {levels(each.scores)}", _look(each, best))
        for each in (best, *others)
    ]
    warnings = dict.fromkeys(text for each in found.evaluations for text in each.scores.warnings)
    body += [(Bold("Warning: "), text) for text in list(warnings)[:3]]
    saved = "" if best.id else " (not saved)"
    headline = (
        f"{best.suite.title}: {name_of(best)} has the {'highest' if sign > 0 else 'lowest'} {by} "
        f"of {len(others) + 1} "
        f"variants{saved}"
    )
    return Card(
        headline,
        body,
        [("each is tagged with its file's name",)],
        [next_step("Leaderboard", Leaderboard(best.suite.address))] if best.id else [],
    )


def _look(each: Evaluation, best: Evaluation) -> Button:
    if each is best:
        return button("Show", Show(each.id or 0))
    return button("Compare", Compare(each.suite.address, each.id, best.id))
