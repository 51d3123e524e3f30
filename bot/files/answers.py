"""What was said of a table now, laid over what its suite remembers of that header."""

from collections.abc import Callable

from bot.commands.inputs import NO_COLUMN, ORDER_ROLES, FileKind
from bot.files.hints import Answers, Hints

_NOT_FOR = {
    FileKind.JUDGMENTS: (*ORDER_ROLES, "retrieved"),
    FileKind.QUERIES: ("document", "title", "link"),
    FileKind.DOCUMENTS: ("query", "slice"),
}


def renewed(
    before: Answers, hints: Hints, wanted: FileKind, name_of: Callable[[str], str | None]
) -> Answers:
    """`name_of` gives a column's name as the table spells it, if the table has that column."""
    not_for = _NOT_FOR.get(wanted, ())
    if wanted is FileKind.RUN and hints.has_judgments_file:
        not_for = ("grade", "relevant")
    given = [
        (role, name) for role, name in hints.given.columns if name == NO_COLUMN or name_of(name)
    ]
    replaced = {role for role, _ in given}
    if not replaced.isdisjoint(ORDER_ROLES):
        replaced.update(ORDER_ROLES)
    kept = [pair for pair in before.columns if pair[0] not in replaced]
    columns = tuple(pair for pair in (*kept, *given) if pair[0] not in not_for)
    only = dict(before.only) | {
        found: value
        for name, value in hints.only
        if wanted is not FileKind.JUDGMENTS and (found := name_of(name))
    }
    return Answers(columns, hints.given.grades or before.grades, tuple(only.items()))
