"""Finding the two evaluations that `compare` means."""

from dataclasses import replace

from sqlalchemy.orm import Session

from bot.analysis.compare import Comparison, comparison
from bot.analysis.turnover import turnover
from bot.commands.requests import Compare
from bot.errors import Refusal
from bot.store.access import find_evaluation, find_suite
from bot.store.context import Context
from bot.store.measuring import find_slice
from bot.store.references import baseline_for, newest_in, reference_for
from bot.store.versions import judgments_for_both
from bot.translation import say
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.compare.periods import PeriodComparison, compare_periods
from models import EvaluationRow


@action(Compare, ANYONE, route="/comparison")
def compare(request: Compare, context: Context) -> Comparison | PeriodComparison:
    with context.database.reading() as session:
        if request.periods:
            return compare_periods(session, request, context)
        older, newer = _two_meant(session, request, context)
        within = find_slice(session, newer, request.slice)
        under = judgments_for_both(session, older, newer)
        found = comparison(session, context, older, newer, request.measures or None, under, within)
        is_baseline = request.after is None and older is baseline_for(session, newer)
        kept = turnover(session, older, newer, within)
        return replace(found, against_baseline=is_baseline, turnover=kept)


def _two_meant(
    session: Session, request: Compare, context: Context
) -> tuple[EvaluationRow, EvaluationRow]:
    numbers = [number for number in (request.before, request.after) if number]
    rows = [find_evaluation(session, context.asker, number)[0] for number in numbers]
    if (rows and request.tag) or (len(rows) == 2 and request.against):
        raise Refusal(
            say("That names more than two evaluations. Give two numbers, or a suite and its tags."),
            "compare search bm25 splade",
        )
    if len(rows) == 2:
        return rows[0], rows[1]
    if rows:
        [newer] = rows
    else:
        newer = newest_in(session, find_suite(session, context.asker, request), request.tag)
    older = reference_for(session, newer, request.against)
    if older is None:
        raise Refusal(
            say(
                "Nothing that is sound has the same kind of input, k and level as #{id}, for it "
                "to be compared with. Name two evaluations.",
                id=newer.id,
            ),
            "compare 56 57",
        )
    return older, newer
