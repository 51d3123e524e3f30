"""Refusing a measure's name that is neither one of ours nor one of the suite's own scores."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.commands.inputs import Queries
from bot.commands.patterns import EVERY_SUITE, is_a_pattern
from bot.commands.requests import (
    Configure,
    Export,
    Gate,
    History,
    Record,
    Status,
    Watch,
    score_names,
)
from bot.commands.verbs import Request
from bot.errors import Refusal
from bot.metrics.measures import measure
from bot.phrases import quoted
from bot.store.access import find_evaluation, look_up
from bot.store.context import Context
from bot.translation import say
from models import ScoreRow, SeriesRow, SuiteRow


def check_names(request: Request, context: Context) -> None:
    """A recording's own measures are checked against its run, once that is read."""
    if isinstance(request, Record):
        return
    names = [name for name in _measures_named(request) if measure(name).is_own]
    if isinstance(request, Gate) and request.record:
        recorded = set(_in_the_recording(request.record))
        names = [name for name in names if name not in recorded]
    if isinstance(request, Configure):
        names = [name for name in names if name not in score_names(request.scores or ())]
    if not names or (
        isinstance(request, Status | Watch | History | Export)
        and is_a_pattern(request.suite or EVERY_SUITE)
    ):
        return
    with context.database.reading() as session:
        suite = _suite_of(session, request, context)
        for name in names:
            if suite is None or not _has_had(session, suite, name):
                raise Refusal(
                    say(
                        "{name} is not a measure, nor a score that the suite has had. help "
                        "measures lists the measures.",
                        name=quoted(name),
                    )
                )


def _measures_named(request: Request) -> Iterator[str]:
    yield from getattr(request, "measures", None) or ()
    for option in ("min", "max"):
        yield from (measure(name).score for name, _ in getattr(request, option, ()))
    yield from (limit.measure for limit in getattr(request, "max_drop", ()) if limit.measure)


def _suite_of(session: Session, request: Request, context: Context) -> SuiteRow | None:
    number = getattr(request, "id", None) or getattr(request, "after", None)
    if number:
        _, suite = find_evaluation(session, context.asker, number)
        return suite
    return look_up(session, context.asker, getattr(request, "suite", ""))


def _has_had(session: Session, suite: SuiteRow, name: str) -> bool:
    series = select(SeriesRow.id).filter_by(suite_id=suite.id)
    stored = select(ScoreRow.measure).where(
        ScoreRow.series_id.in_(series), ScoreRow.measure == name
    )
    return session.scalar(stored.limit(1)) is not None


def _in_the_recording(record: Record) -> Iterator[str]:
    yield from score_names(record.scores or ())
    if isinstance(record.input, Queries):
        yield from (name for _, scores in record.input.scores for name, _ in scores)
