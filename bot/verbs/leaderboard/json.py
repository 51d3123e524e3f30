"""The JSON of a leaderboard."""

from collections.abc import Mapping, Sequence
from typing import Literal

from bot.metrics.significance import Verdict
from bot.verbs.base.json import Json, Measures
from bot.verbs.base.paging import PageJson
from bot.verbs.base.views import json_of
from bot.verbs.leaderboard.result import RankedVariant, RankedVariants


class RankedVariantJson(Json):
    rank: int
    id: int | None
    tag: str | None
    params: Mapping[str, str]
    measures: Measures
    verdict: Verdict | Literal["reference"]
    p: float | None
    like_the_best: bool


class LeaderboardJson(PageJson):
    kind: Literal["leaderboard"]
    suite: str
    measure: str
    varying: Sequence[str]
    rows: Sequence[RankedVariantJson]
    left_out: Sequence[str]


@json_of.register
def leaderboard_json(found: RankedVariants) -> LeaderboardJson:
    return LeaderboardJson(
        kind="leaderboard",
        suite=found.suite.name,
        measure=found.measures[0],
        varying=found.params,
        total=found.page.total,
        page=found.page.number,
        pages=found.page.last,
        rows=[_row_json(each) for each in found.on_its_page],
        left_out=found.left_out,
    )


def _row_json(each: RankedVariant) -> RankedVariantJson:
    return RankedVariantJson(
        rank=each.rank,
        id=each.evaluation.id,
        tag=each.evaluation.series.tag,
        params=each.evaluation.params,
        measures=each.measures,
        verdict=each.verdict,
        p=each.p,
        like_the_best=each.like_the_best,
    )
