"""Passing or failing one evaluation. A check that can't be made fails."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from bot.actions.record import record
from bot.actions.share import still_asking
from bot.analysis.compare import comparison
from bot.commands.requests import Floors, Gate
from bot.commands.write import option_values
from bot.errors import Question, Refusal
from bot.metrics.drift import UNANSWERED, State, far_more_unanswered
from bot.metrics.significance import ROUNDING, Verdict
from bot.results.gate import Check, GateResult
from bot.store.access import find_evaluation, find_suite
from bot.store.context import Context
from bot.store.conventions import deciding_measures
from bot.store.main_series import choose
from bot.store.references import baseline_for, in_service, newest_in
from bot.store.rescoring import judgments_part, same_judgments, value_of
from bot.store.rows import drift_of, evaluation_of
from bot.store.series import newest_first
from models import EvaluationRow, SuiteRow


def gate(request: Gate, context: Context) -> GateResult:
    number = request.id
    if request.record:
        if not request.record.save:
            raise Refusal("A gate judges the evaluation that it stores, so it can't take save=no.")
        try:
            recorded = record(request.record, context, on_trial=True)
        except Question as question:
            limits = (f"{k}={v}" for k, v in option_values(request).items() if k != "suite")
            raise still_asking(" ".join(["gate", *limits]), question) from None
        if (number := recorded.id) is None:
            return GateResult(
                recorded, (Check("saved", False, "It was not saved, so it can't be judged."),)
            )
    with context.database.reading() as session:
        if number:
            rows = [find_evaluation(session, context.asker, number)[0]]
        else:
            rows = _standing_for(session, find_suite(session, context.asker, request))
        results = [_judge(session, context, row, request) for row in rows]
        return min(results, key=lambda result: result.passed)


def _standing_for(session: Session, suite: SuiteRow) -> list[EvaluationRow]:
    """The newest may be the build that was just sent, or a stray that would hide a failure."""
    newest = newest_in(session, suite)
    of_main = session.scalars(newest_first(choose(session, suite).id).limit(1)).one()
    return [newest] if newest is of_main else [newest, of_main]


def _judge(session: Session, context: Context, row: EvaluationRow, request: Gate) -> GateResult:
    reference = baseline_for(session, row) or in_service(session, row)
    checks = [*_floors(session, row, request.min), *_soundness(session, row, reference)]
    if request.max_drop is not None:
        checks += _drops(session, context, row, reference, request.max_drop)
    elif not request.min:
        checks.append(_on_its_merits(session, context, row, reference))
    return GateResult(
        evaluation_of(session, context, row), tuple(checks), reference.id if reference else None
    )


def _floors(session: Session, row: EvaluationRow, floors: Floors) -> Iterator[Check]:
    for name, floor in floors:
        if (value := value_of(session, row, name)) is None:
            yield Check("min", False, f"{name} has no value here, so its floor can't be checked.")
        else:
            passed = value >= floor - ROUNDING
            side = "at or above" if passed else "below"
            yield Check("min", passed, f"{name} is {value:.6g}, {side} its floor of {floor:g}.")


def _on_its_merits(
    session: Session, context: Context, row: EvaluationRow, reference: EvaluationRow | None
) -> Check:
    """With no limits given: its drift, or for a young series its comparison with the reference."""
    if (state := drift_of(row).state) is not State.LEARNING:
        return Check("drift", state is not State.DROPPED, f"Its series is {state}.")
    if reference is None:
        return Check("drift", False, "There is nothing to hold it to yet. Give a floor with min=.")
    verdict = comparison(session, context, reference, row, None).verdict
    passed = verdict in (Verdict.BETTER, Verdict.SAME, Verdict.UNCLEAR)
    return Check("compare", passed, f"Against #{reference.id}, the verdict is {verdict}.")


def _soundness(
    session: Session, row: EvaluationRow, reference: EvaluationRow | None
) -> Iterator[Check]:
    """A build's tag starts a series of its own, so its reference must stand in for the usual."""
    if row.unanswered is None:
        return
    broken = drift_of(row).state is State.BROKEN
    if (
        reference
        and reference.unanswered is not None
        and drift_of(reference).state is not State.BROKEN
    ):
        same = same_judgments(session, reference.judgments_id, row.judgments_id)
        shift = {} if same else judgments_part(session, reference, row) or {}
        broken |= far_more_unanswered(
            row.unanswered, reference.unanswered + shift.get(UNANSWERED, 0)
        )
    share = f"{row.unanswered:.0%} of its queries have no results"
    yield Check("broken", not broken, f"It is broken: {share}." if broken else f"{share}.")


def _drops(
    session: Session,
    context: Context,
    row: EvaluationRow,
    reference: EvaluationRow | None,
    most: float,
) -> Iterator[Check]:
    if reference is None:
        lacking = (
            "There is no baseline or earlier evaluation with the same kind of input, k and level"
        )
        yield Check("max_drop", False, f"{lacking}, so max_drop can't be checked.")
        return
    deciding = deciding_measures(session, row)
    try:
        found = comparison(session, context, reference, row, deciding)
    except Refusal as refusal:
        yield Check("max_drop", False, str(refusal))
        return
    shared = f"{found.queries.shared:,} shared queries, " if found.queries else ""
    against = f"#{reference.id}" + (f" ({shared}the same judgments)" if found.relabelled else "")
    for name in deciding:
        if name not in found.measures or (change := found.measures[name].system) is None:
            yield Check("max_drop", False, f"{name} can't be compared with {against}.")
        else:
            passed = change >= -most - ROUNDING
            side = "within" if passed else "a drop of more than"
            yield Check(
                "max_drop",
                passed,
                f"{name} is {round(change, 9):+z.4g} from {against}, {side} {most:g}.",
            )
