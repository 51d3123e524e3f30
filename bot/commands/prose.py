"""Something to score in a message that is no command: what evalbot knows in it, and the rest."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.commands import labels, language
from bot.commands.asides import asides_in
from bot.commands.homework import plainly
from bot.commands.limits import MOST_UNUSED
from bot.commands.option_readers import is_several_days
from bot.commands.readings import preview
from bot.commands.requests import VERBS, Command
from bot.commands.sentences import (
    counts_in,
    is_a_word_problem,
    is_short,
    needs_counts,
    possible_names,
)
from bot.commands.text import Text, unquote
from bot.commands.word_problems import A_CUE, ROLES, counts_of, is_supported, numbers_in, working
from bot.commands.write import write
from bot.errors import Choice, EvalbotError, WordProblem
from bot.metrics.counts import Counts
from bot.phrases import labelled
from bot.translation import retold, say, together

_TAKE_A_RECORDING = ("share", "curve")
"""A gate takes only a strict command, since a script runs it."""


@dataclass(frozen=True)
class Prose:
    verb: str
    data: Text
    """What is left once the verb, the options and an exercise's layout are taken out."""
    options: list[str]
    saving: list[str]
    is_as_typed: bool
    """Nothing was found in it but typed options, so there is no use in parsing it again."""

    def command(self, data: str, words: list[str] | None = None) -> str:
        """With `data` in place of its own. `words` are those that then have no part in it."""
        unused = dict.fromkeys([*self.saving, *(words or ())])
        said = [f"unused={','.join([*unused][:MOST_UNUSED])}"] if unused else []
        return " ".join([self.verb, data, *said, *self.options]).strip()

    def as_a_command(self) -> str | None:
        """Its counts, if each number surely has a label."""
        counts = counts_in(self.data)
        if counts is None:
            return None
        words = possible_names(self.data)
        unknown = [word for word in words if word.casefold() not in language.KNOWN]
        first = self.data.typed.split()[0]
        if any(option.startswith("suite") for option in self.options):
            return self.command(counts, unknown)
        if words == [first]:
            return self.command(f"{first} {counts}")
        named = [word for word in words if first == f"{word}:"] or unknown or words[:1]
        if len(named) != 1:
            return self.command(counts, unknown)
        return self.command(f"{counts} try_suite={named[0]}", [w for w in unknown if w != named[0]])

    def answered(self, data: str) -> str:
        """A word problem's command, once it is known which number is which."""
        words = [word for word in possible_names(self.data) if not A_CUE.search(word.casefold())]
        unknown = [word for word in words if word.casefold() not in language.KNOWN]
        # An exercise's "last month" is part of its story, and no reason to refuse it.
        story = [option for option in self.options if _is_a_longer_period(option)]
        options = [option for option in self.options if option not in story]
        period = re.findall(r"\w+", " ".join(story).replace("date=", ""))
        return replace(self, options=options).command(data, [*period, *unknown])


def _is_a_longer_period(option: str) -> bool:
    return option.startswith("date=") and is_several_days(unquote(option.removeprefix("date=")))


def prose_in(text: Text) -> Prose | None:
    """None if it is too long to be language, or is some other verb's command."""
    first = next(iter(text.folded.split()), "")
    if not is_short(text) or (first in VERBS and first not in _TAKE_A_RECORDING):
        return None
    verb = first if first in _TAKE_A_RECORDING else ""
    asides = asides_in(Text.of(text.typed[len(verb) :]))
    data, asks_for_a_curve = plainly(asides.rest.typed)
    verb += " curve" if asks_for_a_curve and verb != "curve" else ""
    is_as_typed = data == asides.rest.typed and not (asides.spoken or asides.saving)
    data = re.sub(r"^[\s,.;:]+|(?<![\s,])(?:\s|(?<=\s)[,.;!]|,)++$", "", data)
    return Prose(verb, Text.of(data), asides.options, [*filter(None, [asides.saving])], is_as_typed)


def doubt_about(prose: Prose, typed: str, read: Callable[[str], Command]) -> EvalbotError | None:
    """What to ask of numbers that stand among words. `read` parses a command."""
    if not is_a_word_problem(prose.data) or "curve" in prose.verb:
        return None
    numbers = numbers_in(prose.data.typed)
    if not numbers:
        return needs_counts()
    counts, choices = counts_of(numbers), []
    if counts and is_supported(numbers):
        roles = [number.role for number in numbers]
        reading = together(
            together([str(number.value), retold(words)], " ")
            for role, words in ROLES.items()
            for number in numbers
            if number.role == role
        )
        request = read(prose.answered(with_working(counts, roles))).request
        choices = [Choice(labelled(reading, preview(counts)), write(request))]
    question = say("Which number is which? You can also type the counts, as in tp=6 fp=4 fn=9.")
    return WordProblem(question, choices, typed)


def with_working(counts: Counts, roles: list[str | None]) -> str:
    cells = ((name, getattr(counts, name)) for name in labels.COUNTS)
    return " ".join([*(f"{name}={n}" for name, n in cells if n is not None), *working(roles)])
