"""Printing results and errors. A table of cards or of JSON is loaded only if it is used."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from bot.cards.card import Card
from bot.cards.text import as_text, printable
from bot.errors import EvalbotError, Repeated, handle_error
from bot.logs import log_to_stderr
from bot.results.notice import Download

if TYPE_CHECKING:
    from bot.results.result import Result


@dataclass(frozen=True)
class Style:
    json: bool = False
    markdown: bool = False
    details: bool = False


def show(result: "Result | EvalbotError", style: Style) -> None:
    if style.json:
        from bot.contract.table import json_for

        click.echo(json.dumps(json_for(result), allow_nan=False))
    elif isinstance(result, Download):
        content = (
            printable(result.content.replace("\r", "")) if sys.stdout.isatty() else result.content
        )
        sys.stdout.buffer.write(content.encode())
    else:
        from bot.cards.table import any_card

        is_problem = isinstance(result, EvalbotError) and not isinstance(result, Repeated)
        show_card(any_card(result, style.details), style, is_problem)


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
        show(error, style)
        sys.exit(error.exit_status)
