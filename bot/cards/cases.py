"""The lines that name the cases which got worse and better."""

from collections.abc import Iterator, Sequence

from bot.cards import numbers
from bot.cards.card import Bold, Line, Moved
from bot.phrases import clipped, listed
from bot.results.cases import CaseChange, Cases, ItemChange


def case_lines(changes: Sequence[CaseChange], name: str) -> Iterator[Line]:
    for each in changes:
        if isinstance(each, ItemChange):
            text = f" “{clipped(each.text)}”" if each.text else ""
            yield (
                "• ",
                Bold(clipped(each.item)),
                f"{text}  is {each.actual}; was called {each.before}, now {each.after}",
            )
            continue
        documents = {"lost": each.lost, "ranks lower": () if each.lost else each.demoted}
        if each.change > 0:
            documents = {"gained": each.gained}
        what = "".join(f"; {verb} {listed(ids, 2)}" for verb, ids in documents.items() if ids)
        levels = Moved(numbers.from_to(name, each.before, each.after), each.change > 0)
        yield "• ", Bold(clipped(each.query)), "  ", levels, what


def worst_cases(cases: Cases, most: int = 5) -> Iterator[Line]:
    if cases.losers:
        yield (Bold(f"{cases.counted(cases.worse)} got worse"),)
        yield from case_lines(cases.losers[:most], cases.by)
