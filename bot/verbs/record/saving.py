"""Storing an evaluation, step by step, in one transaction."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy.orm import Session

from bot.alerts.coverage import lost_queries
from bot.alerts.decide import alert_at_once, announce
from bot.alerts.news import LostQueries
from bot.commands.inputs import File
from bot.commands.requests import Record
from bot.commands.verbs import each_part
from bot.commands.write import choice
from bot.errors import Question, Repeated, Unavailable
from bot.metrics.direction import Directions
from bot.metrics.text import Texts
from bot.scoring.by_case import with_its_cases
from bot.scoring.loaded import JudgedRun, Loaded, LoadedCases
from bot.store import blobs
from bot.store.access import find_evaluation, look_up, open_with_warnings
from bot.store.case_columns import attach_columns, store_columns
from bot.store.context import Context
from bot.store.drift import (
    add_assessed,
    judged_again_after,
    reassess,
)
from bot.store.evaluations import evaluation_of, evaluation_with
from bot.store.journal import note_action, note_suite
from bot.store.main_series import is_a_builds_tag, main_series, role_of, settle_main
from bot.store.recent import next_moment, recent_rows
from bot.store.references import reference_of_variant
from bot.store.rows import directions_of, referred_to, score_columns
from bot.store.series import (
    join,
    largest_first,
    newest_counted,
    one_before,
    open_series,
    series_of,
)
from bot.store.texts import save_documents, save_only_words, slices_for
from bot.translation import phrase, say
from bot.values.evaluation import Evaluation, GateOutcome, Previous
from bot.values.scores import Scores
from bot.values.suites import SeriesRole
from bot.verbs.record.judgments import UsedJudgments, keep_judgments
from bot.verbs.record.prepare import Prepared, prepare
from bot.verbs.record.teaching import Lesson, teach
from models import EvaluationRow, SeriesRow, SuiteRow

_TITLES_LOST = phrase("Its documents' titles could not be kept. Send them with describe.")


@dataclass(frozen=True)
class Saved:
    evaluation: Evaluation
    prepared: Prepared | None
    """None if an earlier delivery of the command stored it."""


def save(request: Record, context: Context, loaded: Loaded, on_trial: bool = False) -> Saved:
    """What is `on_trial` in a gate changes nothing for others until `conclude` says it passed."""
    prepared = _prepared_without_a_lock(request, context, loaded, on_trial)
    with context.writing() as session:
        if not context.claim(session):
            return Saved(_stored_by_an_earlier_delivery(session, context), prepared)
        suite, look_alikes = open_with_warnings(session, context.asker, request)
        prepared = prepared or prepare(session, request, context, loaded, suite, on_trial)
        recording = _Recording(session, request, context, suite, prepared, on_trial)

        copy = recording.hide_its_earlier_copy()
        place = recording.find_its_place()
        own_slices = recording.teach_the_suite(
            place.role, place.is_of_the_main_series, loaded.texts
        )
        judgments = recording.keep_its_judgments(place.role)
        if judgments.gave_scores or request.traffic is not None:  # Earlier ones were judged again.
            place = recording.find_its_place()
        lost = recording.queries_lost(place.main, place.role, judgments)
        scores = recording.scores().warned(_warnings(judgments, lost))
        row, previous = recording.insert(place, judgments, scores, own_slices, copy)
        note_action(session, say("recorded #{id}", id=row.id))
        main = recording.settle_the_main_series(place.main, place.series)
        recording.tell_watchers(row, lost)

        # Which of two suites was reached concerns only this asker, so that is not stored.
        shown = scores.warned(look_alikes)
        evaluation = recording.result(place, judgments, shown, row, previous, main)
    try:
        replaces = place.role.teaches_the_suite and not on_trial
        save_documents(context, suite.id, loaded.texts, overwrite=replaces)
    except Unavailable:
        evaluation = replace(evaluation, scores=shown.warned([_TITLES_LOST]))
    return Saved(evaluation, prepared)


def conclude(request: Record, context: Context, loaded: Loaded, saved: Saved, passed: bool) -> None:
    """Ends a gate's trial. What passed, unless it is a build, now counts as any recording does."""
    with context.writing() as session:
        number = saved.evaluation.stored_id
        row, suite = find_evaluation(session, context.asker, number, lock=True)
        if row.gate != GateOutcome.PENDING:
            return
        note_suite(session, suite.id)
        main = main_series(session, suite)
        row.gate = GateOutcome.PASSED if passed else GateOutcome.FAILED
        lost = None
        if passed and not row.build:
            prepared = saved.prepared or prepare(
                session, request, context, loaded, suite, on_trial=True
            )
            recording = _Recording(session, request, context, suite, prepared, on_trial=False)
            lost = recording.admit(row, main, loaded.texts)
        announce(session, context, row, lost)


