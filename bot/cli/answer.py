"""Answering a typed command: by itself, from the database, or by asking a server."""

import hashlib
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from bot.cli.output import Style, show
from bot.cli.progress import Progress
from bot.commands.requests import DEFAULT_SUITE, Command, Curve, Record, Trend
from bot.commands.verbs import Request
from bot.commands.write import write
from bot.errors import Refusal
from bot.files.reader import Reader
from bot.scoring.evaluate import unstored
from bot.scoring.loading import load, may_need_judgments
from bot.scratch import sweep
from bot.settings import Settings, load_settings
from bot.translation import speaking
from bot.values.evaluation import Evaluation
from bot.values.people import TERMINAL, Asker
from bot.verbs.base import families
from bot.verbs.base.views import exit_status_of, picture_of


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
    work = partial(_answer_here, command, settings, style, chart)
    if command.request.is_slow and may_fork and hasattr(os, "fork"):
        return _under_the_cap(work, settings)
    return work()


def _under_the_cap(work: Callable[[], int], settings: Settings) -> int:
    from bot.memory import under_cap

    stdin = os.dup(0) if sys.stdin else None

    def as_this_process_would() -> int:
        if stdin is not None:  # A child is given none of its own.
            sys.stdin = os.fdopen(stdin)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            return work()
        except (BrokenPipeError, KeyboardInterrupt):
            sys.stdout = io.StringIO()  # Nobody is reading what is left.
            return 1

    sweep()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The child gets it too.
    return under_cap(as_this_process_would, settings.max_memory_bytes)


def _answer_here(command: Command, settings: Settings, style: Style, chart: Path | None) -> int:
    result = _answer(command, TERMINAL, settings)
    if chart:
        with speaking(style.language):
            _draw(result, chart)
    show(result, replace(style, details=style.details or command.details))
    return exit_status_of(result)


def _answer(command: Command, asker: Asker, settings: Settings) -> object:
    request, reader = command.request, Reader(settings.max_file_bytes, Progress())
    if isinstance(request, Record) and _stands_alone(request):
        families.load(request.family, families.VIEWS)
        return unstored(request, load(request, reader), asker, settings.now())
    from bot.service import Service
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


def _draw(result: object, path: Path) -> None:
    for kind in (Record, Trend, Curve):
        families.load(kind.family, families.PICTURE)
    try:
        picture = picture_of(result)
        if picture is None:
            raise Refusal(
                "--chart draws a trend that has points, a curve, or predictions with scores."
            )
        path.write_bytes(picture)
    except (OSError, Refusal) as error:
        # An evaluation is stored by now, and must not look as if it had been refused.
        if not isinstance(result, Evaluation):
            raise Refusal(f"No chart was drawn. {error}") from None
        click.echo(f"No chart was drawn. {error}", err=True)
