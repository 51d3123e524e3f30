"""Printing results and errors. It loads what it needs late, so that `help` starts fast."""

import json
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain

import click

from bot.cards.card import Card
from bot.cards.text import as_text, printable
from bot.errors import EvalbotError, Repeated, handle_error
from bot.logs import log_to_stderr
from bot.translation import ENGLISH, speaking
from bot.verbs.base.views import card_for, json_of


@dataclass(frozen=True)
class Style:
    json: bool = False
    markdown: bool = False
    details: bool = False
    language: str = ENGLISH


def show(result: object, style: Style) -> None:
    from bot.verbs.base.download import Download

    if isinstance(result, Download):
        print_file(chain(result.within_json(_json), ["\n"]) if style.json else result.content)
    elif style.json:
        click.echo(_json(result))
    else:
        with speaking(style.language):
            show_card(card_for(result, style.details), style)


def _json(result: object) -> str:
    return json.dumps(json_of(result).as_sent(), allow_nan=False)


def print_file(pieces: Iterable[str]) -> None:
    for piece in pieces:
        shown = printable(piece.replace("\r", "")) if sys.stdout.isatty() else piece
        sys.stdout.buffer.write(shown.encode())


def _show_problem(error: EvalbotError, style: Style) -> None:
    from bot.verbs.base.problems import problem_card

    if style.json:
        show(error, style)
    else:
        with speaking(style.language):
            show_card(problem_card(error), style, to_stderr=not isinstance(error, Repeated))


def show_card(card: Card, style: Style, to_stderr: bool = False) -> None:
    if style.markdown:
        from bot.cards.markdown import as_markdown

        click.echo(as_markdown(card))
    elif (sys.stderr if to_stderr else sys.stdout).isatty():
        from bot.cli.styled import print_card

        print_card(card, to_stderr)
    else:
        click.echo(as_text(card), err=to_stderr)


@contextmanager
def reporting(style: Style) -> Iterator[None]:
    """The terminal's one error handler."""
    log_to_stderr(logging.WARNING, structured=False)
    try:
        yield
    except BrokenPipeError:
        raise
    except Exception as raised:
        error = handle_error(raised)
        _show_problem(error, style)
        sys.exit(error.exit_status)
