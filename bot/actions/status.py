"""Where one suite stands, or all of them."""

from bot.actions.overview import suites
from bot.actions.why import why
from bot.commands.requests import VERBS, Status, Suites, Why
from bot.commands.typos import close_to
from bot.errors import Choice, EvalbotError, NotFound, Question
from bot.phrases import quoted
from bot.results.overview import SuitesPage
from bot.results.why import Explanation
from bot.store.access import find_suite
from bot.store.context import Context


def status(request: Status, context: Context) -> Explanation | SuitesPage:
    if request.suite is None:
        return suites(Suites(display=request.display), context)
    try:
        with context.database.reading() as session:
            find_suite(session, context.asker, Why(request.suite))
    except NotFound:
        raise _unknown(request.suite) from None
    return why(Why(request.suite), context)


def _unknown(word: str) -> EvalbotError:
    """A lone word may as well have been meant as a verb."""
    if meant := close_to(word, VERBS):
        choices = [Choice(verb, verb) for verb in meant]
        return Question(f"I don't know {quoted(word)}. Did you mean {' or '.join(meant)}?", choices)
    return NotFound(f"There is no verb or suite named {quoted(word)} here.", "help")
