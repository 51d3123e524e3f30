"""With EVALBOT_URL and EVALBOT_TOKEN, the terminal asks a server and needs no database."""

from collections.abc import Sequence

from _evalbot_client import Client, Error, _script

from bot.cli.output import Style, print_file, show
from bot.commands.verbs import Request
from bot.errors import Refusal, Unavailable
from bot.files.reader import Reader
from bot.network import ignore_socks_proxies, tls
from bot.scoring.evaluate import without_database
from bot.settings import Settings
from bot.values.evaluation import Saving
from bot.values.people import TERMINAL
from bot.verbs.base import families


def ask(words: Sequence[str], request: Request, settings: Settings, style: Style) -> int:
    """Prints the server's answer, and returns the exit status."""
    if not (settings.url and settings.token):
        raise Refusal(
            "Set both EVALBOT_URL and EVALBOT_TOKEN, or neither. One is missing or empty."
        )
    ignore_socks_proxies()
    try:
        client = Client(settings.url, settings.token.get_secret_value(), tls())
    except Error as error:
        raise Refusal(str(error)) from None
    answer = client._send(
        words, {}, not style.json, details=style.details, per_query=request.display.per_query
    )
    if answer.file:
        with answer.file:
            print_file(answer.file)
        return answer.status
    if answer.status == Unavailable.exit_status and answer["kind"] == "error":
        # An evaluation that needs nothing from the server still has its numbers.
        reader = Reader(settings.max_file_bytes)
        evaluation = without_database(
            request, reader, TERMINAL, settings.now(), Saving.IN_DOUBT, answer["message"]
        )
        if evaluation:
            families.load(request.family, families.VIEWS)
            show(evaluation, style)
            return answer.status
    _script.show(answer, style.json, style.markdown)
    return answer.status
