"""The objects of API tokens."""

from bot.contract.objects import Json
from bot.results.tokens import NewToken, TokenInfo, TokenList


def _token(info: TokenInfo) -> Json:
    moments = {"at": info.at, "expires_at": info.expires_at, "used_at": info.used_at}
    times = {key: at.isoformat() if at else None for key, at in moments.items()}
    return {"id": info.id, "author": info.author.name, "state": info.state, **times}


def new_token_json(token: NewToken) -> Json:
    return {"kind": "token", "token": token.secret, "suite": token.suite.name, **_token(token.info)}


def tokens_json(found: TokenList) -> Json:
    return {
        "kind": "tokens",
        "suite": found.suite.name,
        "tokens": [_token(each) for each in found.tokens],
    }
