"""Which channels hear about which suites."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.alerts.decide import announce_taken, close_if_fine
from bot.analysis.overview import summaries
from bot.commands.requests import Mute, Take, Unwatch, Watch
from bot.commands.write import choice
from bot.errors import NotFound, Question
from bot.results.notice import Notice
from bot.results.watch import Watching
from bot.store.access import described, find_suite, note_change, open_suite, visible
from bot.store.context import Context
from bot.store.main_series import main_series
from bot.store.rescoring import find_slice
from bot.store.series import newest_of
from models import AlertRow, SuiteRow, WatchRow


def watch(request: Watch, context: Context) -> Watching:
    channel = context.asker.channel
    with context.changing() as session:
        suite = open_suite(session, context.asker, request)
        if context.asker.external_place and not request.confirm:
            raise Question(
                "This channel is shared with another organisation. Its people would "
                "read this suite's scores, notes and queries.",
                [choice("Watch it here anyway", request, confirm=True)],
            )
        row = _watch(session, suite, channel) or WatchRow(
            suite_id=suite.id, channel=channel, at=context.now
        )
        row.every, row.floors, row.author = request.every, dict(request.min), context.asker.name
        row.mentions = list(request.mention)
        row.ceilings = dict(request.max)
        row.slice = request.slice
        if request.slice and (main := main_series(session, suite)):
            find_slice(session, newest_of(session, main.id), request.slice)
        session.add(row)
        note_change(session, context, suite, "had a channel watch it")
        session.flush()
        close_if_fine(session, context, suite)
        return Watching(
            row.id,
            request,
            described(suite, context.asker),
            summaries(session, context, [suite])[0],
        )


def unwatch(request: Unwatch, context: Context) -> Notice:
    channel = context.asker.channel
    with context.changing() as session:
        # The channel's own suite of this name may have come to hide the one that is watched.
        watched = (
            select(SuiteRow)
            .join(WatchRow)
            .where(WatchRow.channel == channel, visible(context.asker))
        )
        namesakes = session.scalars(watched.where(SuiteRow.key == request.suite.casefold())).all()
        suite = namesakes[0] if len(namesakes) == 1 else find_suite(session, context.asker, request)
        if (row := _watch(session, suite, channel)) is None:
            return Notice("unwatched", f"This channel does not watch {suite.name}.")
        session.delete(row)
        note_change(session, context, suite, "stopped a channel watching it")
    floors, mentions = tuple(row.floors.items()), tuple(row.mentions or ())
    undo = Watch(
        described(suite, context.asker).address,
        row.every,
        floors,
        mentions,
        max=tuple((row.ceilings or {}).items()),
        slice=row.slice,
    )
    return Notice("unwatched", f"This channel no longer watches {suite.name}.", undo=undo)


def take(request: Take, context: Context) -> Notice:
    with context.changing() as session:
        alert, suite = _alert(session, context, request.id)
        if alert.taken_by != context.asker.name:
            alert.taken_by = context.asker.name
            note_change(session, context, suite, "took an alert")
            announce_taken(session, alert, context.asker.name)
    return Notice("taken", "The alert's thread will say that you are on it.")


def mute(request: Mute, context: Context) -> Notice:
    with context.changing() as session:
        alert, suite = _alert(session, context, request.id)
        if alert.muted != (wanted := not request.undo):
            alert.muted = wanted
            note_change(session, context, suite, "muted an alert" if wanted else "unmuted an alert")
    message = (
        "That alert is muted. A new drop will still be told."
        if alert.muted
        else "That alert is no longer muted."
    )
    return Notice("muted", message, undo=Mute(alert.id, undo=alert.muted))


def _alert(session: Session, context: Context, number: int) -> tuple[AlertRow, SuiteRow]:
    query = select(AlertRow, SuiteRow).select_from(AlertRow).join(WatchRow).join(SuiteRow)
    here = query.where(WatchRow.channel == context.asker.channel, visible(context.asker))
    if (found := session.execute(here.where(AlertRow.id == number)).first()) is None:
        raise NotFound(f"There is no alert {number} here.")
    return found[0], found[1]


def _watch(session: Session, suite: SuiteRow, channel: str | None) -> WatchRow | None:
    return session.scalar(select(WatchRow).filter_by(suite_id=suite.id, channel=channel))
