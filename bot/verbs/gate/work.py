"""Finding, or recording, the evaluation that `gate` means."""

from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy.orm import Session

from bot.analysis.overview import summaries
from bot.commands.requests import Gate, Record
from bot.commands.write import option_values
from bot.errors import Question, Refusal
from bot.store.access import find_evaluation, find_suite
from bot.store.context import Context
from bot.store.evaluations import evaluation_of
from bot.store.main_series import choose
from bot.store.references import check_is_named, newest_in
from bot.store.series import newest_of
from bot.translation import say
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.gate.judging import pass_or_fail
from bot.verbs.gate.result import Check, GateResult
from bot.verbs.record.work import record
from models import EvaluationRow, SuiteRow


@action(Gate, ANYONE, route="/gate")
def gate(request: Gate, context: Context) -> GateResult:
    if request.record:
        return _recorded_and_judged(request, request.record, context)
    with context.database.reading() as session:
        if request.id:
            row, _ = find_evaluation(session, context.asker, request.id)
            return pass_or_fail(session, context, row, request)
        suite = find_suite(session, context.asker, request)
        results = [
            pass_or_fail(session, context, row, request) for row in _to_judge(session, suite)
        ]
        worst = min(results, key=lambda result: result.passed)
        return replace(
            worst, checks=(*worst.checks, *_drops_elsewhere(session, context, suite, worst))
        )


def _drops_elsewhere(
    session: Session, context: Context, suite: SuiteRow, result: GateResult
) -> Iterator[Check]:
    """In the suite's other series that are still being recorded."""
    [summary] = summaries(session, context, [suite])
    for each in summary.others_in_trouble:
        newest = each.newest
        if newest.drift and newest.drift.alarming and newest.id != result.evaluation.id:
            since = say(
                "since #{onset}. If that is wanted, accept {newest}",
                onset=newest.drift.onset,
                newest=newest.id,
            )
            yield Check(
                "drift",
                False,
                say(
                    "Its series of {series} has been down {since}.",
                    series=newest.series.title,
                    since=since,
                ),
            )


def _recorded_and_judged(request: Gate, recording: Record, context: Context) -> GateResult:
    if not recording.save:
        raise Refusal(say("A gate judges the evaluation that it stores, so it can't take save=no."))
    if request.against:
        with context.database.reading() as session:
            check_is_named(session, find_suite(session, context.asker, request), request.against)
    results = []

    def judge(number: int) -> bool:
        with context.database.reading() as session:
            row, _ = find_evaluation(session, context.asker, number)
            results.append(pass_or_fail(session, context, row, request))
        return results[0].passed

    try:
        recorded = record(recording, context, judge)
    except Question as question:
        limits = [
            f"{name}={value}" for name, value in option_values(request).items() if name != "suite"
        ]
        raise question.after(" ".join(["gate", *limits])) from None
    if recorded.id is None:
        unsaved = Check("saved", False, say("It was not saved, so it can't be judged."))
        return GateResult(recorded, (unsaved,))
    with context.database.reading() as session:  # Passing may have made its judgments a version.
        row, _ = find_evaluation(session, context.asker, recorded.id)
        return replace(results[0], evaluation=evaluation_of(session, context, row))


def _to_judge(session: Session, suite: SuiteRow) -> list[EvaluationRow]:
    """The newest may be a variant that was just sent, or a stray that would hide a failure.
    A build has had its own gate."""
    newest = newest_in(session, suite, builds_too=False)
    of_main = newest_of(session, choose(session, suite).id)
    return [newest] if newest is of_main else [newest, of_main]
