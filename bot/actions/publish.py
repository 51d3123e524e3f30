"""Opening a private suite to the workspace, and taking that back."""

from sqlalchemy import delete

from bot.commands.requests import Publish, Unpublish
from bot.errors import Refusal
from bot.results.notice import Notice
from bot.store.access import check_name_is_free, described, find_suite, note_change
from bot.store.context import Context
from models import WORKSPACE, WatchRow


def publish(request: Publish, context: Context) -> Notice:
    with context.changing() as session:
        suite = find_suite(session, context.asker, request, lock=True)
        facts = {"suite": suite.name}
        if suite.scope == WORKSPACE:
            return Notice("published", f"{suite.name} is already the workspace's.", facts)
        check_name_is_free(session, suite, WORKSPACE, suite.name)
        suite.scope = WORKSPACE
        note_change(session, context, suite, "published it")
    message = f"Every member of the workspace can now reach this suite, as {suite.name}."
    return Notice("published", message, facts, undo=Unpublish(suite.name))


def unpublish(request: Unpublish, context: Context) -> Notice:
    with context.changing() as session:
        suite = find_suite(session, context.asker, request, lock=True)
        if suite.home is None:
            raise Refusal(f"{suite.name} has always been the workspace's.")
        if context.asker.channel not in (None, suite.home):
            raise Refusal(f"{suite.name} can be made private only in the channel it came from.")
        check_name_is_free(session, suite, suite.home, suite.name)
        suite.scope = suite.home
        elsewhere = (WatchRow.suite_id == suite.id) & (WatchRow.channel != suite.home)
        session.execute(delete(WatchRow).where(elsewhere))
        note_change(session, context, suite, "made it private")
    message = f"{suite.name} is private to its channel, and no other channel watches it."
    undo = Publish(described(suite, context.asker).address)
    return Notice("unpublished", message, {"suite": suite.name}, undo)
