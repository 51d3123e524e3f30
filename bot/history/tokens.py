"""API tokens. Only a hash is stored: a token has 256 random bits, so a plain hash is enough."""

import datetime as dt
import hashlib
import secrets

from sqlalchemy import select, update

from bot.commands.requests import Revoke, Token, Tokens
from bot.errors import NotFound
from bot.history import periods
from bot.history.access import (
    described,
    find_suite,
    note_change,
    open_suite,
    require_member,
    visible,
)
from bot.history.call import Call, answer
from bot.history.database import Database
from bot.redaction import TOKEN_PREFIX
from bot.results.asker import Asker
from bot.results.notices import Notice
from bot.results.suites import Author, Role
from bot.results.tokens import NewToken, TokenInfo, TokenList
from models import SuiteRow, TokenRow

_USE_NOTED_EVERY = dt.timedelta(minutes=1)


@answer.register
def token(request: Token, call: Call) -> NewToken:
    require_member(call.asker, "make a token")
    secret, expires_at = TOKEN_PREFIX + secrets.token_urlsafe(32), None
    if request.expires and request.expires != "all":
        expires_at = dt.datetime.combine(
            periods.moved(call.now.date(), request.expires, 1), call.now.timetz()
        )
    with call.changing() as session:
        suite = open_suite(session, call.asker, request)
        row = TokenRow(
            suite_id=suite.id,
            digest=_digest(secret),
            at=call.now,
            author=call.asker.name,
            expires_at=expires_at,
        )
        session.add(row)
        session.flush()
        note_change(session, call, suite, f"made token {row.id}")
        return NewToken(described(suite, call.asker), _info(row, call), call.server, secret)


@answer.register
def tokens(request: Tokens, call: Call) -> TokenList:
    with call.database.reading() as session:
        suite = find_suite(session, call.asker, request)
        rows = session.scalars(
            select(TokenRow).filter_by(suite_id=suite.id).order_by(TokenRow.id.desc())
        )
        return TokenList(described(suite, call.asker), tuple(_info(row, call) for row in rows))


@answer.register
def revoke(request: Revoke, call: Call) -> Notice:
    require_member(call.asker, "revoke a token")
    with call.changing() as session:
        query = select(TokenRow, SuiteRow).join(SuiteRow).where(TokenRow.id == request.id)
        if (found := session.execute(query.where(visible(call.asker))).first()) is None:
            raise NotFound(f"There is no token {request.id} here.", "tokens search")
        row, suite = found
        if row.revoked_at is None:
            row.revoked_at = call.now
            note_change(session, call, suite, f"revoked token {row.id}")
    return Notice("revoked", f"Token {row.id} of {suite.name} is revoked.", {"id": row.id})


def authenticate(database: Database, secret: str) -> tuple[Asker, str] | None:
    """Who a live token is, and the name of its suite."""
    now = dt.datetime.now(dt.UTC)
    with database.reading() as session:
        query = (
            select(TokenRow, SuiteRow.name).join(SuiteRow).where(TokenRow.digest == _digest(secret))
        )
        if (found := session.execute(query).first()) is None or _state(found[0], now) != "live":
            return None
    row, suite = found
    if row.used_at is None or now - row.used_at > _USE_NOTED_EVERY:
        with database.writing() as session:
            session.execute(update(TokenRow).filter_by(id=row.id).values(used_at=now))
    return Asker(Role.TOKEN, f"token {row.id}", suite_id=row.suite_id), suite


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _state(row: TokenRow, now: dt.datetime) -> str:
    if row.revoked_at:
        return "revoked"
    return "expired" if row.expires_at and row.expires_at <= now else "live"


def _info(row: TokenRow, call: Call) -> TokenInfo:
    expires_at, used_at = (at and call.local(at) for at in (row.expires_at, row.used_at))
    return TokenInfo(
        row.id, Author(row.author), call.local(row.at), expires_at, used_at, _state(row, call.now)
    )
