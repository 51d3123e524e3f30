"""The grammar of ID lists: which is which, and what their numbers mean."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import product
from typing import Any

from bot.commands.inputs import Classes, Graded, Lists
from bot.commands.literals import EXAMPLE, Literal, read_literal
from bot.commands.readings import Readings
from bot.errors import Refusal
from bot.metrics.counts import Counts
from bot.phrases import quoted
from bot.translation import say

_NESTED = re.compile(r"(?:(?:np\.)?array\()?\[\s*+((?:\[[^][]*+\][\s,]*+){2,}+)\]\)?")
_RANGE = re.compile(r"([^\W\d]*)(\d{1,6})(?:[-–]|\.\.)(?:\1)?(\d{1,6})")
_LONGEST_RANGE = 200
_CLASSES_EXAMPLE = "y_true=[0,1,0,1] y_pred=[1,1,1,0]"


def read_lists(retrieved: str, relevant: str | None, total: int | None) -> Lists:
    for name, typed in (("retrieved", retrieved), ("relevant", relevant)):
        if typed == "":
            raise Refusal(
                say("Nothing follows {name}=. For an empty list, write {name}=[].", name=name),
                EXAMPLE,
            )
    if relevant is None:
        return _ordered(_likeliest(retrieved), None, total)
    if retrieved.isdecimal() and relevant.isdecimal():
        raise Readings(
            say(
                "Are {retrieved} and {relevant} two single IDs, or the sizes of two lists? For "
                "sizes, add how many are in both, as in hits=8 retrieved=18 relevant=20.",
                retrieved=quoted(retrieved),
                relevant=quoted(relevant),
            ),
            [(say("Two single IDs"), Lists((retrieved,), ((relevant, 1.0),), total))],
            otherwise=(say("Two sizes: show how to add hits="), "counts"),
        )

    ranked, judged = read_literal(retrieved), read_literal(relevant)
    results, wanted = next(iter(ranked.values())), next(iter(judged.values()))
    bits = {*results.ids, *wanted.ids} <= {"0", "1"} and '"' not in retrieved
    if bits and len(results.ids) == len(wanted.ids) > 2:
        raise _ids_or_flags(results, wanted, total)
    are_meant_as_typed = '"' in retrieved + relevant or results.numbers or wanted.numbers
    if not are_meant_as_typed:
        _ask_about_ranges_or_case(results, wanted, total)
    matches = _matches(results, wanted)
    for (how, other_results), (how_else, other_wanted) in product(ranked.items(), judged.items()):
        recut = [other_results is not results, other_wanted is not wanted]
        # Cutting both lists finer multiplies the matches they have, which is no sign of anything.
        is_telling = any(recut) and not (all(recut) and matches > 0)
        if is_telling and _matches(other_results, other_wanted) > matches:
            other = _lists(other_results, other_wanted, total)
            raise Readings(
                say("These lists can be cut into IDs in two ways, and more match in the second."),
                [
                    (say("As typed"), _lists(results, wanted, total)),
                    (how_else if other_results is results else how, other),
                ],
            )
    return _ordered(results, wanted.graded(), total)


def _ask_about_ranges_or_case(results: Literal, wanted: Literal, total: int | None) -> None:
    """If more IDs would match that way."""
    shown, relevant = _spelt_out(results), _spelt_out(wanted)
    if (shown, relevant) != (results, wanted):
        question, label = say("Is that a range of IDs, or one ID?"), say("A range")
    elif _matches(results, wanted):
        return
    else:
        spelt = {name.casefold(): name for name in results.ids}
        relevant = Literal([spelt.get(name.casefold(), name) for name in wanted.ids])
        question = say("These IDs match only if case is overlooked. Is it?")
        label = say("Overlook case")
    if _matches(shown, relevant) > _matches(results, wanted):
        other, as_typed = _lists(shown, relevant, total), _lists(results, wanted, total)
        raise Readings(question, [(label, other), (say("As typed"), as_typed)])


def _lists(results: Literal, wanted: Literal, total: int | None) -> Lists:
    return Lists(tuple(results.ids), wanted.graded(), total)


def _spelt_out(typed: Literal) -> Literal:
    return Literal([each for name in typed.ids for each in _range(name)])


def _range(name: str) -> list[str]:
    """D1-D3 is D1, D2 and D3."""
    found = _RANGE.fullmatch(name)
    if found is None or not 0 < int(found[3]) - int(found[2]) <= _LONGEST_RANGE:
        return [name]
    numbers = range(int(found[2]), int(found[3]) + 1)
    return [f"{found[1]}{number:0{len(found[2])}}" for number in numbers]


def read_relevant(typed: str) -> Graded:
    return _likeliest(typed).graded()


def _ids_or_flags(results: Literal, wanted: Literal, total: int | None) -> Readings:
    cells = Counter(zip(results.ids, wanted.ids, strict=True))
    return Readings(
        say("Are these 1s and 0s a yes or no for each item, or are they IDs?"),
        [
            (
                say("A yes or no for each"),
                Counts(cells["1", "1"], cells["1", "0"], cells["0", "1"], cells["0", "0"]),
            ),
            ("IDs", _lists(results, wanted, total)),
        ],
    )


def either_way(left: str, right: str, total: int | None) -> Readings:
    """The question to ask of two lists that have no labels."""
    one, other = _likeliest(left), _likeliest(right)
    return Readings(
        say("Which list was retrieved? Swapping them exchanges precision and recall."),
        [
            (say("The first was retrieved"), _lists(one, other, total)),
            (say("The second was retrieved"), _lists(other, one, total)),
        ],
    )


def read_classes(typed: Mapping[str, str]) -> Classes:
    """From y_true, with y_pred, y_score or both."""
    readers = {"y_true": _classes_in, "y_pred": _classes_in, "y_score": _scores_in}
    columns: dict[str, tuple[Any, ...]] = {name: readers[name](typed[name]) for name in typed}
    truths = columns["y_true"]
    for name, cells in columns.items():
        if len(cells) != len(truths):
            raise Refusal(
                say(
                    "y_true has {truths:,} items and {name} has {cells:,}. They need one each "
                    "for every item. For document IDs, use retrieved= and relevant=.",
                    truths=len(truths),
                    name=name,
                    cells=len(cells),
                ),
                _CLASSES_EXAMPLE,
            )
    return Classes(truths, columns.get("y_pred", ()), scores=columns.get("y_score"))


def _classes_in(typed: str) -> tuple[str, ...]:
    """A list in the list is an item's labels or a sentence's tags, and stays whole."""
    if nested := _NESTED.fullmatch(typed.strip()):
        return tuple(re.findall(r"\[[^][]*\]", nested[1]))
    found = _likeliest(typed)
    if found.numbers or not found.ids:
        raise Refusal(
            say("y_true and y_pred are plain lists, with one class for each item."),
            _CLASSES_EXAMPLE,
        )
    return tuple(found.ids)


def _scores_in(typed: str) -> tuple[float, ...]:
    inside = re.search(r"\[([^][]*)\]", typed)
    cells = (inside[1] if inside and typed.count("[") == 1 else typed).replace(",", " ").split()
    if not all(re.fullmatch(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d\d?)?", cell) for cell in cells):
        raise Refusal(
            say("y_score has one number for each item: the confidence in the positive class."),
            "y_true=[0,1,1] y_score=[0.2,0.9,0.4]",
        )
    return tuple(map(float, cells))


def _likeliest(typed: str) -> Literal:
    return next(iter(read_literal(typed).values()))


def _matches(one: Literal, other: Literal) -> int:
    return len(set(one.ids).intersection(other.ids))


def _ordered(results: Literal, relevant: Graded | None, total: int | None) -> Lists:
    as_typed, scores = Lists(tuple(results.ids), relevant, total), results.numbers
    if not scores or scores == sorted(scores, reverse=True):
        return as_typed
    by_score = sorted(zip(scores, results.ids, strict=True), reverse=True)
    raise Readings(
        say("The scores don't fall from first to last. Which order is the ranking?"),
        [
            (
                say("Highest score first"),
                Lists(tuple(name for _, name in by_score), relevant, total),
            ),
            (say("The order typed"), as_typed),
        ],
    )
