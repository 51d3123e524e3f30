"""Answering a sentence. What would change anything is only offered, and no word is dropped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlalchemy.orm import Session

from bot.commands.fields import split
from bot.commands.meaning import Meaning, meaning_of, words_in
from bot.commands.options import OPTIONS
from bot.commands.patterns import EVERY_SUITE, is_a_pattern
from bot.commands.periods import Days
from bot.commands.requests import (
    LAST,
    VERBS,
    Ask,
    Compare,
    Dated,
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
from bot.commands.text import Text
from bot.commands.typos import typos_of_name
from bot.commands.unread import Unread
from bot.commands.verbs import Request, shown_on, with_options
from bot.commands.vocabulary import CHANGES, FILLING, LOWEST, NEGATING, Wish, is_known
from bot.commands.write import as_people_type, write
from bot.errors import Choice, Question
from bot.phrases import listed, quoted
from bot.store.context import Context
from bot.store.window import window_between
from bot.translation import say
from bot.verbs.ask.choosing import Chooser
from bot.verbs.ask.known import (
    KnownSuite,
    extreme,
    known_suites,
    names_of,
    newest_rows,
    noted,
    slice_among,
)
from bot.verbs.ask.result import Understood
from bot.verbs.base.actions import ANYONE, action, answer
from bot.verbs.base.download import Download
from bot.verbs.base.notice import Notice, NoticeJson

_SINCE = ("since", "after", "sejak", "setelah")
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
            if sentence.only_thanks:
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
    may_be_a_note = not (meaning.periods or meaning.ids or {*meaning.wishes} & {*CHANGES})
    row = noted(session, named or suites, words) if may_be_a_note else None
    if row is None:
        return meaning
    if meaning.wishes[:1] in ([Wish.HISTORY], []) and len(words) == len(meaning.rest):
        return replace(meaning, wishes=[Wish.HISTORY], note=" ".join(words), rest=[], weighty=[])
    [suite] = [each.name.casefold() for each in suites if each.id == row.suite_id]
    day = context.local(row.at).date()
    if len(words) < len(meaning.rest):
        period, wishes = f"since {day}", [Wish.TREND]
    else:
        period, wishes = str(day), [Wish.WHY]
    return replace(meaning, suites=[suite], periods=[period], wishes=wishes, rest=[], weighty=[])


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
        fields = split(Text.of(asked.text))
        words = fields.text.only(fields.loose).typed
        options = Unread(fields, asked.suite, files=False).options([*OPTIONS])
        words += f" {options.pop('suite', '')}"
        names = names_of(suites, [word.casefold() for word in words_in(words)])
        meaning = _with_its_note(session, context, meaning_of(words, names), suites)
        return cls(session, context, asked, suites, meaning, options)

    @property
    def only_thanks(self) -> bool:
        return self.meaning.wishes == [Wish.THANKS] and not self._is_about_something

    @property
    def _is_about_something(self) -> bool:
        meaning = self.meaning
        return bool(meaning.suites or meaning.tags or meaning.ids or meaning.periods)

    def request(self) -> tuple[Request, list[str]]:
        """Also the words that it leaves out. Raises a question if those might matter."""
        meaning, named = self.meaning, self._named()
        if topic := self._help():
            return topic, meaning.rest
        self._check_for_a_typo()
        candidates = named or self._fitting()
        within = None
        if len(candidates) == 1:
            within = slice_among(self.session, candidates[0], meaning.rest[:_MOST_TRIED_AS_SLICES])
        chooser = Chooser(meaning, self.context.now.date(), within)
        if not (meaning.wishes or meaning.measures or meaning.people or self._is_about_something):
            raise self._not_understood()
        kind = chooser.kind(candidates)
        requests, unused = self._requests(chooser, kind, named, candidates)
        rest = [word for word in meaning.rest if word != within]
        if kind is Rename:
            rest = rest[:-1]
        # With no suite named, any word may be one's name. In a search, it may be a person's.
        all_matter = not (named or meaning.tags or meaning.ids) or kind is History
        filling = FILLING - {*meaning.suites, *meaning.tags}
        is_a_bare_command = meaning.words[0] in VERBS and filling.isdisjoint(meaning.words[1:])
        all_matter = all_matter or is_a_bare_command
        if meaning.is_negated and {*meaning.wishes} & {*CHANGES}:
            rest = [word for word in rest if word.casefold() not in NEGATING]
        unused += [word for word in rest if all_matter or word in meaning.weighty]
        if meaning.channel and not requests[0].is_shareable:
            unused.append(f"#{meaning.channel}")
        elif Wish.SHARE in meaning.wishes or meaning.channel:
            requests = [Share(each, channel=meaning.channel) for each in requests]
        if unused or len(requests) > 1 or not _only_reads(requests[0]):
            raise self._question(requests, unused)
        return requests[0], rest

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

    def _help(self) -> Help | None:
        meaning = self.meaning
        asks_what_it_means = Wish.HELP in meaning.wishes or {
            "mean",
            "difference",
            "beda",
            "bedanya",
        } & {*meaning.words}
        is_ours = not {"our", "my", "we", "kita", "kami"}.isdisjoint(meaning.words)
        asks_of_a_measure = bool(meaning.measures) and not (meaning.wishes or is_ours)
        asks_of_a_measure = asks_of_a_measure and not (
            meaning.limits or meaning.unit or meaning.rest
        )
        if self._is_about_something or not (asks_what_it_means or asks_of_a_measure):
            return None
        verbs = [wish.name.lower() for wish in meaning.wishes if wish in _WITH_HELP]
        return Help("_and_".join(meaning.measures or verbs[:1]) or None)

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

    def _requests(
        self,
        chooser: Chooser,
        kind: type[Request],
        named: Sequence[KnownSuite],
        candidates: Sequence[KnownSuite],
    ) -> tuple[list[Request], list[str]]:
        """One for each suite that it may be about, and what none of them has a place for."""
        meaning = self.meaning
        is_of_all = kind is Status and (len(candidates) != 1 or Wish.REPORT in meaning.wishes)
        is_of_all = is_of_all or (kind is Watch and Wish.REPORT in meaning.wishes)
        is_of_all = is_of_all or kind is Undo or (kind in (History, Export) and len(candidates) > 1)
        is_their_last = kind in (Show, Delete) and not (self._is_about_something or chooser.slice)
        groups: list[Sequence[KnownSuite]] = [[each] for each in candidates[:_MOST_CHOICES]]
        if meaning.suites or meaning.ids or is_of_all or is_their_last:
            groups = [named]
        if not groups:
            return [Suites()], []
        requests: list[Request] = []
        for group in groups:
            stand_in = EVERY_SUITE if kind in (Watch, History, Export) else self.asked.suite
            needs_a_name = not (group or meaning.suites) and kind not in (Status, Show, Delete)
            own = (
                [KnownSuite(0, "", stand_in, False, (), (), None, None)] if needs_a_name else group
            )
            request, unused = chooser.request(kind, own)
            requests += self._completed(chooser, with_options(request, self.options), group)
        return requests, unused

    def _completed(
        self, chooser: Chooser, request: Request, suites: Sequence[KnownSuite]
    ) -> list[Request]:
        """With the evaluations that "the last one" and "the last two" stand for."""
        tag, how_many = next(iter(self.meaning.tags), None), self.meaning.how_many
        if isinstance(request, Show | Delete) and not (request.id or request.suite):
            return [replace(request, id=LAST)]
        window = window_between(chooser.days or Days(), self.context.now)
        if isinstance(request, Show) and chooser.asks_for_an_extreme(suites):
            is_lowest = not LOWEST.isdisjoint(self.meaning.words)
            name = next(iter(request.measures or ()), None)
            if found := extreme(self.session, suites[0], name, window, is_lowest):
                return [Show(found[0], measures=(found[1],))]
        newest = []
        if suites and (how_many or isinstance(request, Delete)):
            newest = newest_rows(self.session, suites[0], how_many or 1, tag, window)
        if isinstance(request, Delete) and not request.id:
            whole = [] if window.is_given and newest else [request]
            return [*(Delete(each.id) for each in newest), *whole]
        if isinstance(request, Compare) and len(newest) == 2:
            return [replace(request, tag=None, before=newest[0].id, after=newest[1].id)]
        if isinstance(request, Dated) and newest:
            until = request.period or request.until
            return [replace(request, period=None, until=until, since=newest[0].at.isoformat())]
        if request == Status():
            return [Suites()]
        return [request]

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


_WITH_HELP = (
    *(Wish.DELETE, Wish.RENAME, Wish.UNWATCH, Wish.WATCH, Wish.SHARE, Wish.EXPORT),
    *(Wish.COMPARE, Wish.TREND, Wish.HISTORY),
)
"""Each is named after its verb."""


def _only_reads(request: Request) -> bool:
    return request.is_shareable or not request.acts
