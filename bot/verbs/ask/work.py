"""Answering a sentence. What would change anything is only offered, and no word is dropped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlalchemy.orm import Session

from bot.commands.meaning import Meaning, meaning_of, words_in
from bot.commands.parse import words_and_options
from bot.commands.patterns import is_a_pattern
from bot.commands.requests import (
    VERBS,
    Ask,
    Delete,
    Export,
    Help,
    History,
    Rename,
    Share,
    Show,
    Status,
    Suites,
    Undo,
    Watch,
)
from bot.commands.typos import typos_of_name
from bot.commands.verbs import Request, shown_on, with_options
from bot.commands.vocabulary import FILLING, NEGATING, Wish, is_known
from bot.commands.write import as_people_type, write
from bot.errors import Choice, Question
from bot.phrases import listed, quoted
from bot.store.context import Context
from bot.translation import say
from bot.verbs.ask.choosing import Kind, Said, kind_for
from bot.verbs.ask.known import (
    KnownSuite,
    known_suites,
    names_of,
    noted,
    slice_among,
)
from bot.verbs.ask.offering import request_for
from bot.verbs.ask.pointing import with_evaluations
from bot.verbs.ask.result import Understood
from bot.verbs.base.actions import ANYONE, action, answer
from bot.verbs.base.download import Download
from bot.verbs.base.notice import Notice, NoticeJson

_SINCE = ("since", "after", "sejak", "setelah")
_OF_A_DEFINITION = ("mean", "difference", "beda", "bedanya")
_OURS = ("our", "my", "we", "kita", "kami")
_WITH_HELP = (
    *(Wish.DELETE, Wish.RENAME, Wish.UNWATCH, Wish.WATCH, Wish.SHARE, Wish.EXPORT),
    *(Wish.COMPARE, Wish.TREND, Wish.HISTORY),
)
"""Each is named after its verb."""
_MOST_CHOICES = 8
_MOST_TRIED_AS_SLICES = 3


class ThanksJson(NoticeJson):
    kind: Literal["thanks"]


@action(Ask, ANYONE)
def ask(request: Ask, context: Context) -> object:
    with context.database.reading() as session:
        suites = known_suites(session, context, request.suite)
        if request.command and _names_what_exists(request.command, request.suite, suites):
            meant, left_out = request.command, list[str]()
        else:
            sentence = _Sentence.of(session, context, request, suites)
            if sentence.meaning.wishes == [Wish.THANKS] and not sentence.meaning.is_about_something:
                return Notice(ThanksJson(kind="thanks", message=say("You're welcome.")))
            meant, left_out = sentence.request()
    result = answer(shown_on(request.display, meant), context)
    if meant is request.command or isinstance(result, Download):
        return result
    return Understood(meant, result, tuple(left_out))


def _names_what_exists(command: Request, understood: str, suites: Sequence[KnownSuite]) -> bool:
    name = getattr(command, "suite", understood).casefold()
    tags = {getattr(command, field, None) or "" for field in ("tag", "against")}
    named = [each for each in suites if name in (each.name.casefold(), each.address.casefold())]
    names = {each.name.casefold() for each in suites} | FILLING
    tags = {tag for tag in tags if is_known(tag) or tag.casefold() in names}
    return is_a_pattern(name) or any(tags <= {*each.tags} for each in named)


def _with_its_note(
    session: Session, context: Context, meaning: Meaning, suites: Sequence[KnownSuite]
) -> Meaning:
    """Words that mean nothing else may be a note's, and so stand for its suite and its day."""
    words = [word for word in meaning.rest if word.casefold() not in _SINCE]
    named = [each for each in suites if each.name.casefold() in meaning.suites]
    may_be_a_note = not (meaning.periods or meaning.ids or meaning.wishes_a_change)
    row = noted(session, named or suites, words) if may_be_a_note else None
    if row is None:
        return meaning
    if meaning.wishes[:1] in ([Wish.HISTORY], []) and len(words) == len(meaning.rest):
        return replace(meaning, wishes=[Wish.HISTORY], note=" ".join(words), rest=[], weighty=[])
    [suite] = [each.name.casefold() for each in suites if each.id == row.suite_id]
    day = context.local(row.at).date()
    if len(words) < len(meaning.rest):
        periods, wishes = [f"since {day}"], [Wish.TREND]
    elif Wish.WHY in meaning.wishes:
        periods, wishes = [str(day)], [Wish.WHY]
    else:  # What it did shows only beside what came before it.
        periods, wishes = [f"before {day}", f"since {day}"], [Wish.COMPARE]
    return replace(meaning, suites=[suite], periods=periods, wishes=wishes, rest=[], weighty=[])


