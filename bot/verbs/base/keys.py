"""The JSON that several verbs' answers have in them."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

from pydantic import Field

from bot.files.hints import Reading
from bot.values.cases import CaseChange, CaseChanges, ItemChange
from bot.values.params import ParamChange
from bot.values.scores import Kind
from bot.values.slices import Causes
from bot.values.suites import Series
from bot.verbs.base.json import Json, Moment


class SeriesJson(Json):
    series: int | None
    input: Kind
    k: int | None
    level: float
    query: str | None
    tag: str | None


def series_keys(series: Series) -> dict[str, Any]:
    """For any object that is a `SeriesJson`."""
    return {
        "series": series.id,
        "input": series.kind,
        "k": series.k,
        "level": series.level,
        "query": series.query,
        "tag": series.tag,
    }


class SizedSeriesJson(SeriesJson):
    evaluations: int


def sized_series_json(series: Series) -> SizedSeriesJson:
    return SizedSeriesJson(**series_keys(series), evaluations=series.size)


class QueryChangeJson(Json):
    query: str
    text: str | None
    before: float
    after: float
    change: float
    lost: Sequence[str]
    gained: Sequence[str]
    demoted: Sequence[str]
    titles: Mapping[str, str]


class ItemChangeJson(Json):
    item: str
    text: str | None
    actual: str
    before: str
    after: str


CaseJson: TypeAlias = QueryChangeJson | ItemChangeJson


def losers_and_gainers(changes: CaseChanges | None) -> tuple[list[CaseJson], list[CaseJson]]:
    if changes is None:
        return [], []
    return [*map(_case_json, changes.losers)], [*map(_case_json, changes.gainers)]


def _case_json(change: CaseChange) -> CaseJson:
    if isinstance(change, ItemChange):
        return ItemChangeJson.model_validate(change)
    return QueryChangeJson.model_validate(change)


class _GroupChangeJson(Json):
    size: int
    measure: str
    before: float
    after: float
    change: float
    p: float | None


class SliceChangeJson(_GroupChangeJson):
    slice: str = Field(validation_alias="name")
    worse: bool
    mostly_to: str | None


class WordChangeJson(_GroupChangeJson):
    word: str = Field(validation_alias="name")


def slices_json(causes: Causes) -> list[SliceChangeJson]:
    return [SliceChangeJson.model_validate(each) for each in causes.slices]


class ColumnJson(Json):
    role: str
    name: str


class ReadingJson(Json):
    file: str
    text: str
    columns: Sequence[ColumnJson]
    ignored: Sequence[str]
    skipped: int


def readings_json(readings: Sequence[Reading]) -> list[ReadingJson]:
    return [
        ReadingJson(
            file=each.file,
            text=each.text,
            columns=[ColumnJson(role=role, name=name) for role, name in each.columns],
            ignored=each.ignored,
            skipped=each.skipped,
        )
        for each in readings
    ]


class OverlapJson(Json):
    mean: float
    slices: Mapping[str, float]


class VanishedJson(Json):
    documents: int
    results: int
    examples: Sequence[str]


class EventJson(Json):
    id: int
    at: Moment
    what: Literal["dropped", "recovered", "improved", "judgments"]
    note: str | None
    ended_at: Moment | None


class ParamChangeJson(Json):
    before: str | None
    after: str | None


def params_json(changes: Mapping[str, ParamChange]) -> dict[str, ParamChangeJson]:
    return {name: ParamChangeJson.model_validate(each) for name, each in changes.items()}
