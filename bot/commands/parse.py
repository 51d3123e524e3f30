"""Reads a message: as a command, or else for what it has to score, or else as a question."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from bot.commands import labels, language
from bot.commands.asides import last_words
from bot.commands.fields import split
from bot.commands.grammar import Parser
from bot.commands.inputs import Attached, Classes, File, Lists, Queries
from bot.commands.limits import MOST_FILES
from bot.commands.matrix import check_is_no_report
from bot.commands.options import OPTIONS
from bot.commands.pasted import without_its_table
from bot.commands.prose import Prose, doubt_about, prose_in
from bot.commands.questions import question_in
from bot.commands.requests import DEFAULT_SUITE, Command, Record
from bot.commands.sentences import is_short
from bot.commands.several import several_queries
from bot.commands.text import Text
from bot.commands.typos import Typo
from bot.commands.unread import Unread
from bot.commands.verbs import each_part
from bot.commands.write import write
from bot.errors import Choice, Question, Refusal, TooLarge
from bot.metrics.counts import Counts
from bot.phrases import one_of, quoted
from bot.translation import say

_OF_LISTS = re.compile(rf"\w,\w|,[^,]*,|\b(?:{labels.RELEVANT_LIST})\b")
"""It tells "d1,d2 vs d1,d3" from "bm25 vs splade"."""
Reader = Callable[[str], Command]


def parse(typed: str, suite: str = DEFAULT_SUITE, files: bool = False) -> Command:
    """Reads a command, or raises a Question or a Refusal.

    `suite` is used where none is named. Only with `files` may a command name a path.
    """
    text, read = Text.of(typed), partial(_strictly, suite=suite, files=files)
    check_is_no_report(typed)
    with _asking_about_typos(text):
        try:
            command = read(typed)
        except (Refusal, Question, Typo) as problem:
            command = _loosely(text, suite, read, problem)
        else:
            command = _with_its_last_words(command, text, read)
    return replace(command, details=True) if _asks_for_details(command, text) else command


def _strictly(typed: str, suite: str, files: bool) -> Command:
    text = Text.of(typed)
    rest, table = without_its_table(text.typed)
    try:
        return Parser(split(Text.of(rest)), suite, files, table).command()
    except (Refusal, Question, Typo):
        if command := several_queries(text, suite):
            return command
        raise


def _loosely(text: Text, suite: str, read: Reader, problem: Exception) -> Command:
    """`problem` is why it is no command, and stands if nothing better is found."""
    rest, table = without_its_table(text.typed)
    if table:
        with _asking_about_typos(Text.of(rest)):
            raise problem
    prose = prose_in(text)
    if prose and (counts := prose.as_a_command()):
        with suppress(Typo):
            return read(counts)
    try:
        if command := _recording(prose, read):
            return command
    except Question as question:
        problem = question
    is_about_lists = isinstance(problem, Question) and _OF_LISTS.search(text.folded)
    if not is_about_lists and (asked := question_in(text, suite, isinstance(problem, Typo))):
        return Command(asked)
    if prose and not isinstance(problem, Question):
        with suppress(Typo):
            problem = doubt_about(prose, text.typed, read) or problem
    raise problem from None


def _recording(prose: Prose | None, read: Reader) -> Command | None:
    """If what is left of it is data as a command gives it."""
    if prose is None or prose.is_as_typed:
        return None
    with suppress(Refusal, Typo):
        command = read(prose.command(prose.data.typed))
        return command if any(each_part(command.request, Record)) else None
    return None


def _with_its_last_words(command: Command, text: Text, read: Reader) -> Command:
    """A list runs to the end, so "yesterday" or "what is P@3?" would be taken for IDs."""
    records = each_part(command.request, Record)
    has_lists = any(isinstance(each.input, Lists | Queries | Classes) for each in records)
    last = last_words(text) if has_lists and is_short(text) else None
    if not last or not (meant := _recording(prose_in(text), read)):
        return command
    if any(each.lead for each in each_part(meant.request, Record)):
        return meant
    raise Question(
        say("Is {words} part of the list?", words=quoted(last)),
        [Choice(say("No"), write(meant.request)), Choice(say("Yes"), write(command.request))],
    )


def _asks_for_details(command: Command, text: Text) -> bool:
    record = command.request
    if not isinstance(record, Record) or record.note or not isinstance(record.input, Counts):
        return False
    words = set(text.folded.replace("?", " ").split()) - {record.suite.casefold()}
    return not words.isdisjoint(language.IN_DETAILS)


def parse_with_files(typed: str, suite: str, files: tuple[File, ...]) -> Command:
    """Reads the words that came with files: a suite and options. A sentence becomes the note."""
    if len(files) > MOST_FILES:
        raise TooLarge(say("Send at most {most_files} files at once.", most_files=MOST_FILES))
    text = Text.of(typed)
    with _asking_about_typos(text):
        return Parser(split(text), suite, files=False).attached(Attached(files))


def parse_options(typed: str, names: list[str], what: str) -> dict[str, Any]:
    """Reads text that may hold only the named options, as a form's field does."""
    text = Text.of(typed)
    with _asking_about_typos(text):
        return Parser(split(text), DEFAULT_SUITE, files=False).only_options(names, what)


def words_and_options(sentence: str) -> tuple[str, dict[str, Any]]:
    """The options that were typed in a sentence, and the rest of it."""
    text = Text.of(sentence)
    with _asking_about_typos(text):
        fields = split(text)
        options = Unread(fields, DEFAULT_SUITE, files=False).options([*OPTIONS])
        return text.only(fields.loose).typed, options


@contextmanager
def _asking_about_typos(text: Text) -> Iterator[None]:
    try:
        yield
    except Typo as typo:
        before, after = text.typed[: typo.start], text.typed[typo.end :]
        raise Question(
            say(
                "I don't know {word}. Did you mean {meant}?",
                word=quoted(text.typed[typo.start : typo.end]),
                meant=one_of(typo.meant),
            ),
            [Choice(word, before + word + after) for word in typo.meant],
        ) from None