@dataclass(frozen=True)
class _Sentence:
    session: Session
    context: Context
    asked: Ask
    suites: Sequence[KnownSuite]
    meaning: Meaning
    options: dict[str, Any]

    @classmethod
    def of(
        cls, session: Session, context: Context, asked: Ask, suites: Sequence[KnownSuite]
    ) -> "_Sentence":
        words, options = words_and_options(asked.text)
        words += f" {options.pop('suite', '')}"
        names = names_of(suites, [word.casefold() for word in words_in(words)])
        meaning = _with_its_note(session, context, meaning_of(words, names), suites)
        return cls(session, context, asked, suites, meaning, options)

    def request(self) -> tuple[Request, list[str]]:
        """Also the words that it leaves out. Raises a question if those might matter."""
        meaning = self.meaning
        if topic := _help(meaning):
            return topic, meaning.rest
        self._check_for_a_typo()
        if not (meaning.wishes or meaning.measures or meaning.people or meaning.is_about_something):
            raise self._not_understood()
        suites = self._named or self._fitting()
        within = slice_among(self.session, suites, meaning.rest[:_MOST_TRIED_AS_SLICES])
        said = Said(meaning, suites, within, self.context.now.date())
        kind = kind_for(said)
        requests, unused = self._requests(kind, said)
        left_out = _left_out(kind, said)
        unused += [word for word in left_out if self._may_matter(word, kind)]
        if meaning.channel and not requests[0].is_shareable:
            unused.append(f"#{meaning.channel}")
        elif Wish.SHARE in meaning.wishes or meaning.channel:
            requests = [Share(each, channel=meaning.channel) for each in requests]
        if unused or len(requests) > 1 or not _only_reads(requests[0]):
            raise self._question(requests, unused)
        return requests[0], left_out

    def _may_matter(self, word: str, kind: Kind) -> bool:
        """With no suite named, any word may be one's name. In a search, it may be a person's."""
        meaning = self.meaning
        names_nothing = not (self._named or meaning.tags or meaning.ids)
        filling = FILLING - {*meaning.suites, *meaning.tags}
        is_a_bare_command = meaning.words[0] in VERBS and filling.isdisjoint(meaning.words[1:])
        return word in meaning.weighty or names_nothing or kind is History or is_a_bare_command

    @property
    def _named(self) -> list[KnownSuite]:
        by_name = {each.name.casefold(): each for each in self.suites}
        return [by_name[name] for name in self.meaning.suites if name in by_name]

    def _fitting(self) -> list[KnownSuite]:
        """Those that it can be about, though it names none."""
        fitting = [each for each in self.suites if {*self.meaning.tags} <= {*each.tags}]
        fitting = [each for each in fitting if each.main or each.tags] or fitting
        if Wish.LEADERBOARD in self.meaning.wishes:
            fitting = [each for each in fitting if each.tags] or fitting
        return [each for each in fitting if each.is_understood] or fitting

    def _check_for_a_typo(self) -> None:
        names = [each.name for each in self.suites]
        for word in self.meaning.rest:
            meant = typos_of_name(word, names)
            if meant and not self.meaning.suites:
                text = self.asked.text
                raise Question(
                    say("There is no suite named {suite}. Did you mean this?", suite=quoted(word)),
                    [Choice(name, text.replace(word, name, 1)) for name in meant],
                )

    def _requests(self, kind: Kind, said: Said) -> tuple[list[Request], list[str]]:
        """One for each suite that it may be about, and what none of them has a place for."""
        groups = [[each] for each in said.suites[:_MOST_CHOICES]]
        if _needs_no_choice_of_suite(kind, said):
            groups = [self._named]
        requests: list[Request] = []
        unused: list[str] = []
        for group in groups:
            of_group = replace(said, suites=group)
            request, unused = request_for(kind, of_group, self.asked.suite)
            request = with_options(request, self.options)
            requests += with_evaluations(self.session, request, of_group, self.context.now)
        return requests or [Suites()], unused

    def _question(self, requests: Sequence[Request], unused: Sequence[str]) -> Question:
        choices = [Choice(self._label(each, len(requests)), write(each)) for each in requests]
        if unused:
            words = listed([quoted(each) for each in unused])
            said = say("I could not use {words}. Without that, I can do this:", words=words)
        elif isinstance(requests[0], Delete):
            said = say("What shall I delete? restore brings it back.")
        elif _only_reads(requests[0]):
            said = say("Which suite do you mean?")
        else:
            said = say("Shall I do this?")
        return Question(said, choices)

    def _label(self, request: Request, among: int) -> str:
        names = {each.address: each.name for each in self.suites}
        name = names.get(getattr(request, "suite", ""))
        is_only_a_name = among > 1 and _only_reads(request)
        return name if name and is_only_a_name else as_people_type(request)

    def _not_understood(self) -> Question:
        choices = [
            Choice(say("How is {name}?", name=each.name), write(Status(each.address)))
            for each in self.suites[:2]
        ]
        choices += [
            Choice(say("Every suite"), write(Suites())),
            Choice(say("What I can do"), write(Help())),
        ]
        return Question(say("I didn't follow that. Here is what I can show."), choices)


def _help(meaning: Meaning) -> Help | None:
    asks_what_it_means = Wish.HELP in meaning.wishes or meaning.says(*_OF_A_DEFINITION)
    says_more = meaning.wishes or meaning.limits or meaning.unit or meaning.rest
    is_only_a_measure = meaning.measures and not (says_more or meaning.says(*_OURS))
    if meaning.is_about_something or not (asks_what_it_means or is_only_a_measure):
        return None
    verbs = [wish.name.lower() for wish in meaning.wishes if wish in _WITH_HELP]
    return Help("_and_".join(meaning.measures or verbs[:1]) or None)


def _left_out(kind: Kind, said: Said) -> list[str]:
    meaning = said.meaning
    rest = [word for word in meaning.rest if word != said.slice]
    if kind is Rename:  # The last is the new name.
        rest = rest[:-1]
    if meaning.wishes_a_change:  # A "don't" has had its effect.
        rest = [word for word in rest if word.casefold() not in NEGATING]
    return rest


def _needs_no_choice_of_suite(kind: Kind, said: Said) -> bool:
    meaning, wants_a_report = said.meaning, Wish.REPORT in said.meaning.wishes
    is_of_all = (
        (kind is Status and (wants_a_report or len(said.suites) != 1))
        or (kind is Watch and wants_a_report)
        or (kind in (History, Export) and len(said.suites) > 1)
    )
    is_their_last = kind in (Show, Delete) and not (meaning.is_about_something or said.slice)
    return bool(meaning.suites or meaning.ids) or is_of_all or is_their_last or kind is Undo


def _only_reads(request: Request) -> bool:
    return request.is_shareable or not request.acts
