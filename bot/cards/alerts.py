"""The cards that the bot posts by itself."""

from dataclasses import replace

from bot.cards import numbers
from bot.cards.card import Bold, Card, Line, Part, Table, Typed, button, card_for, harmless
from bot.cards.evaluation import evaluation_card, headline
from bot.cards.explanation import explanation_card
from bot.cards.standing import standing_line
from bot.commands.requests import Mute, Unwatch
from bot.metrics.drift import FEWEST_NIGHTS
from bot.phrases import counted, listed
from bot.results.alerts import Announcement, Digest, News, Watching, Week

_FOLLOW_UPS = {News.STILL_BAD: "Still down", News.RECOVERED: "Recovered", News.ACCEPTED: "Accepted"}


@card_for.register
def watching_card(watching: Watching) -> Card:
    request = watching.request
    news = ["a drop, with its cause", *["every evaluation"] * request.every]
    news += [f"{name} under {numbers.shown(name, floor)}" for name, floor in request.min]
    body: list[Part] = [(f"I will post: {'; '.join(news)}; and a weekly digest.",)]
    if not watching.has_evaluations:
        body.append((f"It has no evaluations yet. Seeing a drop takes {FEWEST_NIGHTS} before it.",))
    name = "its own suite" if watching.suite.own else watching.suite.name
    stop = button("Stop watching", Unwatch(watching.suite.address))
    return Card(
        f"This channel now watches {name}", body, [("asked for by ", watching.author)], [stop]
    )


def _follow_up(announcement: Announcement) -> str:
    standing = announcement.evaluation.standing
    back = standing and standing.episode and standing.episode.nights_back
    if announcement.news is News.STILL_BAD and back and not announcement.below:
        return "Looking better"
    return _FOLLOW_UPS[announcement.news]


@card_for.register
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
    if announcement.news is News.EVALUATION:
        return harmless(evaluation_card(evaluation))
    if not (announcement.explanation and announcement.alert):
        standing = [standing_line(evaluation.standing)] if evaluation.standing else []
        return Card(f"{_follow_up(announcement)}. {headline(evaluation)}", [*floors, *standing])
    card = harmless(explanation_card(announcement.explanation))
    if not announcement.explanation.standing.alarming:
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


@card_for.register
def digest_card(digest: Digest) -> Card:
    weeks = digest.suites
    down = [w.suite for w in weeks if w.newest and w.newest.standing and w.newest.standing.alarming]
    quiet = [
        week.suite.title + (f" ({week.days_quiet:,} days)" if week.newest else " (never used)")
        for week in weeks
        if week.days_quiet or not week.newest
    ]
    rows = [row for week in weeks for row in _rows(week)]
    body: list[Part] = (
        [Table(("Suite", "Measure", "Level", "In a week", "State"), rows)] if rows else []
    )
    if any(row[3].endswith("*") for row in rows):
        body.append(("* The judgments changed too, which moves scores by itself.",))
    if quiet:
        body.append((Bold("Gone quiet: "), listed(quiet, 20)))
    body += [("For the cause: ", Typed(f"why {suite.address}")) for suite in down[:5]]
    return Card(
        f"Weekly digest: {counted(len(weeks), 'suite')}, {len(down)} down, {len(quiet)} quiet", body
    )


def _rows(week: Week) -> list[tuple[str, ...]]:
    if (now := week.newest) is None:
        return []
    rows: list[tuple[str, ...]] = []
    for name in now.scores.conventions.judged[:2]:
        value, change = now.scores.measures.get(name), ""
        if (
            (then := week.week_ago)
            and value is not None
            and (old := then.scores.measures.get(name)) is not None
        ):
            change = numbers.arrow(name, value - old) + "*" * (then.judgments != now.judgments)
        state = now.standing.state if now.standing else ""
        rows.append(
            (week.suite.title, numbers.title(name), numbers.shown(name, value), change, state)
        )
    return rows
