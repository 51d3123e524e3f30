"""Where nested JSON keeps records, and which of those places holds the rows that are wanted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from bot.commands.inputs import NO_COLUMN, ROWS
from bot.errors import Refusal
from bot.files.content import KEY
from bot.files.hints import Answers, Hints, doubt
from bot.files.nesting import DEEPEST, Object, is_list
from bot.files.records import Leaf, Path, find, leaves, listed_scores
from bot.files.source import Source
from bot.phrases import counted, listed, quoted
from bot.translation import say

_OUTLINED = 200
"""How many of a branch's records, evenly spaced, show which columns it has."""
_MOST_OFFERED = 12
_MOST_PARTS = 8
"""So few records in an object may be parts of a report, such as train and test."""


@dataclass(frozen=True, eq=False)
class Branch:
    """A list of records, or an object of them."""

    path: Path
    value: list[Any]

    @property
    def name(self) -> str:
        return ".".join(self.path) or KEY

    @cached_property
    def records(self) -> list[Any]:
        if is_list(self.value):
            return self.value
        return [
            Object([(KEY, name), *record])
            for name, record in self.value
            if isinstance(record, Object)
        ]

    @cached_property
    def outline(self) -> list[Leaf]:
        sample = self.records[:: 1 + len(self.value) // _OUTLINED]
        return list(leaves(sample, self.path, into_lists=True))

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.outline]

    @cached_property
    def numbers(self) -> list[Leaf]:
        return [each for each in self.outline if not each.within and each.holds_numbers]


def branches_in(value: Any, of_cases: bool, path: Path = ()) -> Iterator[Branch]:
    """Looks through objects and through lists of one, and opens no other list."""
    if not isinstance(value, list) or not value or len(path) > DEEPEST:
        return
    if is_list(value) and all(isinstance(each, Object) for each in value):
        yield Branch(path, value)
        for inner in branches_in(value[0], of_cases, path) if len(value) == 1 else ():
            if len(inner.value) > 1 and not listed_scores([inner.value]):
                yield inner
    elif isinstance(value, Object):
        is_a_table = _are_alike(value) or is_numbers_by_query(value)
        if is_a_table:
            yield Branch(path, value)
        for name, part in value if not is_a_table or len(value) <= _MOST_PARTS else ():
            for inner in branches_in(part, of_cases, (*path, name)):
                if is_list(inner.value) or not (is_a_table and of_cases):
                    yield inner


def _are_alike(value: Object) -> bool:
    """Whether its values are records with the same fields, but for a total or two among them."""
    names = [{name for name, _ in each} for _, each in value if isinstance(each, Object)]
    has_lists = any(is_list(each) for _, each in value)
    if len(names) < 2 or has_lists or 3 * len(names) < 2 * len(value):
        return False
    return 2 * len(set.intersection(*names)) > min(map(len, names))


def is_numbers_by_query(value: list[Any]) -> bool:
    """{query: {document: number}}, whatever the documents are called."""
    return (
        isinstance(value, Object)
        and any(each for _, each in value)
        and all(
            each == []
            or (isinstance(each, Object) and all(type(v) in (int, float) for _, v in each))
            for _, each in value
        )
    )


def without(value: Any, branches: Sequence[Branch]) -> Any:
    if not isinstance(value, Object):
        return value
    cut = {id(each.value) for each in branches}
    if id(value) in cut:
        return Object(pair for pair in value if not isinstance(pair[1], list))
    return Object((name, without(v, branches)) for name, v in value if id(v) not in cut)


def given_names(hints: Hints) -> list[str]:
    return _names_in(hints.given)


def remembered_names(hints: Hints) -> list[str]:
    return [name for each in hints.remembered.values() for name in _names_in(each)]


def _names_in(answers: Answers) -> list[str]:
    pairs = answers.columns
    return [name for role, name in pairs if role not in (ROWS, "ignore") and name != NO_COLUMN]


def stated(branches: Sequence[Branch], hints: Hints) -> list[Branch]:
    """The one that `columns=rows:` names now, or else named last."""
    said = (*hints.remembered.values(), hints.given)
    paths = [name for each in said for role, name in each.columns if role == ROWS]
    return [branch for path in paths for branch in branches if branch.name == path][-1:]


class _Fit(NamedTuple):
    named_now: int
    was_chosen: bool
    named_before: int
    needs_no_inner_list: bool
    has_several_rows: bool
    nearness: int


def told(branches: Sequence[Branch], hints: Hints, scores: Sequence[str]) -> list[Branch]:
    """Those that best fit all that was said: what is given now counts before what was once."""
    chosen = stated(branches, hints)
    if chosen and (ROWS, chosen[0].name) in hints.given.columns:
        return chosen
    fits = {}
    for branch in branches:
        now, before = (
            [found for name in names if (found := find(branch.outline, name))]
            for names in ([*scores, *given_names(hints)], remembered_names(hints))
        )
        if now or before or branch in chosen:
            fits[branch] = _Fit(
                len(now),
                branch in chosen,
                len(before),
                not any(each.within for each in now),
                len(branch.value) > 1,
                -sum(each.steps - len(branch.path) for each in now),
            )
    return [branch for branch in fits if fits[branch] == max(fits.values())]


def are_copies(branches: Sequence[Branch], scores: Sequence[str]) -> bool:
    """A report may list its cases twice, in full and in short."""

    def values(branch: Branch) -> list[list[str]]:
        columns = list(leaves(branch.records, branch.path))
        found = [find(columns, name) for name in scores]
        return [sorted(map(repr, each.cells)) if each else [branch.name] for each in found]

    return bool(scores) and all(values(each) == values(branches[0]) for each in branches[1:])


def the_one(source: Source, branches: Sequence[Branch], hints: Hints) -> Branch:
    """Asks if there are several. The likeliest has the most rows, and then the most numbers."""
    if len(branches) == 1:
        return branches[0]
    readings = []
    for branch in sorted(branches, key=lambda each: (-len(each.value), -len(each.numbers))):
        label = say(
            "{name}: {rows}", name=branch.name, rows=counted(len(branch.records), "row", "rows")
        )
        readings.append((label, {"columns": (*hints.given.columns, (ROWS, branch.name))}))
    question = say("It holds several tables. Which has the rows to score?")
    raise doubt(source.about(question), readings[:_MOST_OFFERED])


def no_such_column(name: str, branches: Sequence[Branch]) -> Refusal:
    tables = [
        say(
            "{name} has {names}",
            name=branch.name,
            names=listed([each.short_name(branch.path) for each in branch.numbers], 12),
        )
        for branch in sorted(branches, key=lambda each: -len(each.value))[:4]
    ]
    return Refusal(
        say("There is no column {name}: {tables}.", name=quoted(name), tables="; ".join(tables))
    )
