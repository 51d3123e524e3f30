"""Setting a build's cases beside those of an evaluation that it is held to."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.case_ids import public_id
from bot.cases.cases import Cases
from bot.cases.holding import hold
from bot.cases.pairing import pair
from bot.cases.sides import Sides, Unpaired, narrowed
from bot.metrics.direction import Directions
from bot.phrases import counted_cases, listed
from bot.translation import say, together
from bot.values.slices import Slice
from bot.verbs.gate.evidence import Missing, Standard

_NAMED = 6


@dataclass(frozen=True)
class Build:
    cases: Cases
    names: Sequence[str]
    """The measures that are checked."""
    directions: Directions = Directions()
    within: Slice | None = None
    may_be_quoted: bool = False

    def on_a_test_set(self, number: int, reference: Cases) -> tuple[Standard, Sides]:
        """It answers for every case of the reference. Also gives what a card shows of the two."""
        held = hold(reference, self.cases, self.names, self.directions)
        if held is None:
            size, fewer = reference.how_many, reference.how_many - self.cases.how_many
            lost = fewer if fewer > 0 and self.cases.roster.ids is None else size
            missing = Missing(lost, size, reference.unit, are_known=False)
            return self._as_two_samples(number, reference, missing)
        ids = held.whole.before.only(held.missing[:_NAMED]).ids
        named = listed(ids if self.may_be_quoted else [*map(public_id, ids)], _NAMED)
        if len(held.missing) > _NAMED:
            named = together([named, "…"])
        missing = Missing(len(held.missing), reference.size, reference.unit, named)
        is_another_test = held.given.relabelled or held.given.size < max(
            self.cases.size, reference.size
        )
        on = say(" (on #{number}'s cases and labels)", number=number) if is_another_test else ""
        standard = Standard(number, narrowed(held.whole, self.within), on, missing)
        return standard, Sides(reference, self.cases, narrowed(held.given, self.within))

    def on_what_is_shared(self, number: int, other: Cases) -> tuple[Standard, Sides]:
        """As two samples, if nothing is."""
        paired = pair(other, self.cases)
        if paired is None:
            return self._as_two_samples(number, other)
        shared = counted_cases(paired.size, other.unit)
        on = (
            ""
            if paired.is_of_one_test
            else say(" (on the {shared} of both, under the same labels)", shared=shared)
        )
        paired = narrowed(paired, self.within)
        return Standard(number, paired, on), Sides(other, self.cases, paired)

    def on_traffic(self, number: int, reference: Cases) -> tuple[list[Standard], Sides]:
        """Its new cases are its sample. With none, it has only scored the reference's again."""
        standard, sides = self.on_what_is_shared(number, reference)
        paired = sides.paired
        if paired is None:
            return [standard], sides
        if not len(paired.added):
            standard, sides = self.on_a_test_set(number, reference)
            return [standard], sides
        new = self.cases.only(paired.added)
        on = say(" (on its {cases} that are new)", cases=counted_cases(new.size, new.unit))
        return [
            Standard(number, narrowed(Unpaired(reference, new), self.within), on),
            standard,
        ], sides

    def _as_two_samples(
        self, number: int, other: Cases, missing: Missing | None = None
    ) -> tuple[Standard, Sides]:
        both = narrowed(Unpaired(other, self.cases), self.within)
        return Standard(number, both, missing=missing), Sides(other, self.cases, None)
