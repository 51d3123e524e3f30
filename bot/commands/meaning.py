"""Picking out of a sentence what evalbot knows, and keeping count of the rest."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from bot.commands import vocabulary as known
from bot.commands.periods import ALL_TIME, UNITS, is_a_period, is_a_weekday, periods_in
from bot.commands.text import fold
from bot.commands.vocabulary import Wish, measure_of, stem, wish_of

_WORD = re.compile(r"""["“][^"”]+["”]|[<>]|[#@*]?\w(?:[\w@./+*:'-]*[\w*])?[%*]?|\*""")
_AMOUNT = re.compile(r"\d*[.,]?\d+(?:%|ms)?")
_BEFORE = frozenset(("before", "sebelum"))
_TWO_ENDS = re.compile(r"(?:between |from |antara )?(.+?) (?:to|and|dan) (.+)")
_BEFORE_A_NUMBER = (
    "evaluation",
    "evaluations",
    "eval",
    "run",
    "runs",
    "number",
    "evaluasi",
    "nomor",
)
_OF_A_LIMIT = known.UNDER | known.OVER | {"than", "lebih"}
_BEFORE_AN_AMOUNT = 3
"""A word such as "below" stands at most so many words before it."""


@dataclass(frozen=True)
class Limit:
    measure: str | None
    amount: float
    is_percent: bool
    is_under: bool


@dataclass(frozen=True)
class Names:
    """What the asker can reach, each by its folded name. These win over any other meaning."""

    suites: Collection[str] = ()
    tags: Mapping[str, str] = field(default_factory=dict)
    scores: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Meaning:
    wishes: list[Wish] = field(default_factory=list)
    suites: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    periods: list[str] = field(default_factory=list)
    measures: list[str] = field(default_factory=list)
    limits: list[Limit] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)
    people: list[str] = field(default_factory=list)
    channel: str | None = None
    note: str | None = None
    unit: str | None = None
    """As in "by week"."""
    how_many: int | None = None
    """As in "the last two"."""
    is_mine: bool = False
    words: list[str] = field(default_factory=list)
    """All of them, folded."""
    rest: list[str] = field(default_factory=list)
    """Those that mean nothing to evalbot, as they were typed."""
    weighty: list[str] = field(default_factory=list)
    """Those of the rest that may be a name or a number, and so would change the answer."""

    @property
    def patterns(self) -> list[str]:
        return [name for name in self.suites if "*" in name]

    @property
    def is_negated(self) -> bool:
        return any(fold(word).casefold() in known.NEGATING for word in self.rest)

    @property
    def is_about_something(self) -> bool:
        return bool(self.suites or self.tags or self.ids or self.periods)

    @property
    def wishes_a_change(self) -> bool:
        return any(wish in known.CHANGES for wish in self.wishes)

    def says(self, *words: str) -> bool:
        """Whether it has any of them."""
        return any(word in self.words for word in words)


def words_in(sentence: str) -> list[str]:
    """As they were typed, with each idiom as one word."""
    plain = re.sub(r"['’]s\b", "", sentence.replace("’", "'"))
    plain = re.sub(r"(?<![\w.])[.](?=\d)", "0.", plain)
    plain = re.sub(r"(?<=\d),(?=\d\d?\s?%)", ".", plain)
    plain = re.sub(r"(?i)(?<=\d) ?(?:%|percent|persen)", "%", plain)
    for idiom, word in known.IDIOMS.items():
        plain = re.sub(idiom, word, plain, flags=re.IGNORECASE)
    return _WORD.findall(plain)


def meaning_of(sentence: str, names: Names = Names()) -> Meaning:
    return _Reader(sentence, names).read()


def _add_once(names: list[str], name: str) -> None:
    if name not in names:
        names.append(name)


