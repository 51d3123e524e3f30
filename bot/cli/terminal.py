"""`evalbot WORDS`: the same language as in Slack."""

import hashlib
import sys
from dataclasses import replace
from pathlib import Path

import click

from bot.cli.output import Style, reporting, show
from bot.cli.progress import Progress
from bot.commands.arguments import command_text
from bot.commands.parse import parse
from bot.commands.requests import DEFAULT_SUITE, VERBS, Command, Help, Record
from bot.commands.verbs import Display, Request, shown_on
from bot.commands.write import write
from bot.errors import Refusal
from bot.files.reader import Reader
from bot.results.asker import TERMINAL, Asker
from bot.results.evaluation import Evaluation
from bot.results.result import Result, exit_status
from bot.scoring.evaluate import unstored
from bot.scoring.loading import load, may_need_judgments
from bot.settings import Settings, load_settings


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--markdown", is_flag=True, help="Print the card as Markdown, for a pull request.")
@click.option("--per-query", is_flag=True, help="With --json, add each query's scores.")
@click.option(
    "--chart", type=Path, metavar="FILE.png", help="Draw a trend, or a classifier's curve."
)
@click.option("--details", is_flag=True, help="Add every measure, its interval and the method.")
@click.option("--help", "-h", "wants_help", is_flag=True, help="Show this, or a verb's help.")
@click.version_option(package_name="evalbot")
@click.argument("words", nargs=-1, type=click.UNPROCESSED)
def run_words(
    as_json: bool,
    markdown: bool,
    per_query: bool,
    chart: Path | None,
    details: bool,
    wants_help: bool,
    words: tuple[str, ...],
) -> None:
    """Precision and recall: evaluate, store, compare and watch.

    \b
      evalbot tp=8 fp=10 fn=12
      evalbot help

    For the operator: evalbot serve, demo, manifest, doctor, migrate, backup, load and purge. Each
    has its own --help.
    """
    if wants_help and not (words and words[0] in VERBS):
        return click.echo(click.get_current_context().get_help())
    with reporting(style := Style(as_json, markdown, details)):
        words = ("help", words[0]) if wants_help else words
        command = parse(command_text(words), files=True)
        if chart and (chart.suffix.lower() != ".png" or not chart.parent.is_dir()):
            raise Refusal("--chart takes the path of a .png file, in a folder that exists.")
        if isinstance(command.request, Help):
            return show(command.request, style)
        display = Display(per_query=per_query, worst_first=not as_json)
        command = replace(command, request=shown_on(display, command.request))
        asker, settings = TERMINAL, load_settings()
        if (settings.url or settings.token) and not _stands_alone(command.request):
            from bot.cli import remote

            if chart:
                raise Refusal(
                    "A server draws no charts. To use a database directly, unset "
                    "EVALBOT_URL and EVALBOT_TOKEN."
                )
            sys.exit(remote.ask(words, command.request, settings, style))
        result = _answer(command, asker, settings)
        if chart:
            _draw(result, chart)
        show(result, replace(style, details=details or command.details))
    sys.exit(exit_status(result))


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
