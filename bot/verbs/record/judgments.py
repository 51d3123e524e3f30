"""Which judgments an evaluation is stored with, and whether they become the suite's."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from bot.alerts.back_fill import BACK_DATED
from bot.commands.requests import Record
from bot.store import blobs, versions
from bot.store.context import Context
from bot.store.edits import Amended, Edits
from bot.store.unjudged import score_the_unjudged
from bot.translation import say
from bot.values.suites import SeriesRole
from bot.verbs.record.prepare import Prepared, serve_it_alone
from models import JudgmentsRow, SuiteRow


@dataclass(frozen=True)
class UsedJudgments:
    row: JudgmentsRow | None
    bypassed: int | None = None
    """The suite's at the time, if these remove or change any of their grades."""
    warnings: Sequence[str] = ()
    gave_scores: bool = False
    """They are a new version, which may have given earlier runs their first scores."""
    covered: float = 1.0
    """If they serve it alone: the share of the suite's queries that they have."""

    @property
    def id(self) -> int | None:
        return self.row.id if self.row else None


def keep_judgments(
    session: Session,
    request: Record,
    context: Context,
    suite: SuiteRow,
    prepared: Prepared,
    role: SeriesRole,
    on_trial: bool,
) -> UsedJudgments:
    """A variant or a back-dated run may add to the suite's judgments, and never takes away.
    Nor does any run take away a large part of them.
    What is `on_trial` in a gate leaves them as they are, unless the suite has none."""
    given, packed = prepared.from_suite.given, prepared.judgments
    if given is None or packed is None:
        return UsedJudgments(prepared.from_suite.version)
    file = blobs.store(session, packed)

    def its_own() -> JudgmentsRow:
        return versions.save_unversioned(session, context, suite, given, file)

    if serve_it_alone(request):
        return UsedJudgments(its_own())

    current = versions.newest_version(session, suite)
    is_the_same = current is not None and versions.holds(session, current, given, file)
    old = versions.judgments_in(session, current.id) if current and not is_the_same else {}
    bypassed = None
    if current and not versions.only_adds(given.judgments, old):
        is_late = request.date is not None and _is_back_dated(session, current, prepared.scored.at)
        if on_trial or not is_late:  # History did not bypass what came after it.
            bypassed = current.id
        is_a_fragment = versions.lacks_a_large_part(given.judgments, old)
        if is_late or is_a_fragment or not role.teaches_the_suite:
            warning = say(
                "These judgments remove or change grades of {name}'s, so they serve this "
                "evaluation alone.",
                name=suite.name,
            )
            covered = len(old.keys() & given.judgments.keys()) / len(old) if bypassed else 1.0
            return UsedJudgments(its_own(), bypassed, [warning], covered=covered)
    if on_trial and current:
        return UsedJudgments(current if is_the_same else its_own(), bypassed)

    version, is_new, warnings = _made_the_suites(session, context, suite, given, file, role)
    used = UsedJudgments(version, warnings=warnings, gave_scores=is_new)
    may_surprise = bypassed or request.tag or request.date
    if is_new and current and may_surprise:
        said = say(
            "These judgments are now version {version}, which later runs will use.",
            version=version.version,
        )
        return replace(used, bypassed=bypassed, warnings=[said, *used.warnings])
    return used


def _made_the_suites(
    session: Session, context: Context, suite: SuiteRow, given: Amended, file: str, role: SeriesRole
) -> tuple[JudgmentsRow, bool, list[str]]:
    """The version that has them, whether it is new, and what to warn of."""
    row, is_new = versions.newest_version(session, suite), False
    if row is None or versions.makeup_of(row) != (file, given.last_edit):
        row, is_new = versions.save_version(session, context, suite, given, file)
    warnings = []
    if role.teaches_the_suite:
        warnings = versions.give_way_to(session, context, suite, given.filed)
    if Edits.of(session, suite.id).last != given.last_edit:  # Also if one came while it was scored.
        versions.save_edits(session, context, suite)
    if is_new:
        score_the_unjudged(session, context, row)
    return row, is_new, warnings


def _is_back_dated(session: Session, current: JudgmentsRow, at: dt.datetime) -> bool:
    """Whether the suite's judgments were in use after this. History sent in order is not."""
    last_used = versions.last_use(session, current)
    if last_used is not None and at < last_used:
        return True
    return not versions.came_with_a_run(session, current) and at < current.at - BACK_DATED
