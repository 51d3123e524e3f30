"""`mute`: silencing an alert until it recovers."""

from bot.commands.requests import Mute
from bot.store.access import find_alert
from bot.store.context import Context
from bot.store.journal import note_change
from bot.translation import say
from bot.verbs.base.actions import IN_SLACK, action
from bot.verbs.base.notice import Notice, NoticeJson


@action(Mute, IN_SLACK)
def mute(request: Mute, context: Context) -> Notice[NoticeJson]:
    if request.undo:
        change, message = say("unmuted an alert"), say("That alert is no longer muted.")
    else:
        change, message = (
            say("muted an alert"),
            say("That alert is muted. A new drop will still be told."),
        )
    with context.changing() as session:
        alert, suite = find_alert(session, context, request.id)
        alert.muted = not request.undo
        note_change(session, suite, change)
    return Notice(NoticeJson(kind="muted", message=message), context.undo)
