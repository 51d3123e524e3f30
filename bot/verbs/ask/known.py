"""The suites that a sentence may be about, and what is known of them."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.commands.meaning import Names
from bot.commands.requests import UNTAGGED
from bot.errors import Refusal
from bot.store.access import described, visible
from bot.store.context import Context
from bot.store.conventions import remembered
from bot.store.measuring import find_slice
from bot.store.series import LIVE, NEWEST_FIRST, newest_of
from models import EvaluationRow, SeriesRow, SuiteRow

_SHORTEST_OF_A_NOTE = 4


@dataclass(frozen=True)
class KnownSuite:
    id: int
    name: str
    address: str
    is_understood: bool
    """It is the one that is meant here when none is named."""
    tags: Sequence[str]
    scores: Sequence[str]
    """The team's own."""
    main: int | None
    main_tag: str | None
    """None if it has only the one tag."""


def known_suites(session: Session, context: Context, understood: str) -> list[KnownSuite]:
    reachable = select(SuiteRow).where(visible(context.asker))
    in_use = select(SeriesRow.suite_id, SeriesRow.id, SeriesRow.tag).where(SeriesRow.size > 0)
    in_use = in_use.where(SeriesRow.suite_id.in_(reachable.with_only_columns(SuiteRow.id)))
    tags: dict[int, dict[int, str]] = defaultdict(dict)
    for number, series, tag in session.execute(in_use):
        tags[number][series] = tag or UNTAGGED
    found = []
    for row in session.scalars(reachable.order_by(SuiteRow.key)).all():
        suite, own = described(row, context.asker), tags[row.id]
        conventions = remembered(row).values()
        found.append(
            KnownSuite(
                row.id,
                suite.name,
                suite.address,
                is_understood=understood in (suite.name, suite.address) and not suite.scratch,
                tags=[tag for tag in dict.fromkeys(own.values()) if tag != UNTAGGED],
                scores=[
                    name for each in conventions for name in (*each.own_scores, *each.measures)
                ],
                main=row.main_series_id if row.main_series_id in own else None,
                main_tag=own.get(row.main_series_id or 0) if len({*own.values()}) > 1 else None,
            )
        )
    return found


def names_of(suites: Sequence[KnownSuite], words: Sequence[str]) -> Names:
    """The tags and scores are those of the suites among the words, or else of all."""
    named = [each for each in suites if each.name.casefold() in words] or suites
    return Names(
        {each.name.casefold() for each in suites},
        {tag.casefold(): tag for each in named for tag in each.tags},
        {name.casefold(): name for each in named for name in each.scores},
    )


def noted(
    session: Session, suites: Sequence[KnownSuite], words: Sequence[str]
) -> EvaluationRow | None:
    """The newest whose note has all of these words, as in "did the new tokenizer hurt?"."""
    if not words or min(map(len, words)) < _SHORTEST_OF_A_NOTE:
        return None
    note = EvaluationRow.note
    has_them = [note.icontains(word, autoescape=True) for word in words]
    rows = select(EvaluationRow).where(EvaluationRow.suite_id.in_([each.id for each in suites]))
    rows = rows.where(LIVE, note.is_not(None), *has_them)
    return session.scalar(rows.order_by(*NEWEST_FIRST).limit(1))


def slice_among(session: Session, suites: Sequence[KnownSuite], words: Sequence[str]) -> str | None:
    """The first word that names a slice, if there is only one suite to look in."""
    if len(suites) != 1 or suites[0].main is None:
        return None
    for word in words:
        with suppress(Refusal):
            find_slice(session, newest_of(session, suites[0].main), word)
            return word
    return None
