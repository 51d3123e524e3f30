"""The cards of API tokens."""

import datetime as dt
import shlex

from bot.cards.card import Bold, Card, Code, Part, Typed, button
from bot.commands.requests import Revoke
from bot.phrases import counted
from bot.results.tokens import NewToken, TokenList

_TOKENS_SHOWN = 20


def _day(moment: dt.datetime | None) -> str:
    return f"{moment:%Y-%m-%d}" if moment else "never"


def token_card(token: NewToken) -> Card:
    curl = (
        f"curl {shlex.quote(token.server + '/api/v1/evaluations')} "
        f"-H 'Authorization: Bearer {token.secret}' -H 'Content-Type: application/json' "
        """-d '{"counts": {"tp": 8, "fp": 10, "fn": 12}}'"""
    )
    return Card(
        f"Token {token.info.id} for {token.suite.name}. Copy it now: it is shown only once.",
        [Code(token.secret), ("This records an evaluation:",), Code(curl)],
        [
            (f"expires: {_day(token.info.expires_at)}",),
            ("end it with ", Typed(f"revoke {token.info.id}")),
        ],
    )


def tokens_card(found: TokenList) -> Card:
    tokens = sorted(found.tokens, key=lambda each: each.state != "live")[:_TOKENS_SHOWN]
    body: list[Part] = [
        (
            Bold(f"Token {each.id}, {each.state}: "),
            "by ",
            each.author,
            f" on {_day(each.at)}; last used {_day(each.used_at)}; expires {_day(each.expires_at)}",
        )
        for each in tokens
    ]
    buttons = [
        button(f"Revoke {each.id}", Revoke(each.id)) for each in tokens if each.state == "live"
    ]
    return Card(
        f"{found.suite.title}: {counted(len(found.tokens), 'token')}", body, buttons=buttons
    )
