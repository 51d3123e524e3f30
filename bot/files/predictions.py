"""A table as a classifier's predictions."""

from array import array
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import polars as pl

from bot.commands.limits import LONGEST_NAME
from bot.files.ahead import one_ahead
from bot.files.cells import as_text, as_words, is_blank, refuse_any, text_column
from bot.files.fields import as_field, field_places, within_limits
from bot.files.layout import Layout
from bot.files.parts import check_is_one_set, check_one_system
from bot.files.prediction_roles import (
    MOST_SEGMENTS,
    count_place,
    item_place,
    prediction_readings,
    score_of_each_class,
    segment_place,
    sentence_places,
)
from bot.files.summaries import without_a_total
from bot.files.weights import weight_place, weights_in
from bot.metrics.class_column import ClassColumn
from bot.metrics.labels import are_tags, lists_in
from bot.metrics.predictions import Predictions, class_named, plain_positive
from bot.metrics.text import LONGEST_TEXT
from bot.metrics.text_column import END
from bot.phrases import listed
from bot.translation import say

T = TypeVar("T")


def predictions_in(layout: Layout) -> Predictions:
    actual, predicted, score, by_class = _class_places(layout)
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
    others = [place for place in field_places(layout) if place not in needed]
    beside += others
    classes = {actual, predicted, trial, segment}
    rows = pl.concat(
        _compact(block, {0, *needed, *beside}, classes, words={item, text})
        for block in one_ahead(layout.filled_rows(*needed, also=[0, *beside]))
    )
    rows = without_a_total(layout, rows, actual)
    repeats = item is not None and _has_repeats(rows[str(item)])
    case = actual if item is None else item  # With no IDs, only their labels tell items apart.
    check_one_system(layout, [case], repeats and trial is None)
    if count is None:
        check_is_one_set(layout, case, are_ids=item is not None)
    truths = _labels(layout, rows, actual, say("actual class"))
    guesses: Sequence[str] = ()
    if predicted is not None:
        guesses = _labels(layout, rows, predicted, "prediction")
        _check_is_filled(layout, rows, guesses, truths)
    elif len(by_class) > 2 or score is None:
        layout.take("score", *by_class.values())
        layout.remarks.append(say("The class with the highest is the prediction."))
        scores = [_scores(layout, rows, place) for place in by_class.values()]
        guesses = ClassColumn.chosen([*by_class], np.column_stack(scores).argmax(axis=1))
    in_sentences = _sentences(layout, rows, sentences, item, truths)
    is_a_row_a_case = count is None and not are_tags(truths.names)
    fields = within_limits(layout, {p: as_field(rows[str(p)]) for p in others if is_a_row_a_case})
    if fields and trial is not None and repeats:
        layout.remarks.append(say("An item keeps the texts of its first trial."))

    def optional(place: int | None, read: Callable[[Layout, pl.DataFrame, int], T]) -> T | None:
        return None if place is None else read(layout, rows, place)

    return Predictions(
        truths,
        guesses,
        scores=optional(score, _scores),
        ids=optional(item, _texts),
        texts=optional(text, _texts),
        times=optional(count, _times),
        ids_are_distinct=not repeats,
        segments=optional(segment, _segments),
        weights=optional(weight, _weights),
        trials=optional(trial, _trials),
        sentences=in_sentences,
        fields={layout.names[place]: text_column(cells) for place, cells in fields.items()},
    )


def _class_places(layout: Layout) -> tuple[int, int | None, int | None, dict[str, int]]:
    """Of the true class, the prediction, the positive class's score and each class's score."""
    if not (readings := prediction_readings(layout)):
        raise layout.source.refusal(
            say(
                "I found {names}, and no two of them share a class. It needs each item's true "
                "class and its prediction or score, as y_true and y_pred. To name them, add "
                "columns=actual:NAME,predicted:NAME.",
                names=listed(layout.names, 8),
            )
        )
    reading = layout.choose(readings)
    [actual], score = layout.roles["actual"], reading.place("score")
    by_class = score_of_each_class(layout, actual)
    classes = {class_named(name): place for name, place in by_class.items()}
    positive = class_named(layout.hints.positive or plain_positive(classes) or "")
    if positive in classes:
        layout.take("score", score := classes[positive])
    return actual, reading.place("predicted"), score, by_class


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


def _sentences(
    layout: Layout, rows: pl.DataFrame, places: Sequence[int], item: int | None, truths: ClassColumn
) -> list[str] | None:
    """Each token's sentence, unless the rows are no tokens, or their IDs are their sentences'."""
    if places:
        return _named_sentences(rows, places)
    if not are_tags(truths.names) or (item is not None and _are_sentences(rows[str(item)])):
        return None
    return _between_blank_lines(layout, rows)


def _named_sentences(rows: pl.DataFrame, places: Sequence[int]) -> list[str]:
    """Some files name a sentence only beside its first token."""
    parts = {str(p): as_words(rows[str(p)]).replace("", None).forward_fill() for p in places}
    names = pl.concat_str("*", separator="/", ignore_nulls=True).str.slice(0, LONGEST_TEXT)
    return pl.DataFrame(parts).select(names).to_series().to_list()


def _are_sentences(ids: pl.Series) -> bool:
    """A sentence's ID stands beside each of its tokens. A token's own number does not repeat so."""
    return 3 * len(ids.rle()) <= 2 * len(ids)


def _between_blank_lines(layout: Layout, rows: pl.DataFrame) -> list[str] | None:
    """Each token's sentence, as in CoNLL. A file may also have a blank line after every row."""
    begins = rows["line"].diff() > 1
    if begins.all() or not begins.any():
        return None
    layout.remarks.append(say("A blank line ends a sentence."))
    return begins.fill_null(True).cum_sum().cast(pl.String).to_list()


def _compact(
    block: pl.DataFrame, places: set[int], classes: set[int | None], words: set[int | None]
) -> pl.DataFrame:
    kept = block.select(pl.col("line").cast(pl.UInt32), *map(str, places))
    texts = [str(p) for p in places & classes if kept[str(p)].dtype == pl.String]
    return kept.with_columns(
        *(kept[name].fill_null("").cast(pl.Categorical) for name in texts),
        *(_as_kept(kept[str(p)]).alias(str(p)) for p in (places & words) - classes),
    )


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


def _texts(layout: Layout, rows: pl.DataFrame, place: int) -> Sequence[str]:
    return text_column(rows[str(place)])


def _trials(layout: Layout, rows: pl.DataFrame, place: int) -> ClassColumn:
    return _labels(layout, rows, place, "trial")


def _times(layout: Layout, rows: pl.DataFrame, place: int) -> list[int]:
    return layout.counts(rows, place).cast(pl.Int64).to_list()


def _weights(layout: Layout, rows: pl.DataFrame, place: int) -> Sequence[float]:
    return _floats(weights_in(layout, rows, place))


def _scores(layout: Layout, rows: pl.DataFrame, place: int) -> Sequence[float]:
    scores = layout.numbers(rows, place, "score")
    cause = say("A {what} is infinite.", what="score")
    refuse_any(layout.source, rows, scores.is_infinite(), cause)
    return _floats(scores)


def _floats(numbers: pl.Series) -> Sequence[float]:
    floats = array("d")
    for part in numbers.get_chunks():
        floats.frombytes(part.to_numpy().tobytes())
    return floats
