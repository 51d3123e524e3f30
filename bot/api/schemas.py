"""The JSON that the API takes, and the input that it stands for."""

import json
import re
from types import UnionType
from typing import Annotated, Any, Self, TypeVar, get_args, get_origin, get_type_hints

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    create_model,
    model_validator,
)

from bot.commands.counts import checked
from bot.commands.inputs import Classes, FileKind, Graded, Input, Lists, PastedTable, Queries
from bot.commands.limits import LARGEST_COUNT, LONGEST_NAME, LONGEST_QUERY, MOST_MEASURES
from bot.commands.options import OPTIONS, read_option
from bot.commands.requests import GATE_LIMITS, Gate, Record
from bot.errors import Refusal
from bot.identifiers import CONTROL, DAMAGED, LONGEST_ID, unusable
from bot.metrics.counts import Counts
from bot.metrics.text import LONGEST_TEXT, QueryText

_UNUSABLE = re.compile(f"{DAMAGED}|{CONTROL}")


def _whole(value: object) -> object:
    """NumPy and pandas write 1 as 1.0."""
    return (
        int(value)
        if isinstance(value, float) and value.is_integer() and abs(value) <= LARGEST_COUNT
        else value
    )


def _as_text(value: str | int) -> str:
    if not (name := str(value)).strip():
        raise ValueError("an ID can't be empty")
    if len(name) > LONGEST_ID:
        raise ValueError(f"an ID may be at most {LONGEST_ID:,} characters long")
    if _UNUSABLE.search(name):
        raise Refusal(unusable(name))
    return name


