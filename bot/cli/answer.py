"""Answering a typed command: by itself, from the database, or by asking a server."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from bot.cli.output import Style, show
from bot.cli.progress import Progress
from bot.commands.requests import DEFAULT_SUITE, Command, Record
from bot.commands.verbs import Request
from bot.commands.write import write
from bot.errors import Refusal
from bot.files.reader import Reader
from bot.results.asker import TERMINAL, Asker
from bot.results.evaluation import Evaluation
from bot.results.result import Result, exit_status
from bot.scoring.evaluate import unstored
from bot.scoring.loading import load, may_need_judgments
from bot.settings import Settings, load_settings


def answer_and_show(
    command: Command, words: Sequence[str], style: Style, chart: Path | None, may_fork: bool
) -> int:
    """Returns the exit status."""
    settings = load_settings()
    if (settings.url or settings.token) and not _stands_alone(command.request):
        from bot.cli import remote

        if chart:
            raise Refusal(
                "A server draws no charts. To use a database directly, unset "
                "EVALBOT_URL and EVALBOT_TOKEN."
            )
        return remote.ask(words, command.request, settings, style)
    if command.request.is_slow and may_fork:
        from bot.cli.capped import continue_under_cap

        continue_under_cap(settings.max_memory_bytes)
    result = _answer(command, TERMINAL, settings)
    if chart:
        _draw(result, chart)
    show(result, replace(style, details=style.details or command.details))
    return exit_status(result)


def _answer(command: Command, asker: Asker, settings: Settings) -> Result:
    request, reader = command.request, Reader(settings.max_file_bytes, Progress())
    if isinstance(request, Record) and _stands_alone(request):
        return unstored(request, load(request, reader), asker, settings.now())
    from bot.actions.service import Service
    from bot.store.receipts import Receipt

    receipt = None
    if command.nonce:
        fingerprint = hashlib.sha256(write(request).encode()).hexdigest()
        receipt = Receipt(f"terminal:{command.nonce}", fingerprint)
    with Service(settings, reader) as service:
        return service.answer(request, asker, receipt)


def _stands_alone(request: Request) -> bool:
    """A calculation that names no suite needs no database, and starts faster without one."""
    return (
        isinstance(request, Record)
        and not request.save
        and request.suite == DEFAULT_SUITE
        and not may_need_judgments(request.input)
    )


def _draw(result: Result, path: Path) -> None:
    from bot.cards.picture import picture

    try:
        path.write_bytes(picture(result))
    except (OSError, Refusal) as error:
        # An evaluation is stored by now, and must not look as if it had been refused.
        if not isinstance(result, Evaluation):
            raise Refusal(f"No chart was drawn. {error}") from None
        click.echo(f"No chart was drawn. {error}", err=True)