def _prepared_without_a_lock(
    request: Record, context: Context, loaded: Loaded, on_trial: bool
) -> Prepared | None:
    """A run or predictions are too slow to score while others wait."""
    if not isinstance(loaded.input, JudgedRun | LoadedCases):
        return None
    with context.database.reading() as session:
        suite = look_up(session, context.asker, request.suite)
        return prepare(session, request, context, loaded, suite, on_trial)


def _stored_by_an_earlier_delivery(session: Session, context: Context) -> Evaluation:
    number = context.receipt.evaluation(session) if context.receipt else None
    if number is None:
        raise Repeated(say("That has already been done."))
    row, _ = find_evaluation(session, context.asker, number, deleted=True)
    return evaluation_of(session, context, row)


def _warnings(judgments: UsedJudgments, lost: LostQueries | None) -> list[str]:
    warnings = list(judgments.warnings)
    if lost:
        warnings.append(
            say(
                "Its judgments lack {number:,} of the {of:,} queries of #{since}.",
                number=lost.number,
                of=lost.of,
                since=lost.since,
            )
        )
    return warnings


@dataclass(frozen=True)
class _Place:
    """Where a new evaluation goes."""

    main: SeriesRow | None
    """The suite's main series until now. None if it has none yet."""
    series: SeriesRow
    role: SeriesRole
    recent: Sequence[Any]
    at: dt.datetime

    @property
    def is_of_the_main_series(self) -> bool:
        return self.main is None or self.main is self.series