Id = Annotated[str | int, BeforeValidator(_whole), AfterValidator(_as_text)]
T = TypeVar("T")
Many = Annotated[list[T], Field(fail_fast=True)]
"""One mistake made a million times would take gigabytes to report."""
Count = Annotated[int, Field(ge=0, le=LARGEST_COUNT), BeforeValidator(_whole)]
Grade = Annotated[float, Field(ge=-LARGEST_COUNT, le=LARGEST_COUNT)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class CountsBody(_Strict):
    tp: Count
    fp: Count | None = None
    fn: Count | None = None
    tn: Count | None = None


class _ListsBody(_Strict):
    relevant: Many[Id] | dict[Annotated[str, AfterValidator(_as_text)], Grade] | None = Field(
        None, description="IDs, or a grade for each. Without it, the suite's judgments are used."
    )

    def lists(self, retrieved: list[str | int], total: int | None = None) -> Lists:
        graded = self.relevant
        if isinstance(graded, list):
            graded = dict.fromkeys(map(str, graded), 1.0)
        return Lists(
            tuple(map(str, retrieved)), None if graded is None else tuple(graded.items()), total
        )


class QueryBody(_ListsBody):
    query: Id
    retrieved: Many[Id] = Field(description="Best first.")
    text: str | None = None
    slices: Many[Id] | None = Field(None, validation_alias=AliasChoices("slices", "categories"))
    category: Id | None = None
    scores: dict[str, Grade | None] | None = Field(
        None, max_length=MOST_MEASURES, description="A team's own."
    )

    def described(self) -> QueryText:
        names = (
            [self.category] if self.category is not None and self.slices is None else self.slices
        )
        slices = None if names is None else tuple(str(name)[:LONGEST_NAME] for name in names)
        return QueryText(self.text and self.text.replace("\0", "")[:LONGEST_QUERY], slices)

    def own_scores(self) -> Graded:
        return tuple(
            (name, value) for name, value in (self.scores or {}).items() if value is not None
        )


RECORD_OPTIONS = [
    name for name in Record.option_names() if name not in ("new", "try_suite", "unused")
]


def _json_type(name: str) -> Any:
    """Any option may come as it would be typed, or as the JSON that is closest to its field."""
    if name == "params":
        return dict[str, Any] | str | None
    hint = (get_type_hints(Gate) | get_type_hints(Record))[name]
    kinds = get_args(hint) if get_origin(hint) is UnionType else (hint,)
    as_json: Any = int | bool
    if any(get_origin(kind) is tuple for kind in kinds):
        as_json = list[str] | dict[str, str | float]
    if float in kinds or name == "max_drop":
        as_json = as_json | float
    return as_json | str | None


_OPTION_FIELDS: dict[str, Any] = {
    name: (
        _json_type(name),
        Field(None, description=f"Such as {OPTIONS[name].example}"),
    )
    for name in (*RECORD_OPTIONS, *GATE_LIMITS)
}
_Options: Any = create_model("Options", __base__=_Strict, **_OPTION_FIELDS)


def _as_typed(name: str, value: object) -> str:
    match value:
        case dict() if name == "params":
            return json.dumps(value, ensure_ascii=False)
        case dict():
            return ",".join(f"{key}:{each}" for key, each in value.items())
        case list():
            return ",".join(value) or "default"
    return str(value)


def _label(value: object) -> str:
    return "" if value is None else str(value)


class EvaluationBody(_Options, _ListsBody):
    """One of: counts; queries; cases; retrieved; or y_true with y_pred. The other keys are the
    options of a recording command, and for the gate, its limits."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"counts": {"tp": 8, "fp": 10, "fn": 12}}]}
    )

    counts: CountsBody | None = None
    queries: Many[QueryBody] | None = Field(None, min_length=1)
    retrieved: Many[Id] | None = None
    total: Count | None = None
    cases: Many[dict[str, str | int | float | bool | list[str] | None]] | None = Field(
        None, min_length=1, description="An object for each case: its ID, and its counts or scores."
    )
    y_true: Many[Id | bool | list[Id] | None] | None = Field(
        None, min_length=1, description="A class, a list of labels or tags, or null if unknown."
    )
    y_pred: Many[Id | bool | list[Id]] | None = None
    score: Many[Grade] | None = Field(
        None, description="With y_true: the confidence in the positive class."
    )
    ids: Many[Id] | None = Field(None, description="With y_true: each item's ID, to pair it by.")
    texts: Many[str] | None = Field(None, description="With y_true: each item's text.")

    @model_validator(mode="after")
    def _one_input(self) -> Self:
        shapes = [{"counts"}, {"counts", "total"}, {"queries"}, {"cases"}, {"y_true", "y_pred"}]
        given = {name for name, value in self if value is not None} - _OPTION_FIELDS.keys()
        if "y_true" in given:
            given = given - {"ids", "texts", "score"} | ({"y_pred"} if "score" in given else set())
        if given not in shapes and given - {"relevant", "total"} != {"retrieved"}:
            raise ValueError(
                "give one of: counts; queries; cases; retrieved; or y_true with y_pred"
            )
        return self

    def options(self) -> dict[str, str]:
        """Each as it would be typed, so that one reader of options serves every door."""
        typed = {}
        for name in _OPTION_FIELDS:
            value = getattr(self, name)
            # An empty limit is an unset variable in CI, and must be refused, not skipped.
            is_left_out = value is None or (value == "" and name not in GATE_LIMITS)
            if not is_left_out:
                typed[name] = _as_typed(name, value)
        return typed

    def input(self) -> Input:
        if self.counts:
            return checked(Counts(**self.counts.model_dump()), self.total)
        if self.queries:
            if names := {name for each in self.queries for name in each.scores or ()}:
                read_option("scores", ",".join(sorted(names)))
            return Queries(
                tuple((str(each.query), each.lists(each.retrieved)) for each in self.queries),
                tuple(
                    (str(each.query), text)
                    for each in self.queries
                    if (text := each.described()) != QueryText()
                ),
                tuple((str(each.query), each.own_scores()) for each in self.queries if each.scores),
            )
        if self.cases:
            return PastedTable("\n".join(map(json.dumps, self.cases)), FileKind.CASES)
        if self.retrieved is not None:
            return self.lists(self.retrieved, self.total)
        actual = tuple(map(_label, self.y_true or ()))
        for name in ("y_pred", "score", "ids", "texts"):
            if (other := getattr(self, name)) is not None and len(other) != len(actual):
                raise Refusal(f"y_true has {len(actual):,} items and {name} has {len(other):,}.")
        ids = tuple(map(str, self.ids)) if self.ids else None
        texts = tuple(text[:LONGEST_TEXT] for text in self.texts) if self.texts else None
        return Classes(
            actual,
            tuple(map(_label, self.y_pred or ())),
            ids,
            texts,
            scores=tuple(self.score) if self.score else None,
        )
