"""What a suite remembers of a recording."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from bot.commands.requests import DEFAULT_SUITE, Record, declared_in
from bot.metrics.text import Texts
from bot.store.answers import remember_answers
from bot.store.context import Context
from bot.store.conventions import declare_directions, remember, remembered_for
from bot.store.drift import reassess_those_judged_on, say_if_traffic
from bot.store.rows import directions_of
from bot.store.texts import save_queries
from bot.values.scores import Scores
from bot.values.suites import SeriesRole
from models import SuiteRow


@dataclass(frozen=True)
class Lesson:
    request: Record
    scores: Scores
    texts: Texts
    role: SeriesRole
    is_of_the_main_series: bool


def teach(session: Session, context: Context, suite: SuiteRow, lesson: Lesson) -> None:
    """The suite must be locked."""
    request, traffic = lesson.request, lesson.request.traffic
    declared = declared_in(request.scores)
    if lesson.role.teaches_the_suite:
        save_queries(session, suite.id, lesson.texts)
        remember_answers(suite, lesson.scores.readings)
        _remember_conventions(suite, lesson)
    else:  # A variant only fills gaps, and keeps what it was told of its files to itself.
        save_queries(session, suite.id, lesson.texts, overwrite=False)
        remember_answers(suite, lesson.scores.readings, request.tag)
        declared = {name: declared[name] for name in directions_of(suite).lacking(declared)}
        traffic = traffic if suite.traffic is None else None
    if traffic is not None:
        say_if_traffic(session, context, suite, traffic)
    reassess_those_judged_on(session, context, suite, declare_directions(suite, declared))


def _remember_conventions(suite: SuiteRow, lesson: Lesson) -> None:
    request, scores = lesson.request, lesson.scores
    usual = remembered_for(suite, scores.kind)
    has_options = any(
        each is not None for each in (request.measures, request.threshold, request.unlabelled)
    )
    conventions = scores.conventions if has_options or scores.run else usual
    # A channel's own suite may hold unrelated sums.
    knows_its_classes = lesson.is_of_the_main_series and suite.name not in (
        suite.home,
        DEFAULT_SUITE,
    )
    conventions = conventions.with_classes_of(scores.conventions if knows_its_classes else usual)
    if conventions != usual or scores.run:
        remember(suite, scores.kind, conventions)
