"""The objects of a suite's judgments and tokens."""

from bot.contract.objects import Json, json_for
from bot.results.judgments import Judging, Relabelled, Versions
from bot.results.tokens import NewToken, TokenInfo, TokenList


@json_for.register
def _versions(found: Versions) -> Json:
    versions = [
        {
            "version": each.number,
            "queries": each.queries,
            "grades": each.grades,
            "at": each.at.isoformat(),
            "author": each.author.name,
        }
        for each in found.versions
    ]
    return {
        "kind": "judgments",
        "suite": found.suite.name,
        "versions": versions,
        "pending": found.pending,
        "saved": found.saved,
    }


@json_for.register
def _judging(found: Judging) -> Json:
    return {
        "kind": "judging",
        "suite": found.suite.name,
        "runs": list(found.runs),
        "documents": [vars(each) for each in found.offered],
        "remaining": found.remaining,
        "pending": found.pending,
    }


@json_for.register
def _relabelled(found: Relabelled) -> Json:
    return {
        "kind": "relabelled",
        "suite": found.suite.name,
        "version": found.version,
        "graders": {author.name: number for author, number in found.graders.items()},
        "disputed": list(found.disputed),
        "runs": [
            {"id": run.id, "before": dict(run.scores.measures), "after": dict(after)}
            for run, after in found.runs
        ],
    }


def _token(info: TokenInfo) -> Json:
    moments = {"at": info.at, "expires_at": info.expires_at, "used_at": info.used_at}
    times = {key: at.isoformat() if at else None for key, at in moments.items()}
    return {"id": info.id, "author": info.author.name, "state": info.state, **times}


@json_for.register
def _new_token(token: NewToken) -> Json:
    return {"kind": "token", "token": token.secret, "suite": token.suite.name, **_token(token.info)}


@json_for.register
def _tokens(found: TokenList) -> Json:
    return {
        "kind": "tokens",
        "suite": found.suite.name,
        "tokens": [_token(each) for each in found.tokens],
    }