@dataclass(frozen=True)
class _Recording:
    """The steps that are taken under the suite's lock."""

    session: Session
    request: Record
    context: Context
    suite: SuiteRow
    prepared: Prepared
    on_trial: bool

    def hide_its_earlier_copy(self) -> EvaluationRow | None:
        copy = referred_to(self.session, EvaluationRow, self.prepared.replaces)
        if copy is None or copy.deleted_at:
            return None
        with judged_again_after(self.session, self.context, copy):
            copy.deleted_at = self.context.now
        return copy

    def find_its_place(self) -> _Place:
        scored = self.prepared.scored
        main = main_series(self.session, self.suite)
        series = open_series(self.session, self.suite, scored.series, likely=main)
        recent = recent_rows(self.session, series.id)
        has_its_time = self.request.date or self.prepared.replaces
        at = scored.at if has_its_time else self.context.local(next_moment(recent))
        return _Place(main, series, role_of(series, main), recent, at)

    def teach_the_suite(
        self, role: SeriesRole, is_main: bool, texts: Texts
    ) -> dict[str, list[str]]:
        """What is on trial adds only words. Returns the slices that then serve it alone."""
        if self.on_trial:
            return save_only_words(self.session, self.suite.id, texts)
        lesson = Lesson(self.request, self.prepared.scored.scores, texts, role, is_main)
        teach(self.session, self.context, self.suite, lesson)
        return {}

    def scores(self) -> Scores:
        """With the directions that the suite has by now."""
        scores = self.prepared.scored.scores
        declared = {**scores.directions.declared, **directions_of(self.suite).declared}
        return replace(scores, directions=Directions(declared))

    def keep_its_judgments(self, role: SeriesRole) -> UsedJudgments:
        return keep_judgments(
            self.session, self.request, self.context, self.suite, self.prepared, role, self.on_trial
        )

    def queries_lost(
        self, main: SeriesRow | None, role: SeriesRole, judgments: UsedJudgments
    ) -> LostQueries | None:
        if (
            main is None
            or self.suite.traffic
            or not (role.teaches_the_suite and judgments.bypassed)
        ):
            return None
        return lost_queries(self.session, newest_counted(self.session, main.id), judgments.id)

    def insert(
        self,
        place: _Place,
        judgments: UsedJudgments,
        scores: Scores,
        own_slices: dict[str, list[str]],
        copy: EvaluationRow | None,
    ) -> tuple[EvaluationRow, Previous | None]:
        """Returns the row, with its drift status, and the evaluation before it."""
        session, context, prepared = self.session, self.context, self.prepared
        row = EvaluationRow(
            suite_id=self.suite.id,
            series_id=place.series.id,
            at=place.at,
            recorded_at=context.now,
            author=context.asker.name,
            note=self.request.note,
            commit=self.request.commit,
            link=self.request.link,
            params=dict(self.request.params) or None,
            input=self._stored(prepared.input),
            query_scores=self._stored(prepared.query_scores),
            judgments_id=judgments.id,
            bypassed_id=judgments.bypassed,
            gate=GateOutcome.PENDING if self.on_trial else None,
            build=self.on_trial and is_a_builds_tag(place.main, self.request.tag),
            slices=own_slices or None,
            drift={},
            slice_drop=None,
            accepted=False,
            **score_columns(scores, judgments.covered),
        )
        if prepared.link:
            row.variances, row.arrivals = prepared.link.variances, prepared.link.arrivals
        if copy:
            row.replaces, row.accepted, row.baseline_at = copy.id, copy.accepted, copy.baseline_at
        store_columns(session, prepared.columns)  # Judging drift may read the IDs and texts.
        previous = add_assessed(session, context, row, scores, place.recent, prepared.link)
        join(session, place.series, [row])
        attach_columns(session, row.id, prepared.columns)
        if context.receipt:
            context.receipt.note_evaluation(session, row.id)
        return row, previous

    def _stored(self, packed: blobs.Packed | None) -> str | None:
        return blobs.store(self.session, packed) if packed else None

    def settle_the_main_series(self, main: SeriesRow | None, grown: SeriesRow) -> SeriesRow | None:
        return main if self.on_trial else settle_main(self.session, self.suite, main, grown)

    def tell_watchers(self, row: EvaluationRow, lost: LostQueries | None) -> None:
        """Raising here undoes the recording, and its alerts with it."""
        if self.on_trial:
            alarmed = alert_at_once(self.session, row)
        else:
            alarmed = announce(self.session, self.context, row, lost)
        here = self.context.asker.channel
        was_typed_in_slack = here is not None and not any(each_part(self.request.input, File))
        if was_typed_in_slack and alarmed - {here} and not self.request.confirm:
            raise self._is_it_meant()

    def _is_it_meant(self) -> Question:
        """Someone who is trying the bot out may not know that the suite is a team's."""
        choices = [
            choice(
                say("Record it in {name}, and alert", name=self.suite.name),
                self.request,
                confirm=True,
            )
        ]
        if not self.on_trial:
            choices.insert(0, choice(say("Just the numbers"), self.request, save=False))
        return Question(
            say(
                "{name} is watched by another channel, which this would alert, with any note. Is "
                "it a real result?",
                name=self.suite.name,
            ),
            choices,
        )

    def admit(self, row: EvaluationRow, main: SeriesRow | None, texts: Texts) -> LostQueries | None:
        """Takes the steps that waited for a gate to pass."""
        series = self.session.get_one(SeriesRow, row.series_id)
        role = role_of(series, main)
        self.teach_the_suite(role, main is None or main is series, texts)
        row.slices = None
        lost = None
        if self.prepared.judgments:
            judgments = self.keep_its_judgments(role)
            row.judgments_id = judgments.id
            if series is main and judgments.bypassed:
                lost = lost_queries(self.session, one_before(self.session, row), judgments.id)
        reassess(self.session, self.context, row, self.prepared.link)
        self.settle_the_main_series(main, series)
        return lost

    def result(
        self,
        place: _Place,
        judgments: UsedJudgments,
        scores: Scores,
        row: EvaluationRow,
        previous: Previous | None,
        main: SeriesRow | None,
    ) -> Evaluation:
        session, context = self.session, self.context
        evaluation = replace(
            evaluation_with(session, context, row, scores, judgments.row),
            previous=previous,
            reference=reference_of_variant(session, row, main),
            begins_suite=place.main is None
            and len(largest_first(session, self.suite)) == place.series.size == 1,
            outside=series_of(main) if main and main is not place.series else None,
        )
        of_the_suite = slices_for(session, row) if scores.has_cases else {}
        return with_its_cases(
            evaluation, self.prepared.scored.cases, of_the_suite, context.per_query
        )
