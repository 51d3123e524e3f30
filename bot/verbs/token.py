"""`token`, `tokens` and `revoke`: making, listing and ending API tokens."""

import datetime as dt
import secrets
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field
from sqlalchemy import select

from bot.cards.card import Bold, Card, Code, Line, Typed, button
from bot.commands.periods import length_of, moved
from bot.commands.requests import Revoke, Token, Tokens
from bot.commands.write import choice
from bot.errors import NotFound, Question
from bot.phrases import counted
from bot.redaction import TOKEN_PREFIX
from bot.store.access import described, find_suite, open_suite, visible
from bot.store.context import Context
from bot.store.journal import note_change
from bot.store.tokens import Revocation, TokenState, revoke_token, token_digest, token_state
from bot.translation import phrase, retold, say
from bot.values.people import Author
from bot.values.suites import Suite
from bot.verbs.base.actions import MEMBERS, PEOPLE, action
from bot.verbs.base.json import Answer, Json, Moment
from bot.verbs.base.notice import Notice, NoticeJson
from bot.verbs.base.views import card_of, json_of
from models import WORKSPACE, SuiteRow, TokenRow

_TOKENS_SHOWN = 20
_STATES: dict[TokenState | Revocation, str] = {
    TokenState.LIVE: phrase("live"),
    TokenState.EXPIRED: phrase("expired"),
    TokenState.REVOKED: phrase("revoked"),
    Revocation.REQUESTED: phrase("revoked"),
    Revocation.UNPUBLISHED: phrase("revoked when the suite became private"),
    Revocation.MAKER_LEFT: phrase("revoked when its maker left"),
}


@dataclass(frozen=True)
class TokenInfo:
    id: int
    author: Author
    at: dt.datetime
    expires_at: dt.datetime | None
    used_at: dt.datetime | None
    state: TokenState
    revoked_because: Revocation | None


@dataclass(frozen=True)
class NewToken:
    suite: Suite
    info: TokenInfo
    server: str
    secret: str = field(repr=False)


@dataclass(frozen=True)
class TokenList:
    suite: Suite
    tokens: tuple[TokenInfo, ...]


@action(Token, MEMBERS)
def token(request: Token, context: Context) -> NewToken:
    secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
    with context.changing() as session:
        suite = open_suite(session, context.asker, request)
        _check_is_meant(request, context, suite)
        row = TokenRow(
            suite_id=suite.id,
            digest=token_digest(secret),
            at=context.now,
            author=context.asker.name,
            expires_at=_expiry(request.expires, context.now),
            made_while_shared=suite.scope == WORKSPACE,
        )
        session.add(row)
        session.flush()
        note_change(session, suite, say("made token {id}", id=row.id))
        return NewToken(
            described(suite, context.asker), _info(row, context), context.server, secret
        )


def _expiry(span: str | None, now: dt.datetime) -> dt.datetime | None:
    if span is None or span == "all":
        return None
    return dt.datetime.combine(moved(now.date(), *length_of(span)), now.timetz())


def _check_is_meant(request: Token, context: Context, suite: SuiteRow) -> None:
    address = described(suite, context.asker).address
    if suite.named_by_guest and suite.scope == context.asker.channel and request.suite != address:
        raise Question(
            say(
                "The {suite} here was named by a guest, who could read all that CI sends "
                "to it. For a suite of the workspace's, make the token in another "
                "channel.",
                suite=suite.name,
            ),
            [choice(say("Make a token for the guest's suite"), request, suite=address)],
        )


@action(Tokens, PEOPLE)
def tokens(request: Tokens, context: Context) -> TokenList:
    with context.database.reading() as session:
        suite = find_suite(session, context.asker, request)
        newest_first = select(TokenRow).filter_by(suite_id=suite.id).order_by(TokenRow.id.desc())
        found = tuple(_info(row, context) for row in session.scalars(newest_first))
        return TokenList(described(suite, context.asker), found)


class RevokedJson(NoticeJson):
    kind: Literal["revoked"]
    id: int


