"""The objects of `judge`."""

from bot.contract.objects import Json
from bot.results.judge import Judging, Relabelled


def judging_json(found: Judging) -> Json:
    return {
        "kind": "judging",
        "suite": found.suite.name,
        "runs": list(found.runs),
        "documents": [
            {
                "query": each.query,
                "document": each.document,
                "rank": each.rank,
                "text": each.text,
                **vars(each.about),
            }
            for each in found.offered
        ],
        "grades": list(found.scale),
        "remaining": found.remaining,
        "pending": found.pending,
    }


def relabelled_json(found: Relabelled) -> Json:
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
