"""A table as a classifier's predictions."""

from array import array
from collections.abc import Sequence

import numpy as np
import polars as pl

from bot.commands.limits import LONGEST_NAME
from bot.files.ahead import one_ahead
from bot.files.cells import as_numbers, as_text, as_words, first, is_blank, text_column
from bot.files.columns import key
from bot.files.layout import Layout
from bot.files.prediction_roles import (
    MOST_SEGMENTS,
    class_places,
    count_place,
    item_place,
    score_of_each_class,
    score_place,
    segment_place,
    sentence_places,
    which_is_which,
)
from bot.files.systems import check_one_system
from bot.files.unused import check_is_one_set, weight_place, weights_in
from bot.metrics.class_column import ClassColumn
from bot.metrics.labels import lists_in
from bot.metrics.predictions import Predictions
from bot.metrics.text import LONGEST_TEXT
from bot.metrics.text_column import END
from bot.translation import say


def predictions_in(layout: Layout) -> Predictions:
    actual, predicted = class_places(layout)
    by_class = score_of_each_class(layout, actual)
    score = score_place(layout, actual, by_class)
    if predicted is None and score is None and len(by_class) < 2:
        raise which_is_which(layout)
    sentences = sentence_places(layout, actual)
    item = None if sentences else item_place(layout)
    text = layout.pick("text", layout.named("text")[:1])
    trial = layout.pick("trial", layout.named("trial")[:1])
    segment = segment_place(layout)
    weight = weight_place(layout)
    count = count_place(layout, actual, predicted) if weight is None else None
    numbers = [predicted, score, count, weight, *(by_class.values() if predicted is None else ())]
    needed = [actual, *(place for place in numbers if place is not None)]
    beside = [place for place in (item, text, trial, segment, *sentences) if place is not None]
    classes = {actual, predicted, trial, segment}
    rows = pl.concat(
        _compact(block, {0, *needed, *beside}, classes, words={item, text})
        for block in one_ahead(layout.filled_rows(*needed, also=[0, *beside]))
    )
    rows = _without_a_total(layout, rows, actual)
    ids = None if item is None else text_column(rows[str(item)])
    repeats = item is not None and _has_repeats(rows[str(item)])
    check_one_system(layout, [actual if item is None else item], repeats and trial is None)
    if count is None:
        check_is_one_set(layout, actual if item is None else item, are_ids=item is not None)
    truths = _labels(layout, rows, actual, say("actual class"))
    guesses: Sequence[str] = ()
    if predicted is not None:
        guesses = _labels(layout, rows, predicted, "prediction")
        _check_is_filled(layout, rows, guesses, truths)
    elif len(by_class) > 2 or score is None:
        layout.take("score", *by_class.values())
        layout.remarks.append(say("The class with the highest is the prediction."))
        table = pl.DataFrame(
            [_numbers(layout, rows, place, "score") for place in by_class.values()]
        )
        guesses = ClassColumn.chosen([*by_class], table.to_numpy().argmax(axis=1))
    return Predictions(
        truths,
        guesses,
        None if score is None else _floats(_numbers(layout, rows, score, "score")),
        ids,
        None if text is None else text_column(rows[str(text)]),
        None if count is None else _counts(layout, rows, count),
        ids_are_distinct=not repeats,
        segments=None if segment is None else _segments(layout, rows, segment),
        weights=None if weight is None else _floats(weights_in(layout, rows, weight)),
        trials=None if trial is None else _labels(layout, rows, trial, "trial"),
        sentences=_sentences(rows, sentences) if sentences else None,
    )


def _check_is_filled(
    layout: Layout, rows: pl.DataFrame, guesses: ClassColumn, truths: ClassColumn
) -> None:
    """Only among lists is a blank a prediction: that of no label."""
    if "" in guesses.names and lists_in({*guesses.names, *truths.names}) is None:
        line = rows["line"][int(guesses.is_of("").argmax())]
        raise layout.source.refusal(say("The prediction is missing."), line)


def _segments(layout: Layout, rows: pl.DataFrame, place: int) -> ClassColumn:
    segments = _labels(layout, rows, place, "segment")
    if len(segments.names) > MOST_SEGMENTS:
        raise layout.source.refusal(
            say(
                "{names} has {number:,} segments, and the limit is {most_segments}. Group them, "
                "or add columns=slice:none.",
                names=layout.names[place],
                number=len(segments.names),
                most_segments=MOST_SEGMENTS,
            )
        )
    return segments.renamed({name: name[:LONGEST_NAME] for name in segments.names})


