"""The JSON of a comparison."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from bot.analysis.compare import Comparison
from bot.metrics.intervals import Interval
from bot.metrics.significance import Verdict
from bot.values.cases import MeasureChange
from bot.verbs.base.json import Answer, Json
from bot.verbs.base.keys import (
    CaseJson,
    OverlapJson,
    ParamChangeJson,
    SliceChangeJson,
    VanishedJson,
    WordChangeJson,
    cases_json,
    overlap_json,
    params_json,
    slices_json,
    vanished_json,
    word_json,
)
from bot.verbs.base.views import json_of
from bot.verbs.compare.periods import PeriodComparison


class MeasureChangeJson(Json):
    before: float | None
    after: float | None
    change: float | None
    shared_before: float | None
    shared_after: float | None
    system: float | None
    labels: float | None
    interval: Interval | None
    p: float | None
    wins: int | None
    ties: int | None
    losses: int | None


class PeriodJson(Json):
    since: dt.date | None
    until: dt.date | None
    evaluations: int


class ComparisonJson(Answer):
    kind: Literal["comparison"]
    suite: str
    before: int | None
    after: int | None
    against_baseline: bool
    verdict: Verdict
    judged: Sequence[str]
    needed: int | None
    judgments_changed: bool
    measures: Mapping[str, MeasureChangeJson]
    by: str | None
    paired: bool
    losers: Sequence[CaseJson]
    gainers: Sequence[CaseJson]
    slices: Sequence[SliceChangeJson]
    word: WordChangeJson | None
    overlap: OverlapJson | None
    vanished: VanishedJson | None
    slice: str | None
    only_before: Sequence[str]
    only_after: Sequence[str]
    params: Mapping[str, ParamChangeJson]
    periods: Sequence[PeriodJson] = ()


@json_of.register
def comparison_json(found: Comparison) -> ComparisonJson:
    cases = found.cases
    return ComparisonJson(
        kind="comparison",
        suite=found.after.suite.name,
        before=found.before.id,
        after=found.after.id,
        against_baseline=found.against_baseline,
        verdict=found.verdict,
        judged=found.deciding,
        needed=found.needed,
        judgments_changed=found.relabelled,
        measures={name: _measure_json(each) for name, each in found.measures.items()},
        by=cases.by if cases else None,
        paired=cases is not None,
        losers=cases_json(cases.losers) if cases else [],
        gainers=cases_json(cases.gainers) if cases else [],
        slices=slices_json(found.causes),
        word=word_json(found.causes),
        overlap=overlap_json(found.turnover),
        vanished=vanished_json(found.turnover),
        slice=found.within,
        params=params_json(found.params),
        only_before=cases.only_before if cases else [],
        only_after=cases.only_after if cases else [],
    )


_NO_CASES: dict[str, Any] = {
    **dict.fromkeys(("before", "after", "needed", "by", "word", "overlap", "vanished")),
    **dict.fromkeys(("losers", "gainers", "slices", "only_before", "only_after"), ()),
}


@json_of.register
def periods_json(found: PeriodComparison) -> ComparisonJson:
    return ComparisonJson(
        kind="comparison",
        suite=found.last.suite.name,
        verdict=found.verdict,
        judged=found.judged,
        judgments_changed=found.relabelled,
        measures={name: _measure_json(each) for name, each in found.measures.items()},
        slice=found.request.slice,
        periods=[
            PeriodJson(since=each.days.first, until=each.days.last, evaluations=each.evaluations)
            for each in found.sides
        ],
        against_baseline=False,
        paired=False,
        params={},
        **_NO_CASES,
    )


def _measure_json(each: MeasureChange) -> MeasureChangeJson:
    return MeasureChangeJson(
        before=each.before,
        after=each.after,
        change=each.change,
        shared_before=each.shared_before,
        shared_after=each.shared_after,
        system=each.system,
        labels=each.from_judgments,
        interval=each.test.interval if each.test else None,
        p=each.test.p if each.test else None,
        wins=each.wins,
        ties=each.ties,
        losses=each.losses,
    )
