"""A row for each evaluation, case and measure."""

from collections.abc import Iterator, Sequence
from math import isnan
from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from bot.commands.patterns import is_a_pattern
from bot.errors import Refusal
from bot.phrases import listed
from bot.spreadsheet import csv_cell
from bot.store.context import Context
from bot.store.texts import slice_named
from bot.translation import say
from bot.verbs.export.selection import Selection
from bot.verbs.export.sheet import slices_of_each
from models import EvaluationRow

if TYPE_CHECKING:
    from bot.cases.cases import Cases
    from bot.metrics.arrays import Floats

_COLUMNS = "id,at,tag,query,slice,measure,value"


def per_query_lines(session: Session, context: Context, selection: Selection) -> Iterator[str]:
    """A case in several slices still has one row for each measure, so no mean counts it twice."""
    request, tags = selection.request, {each.id: each.tag for each in selection.series}
    header, ending = _COLUMNS, "\r\n"
    if is_a_pattern(selection.name):
        header, ending = f"{_COLUMNS},suite", ",{suite}\r\n"
    yield f"{header}\r\n"
    slices: set[str] = set()
    measures: set[str] = set()
    has_cases = False
    for suite, page in selection.pages(session):
        end = ending.format(suite=csv_cell(suite.name))
        for row in page:
            cases, columns = _scored(context, row.id, request.measures)
            if cases is None:
                continue
            has_cases = True
            slices.update(cases.slices, cases.classes)
            measures.update(columns)
            start = f"{row.id},{context.local(row.at).isoformat()},{csv_cell(tags[row.series_id])}"
            yield from _lines(cases, columns, request.slice, start, end)
    if has_cases:
        _check_were_found(selection, slices, measures)
    elif selection.size(session):
        raise Refusal(
            say("Typed counts and lists have no cases. Leave out per_query=yes."),
            f"export {request.id or selection.name}",
        )


def _scored(
    context: Context, number: int, names: Sequence[str] | None
) -> "tuple[Cases | None, dict[str, Floats]]":
    """With each measure that some case has a value of."""
    import numpy as np

    from bot.cases.measuring import own_values
    from bot.store.cases import load_cases

    with context.database.reading() as session:  # Its own, since one keeps what it has decoded.
        row = session.get_one(EvaluationRow, number)
        names = names or [*row.measures]
        cases = load_cases(session, row, names)
    columns = {name: own_values(cases, name) for name in names} if cases else {}
    return cases, {name: each for name, each in columns.items() if not np.isnan(each).all()}


def _lines(
    cases: "Cases", columns: "dict[str, Floats]", within: str | None, start: str, end: str
) -> Iterator[str]:
    slices = {**cases.classes, **cases.slices}
    if within:
        alike = [name for name in slices if name.casefold() == within.casefold()]
        slices = {name: slices[name] for name in {within} & {*alike} or alike}
    slices_of = [*map("|".join, slices_of_each(cases.size, slices))]
    cells = {each: csv_cell(each) for each in {*slices_of}}
    names = [csv_cell(name) for name in columns]
    for place, values in enumerate(zip(*(each.tolist() for each in columns.values()), strict=True)):
        if slices_of[place] or not within:
            case = f"{start},{csv_cell(cases.id(place))},{cells[slices_of[place]]}"
            yield "".join(
                f"{case},{name},{'' if isnan(value) else value}{end}"
                for name, value in zip(names, values, strict=True)
            )


def _check_were_found(selection: Selection, slices: set[str], measures: set[str]) -> None:
    request = selection.request
    if request.slice:
        slice_named(request.slice, slices)
    if lacking := [name for name in request.measures or () if name not in measures]:
        raise Refusal(say("No case has a value of its own for {names}.", names=listed(lacking)))
