"""Refusing a measure's name that is neither one of ours nor one of the suite's own scores."""

from collections.abc import Iterator

from sqlalchemy import select

from bot.commands.inputs import Queries
from bot.commands.requests import Gate, Record
from bot.commands.verbs import Request
from bot.errors import Refusal
from bot.metrics.measures import measure
from bot.phrases import quoted
from bot.store.access import find_evaluation, look_up
from bot.store.context import Context
from models import ScoreRow, SeriesRow


def check_names(request: Request[object], context: Context) -> None:
    """A recording's own measures are checked against its run, once that is read."""
    if isinstance(request, Record):
        return
    limits = [name for option in ("min", "max") for name, _ in getattr(request, option, ())]
    names = [
        name
        for name in (*(getattr(request, "measures", None) or ()), *limits)
        if measure(name).is_own
    ]
    if not names:
        return
    known = (
        set(_in_the_recording(request.record))
        if isinstance(request, Gate) and request.record
        else set()
    )
    number = getattr(request, "id", None) or getattr(request, "after", None)
    with context.database.reading() as session:
        suite = (
            find_evaluation(session, context.asker, number)[1]
            if number
            else look_up(session, context.asker, getattr(request, "suite", ""))
        )
        if suite:
            of_series = select(SeriesRow.id).filter_by(suite_id=suite.id)
            for name in names:
                stored = select(ScoreRow.measure).where(
                    ScoreRow.series_id.in_(of_series), ScoreRow.measure == name
                )
                known.update(session.scalars(stored.limit(1)))
    if unknown := [name for name in names if name not in known]:
        raise Refusal(
            f"{quoted(unknown[0])} is not a measure, nor a score that the suite has had. help "
            "measures lists the measures."
        )


def _in_the_recording(record: Record) -> Iterator[str]:
    yield from record.scores or ()
    if isinstance(record.input, Queries):
        yield from (name for _, scores in record.input.scores for name, _ in scores)
