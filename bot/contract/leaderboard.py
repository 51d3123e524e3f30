"""The object of `leaderboard`."""

from bot.contract.objects import Json
from bot.results.leaderboard import RankedVariants


def leaderboard_json(found: RankedVariants) -> Json:
    rows = [
        {
            "id": each.evaluation.id,
            "tag": each.evaluation.series.tag,
            "measures": dict(each.measures),
            "verdict": each.verdict,
            "p": each.p,
            "like_the_best": each.like_the_best,
        }
        for each in found.rows
    ]
    return {
        "kind": "leaderboard",
        "suite": found.suite.name,
        "measure": found.measures[0],
        "rows": rows,
        "left_out": list(found.left_out),
    }
