"""The ways in which a table may be read, and the one role to ask about next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from bot.commands.inputs import ORDER_ROLES, FileKind
from bot.phrases import clipped, listed
from bot.translation import phrase, say, together

Role: TypeAlias = tuple[str, int | None]
"""A role, and the place of the column that has it, if any does."""

OTHER_SIDE = {"retrieved": "relevant", "relevant": "retrieved"}
_ROLE_WORDS = {
    "query": phrase("query"),
    "document": phrase("document"),
    "score": phrase("score"),
    "rank": phrase("rank"),
    "distance": phrase("distance"),
    "grade": phrase("grade"),
    "retrieved": phrase("results"),
    "relevant": phrase("relevant documents"),
    "actual": phrase("true class"),
    "predicted": phrase("prediction"),
    "count": phrase("count"),
    "text": phrase("text"),
    "title": phrase("title"),
    "link": phrase("link"),
    "answer": phrase("answer"),
    "weight": phrase("weight"),
    "trial": phrase("trial"),
    "measure": phrase("measure"),
    "sentence": phrase("sentence"),
    **{cell: phrase("{cell} count", cell=cell.upper()) for cell in ("tp", "fp", "fn", "tn")},
}


@dataclass(frozen=True)
class Possible:
    """One way to read a table."""

    roles: tuple[Role, ...]
    """In the order in which they are asked about."""
    guessed: tuple[str, ...] = ()
    """The roles that only contents suggest. They are asked about, even with no other reading."""

    def place(self, role: str) -> int | None:
        return dict(self.roles).get(role)


def sides_of(wanted: FileKind) -> tuple[str, str]:
    """The role of the lists that are wanted, and of the others."""
    own = "retrieved" if wanted is FileKind.RUN else "relevant"
    return own, OTHER_SIDE[own]


def next_question(readings: Sequence[Possible]) -> list[tuple[Role, ...]]:
    """An answer for each column that may have the first role that is in doubt.
    An answer that leaves a single guess settles the rest of it too."""
    steps = enumerate(zip(*(each.roles for each in readings), strict=False))
    step = next(
        (n for n, roles in steps if len({*roles}) > 1 or roles[0][0] in readings[0].guessed), 0
    )
    left: dict[Role, list[Possible]] = {}
    for each in readings:
        left.setdefault(each.roles[step], []).append(each)
    return [
        (role, *first.roles[step + 1 :]) if first.guessed and not others else (role,)
        for role, (first, *others) in left.items()
    ]


def question_about(role: str) -> str:
    if role in OTHER_SIDE:
        return say("Which column has the {role}?", role=_ROLE_WORDS[role])
    return say("Which column is the {role}?", role=_ROLE_WORDS.get(role, role))


def how_it_was_read(kind: str | None, roles: Mapping[str, Sequence[str]], wanted: FileKind) -> str:
    """A format with no header has a `kind`, which says all but what orders it."""
    uses = [
        use_of(role, names, wanted)
        for role, names in sorted(roles.items(), key=lambda each: each[0] in ORDER_ROLES)
        if names and role != "kept" and (role in ORDER_ROLES or not kind)
    ]
    if kind:
        return say("Read as {how}.", how=together([kind, *uses]))
    return say("Read {columns}.", columns=together(uses))


def use_of(role: str, names: Sequence[str], wanted: FileKind) -> str:
    if role == "scores" and len(names) == 1:
        return say("{names} as the score", names=listed(names))
    if role not in ORDER_ROLES or wanted is not FileKind.RUN:
        return say("{names} as the {role}", names=listed(names), role=_ROLE_WORDS.get(role, role))
    if role == "score":
        return say("ordered by {column}", column=clipped(names[0]))
    return say("ordered by {column}, lowest first", column=clipped(names[0]))
