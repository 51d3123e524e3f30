"""What `last` and a bare `share` mean: the asker's own newest evaluation or card, here."""

import datetime as dt

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bot.store.access import visible
from bot.store.context import Context
from bot.store.database import Database
from bot.store.journal import How, changes_in
from bot.store.series import LIVE
from models import DraftRow, EvaluationRow, JournalRow, SuiteRow

CARDS_LAST = dt.timedelta(days=1)
_STEPS_SEARCHED = 200


def last_recorded(
    session: Session, context: Context, deleted: bool = False
) -> EvaluationRow | None:
    """Or with `deleted`, the newest of theirs that is deleted."""
    asker = context.asker
    theirs = select(JournalRow).filter_by(author=asker.name, place=asker.channel or "")
    steps = session.scalars(theirs.order_by(JournalRow.at.desc()).limit(_STEPS_SEARCHED)).all()
    made = [
        change.key[0]
        for step in steps
        for change in changes_in(step)
        if change.table is EvaluationRow and change.how is How.MADE
    ]
    rows = select(EvaluationRow).join(SuiteRow).where(visible(asker), EvaluationRow.id.in_(made))
    rows = rows.where(~LIVE if deleted else LIVE)
    return session.scalar(rows.order_by(EvaluationRow.id.desc()).limit(1))


def last_recorded_by_anyone(session: Session, context: Context) -> EvaluationRow | None:
    rows = select(EvaluationRow).join(SuiteRow).where(visible(context.asker), LIVE)
    return session.scalar(rows.order_by(EvaluationRow.id.desc()).limit(1))


def note_card(database: Database, person: str, channel: str, command: str, at: dt.datetime) -> None:
    """A stored evaluation's card needs none, so that recording costs no more."""
    key = _key(person, channel)
    with database.writing() as session:
        session.execute(delete(DraftRow).filter_by(key=key))
        session.add(DraftRow(key=key, owner=person, command=command, expires_at=at + CARDS_LAST))


def last_card(session: Session, context: Context) -> str | None:
    """The command that gives it again."""
    card = session.get(DraftRow, _key(context.asker.name, context.asker.channel or ""))
    cards = [(card.expires_at - CARDS_LAST, card.command)] if card else []
    if recorded := last_recorded(session, context):
        cards.append((recorded.recorded_at, f"show {recorded.id}"))
    recent = [(at, command) for at, command in cards if context.now - at < CARDS_LAST]
    return max(recent)[1] if recent else None


def _key(person: str, channel: str) -> str:
    return f"card:{person}:{channel}"
