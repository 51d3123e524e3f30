"""A table as a classifier's predictions."""

import re
from collections.abc import Sequence
from itertools import permutations

import polars as pl

from bot.commands.inputs import Pairs
from bot.errors import Question, Refusal
from bot.files.cells import as_numbers, as_text, as_words, first
from bot.files.columns import fit, key, words
from bot.files.layout import Layout
from bot.files.systems import check_one_system
from bot.metrics.predictions import Predictions, class_named, plain_positive
from bot.metrics.text import LONGEST_TEXT
from bot.phrases import listed

_MOST_CANDIDATES = 12
_ONLY_A_SCORE = {
    "prob",
    "proba",
    "probability",
    "p",
    "score",
    "confidence",
    "class",
    "pred",
    "y",
    "of",
    "predicted",
    "logit",
}


def predictions_in(layout: Layout) -> Predictions:
    actual, predicted = _classes(layout)
    by_class = _class_columns(layout, actual)
    score = _score(layout, actual, by_class)
    if predicted is None and score is None and len(by_class) < 2:
        raise _which_is_which(layout)
    item = layout.pick("item", [p for p in layout.named("item") if layout.is_sure("item", p)])
    text = layout.pick("text", layout.named("text")[:1])
    count = _count(layout, actual, predicted)
    used = [place for place in (predicted, score, item, text, count) if place is not None]
    used += by_class.values() if predicted is None else ()
    needed = [actual, *(place for place in used if place not in (item, text))]
    rows = pl.concat(
        block.select("line", *{str(p) for p in (0, actual, *used)})
        for block in layout.rows(*needed, also=[0, *used])
    )
    rows = _without_a_total(layout, rows, actual)
    repeats = item is not None and rows[str(item)].is_duplicated().any()
    check_one_system(layout, [actual if item is None else item], repeats)
    guesses: Sequence[str] = ()
    if predicted is not None:
        guesses = _labels(layout, rows, predicted, "prediction")
    elif len(by_class) > 2 or score is None:
        layout.take("score", *by_class.values())
        layout.remarks.append("The class with the highest is the prediction.")
        table = pl.DataFrame(
            [_numbers(layout, rows, place, "score") for place in by_class.values()]
        )
        guesses = pl.Series(list(by_class)).gather(table.to_numpy().argmax(axis=1)).to_list()
    return Predictions(
        _labels(layout, rows, actual, "actual class"),
        guesses,
        None if score is None else _numbers(layout, rows, score, "score").to_list(),
        None if item is None else _words(rows, item),
        None if text is None else _words(rows, text),
        None if count is None else _counts(layout, rows, count),
    )


def _without_a_total(layout: Layout, rows: pl.DataFrame, actual: int) -> pl.DataFrame:
    """A spreadsheet's last row may add the others up, and is then in no class of theirs."""
    if rows.is_empty():
        raise layout.source.refusal("It has a header and no rows.")
    classes = as_words(rows[str(actual)])
    if classes[-1] in ("0", "1") or classes.n_unique() < 3:
        return rows
    if (
        key(str(rows["0"][-1])) in ("total", "grandtotal", "sum", "average", "mean")
        and (classes == classes[-1]).sum() == 1
    ):
        layout.remarks.append(f"Its last row, {rows['0'][-1]}, was skipped.")
        return rows.head(-1)
    return rows


def _labels(layout: Layout, rows: pl.DataFrame, place: int, what: str) -> list[str]:
    if (cells := rows[str(place)]).dtype == pl.List:  # Scoring says what such classes are.
        return [str(list(cell or ())) for cell in cells.to_list()]
    return as_text(layout.source, rows, cells, what).to_list()


def _words(rows: pl.DataFrame, place: int) -> list[str]:
    return as_words(rows[str(place)]).str.slice(0, LONGEST_TEXT).to_list()


def _numbers(layout: Layout, rows: pl.DataFrame, place: int, what: str) -> pl.Series:
    numbers = as_numbers(layout.source, rows, rows[str(place)], what, layout.table.decimal_comma)
    if bad := first(rows, numbers.is_infinite()):
        raise layout.source.refusal(f"A {what} is infinite.", bad[1])
    return numbers


def _counts(layout: Layout, rows: pl.DataFrame, place: int) -> list[int]:
    numbers = _numbers(layout, rows, place, "count")
    if bad := first(rows, (numbers < 0) | (numbers != numbers.floor()) | (numbers > 10**15)):
        raise layout.source.refusal("A count is a whole number, from 0 up.", bad[1])
    return numbers.cast(pl.Int64).to_list()


def _names_in(layout: Layout, place: int) -> set[str]:
    return {
        {"true": "1", "false": "0"}.get(name, name)
        for name in map(class_named, {*layout.values(place)})
    }


def _shared(layout: Layout, one: int, other: int) -> float:
    names, others = _names_in(layout, one), _names_in(layout, other)
    return len(names & others) / max(1, len(names | others))


def _are_probabilities(layout: Layout, place: int) -> bool:
    return layout.is_numeric(place) and any(
        re.search(r"[.,]\d*[1-9]|e-", value) for value in layout.values(place)
    )


def _classes(layout: Layout) -> tuple[int, int | None]:
    if (actual := layout.pick("actual", layout.named("actual"))) is None:
        raise _which_is_which(layout)
    named = [
        p
        for p in layout.named("predicted")
        if not _are_probabilities(layout, p) or _are_probabilities(layout, actual)
    ]
    predicted = layout.pick(
        "predicted",
        [
            p
            for p in named
            if layout.is_sure("predicted", p) or _shared(layout, actual, p) or layout.holds_lists(p)
        ],
    )
    could_be = [
        p
        for p in layout.free()
        if _shared(layout, actual, p) >= 0.5 and not _are_probabilities(layout, p)
    ]
    if predicted is None and not layout.is_stated("predicted") and (could_be or named):
        raise _which_is_which(layout)
    return actual, predicted


