"""What is left to read of a command. The grammar takes each option and word out as it goes."""

import re
from collections.abc import Collection
from typing import Any

from bot.commands.fields import Fields
from bot.commands.inputs import INPUT_FILES, PastedTable
from bot.commands.matrix import find_matrix
from bot.commands.option_readers import Misspelt
from bot.commands.options import read_option
from bot.commands.readings import Readings
from bot.commands.recording import marked_ranking
from bot.commands.text import Span, unquote
from bot.commands.typos import Typo
from bot.errors import Forbidden, Refusal
from bot.translation import say

FILE_OPTIONS = (*INPUT_FILES, "file")


class Unread:
    def __init__(
        self, fields: Fields, suite: str, files: bool, table: PastedTable | None = None
    ) -> None:
        self.table = table
        self.fields, self.text, self.default_suite = fields, fields.text, suite
        given = fields.options.get("judgments")
        self.is_unjudged = given is not None and self.folded(given) == "none"
        if self.is_unjudged:
            del fields.options["judgments"]
        if not files and (paths := [name for name in FILE_OPTIONS if name in fields.options]):
            raise Forbidden(
                say(
                    "{paths}= names a file, which only a terminal can do. Use the upload form.",
                    paths=paths[0],
                ),
                "upload search",
            )
        self.options(["language"])  # The door has read it, with `language_of`.
        self.general = self.options(["nonce", "details"])
        """The options that any command may have."""

    def options(self, names: Collection[str]) -> dict[str, Any]:
        """Reads and removes those of the named options that were given."""
        values = {}
        for name in names:
            if span := self.fields.options.pop(name, None):
                try:
                    values[name] = read_option(name, unquote(self.text[span]))
                except Misspelt as error:
                    if not error.meant or (place := self.text[span].rfind(error.word)) < 0:
                        raise
                    start = span.start + place
                    raise Typo(start, start + len(error.word), error.meant) from None
        if self.is_unjudged and "unjudged" in names:
            values["unjudged"] = True
        return values

    def refuse_leftovers(self, what: str, example: str, others: Collection[str] = ()) -> None:
        if extra := [*self.fields.options, *others]:
            raise Refusal(
                say("{extra}= is not an option of {what}.", extra=extra[0], what=what), example
            )

    def first_word(self) -> Span | None:
        lead = self.fields.loose[0]
        word = re.compile(r"\s*(\S+)").match(self.text.folded, lead.start, lead.end)
        return Span(*word.span(1)) if word else None

    def folded(self, span: Span) -> str:
        return self.text.folded[span.start : span.end]

    def take_verb(self, name: str) -> bool:
        if (word := self.first_word()) and self.folded(word) == name:
            self.take(word)
            return True
        return False

    def take(self, word: Span) -> None:
        self.fields.loose[0] = Span(word.end, self.fields.loose[0].end)

    def take_out(self, span: Span) -> None:
        """From among the loose words, wherever it stands."""
        place, around = next(
            (place, each)
            for place, each in enumerate(self.fields.loose)
            if each.start <= span.start < each.end
        )
        before, after = Span(around.start, span.start), Span(span.end, around.end)
        is_at_the_start = not self.text[before].strip()
        self.fields.loose[place : place + 1] = [after] if is_at_the_start else [before, after]

    def has_labelled_input(self) -> bool:
        files = self.fields.options.keys() & {"run", "predictions", "cases"}
        return bool(self.fields.data or files or self.table)

    def starts_with_data(self) -> bool:
        """Whether the first word belongs to a matrix or a marked ranking, and so names no suite."""
        try:
            return bool(
                find_matrix(self.text.only(self.fields.loose).typed) or marked_ranking(self.fields)
            )
        except Readings:
            return True
