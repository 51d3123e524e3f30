"""A column of scores: numbers, verdicts, or words that `grades=` gives a worth."""

import re
from collections.abc import Collection
from itertools import permutations

import polars as pl

from bot.commands.inputs import FileKind
from bot.errors import Question
from bot.files.cells import as_numbers, as_words
from bot.files.header import is_numeric
from bot.files.layout import Layout
from bot.phrases import clipped, listed, quoted
from bot.translation import say

_VERDICTS = {
    **dict.fromkeys(("true", "yes", "pass", "passed", "correct", "ya", "benar"), 1.0),
    **dict.fromkeys(("false", "no", "fail", "failed", "incorrect", "tidak", "salah"), 0.0),
}
_BLANKS = ("", "nan", "n/a", "na", "null", "none", "-")
_MISHAP = re.compile(
    r"err|exception|time[d _-]*out|skip|pending|cancel|crash|invalid|pars[ae]|galat|^#"
)
"""A cell that says why its case has no score."""
_STARTS_AS_A_NUMBER = r"^\W*\d"
MOST_GRADE_WORDS = 6


def _worths(layout: Layout) -> dict[str, float]:
    return _VERDICTS | {word.lower(): worth for word, worth in layout.answers.grades}


def filled(layout: Layout, place: int) -> list[str]:
    """The sample's cells, less those that say that there is no score."""
    cells = () if layout.holds_lists(place) else map(str.lower, layout.values(place))
    return [cell for cell in cells if cell not in _BLANKS and not _MISHAP.search(cell)]


def holds_scores(layout: Layout, place: int) -> bool:
    """Most of its cells do, since one odd cell must not cost the whole column."""
    cells, worths = filled(layout, place), _worths(layout)
    return 2 * sum(cell in worths or is_numeric(cell.rstrip("%")) for cell in cells) > len(cells)


def holds_only_scores(layout: Layout, place: int) -> bool:
    cells = {*map(str.lower, layout.values(place))} - {*_BLANKS}
    return cells <= _VERDICTS.keys() or all(is_numeric(cell.rstrip("%")) for cell in cells)


def holds_verdicts(layout: Layout, place: int) -> bool:
    """Words such as passed and failed. True and false could be said of anything."""
    telling = _worths(layout).keys() - {"true", "false", "yes", "no", "ya", "tidak"}
    return holds_scores(layout, place) and not telling.isdisjoint(filled(layout, place))


def holds_shares(layout: Layout, place: int) -> bool:
    share = re.compile(r"0(?:[.,]\d+)?|1(?:[.,]0+)?")
    return all(cell in _VERDICTS or share.fullmatch(cell) for cell in {*filled(layout, place)})


def scores_in(layout: Layout, rows: pl.DataFrame, column: pl.Series, name: str) -> pl.Series:
    """Null where a case has none. A word among numbers is a blank, and is named."""
    cells, worths = as_words(column).str.to_lowercase(), _worths(layout)
    is_number = cells.str.contains(_STARTS_AS_A_NUMBER)
    grades_are_of_scores = layout.wanted is FileKind.CASES and layout.answers.grades
    if grades_are_of_scores and cells.filter(is_number).is_in([*worths]).all():
        is_number = pl.repeat(False, len(cells), eager=True)  # Its numbers are grades too.
    scores = pl.repeat(None, len(cells), dtype=pl.Float64, eager=True)
    if not is_number.all():
        scores = cells.replace_strict(worths, default=None, return_dtype=pl.Float64)
        is_word = ~is_number & ~cells.is_in(_BLANKS)
        if (is_odd := is_word & scores.is_null()).any():
            odd = as_words(column).filter(is_odd).unique(maintain_order=True)
            may_be_grades = odd.filter(~odd.str.to_lowercase().str.contains(_MISHAP.pattern))
            if len(may_be_grades) and is_number.sum() <= len(may_be_grades):
                raise _what_words_are_worth(
                    layout, name, may_be_grades.to_list(), is_number.any() or scores.count() > 0
                )
            layout.warnings.append(
                say(
                    "{name} has no score in {blank:,} of its rows, which say {words}. They count "
                    "as blank, unless grades= gives those words a number.",
                    name=name,
                    blank=is_odd.sum(),
                    words=listed([*dict.fromkeys(map(_for_all_to_read, odd.head(50)))], 3),
                )
            )
    written = cells.filter(is_number)
    numbers = as_numbers(
        layout.source,
        rows.select("line").filter(is_number),
        written.str.strip_suffix("%"),
        "value",
        layout.table.decimal_comma,
    )
    shares = (numbers / 100).zip_with(written.str.ends_with("%"), numbers)
    return scores.scatter(is_number.arg_true(), shares)


def _for_all_to_read(cell: str) -> str:
    """A warning is shared and never purged, and an error's message may quote a customer."""
    return quoted(clipped(re.sub(r"(?s)\s+\S+\s.*", " …", cell), 30))


def _what_words_are_worth(
    layout: Layout, name: str, words: Collection[str], has_scores: bool
) -> Question:
    """Beside scores, one word may be worth any of them. Alone, a few words run from 0 to 1."""
    scales: list[tuple[tuple[str, float], ...]] = []
    if len(words) == 1:
        worths = (0.0, 0.5, 1.0) if has_scores else (1.0, 0.0)
        scales = [((word, worth),) for word in words for worth in worths]
    elif len(words) <= 3 and not has_scores:
        steps = [step / (len(words) - 1) for step in reversed(range(len(words)))]
        scales = [tuple(zip(order, steps, strict=True)) for order in permutations(words)]
    return layout.ask_for(
        say(
            "{name} holds words: {words}. What is each worth? To say it outright, add "
            "grades=WORD:NUMBER,…",
            name=name,
            words=listed([clipped(word, 30) for word in words], 8),
        ),
        [
            (
                listed([f"{clipped(word, 20)} = {worth:g}" for word, worth in scale]),
                {"grades": (*layout.answers.grades, *scale)},
            )
            for scale in scales
        ],
    )
