"""Printing results and errors, as text or as JSON."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from bot.cards.every import card_for
from bot.cards.problems import problem_card
from bot.cards.text import as_text, printable
from bot.contract.every import json_for
from bot.errors import Repeated, handle_error
from bot.logs import log_to_stderr
from bot.results.notice import Download


def show(result: object, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(json_for(result), allow_nan=False))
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
        if as_json:
            show(error, as_json)
        else:
            click.echo(as_text(problem_card(error)), err=not isinstance(error, Repeated))
        sys.exit(error.exit_status)
