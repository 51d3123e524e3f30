"""The JSON of a suite's judgments and queries."""

from collections.abc import Sequence
from typing import Literal

from bot.verbs.base.json import Answer, Json, Moment
from bot.verbs.base.keys import ReadingJson, readings_json
from bot.verbs.base.views import json_of
from bot.verbs.judgments.result import GradeChange, SuiteQueries, Version, Versions


class VersionJson(Json):
    version: int
    queries: int
    grades: int
    at: Moment
    author: str
    note: str | None
    link: str | None


class GradeChangeJson(Json):
    query: str
    document: str
    before: float | None
    after: float | None
    author: str | None
    note: str | None


class JudgmentsJson(Answer):
    kind: Literal["judgments"]
    suite: str
    versions: Sequence[VersionJson]
    pending: int
    saved: bool | None
    reading: Sequence[ReadingJson]
    waiting: Sequence[str]
    warnings: Sequence[str]

    # Of one version, after an edit or with diff=
    added: Sequence[str] | None = None
    removed: Sequence[str] | None = None
    changed: Sequence[GradeChangeJson] | None = None


@json_of.register
def versions_json(found: Versions) -> JudgmentsJson:
    answer = JudgmentsJson(
        kind="judgments",
        suite=found.suite.name,
        versions=[_version_json(each) for each in found.versions],
        pending=found.pending,
        saved=found.saved,
        reading=readings_json(found.readings),
        waiting=found.waiting,
        warnings=found.warnings,
    )
    if found.difference:
        answer.added = found.difference.added
        answer.removed = found.difference.removed
        answer.changed = [_change_json(each) for each in found.difference.changed]
    return answer


def _version_json(version: Version) -> VersionJson:
    return VersionJson(
        version=version.number,
        queries=version.queries,
        grades=version.grades,
        at=version.at,
        author=version.author.name,
        note=version.note,
        link=version.link,
    )


def _change_json(change: GradeChange) -> GradeChangeJson:
    author = change.author.name if change.author else None
    return GradeChangeJson.model_validate(vars(change) | {"author": author})


class SuiteQueryJson(Json):
    query: str
    text: str | None
    slices: Sequence[str]


class SuiteQueriesJson(Answer):
    kind: Literal["test_set"]
    suite: str
    queries: Sequence[SuiteQueryJson]


@json_of.register
def queries_json(found: SuiteQueries) -> SuiteQueriesJson:
    queries = [
        SuiteQueryJson(query=query, text=each.text, slices=each.slices or ())
        for query, each in found.queries.items()
    ]
    return SuiteQueriesJson(kind="test_set", suite=found.suite.name, queries=queries)
