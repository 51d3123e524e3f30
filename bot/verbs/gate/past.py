"""Loading the sound nights that led up to a reference, which say what is noise."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from sqlalchemy.orm import Session

from bot.cases.cases import Cases
from bot.cases.noise import PAIRS_OF_NIGHTS, Noise, variance_of_cases, variance_of_nights
from bot.cases.pairing import Paired, pair
from bot.cases.sides import narrowed
from bot.metrics.observations import Observation, eras_of, under_newest_judgments
from bot.store.cases import load_asked
from bot.store.context import Context
from bot.store.recent import observations_of
from bot.store.rescoring import Purged
from bot.store.rows import drift_of, traffic_of
from bot.store.series import up_to
from bot.store.versions import basis_of
from bot.values.slices import Slice
from models import EvaluationRow

_ROWS_SEARCHED = 40


@dataclass(frozen=True)
class Past:
    session: Session
    context: Context
    newest: EvaluationRow
    names: Sequence[str]
    within: Slice | None

    def noise(self, reference: Cases | None, names: Sequence[str]) -> dict[str, Noise]:
        found = {}
        for name in names:
            of_cases = variance_of_cases(reference, self._nights_within, name) if reference else 0.0
            found[name] = Noise(of_cases, variance_of_nights(eras_of(self._history, name)))
        return found

    @cached_property
    def nights(self) -> list[Paired | None]:
        """Oldest first, each paired with the one before, or None if they share no case."""
        searched = up_to(self.newest).limit(_ROWS_SEARCHED)
        rows = self.session.scalars(searched).all()
        sound = [row for row in rows if drift_of(row).is_sound and not row.repeated]
        nights = []
        for newer, older in pairwise(sound[: PAIRS_OF_NIGHTS + 1]):
            basis = basis_of(self.session, newer.judgments_id)
            with suppress(Purged):
                before, after = (
                    load_asked(self.session, row, self.names, basis, self.within)
                    for row in (older, newer)
                )
                if before and after and not newer.accepted:
                    nights.append(pair(before, after))
        return nights[::-1]

    @cached_property
    def _nights_within(self) -> list[Paired | None]:
        return [each and narrowed(each, self.within) for each in self.nights]

    @cached_property
    def _history(self) -> list[Observation]:
        """A slice of them has no stored values."""
        if self.within:
            return []
        window = observations_of(self.session, self.context, up_to(self.newest))
        if traffic_of(self.session, self.newest):
            return [each.as_traffic() for each in window]
        return under_newest_judgments(window)
