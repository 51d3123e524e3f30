"""Where a change is, with the words that its suite has for the cases."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy.orm import Session

from bot.cases.comparing import case_changes
from bot.cases.sides import Sides
from bot.cases.slices import telling_word, worst_slices
from bot.metrics.direction import Directions
from bot.store.texts import in_words, may_quote_cases, query_texts
from bot.values.cases import CaseChanges
from bot.values.slices import Causes
from models import EvaluationRow


def causes_of(
    session: Session, row: EvaluationRow, sides: Sides, names: Sequence[str], directions: Directions
) -> Causes:
    """`row` is the newer."""
    slices = worst_slices(sides.like_for_like, names, directions)
    if sides.paired is None:
        return Causes(slices, unit=sides.after.unit)
    texts = {query: each.text or "" for query, each in query_texts(session, row.suite_id).items()}
    word = telling_word(sides.paired, names[0], directions, texts)
    return Causes(slices, word, may_quote_cases(session, row), sides.after.unit)


def changed_cases(
    session: Session, row: EvaluationRow, sides: Sides, by: str, directions: Directions
) -> CaseChanges | None:
    """None unless they are paired."""
    if sides.paired is None:
        return None
    found = case_changes(sides, sides.paired, by, directions)
    return replace(
        found,
        losers=in_words(session, row.suite_id, found.losers),
        gainers=in_words(session, row.suite_id, found.gainers),
        may_be_quoted=may_quote_cases(session, row),
    )
