"""`publish` and `unpublish`: opening a private suite to the workspace, and taking that back."""

from collections.abc import Sequence
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.alerts.decide import tell
from bot.alerts.watches import end_watches
from bot.commands.requests import Publish, Unpublish
from bot.errors import Refusal
from bot.phrases import listed
from bot.store.access import check_name_is_free, find_suite
from bot.store.context import Context
from bot.store.journal import note_change
from bot.store.patterns import follow_suite
from bot.store.tokens import Revocation, revoke_token
from bot.translation import say, say_counting, together
from bot.verbs.base.actions import MEMBERS, PEOPLE, action
from bot.verbs.base.notice import Notice, NoticeJson
from models import WORKSPACE, SuiteRow, TokenRow, WatchRow


class PublishedJson(NoticeJson):
    kind: Literal["published"]
    suite: str


@action(Publish, MEMBERS)
def publish(request: Publish, context: Context) -> Notice[PublishedJson]:
    with context.changing() as session:
        suite = find_suite(session, context.asker, request, lock=True)
        check_name_is_free(session, suite, WORKSPACE, suite.name)
        suite.scope = WORKSPACE
        follow_suite(session, suite)
        note_change(session, suite, say("published it"))
    message = say(
        "Every member of the workspace can now reach this suite, as {suite}.", suite=suite.name
    )
    if suite.is_a_channels_own:
        message = say(
            "Every member of the workspace can now reach this suite. Give it a name "
            "that they will know, with rename."
        )
    return Notice(
        PublishedJson(kind="published", message=message, suite=suite.name),
        context.undo,
    )


class UnpublishedJson(NoticeJson):
    kind: Literal["unpublished"]
    suite: str
    revoked: Sequence[int]


@action(Unpublish, PEOPLE)
def unpublish(request: Unpublish, context: Context) -> Notice[UnpublishedJson]:
    with context.changing() as session:
        suite = find_suite(session, context.asker, request, lock=True)
        if suite.home is None:
            raise Refusal(say("{suite} has always been the workspace's.", suite=suite.name))
        if context.asker.channel not in (None, suite.home):
            raise Refusal(
                say(
                    "{suite} can be made private only in the channel it came from.",
                    suite=suite.name,
                )
            )
        check_name_is_free(session, suite, suite.home, suite.name)
        suite.scope = suite.home
        channels = _end_watches_elsewhere(session, suite)
        revoked = _revoke_outsiders_tokens(session, context, suite)
        note_change(session, suite, say("made it private"))
    sentences = [
        say("{suite} is private to its channel, and no other channel watches it.", suite=suite.name)
    ]
    if channels:
        sentences.append(
            say_counting(
                "{number:,} channel has stopped watching it.",
                "{number:,} channels have stopped watching it.",
                channels,
            )
        )
    if revoked:
        names = listed([say("token {number}", number=number) for number in revoked])
        sentences.append(
            say(
                "Tokens made while it was published are revoked, since their makers may "
                "not be in that channel: {names}. Make new ones there.",
                names=names,
            )
        )
    message = together(sentences, " ")
    return Notice(
        UnpublishedJson(kind="unpublished", message=message, suite=suite.name, revoked=revoked),
        context.undo,
    )


def _end_watches_elsewhere(session: Session, suite: SuiteRow) -> int:
    """Returns how many channels had one."""
    elsewhere = select(WatchRow).filter_by(suite_id=suite.id).where(WatchRow.channel != suite.home)
    watches = session.scalars(elsewhere).all()
    news = say(
        "{suite} has become private to another channel, so this one no longer watches it.",
        suite=suite.name,
    )
    for channel in {each.channel for each in watches if not each.paused}:
        tell(session, channel, news)
    end_watches(session, watches)
    return len({each.channel for each in watches})


def _revoke_outsiders_tokens(session: Session, context: Context, suite: SuiteRow) -> list[int]:
    query = select(TokenRow).filter_by(suite_id=suite.id, revoked_at=None, made_while_shared=True)
    tokens = session.scalars(query.order_by(TokenRow.id)).all()
    for token in tokens:
        revoke_token(session, context, suite, token, Revocation.UNPUBLISHED)
    return [token.id for token in tokens]
