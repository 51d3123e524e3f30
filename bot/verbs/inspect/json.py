"""The JSON of one case."""

from collections.abc import Mapping, Sequence
from typing import Literal

from bot.verbs.base.json import Answer, Json, Measures, Moment
from bot.verbs.base.views import json_of
from bot.verbs.inspect.result import Hit, Inspection, Side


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
    ranking = found.ranking
    before, after = _fields(found.before), _fields(found.after)
    return InspectionJson(
        kind="inspection",
        suite=found.suite.name,
        query=found.id,
        text=found.text,
        slices=found.slices,
        before_id=found.request.before if found.before else None,
        after_id=found.request.after,
        before=[*map(_hit_json, ranking.before)] if ranking else [],
        after=[*map(_hit_json, ranking.after)] if ranking else [],
        lost=ranking.change.lost if ranking else [],
        gained=ranking.change.gained if ranking else [],
        demoted=ranking.change.demoted if ranking else [],
        points=[*map(QueryPointJson.model_validate, ranking.points)] if ranking else [],
        missing=[*map(_hit_json, ranking.missing)] if ranking else [],
        scores=found.after.scores if found.after else {},
        answer=found.after.fields.get("answer") or None if found.after else None,
        fields={
            name: FieldJson(before=before.get(name), after=after.get(name))
            for name in (*after, *before)
        },
    )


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
