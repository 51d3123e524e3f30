"""What each route answers, for OpenAPI. A test holds it to what `bot/contract` writes."""

import datetime as dt
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict

from bot.metrics.significance import Verdict

Measures: TypeAlias = dict[str, float | None]
State: TypeAlias = Literal["learning", "steady", "dropped", "improved", "broken"]


class _Answer(BaseModel):
    """Keys may be added."""

    model_config = ConfigDict(extra="allow")


class Counts(_Answer):
    tp: int
    fp: int | None
    fn: int | None
    tn: int | None


class Drift(_Answer):
    state: State | None
    onset: int | None
    slice: str | None
    gradual: bool
    unconfirmed: bool


class SliceScores(_Answer):
    size: int
    measures: Measures


class Reading(_Answer):
    file: str
    text: str
    ignored: list[str]
    skipped: int


class Evaluation(_Answer):
    kind: Literal["evaluation"]
    id: int | None
    saved: bool
    suite: str
    at: dt.datetime
    author: str
    note: str | None
    tag: str | None
    commit: str | None
    link: str | None
    k: int | None
    level: float
    counts: Counts
    measures: Measures
    intervals: dict[str, tuple[float, float]]
    warnings: list[str]
    drift: Drift
    slices: dict[str, SliceScores]
    reading: list[Reading]
    per_query: dict[str, Measures] = {}


class _Page(_Answer):
    total: int
    page: int
    pages: int


class History(_Page):
    kind: Literal["history"]
    suite: str
    evaluations: list[Evaluation]


class ListedQuery(_Answer):
    query: str
    text: str | None
    answered: bool
    measures: Measures
    missed: list[str]
    change: float | None


class Queries(_Page):
    kind: Literal["queries"]
    id: int
    queries: list[ListedQuery]


class Point(_Answer):
    start: dt.datetime
    id: int | None
    evaluations: int
    measures: Measures


class Line(_Answer):
    tag: str | None
    points: list[Point]


class Trend(_Answer):
    kind: Literal["trend"]
    suite: str
    by: str
    points: list[Point]
    lines: list[Line]


class QueryChange(_Answer):
    query: str
    text: str | None
    before: float
    after: float
    change: float
    lost: list[str]
    gained: list[str]


class ItemChange(_Answer):
    item: str
    text: str | None
    actual: str
    before: str
    after: str


class _Change(_Answer):
    size: int
    measure: str
    change: float
    p: float | None


class SliceChange(_Change):
    slice: str
    worse: bool


class Word(_Change):
    word: str


class _Causes(_Answer):
    losers: list[QueryChange | ItemChange]
    slices: list[SliceChange]
    word: Word | None


class MeasureChange(_Answer):
    before: float | None
    after: float | None
    change: float | None
    system: float | None
    labels: float | None
    interval: tuple[float, float] | None
    p: float | None


class Comparison(_Causes):
    kind: Literal["comparison"]
    before: int
    after: int
    verdict: Verdict
    paired: bool
    needed: int | None
    measures: dict[str, MeasureChange]
    gainers: list[QueryChange | ItemChange]


class Explanation(_Causes):
    kind: Literal["explanation"]
    state: State
    onset: int | None
    measure: str
    usual: float | None
    system: float | None
    labels: float | None
    noise: float | None
    queries: list[QueryChange]


class Check(_Answer):
    name: str
    passed: bool
    reason: str


class Gate(_Causes):
    kind: Literal["gate"]
    passed: bool
    reasons: list[str]
    checks: list[Check]
    reference: int | None
    evaluation: Evaluation


class Hit(_Answer):
    document: str
    title: str | None
    grade: float | None


class QueryPoint(_Answer):
    id: int
    at: dt.datetime
    measures: Measures


class Inspection(_Answer):
    kind: Literal["inspection"]
    query: str
    text: str | None
    before: list[Hit]
    after: list[Hit]
    points: list[QueryPoint]


class RankedVariant(_Answer):
    id: int
    tag: str | None
    measures: Measures
    verdict: str
    like_the_best: bool


class Leaderboard(_Answer):
    kind: Literal["leaderboard"]
    measure: str
    rows: list[RankedVariant]


class CutOff(_Answer):
    k: int | None = None
    threshold: float | None = None
    precision: float
    recall: float | None


class Curve(_Answer):
    kind: Literal["curve"]
    points: list[CutOff]
    interpolated: list[float]
    chosen: CutOff | None


class Version(_Answer):
    version: int
    queries: int
    grades: int
    at: dt.datetime
    author: str


class Judgments(_Answer):
    kind: Literal["judgments"]
    suite: str
    versions: list[Version]
    pending: int
    saved: bool | None


class Described(_Answer):
    kind: Literal["described"]
    suite: str
    queries: int
    documents: int
    slices: dict[str, int]


class Download(_Answer):
    kind: Literal["qrels", "export"]
    filename: str
    content: str


class Error(_Answer):
    kind: Literal["error"]
    message: str


class Choice(_Answer):
    label: str
    command: str
    options: dict[str, str]


class Question(_Answer):
    kind: Literal["question"]
    message: str
    choices: list[Choice]
    columns: dict[str, list[str]] = {}


class Envelope(_Answer):
    """`result` is what `evalbot --json` prints. Its kind is `files` if those are still needed."""

    result: dict[str, Any]
    text: str
    markdown: str
    status: int
