"""Giving a suite another name."""

from bot.commands.requests import Rename
from bot.results.notice import Notice
from bot.store.access import (
    check_name,
    check_name_is_free,
    described,
    find_suite,
    note_change,
)
from bot.store.context import Call, answer


@answer.register
def rename(request: Rename, call: Call) -> Notice:
    check_name(request.name)
    with call.changing() as session:
        suite = find_suite(session, call.asker, request, lock=True)
        old = described(suite, call.asker)
        check_name_is_free(session, suite, suite.scope, request.name)
        suite.name, suite.key = request.name, request.name.casefold()
        note_change(session, call, suite, f"renamed it from {old.name}")
    undo = Rename(described(suite, call.asker).address, old.name)
    return Notice("renamed", f"{old.title} is now {suite.name}.", {"suite": suite.name}, undo)
