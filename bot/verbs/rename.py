"""`rename`: giving a suite another name."""

from typing import Literal

from bot.commands.requests import Rename
from bot.store.access import (
    check_name,
    check_name_is_free,
    described,
    find_suite,
    is_guest,
)
from bot.store.context import Context
from bot.store.journal import note_change
from bot.store.patterns import follow_suite
from bot.translation import say
from bot.verbs.base.actions import PEOPLE, action
from bot.verbs.base.notice import Notice, NoticeJson


class RenamedJson(NoticeJson):
    kind: Literal["renamed"]
    suite: str


@action(Rename, PEOPLE)
def rename(request: Rename, context: Context) -> Notice[RenamedJson]:
    check_name(request.name)
    with context.changing() as session:
        suite = find_suite(session, context.asker, request, lock=True)
        old = described(suite, context.asker)
        check_name_is_free(session, suite, suite.scope, request.name)
        suite.name, suite.key = request.name, request.name.casefold()
        suite.named_by_guest = is_guest(context.asker)
        follow_suite(session, suite)
        note_change(session, suite, say("renamed it from {name}", name=old.name))
    message = say("{title} is now {suite}.", title=old.title, suite=suite.name)
    return Notice(RenamedJson(kind="renamed", message=message, suite=suite.name), context.undo)
