"""API tokens. Only a hash is stored: a token has 256 random bits, so a plain hash is enough."""

import datetime as dt
import hashlib
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bot.store.context import Context
from bot.store.database import Database, ReadOnly
from bot.store.journal import note_change
from bot.translation import say
from bot.values.people import Asker, Author, Role
from models import SuiteRow, TokenRow

_USE_NOTED_EVERY = dt.timedelta(minutes=1)


class TokenState(StrEnum):
    LIVE = "live"
    EXPIRED = "expired"
    REVOKED = "revoked"


class Revocation(StrEnum):
    """Why a token was revoked."""

    REQUESTED = "requested"
    UNPUBLISHED = "unpublished"
    """Its suite became private, and its maker may not be in that channel."""
    MAKER_LEFT = "maker_left"


_WHY_REVOKED = {
    Revocation.REQUESTED: "was revoked",
    Revocation.UNPUBLISHED: "ended when its suite became private",
    Revocation.MAKER_LEFT: "ended because the Slack account that made it was deactivated",
}


@dataclass(frozen=True)
class Bearer:
    """Whoever has a token."""

    token: int
    maker: Author
    asker: Asker
    suite: str
    ended: str | None
    """Why the token no longer works, as in "was revoked"."""


def authenticate(database: Database, secret: str) -> Bearer | None:
    now = dt.datetime.now(dt.UTC)
    with database.reading() as session:
        query = select(TokenRow, SuiteRow.name).join(SuiteRow).where(SuiteRow.deleted_at.is_(None))
        found = session.execute(query.where(TokenRow.digest == token_digest(secret))).first()
    if found is None:
        return None
    row, suite = found
    ended = None
    if row.revoked_at:
        ended = _WHY_REVOKED[Revocation(row.revoked_because or Revocation.REQUESTED)]
    elif token_state(row, now) is TokenState.EXPIRED:
        ended = "has expired"
    elif row.used_at is None or now - row.used_at > _USE_NOTED_EVERY:
        with suppress(ReadOnly), database.writing() as session:
            session.execute(update(TokenRow).filter_by(id=row.id).values(used_at=now))
    asker = Asker(Role.TOKEN, f"token {row.id}", suite_id=row.suite_id)
    return Bearer(row.id, Author(row.author), asker, suite, ended)


def token_digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def token_state(row: TokenRow, now: dt.datetime) -> TokenState:
    if row.revoked_at:
        return TokenState.REVOKED
    if row.expires_at and row.expires_at <= now:
        return TokenState.EXPIRED
    return TokenState.LIVE


def revoke_token(
    session: Session, context: Context, suite: SuiteRow, row: TokenRow, why: Revocation
) -> None:
    row.revoked_at = row.revoked_at or context.now
    row.revoked_because = why
    note_change(session, suite, say("revoked token {id}", id=row.id))
