"""Printing results and errors, as text or as JSON."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import click

from bot.cards.card import Card
from bot.cards.markdown import as_markdown
from bot.cards.problems import problem_card
from bot.cards.table import any_card, card_for
from bot.cards.text import as_text, printable
from bot.contract.table import json_for
from bot.errors import EvalbotError, Repeated, handle_error
from bot.logs import log_to_stderr
from bot.results.notice import Download
from bot.results.result import Result


@dataclass(frozen=True)
class Style:
    json: bool = False
    markdown: bool = False
    details: bool = False


def show(result: Result | EvalbotError, style: Style) -> None:
    if style.json:
        click.echo(json.dumps(json_for(result), allow_nan=False))
    elif style.markdown and not isinstance(result, Download):
        click.echo(as_markdown(any_card(result, style.details)))
    elif isinstance(result, EvalbotError):
        _show_card(problem_card(result), to_stderr=not isinstance(result, Repeated))
    elif isinstance(result, Download):
        content = result.content
        sys.stdout.buffer.write(
            (printable(content.replace("\r", "")) if sys.stdout.isatty() else content).encode()
        )
    else:
        _show_card(card_for(result, style.details))


def _show_card(card: Card, to_stderr: bool = False) -> None:
    if (sys.stderr if to_stderr else sys.stdout).isatty():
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
        show(error, style)
        sys.exit(error.exit_status)
