"""API tokens."""

import datetime as dt
from dataclasses import dataclass, field

from bot.results.suites import Author, Suite


@dataclass(frozen=True)
class TokenInfo:
    id: int
    author: Author
    at: dt.datetime
    expires_at: dt.datetime | None
    used_at: dt.datetime | None
    state: str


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
