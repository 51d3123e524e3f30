"""One query, item or case, before and after."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy.orm import Session

from bot.case_ids import handle_of
from bot.cases.cases import Cases
from bot.cases.comparing import gains_of, losers_of, lowest_first
from bot.cases.measuring import by_case
from bot.cases.sides import Sides, narrowed
from bot.commands.requests import Inspect
from bot.errors import Refusal
from bot.metrics.observations import UNANSWERED
from bot.metrics.text import QueryText
from bot.store.access import described, find_evaluation, find_suite
from bot.store.case_columns import fields_of
from bot.store.cases import load_cases, load_sides
from bot.store.context import Context
from bot.store.main_series import choose, main_series
from bot.store.measuring import find_slice
from bot.store.references import held_against
from bot.store.rows import drift_of, scores_of
from bot.store.series import newest_of
from bot.store.texts import may_quote_cases, query_texts
from bot.store.versions import current_judgments, judgments_for_both
from bot.translation import say
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.inspect.finding import case_meant
from bot.verbs.inspect.ranking import ranking_of
from bot.verbs.inspect.result import Inspection, Side, Walk
from models import EvaluationRow, SuiteRow


@action(Inspect, ANYONE, route="/inspection")
def inspect(request: Inspect, context: Context) -> Inspection:
    with context.database.reading() as session:
        suite, older, newer = _evaluations_meant(session, request, context)
        request = replace(request, suite=described(suite, context.asker).address)
        if newer:
            return _inspection(session, context, request, suite, older, newer)
        case = case_meant(request, _judged(session, suite))
        about = query_texts(session, suite.id).get(case, QueryText())
        request = replace(request, query=case)
        named = described(suite, context.asker)
        return Inspection(request, named, case, about.text, about.slices or ())


def _evaluations_meant(
    session: Session, request: Inspect, context: Context
) -> tuple[SuiteRow, EvaluationRow | None, EvaluationRow | None]:
    """The suite, the one before and the one after. A suite may so far have only judgments."""
    if request.after:
        newer, suite = find_evaluation(session, context.asker, request.after)
    else:
        suite = find_suite(session, context.asker, request)
        if main_series(session, suite) is None and current_judgments(session, suite):
            return suite, None, None
        newer = newest_of(session, choose(session, suite).id)
    older: EvaluationRow | None
    if request.before:
        older, _ = find_evaluation(session, context.asker, request.before)
    else:
        older = held_against(session, newer)
    for row in filter(None, (older, newer)):
        scores = scores_of(session, row)
        is_alike = row.suite_id == suite.id and scores.unit == scores_of(session, newer).unit
        if not (scores.has_cases and is_alike):
            raise Refusal(
                say(
                    "#{id} has none of the queries or cases of {suite}.",
                    id=row.id,
                    suite=suite.name,
                )
            )
    return suite, older, newer


def _inspection(
    session: Session,
    context: Context,
    request: Inspect,
    suite: SuiteRow,
    older: EvaluationRow | None,
    newer: EvaluationRow,
) -> Inspection:
    names = request.measures or _usual_measures(session, newer)
    under = judgments_for_both(session, older, newer)
    cases = load_cases(session, newer, names, under)
    if cases is None:
        raise Refusal(say("#{id} is not a run, so it has no queries.", id=newer.id))
    sides = load_sides(session, older, newer, names, under) if older else None
    paired = sides.paired if sides else None
    texts = query_texts(session, suite.id)
    known = _words_of(cases, texts)
    lacking = sides.before if sides and paired and len(paired.missing) else None
    others = _words_of(lacking, texts) if lacking else {}
    case = case_meant(request, others | _judged(session, suite) | known)

    now = _alone(cases, case)
    then = None if now else _alone(lacking, case)
    if now and paired:
        then = paired.before.only(paired.after.places_of(now.rows))
    before = _side(session, older, then, names) if older and then and then.size else None
    after = _side(session, newer, now, names) if now else None

    is_public = may_quote_cases(session, newer)
    called = str if is_public else handle_of
    about = texts.get(case, QueryText())
    own_slices = [*now.slices] if now else []
    return Inspection(
        request=replace(
            request, query=called(case), before=older.id if older else None, after=newer.id
        ),
        suite=described(suite, context.asker),
        id=case,
        text=next((each.text for each in (after, before) if each and each.text), about.text),
        slices=tuple(dict.fromkeys((*(about.slices or ()), *own_slices))),
        measure=names[0],
        before=before,
        after=after,
        ranking=ranking_of(
            session, context, suite, older if before else None, newer, under, case, names
        ),
        walk=_walk(_listed(session, request, newer, cases, sides, names), case, called),
        text_is_public=is_public,
        fields_are_public=suite.quotes,
    )


def _usual_measures(session: Session, row: EvaluationRow) -> tuple[str, ...]:
    """The one that dropped comes first."""
    leading = scores_of(session, row).leading
    episode = drift_of(row).episode
    if episode is None:
        return leading
    return tuple(dict.fromkeys((episode.measure, *leading)))


def _words_of(cases: Cases, texts: Mapping[str, QueryText]) -> dict[str, str]:
    nothing = QueryText()
    return {
        case: cases.text(place) or texts.get(case, nothing).text or case
        for place, case in enumerate(cases.ids)
    }


def _judged(session: Session, suite: SuiteRow) -> dict[str, str]:
    """The test set as it is now, which may have queries that no run has."""
    texts = query_texts(session, suite.id)
    return {
        query: texts.get(query, QueryText()).text or query
        for query in current_judgments(session, suite)
    }


def _alone(cases: Cases | None, case: str) -> Cases | None:
    ids = cases.ids if cases else []
    return cases.only(np.array([ids.index(case)])) if cases and case in ids else None


def _side(session: Session, row: EvaluationRow, case: Cases, names: Sequence[str]) -> Side:
    every = [name for name in dict.fromkeys((*case.values, *names)) if name != UNANSWERED]
    [(name, scores)] = by_case(case, every).items()
    if case.confidence is not None:
        scores["confidence"] = float(case.confidence[0])
    fields = {field: cell or "" for field, [cell] in fields_of(session, row, [name]).items()}
    return Side(case.text(0), scores, fields, case.source.labels(int(case.rows[0])))


def _listed(
    session: Session,
    request: Inspect,
    newer: EvaluationRow,
    cases: Cases,
    sides: Sides | None,
    names: Sequence[str],
) -> list[str]:
    """The IDs, as the card that led here lists them."""
    within = find_slice(session, newer, request.slice)
    directions = scores_of(session, newer).directions
    if request.sort == "score":
        cases = cases.within(within)
        return cases.only(lowest_first(cases, names, directions)).ids
    if sides is None or sides.paired is None:
        return []
    paired = narrowed(sides.paired, within)
    gains = gains_of(paired, names[0], directions)
    return paired.after.only(losers_of(paired, gains, ties_by_id=request.sort == "change")).ids


def _walk(listed: list[str], case: str, called: Callable[[str], str]) -> Walk:
    place = listed.index(case) + 1 if case in listed else 0
    return Walk(place or None, len(listed), called(listed[place]) if place < len(listed) else None)
