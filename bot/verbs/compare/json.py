"""The JSON of a comparison."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from bot.analysis.compare import Comparison
from bot.metrics.intervals import Interval
from bot.metrics.significance import Verdict
from bot.values.cases import CaseChanges, MeasureChange
from bot.verbs.base.json import Answer, Json
from bot.verbs.base.keys import (
    CaseJson,
    OverlapJson,
    ParamChangeJson,
    SliceChangeJson,
    VanishedJson,
    WordChangeJson,
    losers_and_gainers,
    params_json,
    slices_json,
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
    losers, gainers = losers_and_gainers(found.cases)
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
        losers=losers,
        gainers=gainers,
        slices=slices_json(found.causes),
        word=WordChangeJson.or_null(found.causes.word),
        overlap=OverlapJson.or_null(found.turnover.overlap),
        vanished=VanishedJson.or_null(found.turnover.vanished),
        slice=found.within,
        params=params_json(found.params),
        **_pairing_keys(found.cases),
    )


def _pairing_keys(cases: CaseChanges | None) -> dict[str, Any]:
    if cases is None:
        return {"paired": False, "by": None, "only_before": (), "only_after": ()}
    return {
        "paired": True,
        "by": cases.by,
        "only_before": cases.only_before,
        "only_after": cases.only_after,
    }


_NO_CASES: dict[str, Any] = {
    **dict.fromkeys(("before", "after", "needed", "word", "overlap", "vanished")),
    **dict.fromkeys(("losers", "gainers", "slices"), ()),
    **_pairing_keys(None),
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
