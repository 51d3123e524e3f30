"""The cards of an alert, and of what follows in its thread."""

from dataclasses import replace

from bot.alerts.news import Announcement, Ending, LostQueries, News
from bot.cards.card import Card, Fold, Mark, Mention, button, read_only
from bot.cards.drift import mark_of, news, traffic_question
from bot.cards.naming import levels
from bot.commands.requests import Adopt, Mute, Show, Take, Trend
from bot.translation import say
from bot.verbs.record.card import standalone_card
from bot.verbs.why.card import explanation_card

_BUTTONS_SHOWN = 2
_BUTTONS_IN_MENU = 4


def announcement_card(announcement: Announcement) -> Card:
    evaluation = announcement.evaluation
    if announcement.ending:
        return _ended(announcement)
    if announcement.lost:
        return _lost_queries(announcement, announcement.lost)
    if announcement.news is News.IS_IT_TRAFFIC:
        headline = say(
            "{suite} may have dropped: {levels}",
            suite=evaluation.suite.title,
            levels=levels(evaluation.scores),
        )
        return Card(headline, [*traffic_question(evaluation)], mark=Mark.BROKEN)
    if announcement.news is News.EVALUATION:
        return read_only(standalone_card(evaluation))
    if announcement.news is News.TAKEN:
        return Card(
            say("Someone is on it"),
            [(*map(Mention, announcement.mentions), say(" took this alert."))],
        )
    if announcement.explanation and announcement.alert:
        found = replace(announcement.explanation, below=announcement.below)
        return _alert(read_only(explanation_card(found)), announcement.alert, announcement)
    if announcement.news is News.ALERT and announcement.alert:
        said = f"{evaluation.suite.title}: {news(evaluation, announcement.below)}"
        return _alert(Card(said, mark=Mark.BAD), announcement.alert, announcement)
    return _follow_up(announcement)


def _lost_queries(announcement: Announcement, lost: LostQueries) -> Card:
    evaluation = announcement.evaluation
    title, number = evaluation.suite.title, evaluation.id
    assert number is not None
    part = say("{number:,} of its {of:,} queries", number=lost.number, of=lost.of)
    risk = say(
        "The judgments of #{number} leave them out, so a fall there would go unseen.", number=number
    )
    if not evaluation.own_judgments:
        restore = button(
            say("Bring back the judgments of #{since}", since=lost.since),
            Adopt(lost.since),
            primary=True,
        )
        headline = say("{title} is no longer scored on {part}", title=title, part=part)
        return Card(headline, [(risk,)], buttons=[restore], mark=Mark.BROKEN)
    advice = say(
        "They serve that run alone, and the suite keeps its own. If the file was cut "
        "short, fix it before the next run. If those queries are meant to go, adopt "
        "it."
    )
    buttons = [
        button(say("Open #{number}", number=number), Show(number), primary=True),
        button(say("Adopt, and drop {number:,}", number=lost.number), Adopt(number)),
    ]
    headline = say("{title} was not scored on {part}", title=title, part=part)
    return Card(headline, [(risk,), (advice,)], buttons=buttons, mark=Mark.BROKEN)


def _alert(card: Card, alert: int, announcement: Announcement) -> Card:
    people = [span for each in announcement.mentions for span in (Mention(each), " ")]
    if announcement.taken_by:
        people = [Mention(announcement.taken_by), say(" is on it.")]
    shown = [each for each in card.buttons if not each.in_menu][:_BUTTONS_SHOWN]
    others = [each for each in card.buttons if each not in shown]
    menu = [*others[:_BUTTONS_IN_MENU], button(say("Mute"), Mute(alert))]
    body = list(card.body)
    if people:
        body.insert(body.index(Fold()) if Fold() in body else len(body), tuple(people))
    return replace(
        card,
        body=body,
        buttons=[
            *shown,
            button(say("I'm on it"), Take(alert)),
            *(replace(each, in_menu=True) for each in menu),
        ],
    )


def _ended(announcement: Announcement) -> Card:
    """It takes the place of the alert, so that nobody who scrolls past takes that for news."""
    evaluation = announcement.evaluation
    title = evaluation.suite.title
    mark = None
    if announcement.ending is Ending.RECOVERED:
        headline, mark = (
            say(
                "Recovered: {title} is back at {levels}",
                title=title,
                levels=levels(evaluation.scores),
            ),
            Mark.GOOD,
        )
    elif announcement.ending is Ending.ACCEPTED:
        headline = say(
            "Accepted: {title} has a new level, {levels}",
            title=title,
            levels=levels(evaluation.scores),
        )
    else:
        headline = say(
            "Withdrawn: what this alert about {title} rested on was deleted or changed", title=title
        )
    was = (
        [(say("It said: {first_said}", first_said=announcement.first_said),)]
        if announcement.first_said
        else []
    )
    trend = button(say("Trend"), Trend(evaluation.suite.address, series=evaluation.series.id))
    return Card(headline, small_print=was, buttons=[trend], mark=mark)


def _follow_up(announcement: Announcement) -> Card:
    evaluation, below = announcement.evaluation, announcement.below
    now = levels(evaluation.scores)
    mark = mark_of(evaluation, below)
    change = news(evaluation, below)
    drift = evaluation.drift
    is_coming_back = drift and drift.episode and drift.episode.nights_back
    match announcement.news:
        case News.RECOVERED:
            headline, mark = say("Recovered: {now}", now=now), Mark.GOOD
        case News.ACCEPTED:
            headline, mark = say("Accepted as the new level: {now}", now=now), None
        case News.UNCHECKED:
            headline, mark = say("Could not be checked, so this stays open: {now}", now=now), None
        case _ if is_coming_back and not below:
            headline, mark = say("Looking better: {change}", change=change), None
        case _:
            headline = say("Still down: {change}", change=change)
    return Card(headline, small_print=[(f"{evaluation.suite.title} #{evaluation.id}",)], mark=mark)
