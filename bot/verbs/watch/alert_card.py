"""The cards of an alert, and of what follows in its thread."""

from dataclasses import replace

from bot.alerts.news import Announcement, Ending, News
from bot.cards.card import Card, Fold, Line, Mark, Mention, button, read_only
from bot.cards.drift import mark_of, news, traffic_question
from bot.cards.naming import levels
from bot.commands.requests import Adopt, Mute, Show, Take, Trend
from bot.translation import say
from bot.verbs.record.card import standalone_card
from bot.verbs.why.card import explanation_card

_BUTTONS_SHOWN = 2
_BUTTONS_IN_MENU = 4


def announcement_card(announcement: Announcement) -> Card:
    return _CARDS.get(announcement.news, _follow_up)(announcement)


def _is_it_traffic(announcement: Announcement) -> Card:
    evaluation = announcement.evaluation
    headline = say(
        "{suite} may have dropped: {levels}",
        suite=evaluation.suite.title,
        levels=levels(evaluation.scores),
    )
    return Card(headline, [*traffic_question(evaluation)], mark=Mark.BROKEN)


def _evaluation(announcement: Announcement) -> Card:
    return read_only(standalone_card(announcement.evaluation))


def _taken(announcement: Announcement) -> Card:
    said: Line = (*map(Mention, announcement.mentions), say(" took this alert."))
    return Card(say("Someone is on it"), [said])


def _what_is_wrong(announcement: Announcement) -> Card:
    evaluation, below = announcement.evaluation, announcement.below
    if announcement.explanation:
        return read_only(explanation_card(replace(announcement.explanation, below=below)))
    return Card(f"{evaluation.suite.title}: {news(evaluation, below)}", mark=Mark.BAD)


def _lost_queries(announcement: Announcement) -> Card:
    evaluation, lost = announcement.evaluation, announcement.lost
    assert lost is not None
    title, number = evaluation.suite.title, evaluation.stored_id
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


def _alert(announcement: Announcement) -> Card:
    if announcement.ending:
        return _ended(announcement, announcement.ending)
    card, alert = _what_is_wrong(announcement), announcement.alert
    assert alert is not None
    people = [span for each in announcement.mentions for span in (Mention(each), " ")]
    if announcement.taken_by:
        people = [Mention(announcement.taken_by), say(" is on it.")]
    shown = [each for each in card.buttons if not each.in_menu][:_BUTTONS_SHOWN]
    others = [each for each in card.buttons if each not in shown]
    menu = [*others[:_BUTTONS_IN_MENU], button(say("Mute"), Mute(alert))]
    body = list(card.body)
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


def _ended(announcement: Announcement, ending: Ending) -> Card:
    """It takes the place of the alert, so that nobody who scrolls past takes that for news."""
    evaluation, first_said = announcement.evaluation, announcement.first_said
    title, now = evaluation.suite.title, levels(evaluation.scores)
    headlines = {
        Ending.RECOVERED: say("Recovered: {title} is back at {levels}", title=title, levels=now),
        Ending.ACCEPTED: say(
            "Accepted: {title} has a new level, {levels}", title=title, levels=now
        ),
        Ending.WITHDRAWN: say(
            "Withdrawn: what this alert about {title} rested on was deleted or changed", title=title
        ),
    }
    mark = Mark.GOOD if ending is Ending.RECOVERED else None
    was = [(say("It said: {first_said}", first_said=first_said),)] if first_said else []
    trend = button(say("Trend"), Trend(evaluation.suite.address, series=evaluation.series.id))
    return Card(headlines[ending], small_print=was, buttons=[trend], mark=mark)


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


_CARDS = {
    News.ALERT: _alert,
    News.EVALUATION: _evaluation,
    News.IS_IT_TRAFFIC: _is_it_traffic,
    News.LOST_QUERIES: _lost_queries,
    News.TAKEN: _taken,
}
