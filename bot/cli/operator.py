"""The operator's commands. Each imports what it needs, so that a typed command loads none of it."""

import json

import click

from bot.cli.output import reporting, show
from bot.results.notices import Notice
from bot.settings import load_settings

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

    with reporting(as_json=False):
        run_server(load_settings())


@operator.command()
def demo() -> None:
    """Show the product on a synthetic month, in a throwaway database."""
    from bot.cli.demo import run_demo

    with reporting(as_json=False):
        run_demo()


@operator.command()
@click.option(
    "--url", metavar="https://…", help="For signed HTTP at this address, not Socket Mode."
)
@json_option
def manifest(url: str | None, as_json: bool) -> None:
    """Print the Slack app's manifest, and the link that creates the app from it."""
    from bot.slack.manifest import creation_link, manifest

    with reporting(as_json):
        app = manifest(load_settings().command, url)
        if as_json:
            show(Notice("manifest", "", {"manifest": app, "link": creation_link(app)}), as_json)
        else:
            click.echo(json.dumps(app, indent=2))
            click.echo(f"\nCreate the app in one click:\n{creation_link(app)}", err=True)


@operator.command()
@json_option
def migrate(as_json: bool) -> None:
    """Bring the database up to date. Every other command does this too."""
    from bot.history.store import Store

    with reporting(as_json), Store(load_settings()) as store:
        store.database.migrate()
        show(Notice("migrated", "The database is up to date."), as_json)
