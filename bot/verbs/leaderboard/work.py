"""Ranking a suite's variants on the same queries, under the same judgments."""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.analysis.compare import changes_between, verdict_on
from bot.cards.directions import which_way
from bot.cases.measuring import values_of
from bot.cases.pairing import Paired, pair
from bot.commands.requests import Leaderboard
from bot.metrics import significance
from bot.metrics.direction import Directions
from bot.metrics.measures import measure
from bot.metrics.significance import ALPHA, Verdict
from bot.phrases import counted, counted_cases
from bot.store.access import described, find_suite
from bot.store.cases import load_asked, load_cases, load_sides
from bot.store.context import Context
from bot.store.conventions import deciding_measures
from bot.store.evaluations import evaluations_of
from bot.store.main_series import choose
from bot.store.measuring import find_slice, scores_under
from bot.store.references import reference_of_series
from bot.store.rescoring import Purged
from bot.store.rows import scores_of
from bot.store.series import COUNTED, LIVE, before, newest_counted, newest_of, series_of, up_to
from bot.store.versions import basis_of, newest_version
from bot.translation import say
from bot.values.cases import MeasureChange
from bot.values.params import varying
from bot.values.scores import HEADLINE_MEASURES, Conventions, Scores
from bot.values.slices import Slice
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.base.download import Download
from bot.verbs.base.paging import page_of
from bot.verbs.leaderboard.export import exported
from bot.verbs.leaderboard.result import REFERENCE, RankedVariant, RankedVariants
from models import EvaluationRow, SeriesRow, SuiteRow

_ONE_SWEEP = dt.timedelta(hours=12)
"""Evaluations that are nearer than this are one sweep, and no two nights of a nightly job."""
_LONGEST_SWEEP = 1_000
_MANY = 0.1
"""The share of its cases that a build, too, may not lack."""


@action(Leaderboard, ANYONE, route="/leaderboard")
def leaderboard(request: Leaderboard, context: Context) -> RankedVariants | Download:
    with context.database.reading() as session:
        found = _ranked(session, request, context)
    if request.format:
        return exported(found, request.format)
    return found


def _ranked(session: Session, request: Leaderboard, context: Context) -> RankedVariants:
    suite = find_suite(session, context.asker, request)
    main = choose(session, suite)
    newest = newest_counted(session, main.id) or newest_of(session, main.id)
    reference = reference_of_series(session, main) or newest
    version = newest_version(session, suite) if newest.judgments_id else None
    scores = scores_of(session, newest)
    deciding = request.measures or deciding_measures(session, newest)
    names = request.measures or _shown_measures(deciding, scores)
    by = names[0]
    address = described(suite, context.asker).address
    if scores.directions.of(by) is None:
        raise which_way(address, by)
    rows, left_out = _variants(session, suite, main)
    of_slice = find_slice(session, newest, request.slice)
    if of_slice and of_slice.is_class:
        deciding = tuple(name for name in deciding if name != "accuracy") or deciding
    board = _Board(session, scores.directions, version.id if version else None, of_slice)
    unfit = {row: board.unfit(row, main, names) for row in rows if row is not reference}
    rows = [reference, *(row for row, reason in unfit.items() if not reason)]
    left_out += filter(None, unfit.values())
    page = page_of(request, len(rows))
    left_out[:0] = _sweeps_under_one_tag(session, rows)
    measures, shared = board.like_for_like(rows, names)

    def best_first(row: EvaluationRow) -> tuple[float, bool]:
        value = measures[row].get(by)
        merit = -math.inf if value is None else scores.directions.gain(by, value)
        return -merit, row is not reference

    ranked = sorted(rows, key=best_first)
    tested = list(dict.fromkeys((by, *deciding)))
    against_reference = board.changes_from(reference, ranked, tested)
    corrected = {name: _corrected(against_reference, name) for name in tested}
    against_best = _corrected(board.changes_from(ranked[0], ranked, [by]), by)
    variants: list[RankedVariant] = []
    for row, evaluation in zip(ranked, evaluations_of(session, context, ranked), strict=True):
        variant = RankedVariant(
            rank=len(variants) + 1,
            evaluation=evaluation,
            measures={name: measures[row].get(name) for name in names},
            verdict=REFERENCE,
            p=corrected[by].get(row.id),
            like_the_best=against_best.get(row.id, 1) > ALPHA,
        )
        if row is not reference:
            variant = board.judged(variant, against_reference[row.id], corrected, deciding)
        variants.append(variant)
    return RankedVariants(
        request=replace(request, format=None),
        suite=described(suite, context.asker),
        measures=names,
        rows=tuple(variants),
        page=page,
        params=tuple(varying([each.evaluation.params for each in variants])),
        left_out=tuple(left_out),
        shared=shared,
    )


def _shown_measures(deciding: tuple[str, ...], scores: Scores) -> tuple[str, ...]:
    """It is ranked by the first that the suite chose. The team's own scores come last."""
    first = tuple(dict.fromkeys((*deciding, *HEADLINE_MEASURES)))[:3]
    if deciding == scores.usual_measures:
        first = replace(scores, conventions=Conventions()).leading
    own = (name for name in scores.measures if measure(name).is_own)
    return tuple(dict.fromkeys((*first, *own)))


