"""The operator's commands. Each imports what it needs, so that a typed command loads none of it."""

import json
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from bot.cli.output import Style, reporting, show
from bot.commands.inputs import File
from bot.commands.options import OPTIONS, read_value
from bot.errors import Refusal
from bot.phrases import counted, listed
from bot.settings import load_settings
from bot.values.people import TERMINAL
from bot.verbs.base.notice import Notice, NoticeJson

if TYPE_CHECKING:
    from bot.admin.old_history import LoadedHistory
    from bot.service import Service


class ManifestJson(NoticeJson):
    kind: Literal["manifest"]
    manifest: Mapping[str, Any]
    link: str


class RowsJson(NoticeJson):
    kind: Literal["backup", "loaded"]
    rows: Mapping[str, int]


class AddedJson(NoticeJson):
    kind: Literal["loaded"]
    added: int
    skipped: int


class PurgedJson(NoticeJson):
    kind: Literal["purged"]
    what: str
    evaluations: int


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


@click.group()
@json_option
@click.pass_context
def operator(context: click.Context, as_json: bool) -> None:
    context.default_map = {name: {"as_json": as_json} for name in operator.commands}


@operator.command()
def serve() -> None:
    """Run the bot: Slack, the HTTP API and the jobs."""
    from bot.cli.serve import run_server

    with reporting(Style()):
        run_server(load_settings())


@operator.command()
def demo() -> None:
    """Show the product on a synthetic month, in a throwaway database."""
    from bot.cli.demo import run_demo

    with reporting(Style()):
        run_demo()


@operator.command()
@click.option(
    "--url", metavar="https://…", help="For signed HTTP at this address, not Socket Mode."
)
@json_option
def manifest(url: str | None, as_json: bool) -> None:
    """Print the Slack app's manifest, and the link that creates the app from it."""
    from bot.slack.manifest import creation_link, manifest

    with reporting(Style(as_json)):
        app = manifest(load_settings().command, url)
        if as_json:
            said = ManifestJson(kind="manifest", message="", manifest=app, link=creation_link(app))
            show(Notice(said), Style(as_json))
        else:
            click.echo(json.dumps(app, indent=2))
            click.echo(f"\nCreate the app in one click:\n{creation_link(app)}", err=True)


@operator.command()
@json_option
def migrate(as_json: bool) -> None:
    """Bring the database up to date. Every other command does this too."""
    with reporting(Style(as_json)), _service() as service:
        service.database.migrate()
        said = NoticeJson(kind="migrated", message="The database is up to date.")
        show(Notice(said), Style(as_json))


@operator.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the database, the tokens, the scopes, the cards and the connection to Slack."""
    from bot.cli.doctor import examine

    with reporting(Style(as_json)), _service(patience=1) as service:
        said = examine(service)
        show(Notice(said), Style(as_json))
    sys.exit(0 if said.passed else 1)


@operator.command()
@click.argument("file", type=Path)
@json_option
def backup(file: Path, as_json: bool) -> None:
    """Write everything to FILE. The bot may go on running."""
    from bot.admin.backup import back_up

    with reporting(Style(as_json)), _service() as service:
        rows = back_up(service.database, file)
        said = RowsJson(kind="backup", message=f"{_contents(rows)} are in {file}.", rows=rows)
        show(Notice(said), Style(as_json))


@operator.command()
@click.argument("file", type=Path)
@click.option("--suite", help="Put every row of a CSV in this suite, whatever it names.")
@json_option
def load(file: Path, suite: str | None, as_json: bool) -> None:
    """Read a backup into an empty database, or add a CSV of dates and counts to any."""
    from bot.admin.backup import is_backup, restore
    from bot.admin.old_history import load_csv

    with reporting(Style(as_json)), _service() as service:
        said: NoticeJson
        if is_backup(file):
            rows = restore(service.database, file)
            said = RowsJson(kind="loaded", message=f"{_contents(rows)} were loaded.", rows=rows)
        else:
            said = _added(load_csv(service.context(TERMINAL), File(str(file), str(file)), suite))
        show(Notice(said), Style(as_json))


def _contents(rows: Counter[str]) -> str:
    suites = counted(rows["suites"], "suite", "suites")
    return f"{suites} and {counted(rows['evaluations'], 'evaluation', 'evaluations')}"


def _added(found: "LoadedHistory") -> AddedJson:
    where = f" to {listed(found.suites)}" if found.suites else ""
    added = counted(found.added, "evaluation", "evaluations")
    message = f"Added {added}{where}; {found.skipped:,} were there already."
    if found.ignored:
        message += f" Ignored: {listed(found.ignored)}."
    return AddedJson(kind="loaded", message=message, added=found.added, skipped=found.skipped)


@operator.command()
@click.argument("what", type=click.Choice(["suite", "deleted", "rankings"]))
@click.argument("suite", required=False)
@click.option("--older-than", default="90d", show_default=True, help="For rankings.")
@click.option("--yes", is_flag=True, help="Erase. Without it, only say what would go.")
@json_option
def purge(what: str, suite: str | None, older_than: str, yes: bool, as_json: bool) -> None:
    """Erase for good a suite, what was deleted, or old evaluations' rankings and texts."""
    from bot.admin.purge import purge_deleted, purge_rankings, purge_suite

    with reporting(Style(as_json)), _service() as service:
        context = service.context(TERMINAL)
        if what == "deleted":
            number, suites = purge_deleted(context, suite, yes)
            things = counted(number, "deleted evaluation", "deleted evaluations")
            if suites:
                things += f", counting all of these deleted suites: {', '.join(suites)}"
        elif what == "rankings":
            age = str(read_value("--older-than", OPTIONS["expires"], older_than))
            number = purge_rankings(context, suite, age, yes)
            things = f"the rankings and texts of {counted(number, 'evaluation', 'evaluations')}"
        elif suite:
            number = purge_suite(context, suite, yes)
            things = f"{suite} and its {counted(number, 'evaluation', 'evaluations')}"
        else:
            raise Refusal("Name the suite to erase.", "purge suite search")
        if not yes:
            raise Refusal(f"This would erase {things}, for good. To do it, add --yes.")
        said = PurgedJson(kind="purged", message=f"Erased {things}.", what=what, evaluations=number)
        show(Notice(said), Style(as_json))


def _service(patience: int = 100) -> "Service":
    from bot.service import Service

    settings = load_settings()
    # One statement of a migration or a purge may take minutes.
    return Service(
        settings.model_copy(update={"database_seconds": settings.database_seconds * patience})
    )
