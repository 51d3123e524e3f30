"""A sentence: finding the command that it stands for. One that would change anything is offered."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import select

from bot.cards.card import Card, Typed
from bot.commands.questions import Wish, measures_in, period_in, window_in, wishes_in, words_in
from bot.commands.requests import (
    Ask,
    Compare,
    Delete,
    Export,
    Help,
    History,
    Leaderboard,
    Rename,
    Status,
    Suites,
    Trend,
    Unwatch,
    Watch,
    Why,
)
from bot.commands.verbs import Request, shown_on
from bot.commands.write import write
from bot.errors import Choice, Question
from bot.store.access import described, find_suite, visible
from bot.store.context import Context
from bot.store.series import LIVE, NEWEST_FIRST
from bot.translation import say
from bot.verbs.base.actions import PEOPLE, action, answer
from bot.verbs.base.json import Answer
from bot.verbs.base.notice import Notice, NoticeJson
from bot.verbs.base.views import card_for, card_of, exit_status_of, json_of
from models import EvaluationRow, SeriesRow, SuiteRow

_MOST_CHOICES = 8
_CHANGES = (Wish.DELETE, Wish.RENAME, Wish.UNWATCH, Wish.WATCH, Wish.EXPORT)
_AN_EVALUATION = re.compile(r"(?i)(?:#|\b(?:evaluation|evaluasi|number|nomor) )(\d+)\b")
_DO_NOT = frozenset(("jangan", "don", "dont", "never"))
_OURS = frozenset(("our", "my", "we", "kita", "kami", "saya"))


@dataclass(frozen=True)
class Understood:
    command: str
    result: object


class ThanksJson(NoticeJson):
    kind: Literal["thanks"]


@dataclass(frozen=True)
class _Known:
    """A suite that the asker can reach."""

    name: str
    address: str
    is_understood: bool
    tags: Sequence[str]


@action(Ask, PEOPLE)
def ask(request: Ask, context: Context) -> Understood | Notice[ThanksJson]:
    words = words_in(request.text)
    suites = _suites(request, context)
    named = [suite for suite in suites if suite.name.casefold() in words]
    known = {tag.casefold(): tag for suite in named or suites for tag in suite.tags}
    tags = list(dict.fromkeys(known[word] for word in words if word in known))
    names = {name.casefold() for name in (*tags, *(suite.name for suite in named))}
    rest = [word for word in words if word not in names]
    wish = _wish(rest, is_about_something=bool(named or tags), tags=len(tags))
    if wish is Wish.THANKS:
        return Notice(ThanksJson(kind="thanks", message=say("You're welcome.")))
    numbered = _AN_EVALUATION.search(request.text)
    if wish is Wish.DELETE and numbered:
        delete = Choice(say("Delete #{id}", id=numbered[1]), f"delete {numbered[1]}")
        raise Question(say("What shall I delete? restore brings it back."), [delete])
    if wish is Wish.HELP:
        meant: Request = Help(next(iter(measures_in(rest)), None))
    elif wish is Wish.SUITES or (wish and not suites):
        meant = Suites()
    elif wish is None:
        raise _not_understood(named or suites)
    else:
        fitting = named or _fitting(suites, tags, wish)
        meant = _about_a_suite(context, wish, fitting, lambda s: _request(wish, s, tags, rest))
    return Understood(_as_typed(meant), answer(shown_on(request.display, meant), context))


def _as_typed(request: Request) -> str:
    return write(request).replace(" suite=", " ", 1)


def _suites(request: Ask, context: Context) -> list[_Known]:
    with context.database.reading() as session:
        tagged = select(SeriesRow.suite_id, SeriesRow.tag).join(
            SuiteRow, SuiteRow.id == SeriesRow.suite_id
        )
        tags: dict[int, list[str]] = defaultdict(list)
        for number, tag in session.execute(
            tagged.where(visible(context.asker), SeriesRow.size > 0)
        ):
            tags[number] += [tag] if tag else []
        rows = session.scalars(select(SuiteRow).where(SuiteRow.id.in_(tags)).order_by(SuiteRow.key))
        found = []
        for row in rows:
            suite = described(row, context.asker)
            is_understood = request.suite in (suite.name, suite.address) and not suite.scratch
            found.append(_Known(suite.name, suite.address, is_understood, tags[row.id]))
        return found


def _wish(words: Sequence[str], is_about_something: bool, tags: int) -> Wish | None:
    wishes = wishes_in(words)
    if is_about_something:
        wishes = [wish for wish in wishes if wish not in (Wish.SUITES, Wish.HELP, Wish.THANKS)]
    if not _DO_NOT.isdisjoint(words):
        wishes = [wish for wish in wishes if wish not in _CHANGES]
    first = next(iter(wishes), None)
    if first in _CHANGES:
        return first
    if not is_about_something and Wish.SUITES in wishes and Wish.LEADERBOARD not in wishes:
        return Wish.SUITES
    if tags == 2 and first not in (Wish.TREND, Wish.HISTORY):
        return Wish.COMPARE
    if (window_in(words) or period_in(words)) and first not in (
        Wish.WHY,
        Wish.LEADERBOARD,
        Wish.THANKS,
    ):
        is_about_now = first is Wish.STATUS and window_in(words) == "2d"
        return Wish.STATUS if is_about_now else Wish.TREND
    if first is None and is_about_something:
        return Wish.STATUS
    if first is None and measures_in(words):
        return Wish.HELP if _OURS.isdisjoint(words) else Wish.STATUS
    return first


def _fitting(suites: Sequence[_Known], tags: Sequence[str], wish: Wish) -> Sequence[_Known]:
    fitting = [suite for suite in suites if {*tags} <= {*suite.tags}]
    if wish is Wish.LEADERBOARD:
        fitting = [suite for suite in fitting if suite.tags] or fitting
    return [suite for suite in fitting if suite.is_understood] or fitting


def _request(wish: Wish, suite: str, tags: Sequence[str], words: Sequence[str]) -> Request:
    tag, measures = next(iter(tags), None), measures_in(words) or None
    match wish:
        case Wish.WATCH:
            return Watch(suite, tag=tag)
        case Wish.EXPORT:
            return Export(suite)
        case Wish.UNWATCH:
            return Unwatch(suite, tag)
        case Wish.RENAME:
            return Rename(suite, words[-1])
        case Wish.LEADERBOARD:
            return Leaderboard(suite, measures)
        case Wish.HISTORY | Wish.DELETE:
            return History(suite, tag=tag)
        case Wish.COMPARE:
            return Compare(suite, measures=measures, tag=tag, against=tags[1] if tags[1:] else None)
        case Wish.TREND:
            return Trend(
                suite,
                window_in(words),
                by=period_in(words),
                measures=measures,
                tags=tuple(tags[:4]),
            )
    return Why(suite, tag) if wish is Wish.WHY or tag else Status(suite)


def _about_a_suite(
    context: Context, wish: Wish, suites: Sequence[_Known], request_for: Callable[[str], Request]
) -> Request:
    if not suites:
        raise _not_understood(suites)
    shown = suites[:_MOST_CHOICES]
    if wish is Wish.DELETE:
        choices = [choice for suite in shown for choice in _deletions(context, suite)]
        raise Question(say("What shall I delete? restore brings it back."), choices)
    if wish is Wish.WATCH:
        choices = [
            Choice(say("Watch {name}", name=each.name), write(request_for(each.address)))
            for each in shown
        ]
        raise Question(say("Shall I tell this channel when it drops?"), choices)
    if wish in _CHANGES:
        commands = [_as_typed(request_for(each.address)) for each in shown]
        raise Question(say("Shall I do this?"), [Choice(each, each) for each in commands])
    if len(suites) == 1:
        return request_for(suites[0].address)
    if wish is Wish.STATUS:
        return Suites()
    choices = [Choice(each.name, write(request_for(each.address))) for each in shown]
    raise Question(say("Which suite do you mean?"), choices)


def _deletions(context: Context, suite: _Known) -> list[Choice]:
    with context.database.reading() as session:
        row = find_suite(session, context.asker, History(suite.address))
        ids = select(EvaluationRow.id).where(EvaluationRow.suite_id == row.id, LIVE)
        newest = session.scalars(ids.order_by(*NEWEST_FIRST).limit(1)).all()
    return [
        *(
            Choice(
                say("Delete #{each}, {name}'s newest", each=each, name=suite.name),
                write(Delete(each)),
            )
            for each in newest
        ),
        Choice(say("Delete all of {name}", name=suite.name), write(Delete(suite=suite.address))),
    ]


def _not_understood(suites: Sequence[_Known]) -> Question:
    choices = [
        Choice(say("How is {name}?", name=each.name), write(Status(each.address)))
        for each in suites[:2]
    ]
    choices += [
        Choice(say("Every suite"), write(Suites())),
        Choice(say("What I can do"), write(Help())),
    ]
    return Question(say("I didn't follow that. Here is what I can show."), choices)


@card_of.register
def understood_card(understood: Understood) -> Card:
    card = card_for(understood.result)
    return replace(
        card, small_print=[*card.small_print, (say("I took that as "), Typed(understood.command))]
    )


@json_of.register
def understood_json(understood: Understood) -> Answer:
    return json_of(understood.result)


@exit_status_of.register
def understood_exit_status(understood: Understood) -> int:
    return exit_status_of(understood.result)