def _class_columns(layout: Layout, actual: int) -> dict[str, int]:
    """For each class, the column of its probability: p_cat, cat_score, or just cat."""
    classes = {key(class_named(value)): value for value in layout.values(actual)}
    found, numbers = (
        {},
        layout.stated("score") or [p for p in layout.free() if layout.is_numeric(p)],
    )
    for place in numbers:
        parts = words(layout.names[place])
        rest = re.sub(
            r"^(?:proba?|p|class|score)(?=\d)",
            "",
            "".join(word for word in parts if word not in _ONLY_A_SCORE),
        )
        if rest in classes or (
            rest and len(parts) > 1 and parts[0] in ("p", "prob", "proba", "probability")
        ):
            found[classes.get(rest, rest)] = place
    return (
        found
        if len(found) > 1
        and {*classes.values()} & found.keys()
        and {*map(key, map(class_named, found))} >= classes.keys()
        else {}
    )


def _score(layout: Layout, actual: int, by_class: dict[str, int]) -> int | None:
    if by_class:
        classes = {class_named(name): place for name, place in by_class.items()}
        positive = class_named(layout.hints.positive or plain_positive(classes) or "")
        layout.take("score", *([classes[positive]] if positive in classes else []))
        return classes.get(positive)
    named = [
        p
        for p in layout.named("score")
        if layout.is_sure("score", p) or (layout.is_numeric(p) and not layout.holds_lists(p))
    ]
    named = [
        p for p in named if not {"0", "neg", "negative", "false", "no"} & {*words(layout.names[p])}
    ]
    has_classes = bool(layout.roles.get("predicted"))
    if (
        has_classes
        and not layout.is_stated("score")
        and len(named) > 1
        and not layout.is_sure("score", named[0])
    ):
        return None
    return layout.pick(
        "score",
        named
        or [
            p
            for p in layout.named("predicted")
            if _are_probabilities(layout, p) and not has_classes
        ],
    )


def _count(layout: Layout, actual: int, predicted: int | None) -> int | None:
    """A confusion matrix in long form has each pair of classes once, with how often it came."""
    if layout.is_stated("count") or predicted is None:
        return layout.pick("count", [])
    free = layout.free()
    whole = [
        p
        for p in free
        if layout.values(p) and all(class_named(value).isdecimal() for value in layout.values(p))
    ]
    named = layout.named("count", whole)
    is_tally = not layout.sample.select(str(actual), str(predicted)).is_duplicated().any()
    if is_tally and named:
        return layout.pick("count", named)
    is_whole_matrix = is_tally and layout.sample.height == len(_names_in(layout, actual)) ** 2
    weights = [
        p
        for p in free
        if key(layout.names[p]) == "sampleweight"
        or (key(layout.names[p]) == "weight" and len(free) == 1)
    ]
    if doubtful := named or weights or (whole if is_whole_matrix and len(free) == 1 else []):
        name, place = layout.names[doubtful[0]], doubtful[0]
        readings = (
            [(f"Each row stands for {name} items", layout.pairs("count", place))]
            if place in whole
            else []
        )
        raise layout.ask(
            f"Does {name} count how many items each row stands for? Other weights can't be "
            "applied.",
            [*readings, ("Each row is one item", layout.pairs("count"))],
        )
    return None


def _which_is_which(layout: Layout) -> Question | Refusal:
    """Offers the pairs of columns that share classes, the likeliest first."""
    names, settled = layout.names, layout.roles.get("actual", [])
    free = sorted(layout.free(), key=lambda place: len(_names_in(layout, place)))[:_MOST_CANDIDATES]
    scores = [place for place in free if _are_probabilities(layout, place)]
    classes = [place for place in (*settled, *free) if place not in scores]
    likely: dict[tuple[str, Pairs], tuple[float, ...]] = {}
    for actual, predicted in permutations(classes, 2):
        if (shared := _shared(layout, actual, predicted)) and (
            actual in settled or not layout.is_stated("actual")
        ):
            reading = (
                f"{names[actual]} is true, {names[predicted]} is predicted",
                layout.pairs("actual", actual) + layout.pairs("predicted", predicted),
            )
            likely[reading] = (
                shared,
                fit("actual", names[actual]) + fit("predicted", names[predicted]),
                -actual,
            )
    for actual in (place for place in settled or classes if len(_names_in(layout, place)) == 2):
        for score in scores:
            pairs = (
                layout.pairs("actual", actual)
                + layout.pairs("predicted")
                + layout.pairs("score", score)
            )
            likely[f"{names[actual]} is true, {names[score]} is a score", pairs] = (
                0,
                fit("score", names[score]),
                -actual,
            )
    for actual in (place for place in classes if _class_columns(layout, place)):
        likely[
            f"{names[actual]} is true, and each class has a score", layout.pairs("actual", actual)
        ] = (1,)
    if not likely:
        return layout.source.refusal(
            f"I found {listed(names, 8)}, and no two of them share a class. It needs each item's "
            "true class and its prediction or score, as y_true and y_pred. To name them, add "
            "columns=actual:NAME,predicted:NAME."
        )
    return layout.ask(
        "Which column is the true class, and which is the prediction?",
        sorted(likely, key=likely.__getitem__, reverse=True),
    )
