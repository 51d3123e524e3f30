"""Watching every suite whose name fits a pattern, those still to come included."""

from sqlalchemy import Select, select

from bot.analysis.overview import summaries
from bot.commands.requests import Unwatch, Watch
from bot.errors import Forbidden
from bot.store.access import is_guest, visible
from bot.store.context import Context
from bot.store.journal import note_action
from bot.store.patterns import follow_pattern
from bot.translation import say
from bot.verbs.base.notice import Notice, NoticeJson
from bot.verbs.watch.result import Watching
from bot.verbs.watch.settings import as_a_request, merged, settings_of
from models import PatternRow, SuiteRow, WatchRow


def watch_pattern(request: Watch, context: Context) -> Watching:
    if is_guest(context.asker):
        raise Forbidden(say("Only a full member of the workspace can watch a pattern."))
    channel, pattern = context.asker.channel or "", request.suite.casefold()
    with context.changing() as session:
        row = session.scalar(_of_the_channel(pattern, context))
        replaced = as_a_request(request.suite, row.settings) if row else None
        request = merged(request, replaced)
        row = row or PatternRow(channel=channel, pattern=pattern, at=context.now)
        row.settings = settings_of(request, context)
        session.add(row)
        note_action(session, say("had this channel watch {pattern}", pattern=pattern))
        follow_pattern(session, channel, pattern)
        watched = select(SuiteRow).join(WatchRow).filter_by(channel=channel, pattern=pattern)
        suites = session.scalars(watched.where(visible(context.asker)).order_by(SuiteRow.key)).all()
        return Watching(row.id, request, summaries(session, context, suites), replaced)


def unwatch_pattern(request: Unwatch, context: Context) -> Notice[NoticeJson] | None:
    """None if the channel watches no such pattern."""
    pattern = request.suite.casefold()
    with context.database.reading() as session:
        if session.scalar(_of_the_channel(pattern, context)) is None:
            return None
    with context.changing() as session:
        for row in session.scalars(_of_the_channel(pattern, context)).all():
            session.delete(row)
            follow_pattern(session, row.channel, pattern)
        note_action(session, say("stopped this channel watching {pattern}", pattern=pattern))
    message = say("This channel no longer watches {what}.", what=pattern)
    return Notice(NoticeJson(kind="unwatched", message=message), context.undo)


def _of_the_channel(pattern: str, context: Context) -> Select[PatternRow]:
    return select(PatternRow).filter_by(channel=context.asker.channel, pattern=pattern)
