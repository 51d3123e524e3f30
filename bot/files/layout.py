"""Which column has which role: as stated, as remembered, or as names and contents show."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import polars as pl

from bot.commands.inputs import NO_COLUMN, ROWS, FileKind, Graded, Pairs
from bot.commands.limits import LARGEST_COUNT
from bot.errors import Question
from bot.files.answers import renewed
from bot.files.cells import all_blank, as_ids, as_numbers, as_words, is_blank, refuse_any
from bot.files.columns import BY_NAME, fit, is_field, key, leaf
from bot.files.content import SAMPLE_ROWS, Table, unnamed
from bot.files.header import is_numeric
from bot.files.hints import Answers, Hints, Reading, doubt
from bot.files.roles import Possible, Role, how_it_was_read, next_question, question_about, use_of
from bot.files.source import Source
from bot.metrics.text import DocumentText, Texts
from bot.phrases import clipped, counted, listed, quoted
from bot.translation import say, together

MOST_CHOICES = 24
_MOST_SHOWN = 20
_CLEARLY_MORE = 3
_FRACTION = re.compile(r"[.,]\d*[1-9]|e-")


class Layout:
    """A column is known by its place. Taking one for a role keeps it from the others."""

    def __init__(self, source: Source, table: Table, wanted: FileKind, hints: Hints) -> None:
        self.source, self.table, self.wanted, self.hints = source, table, wanted, hints
        self.names = [name.strip() or unnamed(place) for place, name in enumerate(table.header)]
        self.header_key = hashlib.sha256(repr((wanted.value, self.names)).encode()).hexdigest()[:16]
        self.roles: dict[str, list[int]] = {}
        self.remarks = list(table.remarks)
        self.warnings: list[str] = []
        self.skipped = 0
        self.scale: Graded = ()
        self.texts = Texts()
        self.judged_passages: dict[str, DocumentText] = {}
        """The suite keeps these whole, to match later runs against."""
        self.answers = self._answers()
        self._only = [(self.names.index(name), value) for name, value in self.answers.only]
        for one, other in (("actual", "predicted"), ("relevant", "retrieved")):
            for place in {*self.stated(one)} & {*self.stated(other)}:
                raise source.refusal(
                    say(
                        "{name} would be compared with itself. Name two columns.",
                        name=self.names[place],
                    )
                )
        self.sample = self._sample()
        self._values: dict[int, list[str]] = {}

    def _answers(self) -> Answers:
        before = self.hints.remembered.get(self.header_key) or self._answers_that_fit()
        only = tuple(pair for pair in before.only if not self._tag_names_other_rows(*pair))
        answers = renewed(replace(before, only=only), self.hints, self.wanted, self._name_of)
        rows = ((ROWS, self.table.path),) if self.table.path else ()
        return replace(answers, columns=(*rows, *(p for p in answers.columns if p[0] != ROWS)))

    def _name_of(self, name: str) -> str | None:
        return None if (place := self.find(name)) is None else self.names[place]

    def _answers_that_fit(self) -> Answers:
        """Nested JSON is known by the columns that were named, and not by its whole header."""
        for each in reversed([*self.hints.remembered.values()]):
            names = [name for role, name in each.columns if role != ROWS and name != NO_COLUMN]
            is_its_own = (ROWS, self.table.path) in each.columns or names or each.only
            are_here = None not in map(self.find, names) and dict(each.only).keys() <= {*self.names}
            if self.table.path is not None and is_its_own and are_here:
                return each
        return Answers()

    def _tag_names_other_rows(self, name: str, chosen: str) -> bool:
        """With only=method:bm25 remembered, tag=splade must not get bm25's rows."""
        tag = (self.hints.tag or chosen).casefold()
        if tag == chosen.casefold():
            return False
        place = self.names.index(name)
        columns = (as_words(block[str(place)]) for block in self.table.blocks({place}))
        return any(tag in column.str.to_lowercase() for column in columns)

    def _sample(self) -> pl.DataFrame:
        every = range(len(self.names)) if self._only else None
        for block in self.blocks(every):
            if block.height:
                return block.head(SAMPLE_ROWS)
        if self._only and not self.hints.only:
            self._only = []  # The rows that were once chosen are not in this file.
            return self._sample()
        if self._only:
            place, value = self._only[0]
            raise self.source.refusal(
                say(
                    "No row has {value} under {names}.",
                    value=quoted(value),
                    names=self.names[place],
                )
            )
        raise self.source.refusal(
            say("It has a header and no rows.") if self.names else say("It is empty.")
        )

    def find(self, name: str) -> int | None:
        if (whole := self.table.aliases.get(name, name)) in self.names:
            return self.names.index(whole)
        alike = (key(name), f"column{name}")
        return next((place for place, each in enumerate(self.names) if key(each) in alike), None)

    def find_leaf(self, name: str) -> int | None:
        """Also as the last part of a dotted name."""
        nested = (place for place, each in enumerate(self.names) if key(leaf(each)) == key(name))
        return next(nested, None) if (found := self.find(name)) is None else found

    def blocks(self, places: Collection[int] | None) -> Iterator[pl.DataFrame]:
        for block in self.table.blocks(places and {*places, *(place for place, _ in self._only)}):
            for place, value in self._only:
                block = block.filter(as_words(block[str(place)]) == value)
            yield block

    def rows(self, *places: int, also: Collection[int] = ()) -> Iterator[pl.DataFrame]:
        """Without the rows that are empty in all of `places`."""
        for block in self.blocks({*places, *also}):
            if not self.table.is_clean and is_blank(block[str(places[0])]).any():
                block = block.filter(~all_blank(block, places))
            if block.height:
                yield block

    def filled_rows(self, *places: int, also: Collection[int] = ()) -> Iterator[pl.DataFrame]:
        """Like `rows`, for columns that can't be done without: it gives a block, or refuses."""
        is_blank_throughout = True
        for block in self.rows(*places, also=also):
            is_blank_throughout = False
            yield block
        if is_blank_throughout:
            names = listed([self.names[place] for place in dict.fromkeys(places)], 8)
            raise self.source.refusal(say("Every row is blank under {names}.", names=names))

    def ids(self, rows: pl.DataFrame, place: int, what: str) -> pl.Series:
        return as_ids(self.source, rows, rows[str(place)], what)

    def numbers(self, rows: pl.DataFrame, place: int, what: str) -> pl.Series:
        return as_numbers(self.source, rows, rows[str(place)], what, self.table.decimal_comma)

    def counts(self, rows: pl.DataFrame, place: int) -> pl.Series:
        name = self.names[place]
        numbers = self.numbers(rows, place, name)
        is_no_count = (numbers < 0) | (numbers != numbers.floor()) | (numbers > LARGEST_COUNT)
        cause = say("{name} is a count: a whole number, from 0 up.", name=name)
        refuse_any(self.source, rows, is_no_count, cause)
        return numbers

    def column(self, place: int) -> pl.Series:
        return self.sample[str(place)]

    def holds_lists(self, place: int) -> bool:
        return self.column(place).dtype == pl.List

    def values(self, place: int) -> list[str]:
        """The sample's cells that are not blank, as text. A list gives each of its entries."""
        if place not in self._values:
            cells = self.column(place)
            if self.holds_lists(place):
                cells = cells.list.head(50).explode()
            self._values[place] = [cell for cell in as_words(cells) if cell]
        return self._values[place]

    def distinct(self, place: int) -> set[str]:
        return {*self.values(place)}

    def has_repeats(self, place: int) -> bool:
        return len(self.distinct(place)) < len(self.values(place))

    def has_fractions(self, place: int) -> bool:
        return any(map(_FRACTION.search, self.distinct(place)))

    def is_one_for_each(self, place: int, other: int) -> bool:
        """Whether rows that agree in the other column have one value in this one."""
        pairs = pl.DataFrame(
            {"key": as_words(self.column(other)), "cell": as_words(self.column(place))}
        )
        return not self.holds_lists(place) and pairs.n_unique() == pairs["key"].n_unique()

    def is_numeric(self, place: int) -> bool:
        values = self.values(place)[:200]
        return bool(values) and 10 * sum(map(is_numeric, values)) >= 9 * len(values)

    def free(self, *besides: int | None) -> list[int]:
        """The columns that have no role yet, less an index of the rows and nameless empty ones."""
        taken = {*besides, *(place for places in self.roles.values() for place in places)}
        taken |= {place for role, _ in self.answers.columns for place in self.stated(role)}
        return [place for place in self._usable if place not in taken]

    @cached_property
    def _usable(self) -> list[int]:
        filled = (p for p, name in enumerate(self.names) if self.values(p) or is_field(name))
        return [place for place in filled if not self._is_index(place)]

    def _is_index(self, place: int) -> bool:
        name = self.table.header[place].strip().lower()
        is_nameless = name in ("", "index", "no", "no.", "#") or name.startswith(
            ("unnamed:", "__index")
        )
        return (
            is_nameless
            and len(self.names) > 2
            and self.is_numeric(place)
            and not self.has_repeats(place)
        )

    def is_stated(self, *roles: str) -> bool:
        return any(role in roles for role, _ in self.answers.columns)

    def stated(self, role: str) -> list[int]:
        found = (self.find(name) for each, name in self.answers.columns if each == role)
        return list(dict.fromkeys(place for place in found if place is not None))

    def stated_or(self, role: str, guesses: list[int]) -> list[int]:
        return self.stated(role) if self.is_stated(role) else guesses

    def named(self, role: str, among: Iterable[int] | None = None) -> list[int]:
        """The free columns whose names suggest a role, the likeliest first."""
        fits = {p: fit(role, self.names[p]) for p in (self.free() if among is None else among)}
        return sorted((place for place in fits if fits[place]), key=lambda place: -fits[place])

    def is_sure(self, role: str, place: int) -> bool:
        return fit(role, self.names[place]) >= BY_NAME

    def take(self, role: str, *places: int) -> None:
        for place in places:
            if self.names.count(self.names[place]) > 1:
                raise self.source.refusal(
                    say(
                        "Two columns are called {names}. Keep one.", names=quoted(self.names[place])
                    )
                )
        self.roles[role] = list(places)

    def remember(self, role: str, *places: int) -> None:
        """As if it had been stated, so that the suite reads its next such table in the same way."""
        told = (*self.answers.columns, *self.pairs(role, *places))
        self.answers = replace(self.answers, columns=told)

    def pick(self, role: str, candidates: Sequence[int]) -> int | None:
        """Takes the one likeliest column, if there is any."""
        readings = [Possible(((role, place),)) for place in self.likeliest(role, candidates)]
        return self.choose(readings).place(role) if readings else None

    def choose(self, readings: Sequence[Possible]) -> Possible:
        """Takes the only reading. With several, or a guess, it asks about one role."""
        first = readings[0]
        if len(readings) > 1 or first.guessed:
            answers = next_question(readings)
            choices = [self._choice(answer) for answer in answers]
            raise self.ask(question_about(answers[0][0][0]), choices)
        for role, place in first.roles:
            if place is not None:
                self.take(role, place)
        return first

    def _choice(self, answer: Sequence[Role]) -> tuple[str, Pairs]:
        pairs = [(role, NO_COLUMN if p is None else self.names[p]) for role, p in answer]
        asked = say("None") if answer[0][1] is None else pairs[0][1]
        others = [
            use_of(role, [self.names[p]], self.wanted) for role, p in answer[1:] if p is not None
        ]
        label = say("{name}, with {others}", name=asked, others=together(others))
        return label if others else asked, tuple(pairs)

    def likeliest(
        self, role: str, candidates: Sequence[int], matches: Callable[[int], int] | None = None
    ) -> list[int]:
        """The column that was stated, or the candidate that stands out, or those in doubt. The
        first is the likeliest by name, and `matches` counts a column's IDs that are judged."""
        if self.is_stated(role):
            return self.stated(role)[:1]
        if len(candidates) < 2:
            return [*candidates]
        counts = {place: matches(place) if matches else 0 for place in candidates}
        best, second, *_ = by_count = sorted(candidates, key=lambda place: -counts[place])
        if counts[best] and counts[best] > counts[second]:
            is_clear = best == candidates[0] or counts[best] >= _CLEARLY_MORE * counts[second]
            return [best] if is_clear else [place for place in by_count if counts[place]]
        level = [place for place in candidates if counts[place] == counts[best]]
        fits = [fit(role, self.names[place]) for place in level]
        are_copies = all(self.values(place) == self.values(best) for place in level)
        return level[:1] if self.is_sure(role, best) or fits[0] > fits[1] or are_copies else level

    def pairs(self, role: str, *places: int) -> Pairs:
        return tuple((role, self.names[place]) for place in places) or ((role, NO_COLUMN),)

    def ask(self, question: str, readings: Sequence[tuple[str, Pairs]]) -> Question:
        options = [
            (label, {"columns": (*self.hints.given.columns, *pairs)}) for label, pairs in readings
        ]
        return self.ask_for(
            say("{question} To say it outright, add columns=ROLE:NAME,…", question=question),
            options,
        )

    def ask_for(self, question: str, readings: Sequence[tuple[str, Mapping[str, Any]]]) -> Question:
        shown = {
            name: [clipped(v, 30) for v in list(dict.fromkeys(self.values(p)))[:3]]
            for p, name in enumerate(self.names[:_MOST_SHOWN])
        }
        return doubt(self.source.about(question), readings[:MOST_CHOICES], shown)

    def reading(self) -> Reading:
        columns = tuple(
            pair
            for role, places in self.roles.items()
            for pair in self.pairs(role, *places)
            if places
        )
        used = {name for _, name in columns} | {self.names[place] for place, _ in self._only}
        ignored = tuple(
            name
            for place, name in enumerate(self.names)
            if name not in used and not self.table.format and not self._is_index(place)
        )
        names = {role: [self.names[p] for p in places] for role, places in self.roles.items()}
        sentences = [how_it_was_read(self.table.format, names, self.wanted)]
        sentences += dict.fromkeys(self.remarks)
        sentences += [
            say("Only rows whose {names} is {value}.", names=self.names[place], value=value)
            for place, value in self._only
        ]
        if ignored:
            sentences.append(say("Ignored: {ignored}.", ignored=listed(ignored, 6)))
        if self.skipped:
            sentences.append(self._skipped())
        only = tuple(("only", name) for name, _ in self.hints.only if self._only)
        return Reading(
            self.source.name,
            together(sentences, " "),
            columns + only,
            ignored,
            self.skipped,
            tuple(dict.fromkeys(self.warnings)),
            self.header_key,
            self.answers,
            self.scale,
            self.texts | Texts(documents=self.judged_passages),
            self.source.passages,
        )

    def _skipped(self) -> str:
        rows = counted(self.skipped, "row", "rows")
        if self.wanted is FileKind.JUDGMENTS:
            return say("Skipped {rows} with no grade.", rows=rows)
        return say("Skipped {rows} with no result.", rows=rows)
