"""Printing results and errors, as text or as JSON."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from bot.cards.problems import problem_card
from bot.cards.table import card_for
from bot.cards.text import as_text, printable
from bot.contract.table import json_for
from bot.errors import EvalbotError, Repeated, handle_error
from bot.logs import log_to_stderr
from bot.results.notice import Download
from bot.results.result import Result


def show(result: Result | EvalbotError, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(json_for(result), allow_nan=False))
    elif isinstance(result, EvalbotError):
        click.echo(as_text(problem_card(result)), err=not isinstance(result, Repeated))
    elif isinstance(result, Download):
        content = result.content
        sys.stdout.buffer.write(
            (printable(content.replace("\r", "")) if sys.stdout.isatty() else content).encode()
        )
    else:
        show_text(as_text(card_for(result)))


def show_text(text: str) -> None:
    headline, newline, rest = text.partition("\n")
    click.echo(click.style(headline, bold=True) + newline + rest)


@contextmanager
def reporting(as_json: bool) -> Iterator[None]:
    """The terminal's one error handler."""
    log_to_stderr(logging.WARNING, structured=False)
    try:
        yield
    except BrokenPipeError:
        raise
    except Exception as raised:
        error = handle_error(raised)
        show(error, as_json)
        sys.exit(error.exit_status)
