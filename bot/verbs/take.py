"""`take`: saying in an alert's thread who is looking into it."""

from bot.alerts.decide import announce_taken
from bot.commands.requests import Take
from bot.store.access import find_alert
from bot.store.context import Context
from bot.store.journal import note_change
from bot.translation import say
from bot.verbs.base.actions import IN_SLACK, action
from bot.verbs.base.notice import Notice, NoticeJson


@action(Take, IN_SLACK)
def take(request: Take, context: Context) -> Notice[NoticeJson]:
    with context.changing() as session:
        alert, suite = find_alert(session, context, request.id)
        if alert.taken_by != context.asker.name:
            alert.taken_by = context.asker.name
            note_change(session, suite, say("took an alert"))
            announce_taken(session, alert, context.asker.name)
    return Notice(
        NoticeJson(kind="taken", message=say("The alert's thread will say that you are on it."))
    )
