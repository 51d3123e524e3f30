"""The card of several runs that came together."""

from bot.cards.card import Bold, Button, Card, Part, Row, button, next_step
from bot.cards.naming import levels, name_of
from bot.commands.requests import Compare, Leaderboard, Show
from bot.metrics.direction import Direction
from bot.translation import retold, say
from bot.values.evaluation import Evaluation
from bot.verbs.base.views import card_of
from bot.verbs.upload.result import Variants


@card_of.register
def variants_card(found: Variants) -> Card:
    by = found.evaluations[0].scores.leading[0]
    better = found.evaluations[0].scores.directions.of(by) or Direction.HIGHER
    ranked = sorted(found.evaluations, key=lambda each: -better.gain(each.scores.measures[by] or 0))
    best = ranked[0]
    body: list[Part] = [
        Row(f"{name_of(each)}: {levels(each.scores)}", _look(each, best)) for each in ranked
    ]
    warnings = dict.fromkeys(text for each in found.evaluations for text in each.scores.warnings)
    body += [(Bold(say("Warning: ")), retold(text)) for text in list(warnings)[:3]]
    extreme = say("highest") if better is Direction.HIGHER else say("lowest")
    headline = say(
        "{title}: {name} has the {extreme} {by} of {ranked} variants",
        title=best.suite.title,
        name=name_of(best),
        extreme=extreme,
        by=by,
        ranked=len(ranked),
    )
    buttons = []
    if best.id:
        buttons.append(next_step(say("Leaderboard"), Leaderboard(best.suite.address)))
    else:
        headline += say(" (not saved)")
    return Card(headline, body, [(say("each is tagged with its file's name"),)], buttons)


def _look(each: Evaluation, best: Evaluation) -> Button:
    if each is best:
        return button(say("Show"), Show(each.id or 0))
    return button(say("Compare"), Compare(each.suite.address, each.id, best.id))