def _sentences(rows: pl.DataFrame, places: Sequence[int]) -> list[str]:
    """Some files name a sentence only beside its first token."""
    parts = {str(p): as_words(rows[str(p)]).replace("", None).forward_fill() for p in places}
    names = pl.concat_str("*", separator="/", ignore_nulls=True).str.slice(0, LONGEST_TEXT)
    return pl.DataFrame(parts).select(names).to_series().to_list()


def _compact(
    block: pl.DataFrame, places: set[int], classes: set[int | None], words: set[int | None]
) -> pl.DataFrame:
    kept = block.select(pl.col("line").cast(pl.UInt32), *map(str, places))
    texts = [str(p) for p in places & classes if kept[str(p)].dtype == pl.String]
    return kept.with_columns(
        *(kept[name].fill_null("").cast(pl.Categorical) for name in texts),
        *(_as_kept(kept[str(p)]).alias(str(p)) for p in (places & words) - classes),
    )


def _without_a_total(layout: Layout, rows: pl.DataFrame, actual: int) -> pl.DataFrame:
    """A spreadsheet's last row may add the others up, and is then in no class of theirs."""
    if key(str(rows["0"][-1])) not in ("total", "grandtotal", "sum", "average", "mean"):
        return rows
    classes = as_words(rows[str(actual)])
    if classes[-1] in ("0", "1") or classes.n_unique() < 3 or (classes == classes[-1]).sum() > 1:
        return rows
    layout.remarks.append(say("Its last row, {row}, was skipped.", row=rows["0"][-1]))
    return rows.head(-1)


def _labels(layout: Layout, rows: pl.DataFrame, place: int, what: str) -> ClassColumn:
    """Each spelling is checked and tidied once, on the first row that has it. A blank stays."""
    cells = rows[str(place)]
    if cells.dtype == pl.List:
        lists = cells.cast(pl.List(pl.String)).to_list()
        return ClassColumn.of(["" if cell is None else str(cell) for cell in lists])
    if cells.dtype != pl.Categorical:
        filled = ~is_blank(cells)
        text = as_text(layout.source, rows.filter(filled), cells.filter(filled), what)
        blanks = pl.Series([""] * len(cells))
        cells = blanks.scatter(filled.arg_true(), text).cast(pl.Categorical)
    firsts, codes = cells.arg_unique(), cells.to_physical()
    names = dict(zip(codes[firsts], as_words(cells[firsts]), strict=True))
    return ClassColumn.chosen(
        [names.get(code, "") for code in range(max(names) + 1)], codes.to_numpy()
    )


def _as_kept(cells: pl.Series) -> pl.Series:
    """Nearly every column is short and plain, and to see that is quicker than to make it so."""
    words = as_words(cells)
    if (words.str.len_bytes() > LONGEST_TEXT).any():
        words = words.str.slice(0, LONGEST_TEXT)
    if words.str.contains(END, literal=True).any():
        words = words.str.replace_all(END, " ", literal=True)
    return words


def _has_repeats(cells: pl.Series) -> bool:
    hashes = np.concatenate([part.hash().to_numpy() for part in cells.get_chunks()])
    hashes.sort()
    return bool((hashes[1:] == hashes[:-1]).any()) and cells.n_unique() < len(cells)


def _numbers(layout: Layout, rows: pl.DataFrame, place: int, what: str) -> pl.Series:
    numbers = as_numbers(layout.source, rows, rows[str(place)], what, layout.table.decimal_comma)
    if bad := first(rows, numbers.is_infinite()):
        raise layout.source.refusal(say("A {what} is infinite.", what=what), bad[1])
    return numbers


def _floats(numbers: pl.Series) -> Sequence[float]:
    floats = array("d")
    for part in numbers.get_chunks():
        floats.frombytes(part.to_numpy().tobytes())
    return floats


def _counts(layout: Layout, rows: pl.DataFrame, place: int) -> list[int]:
    numbers = _numbers(layout, rows, place, "count")
    if bad := first(rows, (numbers < 0) | (numbers != numbers.floor()) | (numbers > 10**15)):
        raise layout.source.refusal(say("A count is a whole number, from 0 up."), bad[1])
    return numbers.cast(pl.Int64).to_list()