@action(Revoke, MEMBERS)
def revoke(request: Revoke, context: Context) -> Notice[RevokedJson]:
    with context.changing() as session:
        query = select(TokenRow, SuiteRow).join(SuiteRow).where(TokenRow.id == request.id)
        found = session.execute(query.where(visible(context.asker))).first()
        if found is None:
            raise NotFound(say("There is no token {id} here.", id=request.id), "tokens search")
        row, suite = found
        revoke_token(session, context, suite, row, Revocation.REQUESTED)
    message = say("Token {id} of {suite} is revoked.", id=row.id, suite=suite.name)
    return Notice(RevokedJson(kind="revoked", message=message, id=row.id))


def _info(row: TokenRow, context: Context) -> TokenInfo:
    return TokenInfo(
        id=row.id,
        author=Author(row.author),
        at=context.local(row.at),
        expires_at=context.local(row.expires_at) if row.expires_at else None,
        used_at=context.local(row.used_at) if row.used_at else None,
        state=token_state(row, context.now),
        revoked_because=Revocation(row.revoked_because) if row.revoked_because else None,
    )


@card_of.register
def token_card(token: NewToken) -> Card:
    curl = (
        f"curl {shlex.quote(token.server + '/api/v1/evaluations')} "
        f"-H 'Authorization: Bearer {token.secret}' -H 'Content-Type: application/json' "
        """-d '{"counts": {"tp": 8, "fp": 10, "fn": 12}}'"""
    )
    return Card(
        say(
            "Token {id} for {suite}. Copy it now: it is shown only once.",
            id=token.info.id,
            suite=token.suite.name,
        ),
        [Code(token.secret), (say("This records an evaluation:"),), Code(curl)],
        [
            (say("expires: {expires_at}", expires_at=_day(token.info.expires_at)),),
            (say("end it with "), Typed(f"revoke {token.info.id}")),
        ],
        is_secret=True,
    )


@card_of.register
def tokens_card(found: TokenList) -> Card:
    live_first = sorted(found.tokens, key=lambda each: each.state is not TokenState.LIVE)
    shown = live_first[:_TOKENS_SHOWN]
    buttons = [
        button(say("Revoke {id}", id=each.id), Revoke(each.id))
        for each in shown
        if each.state is TokenState.LIVE
    ]
    headline = f"{found.suite.title}: {counted(len(found.tokens), 'token', 'tokens')}"
    return Card(headline, [_token_line(each) for each in shown], buttons=buttons)


def _token_line(info: TokenInfo) -> Line:
    state = retold(_STATES[info.revoked_because or info.state])
    return (
        Bold(say("Token {id}, {state}: ", id=info.id, state=state)),
        say("by "),
        info.author,
        say(
            " on {at}; last used {used_at}; expires {expires_at}",
            at=_day(info.at),
            used_at=_day(info.used_at),
            expires_at=_day(info.expires_at),
        ),
    )


def _day(moment: dt.datetime | None) -> str:
    return f"{moment:%Y-%m-%d}" if moment else say("never")


class TokenJson(Json):
    id: int
    author: str
    state: TokenState
    at: Moment
    expires_at: Moment | None
    used_at: Moment | None
    revoked_because: Revocation | None


class NewTokenJson(Answer, TokenJson):
    kind: Literal["token"]
    token: str = Field(repr=False)
    suite: str


class TokensJson(Answer):
    kind: Literal["tokens"]
    suite: str
    tokens: Sequence[TokenJson]


@json_of.register
def new_token_json(new: NewToken) -> NewTokenJson:
    return NewTokenJson(
        kind="token", token=new.secret, suite=new.suite.name, **dict(_token_json(new.info))
    )


@json_of.register
def tokens_json(found: TokenList) -> TokensJson:
    listed = [_token_json(each) for each in found.tokens]
    return TokensJson(kind="tokens", suite=found.suite.name, tokens=listed)


def _token_json(info: TokenInfo) -> TokenJson:
    return TokenJson(
        id=info.id,
        author=info.author.name,
        state=info.state,
        at=info.at,
        expires_at=info.expires_at,
        used_at=info.used_at,
        revoked_because=info.revoked_because,
    )
