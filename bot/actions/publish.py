"""Opening a private suite to the workspace, and taking that back."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bot.commands.requests import Publish, Unpublish
from bot.errors import Refusal
from bot.phrases import listed
from bot.results.notice import Notice
from bot.store.access import check_name_is_free, described, find_suite, note_change
from bot.store.context import Context
from models import WORKSPACE, ChangeRow, SuiteRow, TokenRow, WatchRow

_PUBLISHED, _UNPUBLISHED = "published it", "made it private"


def publish(request: Publish, context: Context) -> Notice:
    with context.changing() as session:
        suite = find_suite(session, context.asker, request, lock=True)
        facts = {"suite": suite.name}
        if suite.scope == WORKSPACE:
            return Notice("published", f"{suite.name} is already the workspace's.", facts)
        check_name_is_free(session, suite, WORKSPACE, suite.name)
        suite.scope = WORKSPACE
        note_change(session, context, suite, _PUBLISHED)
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
        revoked = _revoke_outsiders_tokens(session, context, suite)
        note_change(session, context, suite, _UNPUBLISHED)
    message = f"{suite.name} is private to its channel, and no other channel watches it."
    if revoked:
        message += (
            " Tokens made while it was published are revoked, since their makers may not be "
            f"in that channel: {listed([f'token {number}' for number in revoked])}. Make new ones "
            "there."
        )
    undo = Publish(described(suite, context.asker).address)
    return Notice("unpublished", message, {"suite": suite.name, "revoked": revoked}, undo)


def _revoke_outsiders_tokens(session: Session, context: Context, suite: SuiteRow) -> list[int]:
    scope_then = (
        select(ChangeRow.what)
        .where(ChangeRow.suite_id == suite.id, ChangeRow.what.in_((_PUBLISHED, _UNPUBLISHED)))
        .where(ChangeRow.at <= TokenRow.at)
        .order_by(ChangeRow.id.desc())
        .limit(1)
    )
    unrevoked = select(TokenRow).filter_by(suite_id=suite.id, revoked_at=None).order_by(TokenRow.id)
    tokens = session.scalars(unrevoked.where(scope_then.scalar_subquery() == _PUBLISHED)).all()
    for token in tokens:
        token.revoked_at = context.now
        note_change(session, context, suite, f"revoked token {token.id}")
    return [token.id for token in tokens]
