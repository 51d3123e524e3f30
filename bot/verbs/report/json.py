"""The JSON of a report."""

import datetime as dt
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from bot.commands.periods import Days
from bot.verbs.base.json import Json, Measures
from bot.verbs.base.keys import EventJson
from bot.verbs.base.paging import PageJson
from bot.verbs.base.views import json_of
from bot.verbs.record.json import EvaluationJson, evaluation_json
from bot.verbs.report.result import Entry, Report


class SuiteJson(Json):
    name: str
    address: str
    private: bool
    evaluations: int
    newest: EvaluationJson | None
    needs_attention: bool
    before: Measures = Field(default_factory=dict)
    after: Measures = Field(default_factory=dict)
    events: Sequence[EventJson] = ()


class SuitesJson(PageJson):
    kind: Literal["suites"]
    suites: Sequence[SuiteJson]
    deleted: Sequence[str]
    since: dt.date | None
    until: dt.date | None


@json_of.register
def report_json(report: Report) -> SuitesJson:
    days = report.days or Days()
    return SuitesJson(
        kind="suites",
        total=report.page.total,
        page=report.page.number,
        pages=report.page.last,
        suites=[_suite_json(report, each) for each in report.entries],
        deleted=report.deleted,
        since=days.first,
        until=days.last,
    )


def _suite_json(report: Report, entry: Entry) -> SuiteJson:
    summary, course = entry.summary, entry.course
    found = SuiteJson(
        name=summary.suite.name,
        address=summary.suite.address,
        private=summary.suite.private,
        evaluations=summary.evaluations,
        newest=evaluation_json(summary.main.newest) if summary.main else None,
        needs_attention=summary.needs_attention,
    )
    if course:
        found.before, found.after = course.before, course.last.scores.measures
        found.events = [*map(EventJson.model_validate, course.events)]
    elif report.days:
        found.before, found.after, found.events = {}, {}, []
    return found
