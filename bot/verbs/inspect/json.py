"""The JSON of one case."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from bot.verbs.base.json import Answer, Json, Measures, Moment
from bot.verbs.base.views import json_of
from bot.verbs.inspect.result import Hit, Inspection, Ranking, Side


class HitJson(Json):
    document: str
    title: str | None
    snippet: str | None
    link: str | None
    grade: float | None


class QueryPointJson(Json):
    id: int
    at: Moment
    measures: Measures


class FieldJson(Json):
    before: str | float | None
    after: str | float | None


class InspectionJson(Answer):
    kind: Literal["inspection"]
    suite: str
    query: str
    text: str | None
    slices: Sequence[str]
    before_id: int | None
    after_id: int | None
    before: Sequence[HitJson]
    after: Sequence[HitJson]
    lost: Sequence[str]
    gained: Sequence[str]
    demoted: Sequence[str]
    points: Sequence[QueryPointJson]
    missing: Sequence[HitJson]
    scores: Measures
    answer: str | None
    fields: Mapping[str, FieldJson]


@json_of.register
def inspection_json(found: Inspection) -> InspectionJson:
    before, after = _fields(found.before), _fields(found.after)
    return InspectionJson(
        kind="inspection",
        suite=found.suite.name,
        query=found.id,
        text=found.text,
        slices=found.slices,
        before_id=found.request.before if found.before else None,
        after_id=found.request.after,
        **_ranking_keys(found.ranking),
        scores=found.after.scores if found.after else {},
        answer=found.after.fields.get("answer") or None if found.after else None,
        fields={
            name: FieldJson(before=before.get(name), after=after.get(name))
            for name in (*after, *before)
        },
    )


def _ranking_keys(ranking: Ranking | None) -> dict[str, Any]:
    if ranking is None:
        keys = ("before", "after", "lost", "gained", "demoted", "points", "missing")
        return dict.fromkeys(keys, ())
    return {
        "before": [*map(_hit_json, ranking.before)],
        "after": [*map(_hit_json, ranking.after)],
        "lost": ranking.change.lost,
        "gained": ranking.change.gained,
        "demoted": ranking.change.demoted,
        "points": [*map(QueryPointJson.model_validate, ranking.points)],
        "missing": [*map(_hit_json, ranking.missing)],
    }


def _fields(side: Side | None) -> dict[str, str | float | None]:
    if side is None:
        return {}
    text = {"text": side.text} if side.text else {}
    labels = dict(zip(("actual", "predicted"), side.labels or (), strict=False))
    return {**text, **labels, **side.scores, **side.fields}


def _hit_json(hit: Hit) -> HitJson:
    return HitJson(
        document=hit.document,
        title=hit.about.title,
        snippet=hit.about.snippet,
        link=hit.about.link,
        grade=hit.grade,
    )
