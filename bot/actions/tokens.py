"""Making, listing and revoking API tokens."""

import datetime as dt
import secrets

from sqlalchemy import select

from bot.commands.requests import Revoke, Token, Tokens
from bot.commands.write import choice
from bot.errors import NotFound, Question
from bot.redaction import TOKEN_PREFIX
from bot.results.notice import Notice
from bot.results.suites import Author
from bot.results.tokens import NewToken, TokenInfo, TokenList
from bot.store import periods
from bot.store.access import described, find_suite, note_change, open_suite, visible
from bot.store.context import Context
from bot.store.tokens import token_digest, token_state
from models import SuiteRow, TokenRow


def token(request: Token, context: Context) -> NewToken:
    secret, expires_at = TOKEN_PREFIX + secrets.token_urlsafe(32), None
    if request.expires and request.expires != "all":
        expires_at = dt.datetime.combine(
            periods.moved(context.now.date(), request.expires, 1), context.now.timetz()
        )
    with context.changing() as session:
        suite = open_suite(session, context.asker, request)
        _check_is_meant(request, context, suite)
        row = TokenRow(
            suite_id=suite.id,
            digest=token_digest(secret),
            at=context.now,
            author=context.asker.name,
            expires_at=expires_at,
        )
        session.add(row)
        session.flush()
        note_change(session, context, suite, f"made token {row.id}")
        return NewToken(
            described(suite, context.asker), _info(row, context), context.server, secret
        )


def _check_is_meant(request: Token, context: Context, suite: SuiteRow) -> None:
    address = described(suite, context.asker).address
    if suite.named_by_guest and suite.scope == context.asker.channel and request.suite != address:
        raise Question(
            f"The {suite.name} here was named by a guest, who could read all that CI sends to it. "
            "For a suite of the workspace's, make the token in another channel.",
            [choice("Make a token for the guest's suite", request, suite=address)],
        )


def tokens(request: Tokens, context: Context) -> TokenList:
    with context.database.reading() as session:
        suite = find_suite(session, context.asker, request)
        rows = session.scalars(
            select(TokenRow).filter_by(suite_id=suite.id).order_by(TokenRow.id.desc())
        )
        return TokenList(
            described(suite, context.asker), tuple(_info(row, context) for row in rows)
        )


def revoke(request: Revoke, context: Context) -> Notice:
    with context.changing() as session:
        query = select(TokenRow, SuiteRow).join(SuiteRow).where(TokenRow.id == request.id)
        if (found := session.execute(query.where(visible(context.asker))).first()) is None:
            raise NotFound(f"There is no token {request.id} here.", "tokens search")
        row, suite = found
        if row.revoked_at is None:
            row.revoked_at = context.now
            note_change(session, context, suite, f"revoked token {row.id}")
    return Notice("revoked", f"Token {row.id} of {suite.name} is revoked.", {"id": row.id})


def _info(row: TokenRow, context: Context) -> TokenInfo:
    expires_at, used_at = (at and context.local(at) for at in (row.expires_at, row.used_at))
    return TokenInfo(
        row.id,
        Author(row.author),
        context.local(row.at),
        expires_at,
        used_at,
        token_state(row, context.now),
    )
