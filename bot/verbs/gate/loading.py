"""Loading, once, what a gate's checks look at."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlalchemy.orm import Session

from bot.cases.cases import Cases
from bot.cases.noise import Noise
from bot.cases.pairing import are_other_cases
from bot.cases.sides import Sides, slice_measures
from bot.commands.requests import Gate
from bot.errors import Refusal
from bot.metrics.drift_status import DriftStatus
from bot.metrics.measures import measure
from bot.metrics.ranking import Judgments
from bot.store.cases import load_asked, load_whole
from bot.store.context import Context
from bot.store.conventions import deciding_between, deciding_measures
from bot.store.measuring import find_slice, value_of
from bot.store.references import NO_REFERENCE, standard_for
from bot.store.rows import drift_of, scores_of, traffic_of
from bot.store.series import newest_counted, series_of
from bot.store.texts import may_quote_cases, slices_for
from bot.store.versions import Basis, Makeup, basis_of, judgments_in
from bot.translation import phrase, say, together
from bot.values.slices import Slice
from bot.verbs.gate.evidence import Evidence, Levels, Standard
from bot.verbs.gate.past import Past
from bot.verbs.gate.standards import Build
from models import EvaluationRow, SeriesRow, SuiteRow

_NOTHING_YET = phrase(
    "There is nothing to hold it to yet. {no_reference} Record one without gate, or "
    "give a floor with min=.",
    no_reference=NO_REFERENCE,
)


@dataclass(frozen=True)
class Loader:
    session: Session
    context: Context
    row: EvaluationRow
    request: Gate
    reference: EvaluationRow | None
    others: Sequence[tuple[EvaluationRow, str]] = ()
    """What else it must be no worse than, on the cases that they share, and what each is."""

    def load(self) -> tuple[Evidence, Sides | None]:
        """Also the build's cases beside the reference's, for its card."""
        row, scores = self.row, scores_of(self.session, self.row)
        evidence = Evidence(
            id=row.id,
            values={
                name: value_of(self.session, row, name, within=self.within) for name in self.names
            },
            judged=self.judged,
            directions=scores.directions,
            has_a_reference=self.reference is not None,
            drift=drift_of(row) if row.gate is None else DriftStatus(),
            run=scores.run,
            is_accepted=row.accepted,
            has_relevant=bool(scores.counts.tp or scores.counts.fn),
        )
        if self.reference is None:
            return replace(evidence, obstacle=self._why_it_has_no_reference()), None
        try:
            self._check_is_comparable(self.reference)
            standards, sides = self._beside_the_reference(self.reference)
        except Refusal as refusal:
            return replace(evidence, obstacle=str(refusal)), None
        obstacle = None
        for other, role in self.others:
            try:
                standards.append(replace(self._beside(other), role=together([", ", role, ","], "")))
            except Refusal as refusal:
                obstacle = str(refusal)
        noise = self._noise(standards[0])
        return replace(evidence, standards=tuple(standards), obstacle=obstacle, noise=noise), sides

    @cached_property
    def within(self) -> Slice | None:
        return find_slice(self.session, self.row, self.request.slice)

    @cached_property
    def judged(self) -> tuple[str, ...]:
        if self.reference is None:
            return deciding_measures(self.session, self.row)
        judged = deciding_between(self.session, self.reference, self.row, self.within)
        if scores_of(self.session, self.row).conventions.measures:
            return judged
        rows = self.reference, self.row  # Such as recall, where nobody ever says what was missed.
        known = [name for name in judged if any(row.measures.get(name) is not None for row in rows)]
        return tuple(known) or judged

    @cached_property
    def names(self) -> list[str]:
        request = self.request
        bounded = [name for name, _ in (*request.min, *request.max)]
        limited = [limit.measure for limit in request.max_drop if limit.measure]
        return list(dict.fromkeys((*self.judged, *limited, *bounded)))

    @cached_property
    def _scored(self) -> list[str]:
        """A percentile is of a score."""
        return list(dict.fromkeys(measure(name).score for name in self.names))

    @cached_property
    def _basis(self) -> Basis | None:
        """A build may add grades to the suite's judgments, but changes and removes none."""
        row = self.row
        basis = basis_of(self.session, row.judgments_id)
        if basis and row.bypassed_id and not self._is_of_the_main_series:
            both = _overlaid(basis.judgments(), judgments_in(self.session, row.bypassed_id))
            basis = Basis(Makeup(f"{row.judgments_id} under {row.bypassed_id}", 0), lambda: both)
        return basis and replace(basis, conventions=scores_of(self.session, row).conventions)

    @cached_property
    def _is_of_the_main_series(self) -> bool:
        """Then it may change the test set."""
        standard = standard_for(self.session, self.row)
        return self.row.gate is None and standard is not None and standard.id == self.row.series_id

    @cached_property
    def _build(self) -> Build | None:
        session, row = self.session, self.row
        cases = load_whole(session, row, self._scored, self._basis, self.within)
        if cases is None:
            return None
        directions = scores_of(session, row).directions
        may_be_quoted = may_quote_cases(session, row)
        return Build(self._sliced(cases), self.names, directions, self.within, may_be_quoted)

    @cached_property
    def _past(self) -> Past:
        """A build that was accepted, or named by against=, has no nights of its own."""
        assert self.reference is not None
        newest, standard = self.reference, standard_for(self.session, self.row)
        if newest.build and standard:
            newest = newest_counted(self.session, standard.id) or newest
        return Past(self.session, self.context, newest, self._scored, self.within)

    def _why_it_has_no_reference(self) -> str:
        against = self.request.against
        if against:
            return say("{against} has no other sound evaluation like this one.", against=against)
        return _NOTHING_YET

    def _check_is_comparable(self, reference: EvaluationRow) -> None:
        own, other = (
            series_of(self.session.get_one(SeriesRow, row.series_id))
            for row in (self.row, reference)
        )
        if not other.is_comparable_with(own):
            raise Refusal(
                say("#{reference} has another kind of input, k or level.", reference=reference.id)
            )

    def _beside_the_reference(self, row: EvaluationRow) -> tuple[list[Standard], Sides | None]:
        build, reference = self._build, self._cases_of(row)
        if build is None or reference is None:
            return [self._levels(row)], None
        if self._is_traffic(reference, build.cases):
            return build.on_traffic(row.id, reference)
        beside = build.on_what_is_shared if self._is_of_the_main_series else build.on_a_test_set
        standard, sides = beside(row.id, reference)
        return [standard], sides

    def _beside(self, row: EvaluationRow) -> Standard:
        build, other = self._build, self._cases_of(row)
        return build.on_what_is_shared(row.id, other)[0] if build and other else self._levels(row)

    def _cases_of(self, row: EvaluationRow) -> Cases | None:
        cases = load_asked(self.session, row, self._scored, self._basis, self.within)
        return cases and self._sliced(cases)

    def _sliced(self, cases: Cases) -> Cases:
        return cases.with_slices(slices_for(self.session, self.row))

    def _levels(self, row: EvaluationRow) -> Standard:
        before, after = (
            {name: value_of(self.session, each, name, self.row.judgments_id) for name in self.names}
            for each in (row, self.row)
        )
        return Standard(row.id, Levels(before, after))

    def _is_traffic(self, reference: Cases, build: Cases) -> bool:
        """Nights that share no case are traffic, unless someone has said otherwise."""
        said = self.session.get_one(SuiteRow, self.row.suite_id).traffic
        if said is None and self.request.record:
            said = self.request.record.traffic
        if said is None:
            said = traffic_of(self.session, self.row)
        if said is not None:
            return said
        if self._past.nights:
            return self._past.nights[-1] is None
        return are_other_cases(reference, build)

    def _noise(self, reference: Standard) -> dict[str, Noise]:
        both, request = reference.both, self.request
        if request.has_only_bounds:
            return {}
        if isinstance(both, Levels):
            return self._past.noise(None, self.names)
        of_slices = slice_measures(both.after, tuple(self.names))
        return self._past.noise(both.before, list(dict.fromkeys((*self.names, *of_slices))))


def _overlaid(under: Judgments, over: Judgments) -> Judgments:
    return {
        **under,
        **{query: {**under.get(query, {}), **grades} for query, grades in over.items()},
    }