class _Reader:
    """Each step takes the words that it understands, and leaves None in their places."""

    def __init__(self, sentence: str, names: Names) -> None:
        self.typed, self.names = words_in(sentence), names
        self.words = [fold(word).casefold() for word in self.typed]
        self.left: list[str | None] = [*self.words]
        is_mine = re.search(known.MINE, sentence.casefold().replace("’", "'")) is not None
        self.found = Meaning(words=self.words, is_mine=is_mine)

    def read(self) -> Meaning:
        self._units()
        self._periods(fewest_words=2)
        self._names()
        self._limits_and_measures()
        self._periods(fewest_words=1)
        self._numbers()
        wishes = {wish_of(word) for _, word in self._unread()}
        self.found.wishes = [wish for wish in Wish if wish in wishes]
        self._the_rest()
        return self.found

    def _unread(self) -> Iterator[tuple[int, str]]:
        return ((place, word) for place, word in enumerate(self.left) if word is not None)

    def _before(self, place: int, steps: int = 1) -> list[str]:
        return self.words[max(0, place - steps) : place]

    def _units(self) -> None:
        for place, word in self._unread():
            day = word.replace("days", "day")
            is_repeated = day != word or not known.EACH.isdisjoint(self._before(place, 2))
            if is_repeated and is_a_weekday(day):
                self.found.unit, self.left[place] = "week", None
                if day not in ("monday", "senin"):  # Nobody but the operator chooses the day.
                    self.found.rest.append(word)
                    self.found.weighty.append(word)
            is_each = word in UNITS and not known.EACH.isdisjoint(self._before(place))
            if is_each or (word in known.FREQUENCIES and not self._is_a_name(word)):
                self.found.unit = UNITS.get(word) or known.FREQUENCIES[word]
                self.left[place] = None

    def _is_a_name(self, word: str) -> bool:
        return word in self.names.suites or word in self.names.tags

    def _periods(self, fewest_words: int) -> None:
        """A name wins over a period of one word, and loses to a longer one."""
        for start, end in list(periods_in([word or "|" for word in self.left])):
            words = [word for word in self.words[start:end] if word != "the"]
            is_an_id = words[0].isdecimal() and len(words) == 1 and self._follows_a_noun(start)
            if len(words) >= fewest_words and not is_an_id and words != [ALL_TIME]:
                self.found.periods += self._as_meant(" ".join(words))
                self.left[start:end] = [None] * (end - start)

    def _as_meant(self, period: str) -> list[str]:
        """In "compare November to December", there are two. "From yesterday" is that day."""
        wishes, ends = {*map(wish_of, self.words)}, _TWO_ENDS.fullmatch(period)
        if Wish.COMPARE in wishes and ends and all(map(is_a_period, ends.groups())):
            return [*ends.groups()]
        first, _, rest = period.partition(" ")
        if first in ("after", "setelah", "sesudah") and not _BEFORE.isdisjoint(self.left):
            self._take(_BEFORE, range(len(self.left)))
            return [f"before {rest}", f"since {rest}"]
        if first in ("from", "dari") and is_a_period(rest) and Wish.TREND not in wishes:
            return [rest]
        return [period]

    def _take(self, words: Collection[str], places: range) -> None:
        for place in places:
            if self.left[place] in words:
                self.left[place] = None

    def _follows_a_noun(self, place: int) -> bool:
        return any(word in _BEFORE_A_NUMBER for word in self._before(place))

    def _names(self) -> None:
        found = self.found
        for place, word in self._unread():
            typed = self.typed[place]
            bare = word.strip('"“”')
            name = bare if self._is_a_name(bare) else stem(bare)
            if name in self.names.suites or "*" in word:
                _add_once(found.suites, name)
            elif name in self.names.tags:
                _add_once(found.tags, self.names.tags[name])
            elif bare != word:
                found.note = typed[1:-1]
            elif re.fullmatch(r"@[UWS][A-Z0-9]+", typed):
                found.people.append(typed[1:])
            elif re.fullmatch(r"#[CG][A-Z0-9]+", typed):
                found.channel = typed[1:]
            else:
                continue
            self.left[place] = None

    def _limits_and_measures(self) -> None:
        found, last = self.found, None
        for place, word in self._unread():
            near = self._before(place, _BEFORE_AN_AMOUNT)
            sides = [each for each in near if each in known.UNDER | known.OVER]
            if name := self.names.scores.get(word) or measure_of(word):
                last = name
                _add_once(found.measures, name)
            elif sides and _AMOUNT.fullmatch(word):
                amount = float(word.rstrip("%ms").replace(",", "."))
                found.limits.append(Limit(last, amount, "%" in word, sides[-1] in known.UNDER))
                self._take(_OF_A_LIMIT, range(place - len(near), place))
            else:
                continue
            self.left[place] = None

    def _numbers(self) -> None:
        found = self.found
        for place, word in self._unread():
            digits = known.NUMBERS.get(word, word).removeprefix("#")
            if not re.fullmatch(r"[1-9][0-9]{0,8}", digits):
                continue
            around = (*self._before(place), *self.words[place + 1 : place + 3])
            if "#" not in word and any(wish_of(each) is Wish.NEWEST for each in around):
                found.how_many = int(digits)
            elif "#" in word or self._follows_a_noun(place) or self._is_beside_a_verb(place):
                found.ids.append(int(digits))
            else:
                continue
            self.left[place] = None

    def _is_beside_a_verb(self, place: int) -> bool:
        """As in "show me 57" or "compare 56 with 57"."""
        verbs = {"show", "open", "compare", "delete", "remove", "share", "tampilkan", "lihat"}
        verbs |= {"bandingkan", "hapus", "bagikan", *known.VERSUS}
        around = (*self._before(place, 3), *self.words[place + 1 : place + 2])
        return self.words[place].isdecimal() and not verbs.isdisjoint(around)

    def _the_rest(self) -> None:
        found = self.found
        for place, word in self._unread():
            typed, before = self.typed[place], self._before(place)
            if wish_of(word) or {word, stem(word)} & (known.FILLING | known.OF_A_NOTE):
                continue
            is_near_a_cue = not known.OF_A_NOTE.isdisjoint(
                self.words[max(0, place - 4) : place + 4]
            )
            if Wish.HISTORY in found.wishes and is_near_a_cue and word not in known.NEGATING:
                found.note = f"{found.note or ''} {typed}".strip()
                continue
            found.rest.append(typed)
            is_a_name = place > 0 and (typed[0].isupper() or before[0] in known.BEFORE_A_NAME)
            if (
                is_a_name
                or word in (*known.NEGATING, *known.NUMBERS, *known.OF_TIME)
                or re.search(r"[\d@#_]", word)
            ):
                found.weighty.append(typed)
