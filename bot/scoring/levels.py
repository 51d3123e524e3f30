"""Asking where relevance starts, when the grades leave that in doubt."""

from bot.commands.requests import Record
from bot.commands.write import choice
from bot.errors import Question
from bot.metrics.ranking import Judgments
from bot.translation import say


def check_the_level_is_plain(request: Record, judgments: Judgments) -> None:
    """Relevance usually starts at 1. On a scale from 0 to 1, that makes nothing of a 0.9."""
    given = {grade for grades in judgments.values() for grade in grades.values()}
    between = {grade for grade in given if 0 < grade < 1}
    if not between or max(given) > 1:
        return
    raise Question(
        say(
            "Some grades are between 0 and 1, such as {grade:g}. From which grade up is a "
            "document relevant? The suite remembers this level.",
            grade=max(between),
        ),
        [
            choice(say("From {level:g} up", level=level), request, level=level)
            for level in dict.fromkeys([0.5, min(between), 1.0])
        ],
    )
