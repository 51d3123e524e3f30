"""The lines that name the cases which got worse and better, and where a change is."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from bot.cards import numbers
from bot.cards.card import Line, Part, Row, button, headed, joined, quotation, section
from bot.case_ids import handle_of, public_id
from bot.commands.verbs import Request
from bot.phrases import clipped, listed
from bot.translation import say
from bot.values.cases import CaseChange, CaseChanges, ItemChange, QueryChange

Leads = Callable[[str], Request]
"""From a query to the request that inspects it."""


def case_lines(changes: Sequence[CaseChange], name: str, leads: Leads) -> Iterator[Row]:
    for each in changes:
        if isinstance(each, ItemChange):
            text = f" “{clipped(each.text)}”" if each.text else ""
            called = classes_moved(each.actual, each.before, each.after)
            said = quotation(
                f"{clipped(each.item)}{text}  {called}",
                each.may_be_quoted,
                f"{public_id(each.item)}  {called}",
            )
            case = handle_of(each.item)
        else:
            words = clipped(each.text or each.query, 70)
            change = numbers.from_to(name, each.before, each.after)
            moved = [change, *documents_moved(each, most=1 if each.titles else 2)]
            whole, stand_in = (
                "\n   ".join([title, *moved]) for title in (words, public_id(each.query))
            )
            said = quotation(whole, each.may_be_quoted, stand_in)
            case = each.query if each.may_be_quoted else handle_of(each.query)
        yield Row(said, button(say("Inspect"), leads(case), in_terminal=True))


def classes_moved(actual: str, before: str, after: str) -> str:
    return say(
        "is {actual}; was called {before}, now {after}", actual=actual, before=before, after=after
    )


def documents_moved(each: QueryChange, most: int) -> list[str]:
    if each.change > 0:
        ids = each.gained
        said = say("gained {documents}", documents=titled(ids, each.titles, most))
    elif each.lost:
        ids = each.lost
        said = say("lost {documents}", documents=titled(ids, each.titles, most))
    else:
        ids = each.demoted
        said = say("ranks lower {documents}", documents=titled(ids, each.titles, most))
    return [said] if ids else []


def titled(ids: Sequence[str], titles: Mapping[str, str], most: int) -> str:
    return listed(
        [f"“{clipped(titles[name], 55)}”" if name in titles else name for name in ids], most
    )


def ids_behind(changes: Sequence[CaseChange]) -> Line:
    """For Details."""
    in_words = [
        each for each in changes if isinstance(each, QueryChange) and (each.text or each.titles)
    ]
    ids = joined([*map(_id_behind, in_words)], "; ")
    return headed(say("By ID, in the same order: "), *ids, end=".")


def _id_behind(each: QueryChange) -> Line:
    said = each.query
    if each.lost:
        said = say("{query} (lost {lost})", query=each.query, lost=listed(each.lost, 3))
    return (quotation(said, each.may_be_quoted, public_id(each.query)),)


def worst_cases(cases: CaseChanges, leads: Leads, most: int = 5) -> list[Part]:
    by = say(", by {by}", by=cases.by) if cases.are_ranked_by_a_measure else ""
    heading = say("{cases} got worse{by}", cases=cases.counted(cases.worse), by=by)
    return section(heading, case_lines(cases.losers[:most], cases.by, leads))
