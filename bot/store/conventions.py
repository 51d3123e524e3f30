"""What a suite remembers of how to score and judge each kind of input."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlalchemy.orm import Session

from bot.metrics.direction import Direction
from bot.store.rows import directions_of, from_json, scores_of, to_json
from bot.values.scores import Conventions, Kind
from bot.values.slices import Slice
from models import EvaluationRow, SuiteRow


def remembered(suite: SuiteRow) -> dict[Kind, Conventions]:
    return {Kind(kind): from_json(Conventions, each) for kind, each in suite.conventions.items()}


def remembered_for(suite: SuiteRow, kind: Kind) -> Conventions:
    return from_json(Conventions, suite.conventions.get(kind, {}))


def amend(suite: SuiteRow, kind: Kind, **conventions: Any) -> None:
    """It keeps those that are not named."""
    remember(suite, kind, replace(remembered_for(suite, kind), **conventions))


def remember(suite: SuiteRow, kind: Kind, conventions: Conventions) -> None:
    """A typed k belongs to its one list: kept, it would quietly cut the next."""
    if kind is not Kind.RUN:
        conventions = replace(conventions, k=None, level=1.0, chunks=None)
    if suite.conventions.get(kind) != (stored := to_json(conventions)):
        suite.conventions = suite.conventions | {kind.value: stored}


def declare_directions(suite: SuiteRow, declared: Mapping[str, Direction]) -> list[str]:
    """Returns the scores that were not declared so before, whose history must be judged again."""
    before = directions_of(suite)
    if not declared.items() <= before.declared.items():
        suite.directions = {**before.declared, **declared}
    return [
        name for name, direction in declared.items() if before.declared.get(name) is not direction
    ]


def deciding_measures(session: Session, row: EvaluationRow) -> tuple[str, ...]:
    """What an evaluation is judged on: its own measures, unless `configure` has chosen since."""
    scores, suite = scores_of(session, row), session.get_one(SuiteRow, row.suite_id)
    if suite.configured_at and suite.configured_at > row.recorded_at:
        chosen = remembered_for(suite, scores.kind).measures
        usable = tuple(name for name in chosen if scores.can_have(name))
        return usable or scores.usual_measures
    return scores.deciding


def deciding_between(
    session: Session, older: EvaluationRow, newer: EvaluationRow, within: Slice | None = None
) -> tuple[str, ...]:
    """The newer one's, and any of the older one's that it has no value for, and so may hide."""
    hidden = [
        name
        for name in deciding_measures(session, older)
        if older.measures.get(name) is not None and newer.measures.get(name) is None
    ]
    deciding = tuple(dict.fromkeys((*deciding_measures(session, newer), *hidden)))
    left_out = set()
    if older.measures.get("roc_auc") is None and not newer.chosen:
        left_out.add("roc_auc")  # Scores that are sent for the first time have no past.
    if within and within.is_class:
        left_out.add("accuracy")  # One class has none of its own.
    return tuple(name for name in deciding if name not in left_out) or deciding
