"""Reads a message. One that is no command, and holds nothing to score, is a question."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from bot.commands import language
from bot.commands.fields import split
from bot.commands.grammar import Parser
from bot.commands.homework import as_a_command
from bot.commands.inputs import Attached, File
from bot.commands.limits import MOST_FILES
from bot.commands.matrix import check_is_no_report
from bot.commands.options import OPTIONS
from bot.commands.pasted import without_its_table
from bot.commands.questions import (
    question_in,
)
from bot.commands.requests import DEFAULT_SUITE, Command, Record
from bot.commands.several import several_queries
from bot.commands.text import Text
from bot.commands.typos import Typo
from bot.commands.word_problems import word_problem
from bot.errors import Choice, NeedsCounts, Question, Refusal, TooLarge
from bot.metrics.counts import Counts
from bot.phrases import one_of, quoted
from bot.translation import say

_AN_OPTION = re.compile(rf"\b(?:{'|'.join(OPTIONS)})=")


def parse(typed: str, suite: str = DEFAULT_SUITE, files: bool = False) -> Command:
    """Reads a command, or raises a Question or a Refusal.

    `suite` is used where none is named. Only with `files` may a command name a path.
    """
    text = Text.of(as_a_command(typed))
    check_is_no_report(typed)
    if command := several_queries(text, suite):
        return command
    rest, table = without_its_table(text.typed)
    if table:
        text = Text.of(rest)
    with _asking_about_typos(text):
        try:
            command = Parser(split(text), suite, files, table).command()
        except (Refusal, Typo) as problem:
            if not table and (asked := question_in(text, suite, isinstance(problem, Typo))):
                return Command(asked)
            # With options, a choice would have to carry them, and their numbers are no counts.
            if isinstance(problem, NeedsCounts) and not _AN_OPTION.search(text.folded):
                raise word_problem(text.typed, suite) or problem from None
            raise
    return replace(command, details=True) if _asks_for_details(command, text) else command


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
