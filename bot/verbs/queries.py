"""`queries`: an evaluation's cases, worst first."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from sqlalchemy.orm import Session

from bot.cards import numbers
from bot.cards.card import Button, Card, Part, Table, button, details_button, quotation
from bot.cards.cases import titled
from bot.case_ids import handle_of, public_id
from bot.cases.cases import Cases
from bot.cases.comparing import gains_of, losers_of, lowest_first
from bot.cases.from_run import Ranked
from bot.cases.measuring import by_case
from bot.commands.requests import Inspect, ListQueries
from bot.errors import Refusal
from bot.metrics.arrays import Floats, Rows
from bot.metrics.direction import Directions
from bot.metrics.intervals import mean_of
from bot.metrics.ranking import Grades
from bot.metrics.units import Unit
from bot.phrases import clipped, counted_cases
from bot.store.access import described, find_evaluation
from bot.store.cases import load_cases, load_sides
from bot.store.context import Context
from bot.store.measuring import find_slice
from bot.store.references import held_against
from bot.store.rows import scores_of
from bot.store.texts import may_quote_cases, text_of_query, titles_of
from bot.translation import say
from bot.values.scores import Conventions, Scores
from bot.values.suites import Suite
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.base.json import Json, Measures
from bot.verbs.base.paging import Page, PageJson, page_buttons, page_number, page_of
from bot.verbs.base.views import card_of, json_of
from models import EvaluationRow

_USUAL_MEASURES = ("nDCG@10", "precision", "recall")
_MISSED_NAMED = 3


@dataclass(frozen=True)
class ListedQuery:
    query: str
    answered: bool
    measures: Mapping[str, float | None]
    missed: tuple[str, ...]
    text: str | None = None
    change: float | None = None


@dataclass(frozen=True)
class QueriesPage:
    request: ListQueries
    suite: Suite
    page: Page
    by: str
    queries: tuple[ListedQuery, ...]
    titles: Mapping[str, str]
    against: int | None
    """The evaluation that the changes are from."""
    unit: Unit
    names: tuple[str, ...]
    may_be_quoted: bool

    @property
    def has_documents(self) -> bool:
        return self.unit is Unit.QUERY


@action(ListQueries, ANYONE, route="/evaluations/{id}/queries")
def queries(request: ListQueries, context: Context) -> QueriesPage:
    with context.database.reading() as session:
        row, suite = find_evaluation(session, context.asker, request.id)
        scores, within = scores_of(session, row), find_slice(session, row, request.slice)
        names = request.measures or _usual_measures(scores)
        cases = load_cases(session, row, names, within=within)
        if cases is None:
            raise Refusal(
                say("#{id} is not a run, so it has no queries.", id=row.id), f"show {row.id}"
            )
        against: int | None = None
        changes = np.full(cases.size, np.nan)
        order = lowest_first(cases, names, scores.directions)
        if request.sort == "change":
            against, changes, losers = _changes(session, row, cases, names[0], scores.directions)
            gains = scores.directions.gain(names[0], np.nan_to_num(changes))
            rest = order[~np.isin(order, losers)]
            order = np.append(losers, rest[np.argsort(gains[rest], kind="stable")])

        page = page_of(request, cases.size)
        places = order[page.offset :][: page.size]
        shown = cases.only(places)
        listed = [
            _listed(session, suite.id, shown, place, measures, changes[places[place]])
            for place, measures in enumerate(by_case(shown, names).values())
        ]
        named = [document for each in listed for document in each.missed[:_MISSED_NAMED]]
        return QueriesPage(
            request=request,
            suite=described(suite, context.asker),
            page=page,
            by=names[0],
            queries=tuple(listed),
            titles=titles_of(session, suite.id, named),
            against=against,
            unit=cases.unit,
            names=names,
            may_be_quoted=may_quote_cases(session, row),
        )


def _usual_measures(scores: Scores) -> tuple[str, ...]:
    if scores.classes:
        return ("accuracy",)  # An item is simply right or wrong.
    return scores.conventions.measures or (scores.leading if scores.cases else _USUAL_MEASURES)


def _listed(
    session: Session,
    suite_id: int,
    cases: Cases,
    place: int,
    measures: Mapping[str, float | None],
    change: float,
) -> ListedQuery:
    name, source, row = cases.id(place), cases.source, cases.rows[place]
    text = cases.text(place) or text_of_query(session, suite_id, name)
    found = ListedQuery(name, True, measures, (), text, mean_of([change]))
    if not isinstance(source, Ranked):
        return found
    missed = _missed(source.judgments()[name], source.scores.found[row], source.conventions)
    return replace(found, answered=source.scores.answered[row], missed=missed)


def _missed(grades: Grades, ranks: Mapping[str, int], conventions: Conventions) -> tuple[str, ...]:
    depth = conventions.k or math.inf
    found = {document for document, rank in ranks.items() if rank <= depth}
    relevant = [document for document, grade in grades.items() if grade >= conventions.level]
    return tuple(document for document in relevant if document not in found)


def _changes(
    session: Session, row: EvaluationRow, cases: Cases, name: str, directions: Directions
) -> tuple[int, Floats, Rows]:
    """The evaluation that they are from, the change of each of `cases`, and the losers' places."""
    older = held_against(session, row)
    if older is None:
        raise Refusal(
            say("Nothing comes before #{id} for its queries to have changed from.", id=row.id)
        )
    sides = load_sides(session, older, row, [name])
    if sides is None or sides.paired is None:
        raise Refusal(
            say(
                "#{id} shares too few cases with #{older_id} to say which changed.",
                id=row.id,
                older_id=older.id,
            )
        )
    changes = np.full(cases.roster.size, np.nan)
    changes[sides.paired.after.rows] = sides.paired.own_changes(name)
    gains = gains_of(sides.paired, name, directions)
    losers = sides.paired.after.rows[losers_of(sides.paired, gains, ties_by_id=True)]
    return older.id, changes[cases.rows], cases.places_of(losers)


