"""The cards of an alert, and of what follows in its thread."""

from dataclasses import replace

from bot.cards import numbers
from bot.cards.card import Bold, Card, Line, button, read_only
from bot.cards.drift import drift_line
from bot.cards.evaluation import evaluation_card, headline
from bot.cards.why import explanation_card
from bot.commands.requests import Adopt, Mute
from bot.phrases import listed
from bot.results.alerts import Announcement, News

_FOLLOW_UPS = {
    News.STILL_BAD: "Still down",
    News.UNCHECKED: "Could not be checked, so this stays open",
    News.RECOVERED: "Recovered",
    News.ACCEPTED: "Accepted",
}


def _follow_up(announcement: Announcement) -> str:
    drift = announcement.evaluation.drift
    back = drift and drift.episode and drift.episode.nights_back
    if announcement.news is News.STILL_BAD and back and not announcement.below:
        return "Looking better"
    return _FOLLOW_UPS[announcement.news]


def announcement_card(announcement: Announcement) -> Card:
    evaluation, below = announcement.evaluation, announcement.below
    floors: list[Line] = [
        (
            Bold("Under its floor: "),
            f"{name} is {numbers.shown(name, value)}, and should be at least "
            f"{numbers.shown(name, floor)}.",
        )
        for name, (value, floor) in below.items()
    ]
    if lost := announcement.lost:
        return Card(
            f"{evaluation.suite.title} is no longer scored on {lost.number:,} of its "
            f"{lost.of:,} queries",
            [
                (
                    f"The judgments of #{evaluation.id} leave them out, so a fall there would "
                    f"go unseen.",
                )
            ],
            buttons=[button(f"Bring back the judgments of #{lost.since}", Adopt(lost.since))],
        )
    if announcement.news is News.EVALUATION:
        return read_only(evaluation_card(evaluation))
    if not (announcement.explanation and announcement.alert):
        drift = [drift_line(evaluation.drift)] if evaluation.drift else []
        return Card(f"{_follow_up(announcement)}. {headline(evaluation)}", [*floors, *drift])
    card = read_only(explanation_card(announcement.explanation))
    if not announcement.explanation.drift.alarming:
        card = replace(
            card,
            headline=f"{evaluation.suite.title} #{evaluation.id} is under its floor for "
            f"{listed([*below])}",
        )
    return replace(
        card,
        body=[*floors, *card.body],
        buttons=[*card.buttons, button("Mute", Mute(announcement.alert))],
    )