def _variants(
    session: Session, suite: SuiteRow, main: SeriesRow
) -> tuple[list[EvaluationRow], list[str]]:
    """The newest of each series that differs from the main one by its tag, and what is left out.
    Builds are not ranked."""
    counts = select(EvaluationRow.id).where(EvaluationRow.series_id == SeriesRow.id, LIVE, COUNTED)
    others = select(SeriesRow).filter_by(suite_id=suite.id, query="").where(counts.exists())
    alike, left_out = [main], []
    for series in session.scalars(
        others.where(SeriesRow.id != main.id).order_by(SeriesRow.id.desc())
    ):
        if series_of(series).differs_only_by_tag(series_of(main)):
            alike.append(series)
        elif series.tag:
            left_out.append(say("{title}, which can't be compared", title=series_of(series).title))
    rows = (newest_counted(session, each.id) for each in alike)
    return [row for row in rows if row], left_out


def _sweeps_under_one_tag(session: Session, ranked: Sequence[EvaluationRow]) -> Iterator[str]:
    """Params decide no series, so of a sweep that gave no tags only the newest is ranked."""
    by_series = defaultdict(list)
    for row in sorted(ranked, key=lambda row: (row.at, row.id)):
        by_series[row.series_id].append(row)
    for rows in by_series.values():
        newest = rows[-1]
        if not newest.params:
            continue
        recent = up_to(newest).where(EvaluationRow.at > newest.at - _ONE_SWEEP)
        tried = session.scalars(
            recent.with_only_columns(EvaluationRow.params).limit(_LONGEST_SWEEP)
        )
        others = {frozenset(params.items()) for params in tried if params}
        others -= {frozenset((row.params or {}).items()) for row in rows}
        if others:
            yield say(
                "{evaluations} with other params just before #{id}, since only "
                "a tag makes a variant (give each its own, such as tag=small-k5)",
                evaluations=counted(len(others), "evaluation", "evaluations"),
                id=newest.id,
            )


def _corrected(changes: Mapping[int, Mapping[str, MeasureChange]], name: str) -> dict[int, float]:
    """Each variant's p, corrected for how many there are."""
    tests = {number: each[name].test for number, each in changes.items()}
    return significance.adjusted({number: test.p for number, test in tests.items() if test})


@dataclass(frozen=True)
class _Board:
    session: Session
    directions: Directions
    under: int | None
    within: Slice | None

    def unfit(self, row: EvaluationRow, main: SeriesRow, names: Sequence[str]) -> str | None:
        """Why it can't be ranked. One that lacks many cases would take them from all the others."""
        try:
            scores_under(self.session, row, self.under, names)
        except Purged:
            return say("#{id}, whose rankings were purged", id=row.id)
        usual = self.session.scalar(before(main.id, row.at, row.id).limit(1))
        if usual is None or row.query_scores:  # A query that a run lacks has scored 0.
            return None
        sides = load_sides(self.session, usual, row, names)
        if sides and sides.paired:
            lacking = len(sides.paired.missing) + sides.paired.lacking(measure(names[0]).score)
            if lacking >= _MANY * sides.before.size:
                cases = counted_cases(lacking, sides.before.unit)
                return say(
                    "#{id}, which lacks {cases} of #{other}", id=row.id, cases=cases, other=usual.id
                )
        return None

    def like_for_like(
        self, rows: Sequence[EvaluationRow], names: Sequence[str]
    ) -> tuple[dict[EvaluationRow, Mapping[str, float | None]], str | None]:
        """Each one's measures on the cases that all were scored on, under the first's labels, so
        that none gains by leaving out hard ones. Also counts those, if some were left out."""
        scored = [measure(name).score for name in names]
        basis = basis_of(self.session, self.under or rows[0].judgments_id)
        every = shared = load_cases(self.session, rows[0], scored, self.under, self.within)

        def paired(row: EvaluationRow) -> Paired | None:
            cases = load_asked(self.session, row, scored, basis, self.within)
            found = pair(cases, shared) if cases and shared else None
            return found if found and found.is_mostly_shared else None

        for found in filter(None, map(paired, rows)):
            with_a_score = found.having(names[0]).after
            shared = with_a_score if with_a_score.size else shared
        measures = {
            row: values_of(its.before, names)
            if (its := paired(row))
            else scores_under(self.session, row, self.under, names, self.within).measures
            for row in rows
        }
        if every and shared and shared.size < every.size:
            return measures, counted_cases(shared.how_many, shared.unit)
        return measures, None

    def changes_from(
        self, anchor: EvaluationRow, rows: Sequence[EvaluationRow], names: Sequence[str]
    ) -> dict[int, dict[str, MeasureChange]]:
        found = {}
        for row in rows:
            if row is not anchor:
                sides = load_sides(self.session, anchor, row, names, self.under, self.within)
                found[row.id] = changes_between(self.session, anchor, row, sides, names)
        return found

    def judged(
        self,
        variant: RankedVariant,
        changes: Mapping[str, MeasureChange],
        corrected: Mapping[str, Mapping[int, float]],
        deciding: Sequence[str],
    ) -> RankedVariant:
        """As `compare` would, and then allowing for how many variants were tried."""
        among_all = dict(changes)
        for name, change in changes.items():
            if change.test:
                test = replace(change.test, p=corrected[name][variant.evaluation.id or 0])
                among_all[name] = replace(change, test=test)
        alone = verdict_on(changes, deciding, self.directions)
        verdict = verdict_on(among_all, deciding, self.directions)
        if alone is Verdict.MIXED and verdict is Verdict.BETTER:
            verdict = alone  # A loss must not vanish in the correction.
        return replace(variant, verdict=verdict, alone=alone)