@card_of.register
def queries_card(found: QueriesPage) -> Card:
    request = found.request
    total = counted_cases(found.page.total, found.unit)
    if request.slice:
        total = say("{cases} of {slice}", cases=total, slice=request.slice)
    order = say("worst {by} first", by=found.by)
    if found.against:
        order = say("those that lost most since #{against} first", against=found.against)
    buttons = [*page_buttons(found.page, lambda number: replace(request, page=number))]
    buttons.append(details_button(request))
    details: list[Part] = []
    if any(each.text for each in found.queries):
        ids = ", ".join(each.query for each in found.queries)
        public = ", ".join(public_id(each.query) for each in found.queries)
        said, stand_in = (
            say("By ID, in the same order: {ids}.", ids=each) for each in (ids, public)
        )
        details.append((quotation(said, found.may_be_quoted, stand_in),))
    for place, each in enumerate(found.queries):
        buttons.append(_inspect_button(found, each, in_terminal=place == 0))
    headline = f"{found.suite.title} #{request.id}: {total}, {order}"
    return Card(headline, [_table(found)], page_number(found.page), buttons, details=details)


def _inspect_button(found: QueriesPage, listed: ListedQuery, in_terminal: bool) -> Button:
    request = found.request
    label, stand_in = (
        say("Inspect {names}", names=clipped(words, 40))
        for words in (listed.text or listed.query, public_id(listed.query))
    )
    inspect = Inspect(
        found.suite.address,
        listed.query if found.may_be_quoted else handle_of(listed.query),
        found.against,
        request.id,
        found.names,
        request.slice,
        request.sort or "score",
    )
    label = quotation(label, found.may_be_quoted, stand_in)
    return button(label, inspect, in_menu=True, in_terminal=in_terminal)


def _table(found: QueriesPage) -> Table:
    names = list(found.queries[0].measures)
    shown = names[:3] if found.request.measures else names[:1]

    def scores(each: ListedQuery) -> str:
        now = each.measures[found.by]
        if each.change is not None and now is not None:
            return numbers.from_to(found.by, now - each.change, now)
        return " / ".join(numbers.shown(name, each.measures[name]) for name in shown)

    def named(each: ListedQuery) -> str:
        words = clipped(each.text or each.query, 60)
        return quotation(words, found.may_be_quoted, public_id(each.query))

    def missed(each: ListedQuery) -> str:
        if not each.answered:
            return say("everything: it has no results")
        return titled(each.missed, found.titles, 1 if found.titles else _MISSED_NAMED)

    rows = [(named(each), scores(each), missed(each)) for each in found.queries]
    if not found.has_documents:
        return Table(
            (say("Case"), " / ".join(map(numbers.title, shown))), [row[:2] for row in rows]
        )
    return Table((say("Query"), " / ".join(map(numbers.title, shown)), say("Missed")), rows)


class ListedQueryJson(Json):
    query: str
    text: str | None
    answered: bool
    measures: Measures
    missed: Sequence[str]
    change: float | None


class QueriesJson(PageJson):
    kind: Literal["queries"]
    id: int
    queries: Sequence[ListedQueryJson]


@json_of.register
def queries_json(found: QueriesPage) -> QueriesJson:
    return QueriesJson(
        kind="queries",
        id=found.request.id,
        total=found.page.total,
        page=found.page.number,
        pages=found.page.last,
        queries=[ListedQueryJson.model_validate(each) for each in found.queries],
    )
