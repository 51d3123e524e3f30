"""Which channels hear about which suites."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.alerts.decide import announce_again, close_if_fine
from bot.alerts.watches import end_watches
from bot.analysis.overview import summaries
from bot.commands.patterns import is_a_pattern
from bot.commands.requests import UNTAGGED, Unwatch, Watch
from bot.commands.typos import close_to
from bot.commands.write import choice
from bot.errors import NotFound, Question
from bot.phrases import quoted
from bot.store.access import find_suite, open_suite, visible
from bot.store.context import Context
from bot.store.journal import note_change
from bot.store.main_series import choose, shown_series
from bot.store.measuring import find_slice
from bot.store.patterns import follow_suite
from bot.store.series import largest_first, newest_of
from bot.translation import say
from bot.verbs.base.actions import IN_SLACK, action
from bot.verbs.base.notice import Notice, NoticeJson
from bot.verbs.watch.patterns import unwatch_pattern, watch_pattern
from bot.verbs.watch.result import Watching
from bot.verbs.watch.settings import as_a_request, merged, settings_of
from models import SuiteRow, WatchRow


@action(Watch, IN_SLACK)
def watch(request: Watch, context: Context) -> Watching | Notice[NoticeJson]:
    if request.resume:
        return _resume(request.resume, context)
    if context.asker.external_place and not request.confirm:
        raise Question(
            say(
                "This channel is shared with another organisation. Its people would read this "
                "suite's scores, notes and queries."
            ),
            [choice(say("Watch it here anyway"), request, confirm=True)],
        )
    if is_a_pattern(request.suite):
        return watch_pattern(request, context)
    with context.changing() as session:
        suite = open_suite(session, context.asker, request)
        _check_tag(session, request, suite)
        if request.slice and shown_series(session, suite):
            series = choose(session, suite, _known_tag(session, request, suite))
            find_slice(session, newest_of(session, series.id), request.slice)
        place = {"suite_id": suite.id, "channel": context.asker.channel, "tag": request.tag or ""}
        row = session.scalar(select(WatchRow).filter_by(**place))
        replaced = as_a_request(request.suite, vars(row)) if row else None
        request = merged(request, replaced)
        row = row or WatchRow(**place, at=context.now)
        for name, value in {**settings_of(request, context), "pattern": None}.items():
            setattr(row, name, value)
        session.add(row)
        note_change(session, suite, say("had a channel watch it"))
        session.flush()
        close_if_fine(session, context, suite)
        follow_suite(session, suite)
        return Watching(row.id, request, summaries(session, context, [suite]), replaced)


def _resume(number: int, context: Context) -> Notice[NoticeJson]:
    """It is asked in a DM, so it is the asker's having set the watch that allows it."""
    with context.changing() as session:
        row = session.scalar(select(WatchRow).filter_by(id=number, author=context.asker.name))
        if row is None:
            raise NotFound(say("That watch has ended, or is someone else's."))
        suite = session.get_one(SuiteRow, row.suite_id)
        if row.paused:
            row.allows_outsiders = True
            row.paused = False
            note_change(session, suite, say("let another organisation read its alerts"))
            announce_again(session, row)
    message = say("That channel watches {name} again.", name=suite.name)
    return Notice(NoticeJson(kind="resumed", message=message))


def _tags_of(session: Session, suite: SuiteRow) -> list[str]:
    return [*dict.fromkeys(series.tag or UNTAGGED for series in largest_first(session, suite))]


def _known_tag(session: Session, request: Watch, suite: SuiteRow) -> str | None:
    return request.tag if request.tag in _tags_of(session, suite) else None


def _check_tag(session: Session, request: Watch, suite: SuiteRow) -> None:
    """A watch on a tag that was mistyped would stay silent for good."""
    if request.tag is None or request.new:
        return
    tags = _tags_of(session, suite)
    meant = [] if request.tag in tags else close_to(request.tag, tags)
    if meant:
        choices = [choice(say("Watch {name}", name=tag), request, tag=tag) for tag in meant]
        choices.append(choice(say("Wait for {tag}", tag=request.tag), request, new=True))
        raise Question(
            say("No evaluation has the tag {tag} yet.", tag=quoted(request.tag)), choices
        )


@action(Unwatch, IN_SLACK)
def unwatch(request: Unwatch, context: Context) -> Notice[NoticeJson]:
    """With no tag, it ends every watch that the channel has on the suite."""
    if is_a_pattern(request.suite) and (ended := unwatch_pattern(request, context)):
        return ended
    with context.changing() as session:
        suite = _watched_suite(session, request, context)
        watches = select(WatchRow).filter_by(suite_id=suite.id, channel=context.asker.channel)
        what = suite.name
        if request.tag:
            watches = watches.filter_by(tag=request.tag)
            what += f" ({request.tag})"
        rows = session.scalars(watches).all()
        if not rows:
            return Notice(
                NoticeJson(
                    kind="unwatched", message=say("This channel does not watch {what}.", what=what)
                )
            )
        end_watches(session, rows)
        note_change(session, suite, say("stopped a channel watching it"))
    message = say("This channel no longer watches {what}.", what=what)
    return Notice(NoticeJson(kind="unwatched", message=message), context.undo)


def _watched_suite(session: Session, request: Unwatch, context: Context) -> SuiteRow:
    """The channel's own suite of this name may have come to hide the one that is watched."""
    watched = select(SuiteRow).join(WatchRow).where(WatchRow.channel == context.asker.channel)
    named = watched.where(visible(context.asker), SuiteRow.key == request.suite.casefold())
    namesakes = session.scalars(named).unique().all()
    if len(namesakes) == 1:
        return namesakes[0]
    return find_suite(session, context.asker, request)
