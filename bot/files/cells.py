"""A column as IDs or as numbers, or a refusal that names the first line that is neither."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from bot.errors import TooLarge
from bot.files.source import Source
from bot.identifiers import CONTROL, DAMAGED, LONGEST_ID, unusable
from bot.metrics.text_column import END, TextColumn
from bot.phrases import quoted
from bot.translation import say

_EXACT_BELOW = 10**15
"""A spreadsheet keeps 15 digits of a number."""

_LONGEST_PASSAGE_ID = 500
_NOT_PLAIN = r"[^!-*,-~]"
"""All but visible ASCII, and the + of an ID that a spreadsheet has damaged."""
_ODD_SPACE = r"[\s\x1c-\x1f]{2,}|[[\s\x1c-\x1f]--[ ]]"
"""What Python's `split` cuts at, other than one plain space. Stored IDs were made with that."""
_DECIMAL_COMMA = r"^[+-]?(?:\d+|\d{1,3}(?:\.\d{3})+)(?:,\d+)?(?:[eE][+-]?\d+)?$"
_SPACED = r"^-?\d{1,3}(?: \d{3})+(?:[.,]\d+)?$"
_GROUPING_COMMA = r"^[+-]?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?$"


class Row(NamedTuple):
    place: int
    line: int


def first(block: pl.DataFrame, is_wrong: pl.Series) -> Row | None:
    found = is_wrong.fill_null(False).arg_true()
    return Row(found[0], block["line"][found[0]]) if len(found) else None


def refuse_any(source: Source, block: pl.DataFrame, is_wrong: pl.Series, cause: str) -> None:
    """The refusal names the line of the first row that is wrong."""
    if bad := first(block, is_wrong):
        raise source.refusal(cause, bad.line)


def is_blank(column: pl.Series) -> pl.Series:
    if column.dtype == pl.String:
        return column.str.strip_chars().fill_null("") == ""
    return column.is_null() | column.is_nan() if column.dtype.is_float() else column.is_null()


def all_blank(block: pl.DataFrame, places: Iterable[int]) -> pl.Series:
    """For each row, whether it is blank in every one of these columns."""
    blanks = pl.DataFrame([is_blank(block[str(place)]) for place in {*places}])
    return blanks.select(pl.all_horizontal("*")).to_series()


def _check_has_cells(source: Source, block: pl.DataFrame, column: pl.Series, what: str) -> None:
    refuse_any(source, block, is_blank(column), say("The {what} is missing.", what=what))
    if column.dtype.is_nested() or column.dtype.is_temporal():
        raise source.refusal(
            say("The {what} column holds dates or lists. Format it as text.", what=what),
            block["line"][0],
        )


def as_text(source: Source, block: pl.DataFrame, column: pl.Series, what: str) -> pl.Series:
    _check_has_cells(source, block, column, what)
    if column.dtype.is_float():
        if big := first(block, ~(column.abs() < _EXACT_BELOW)):
            raise source.refusal(unusable(f"{column[big.place]:.5E}"), big.line)
        return column.cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String).str.strip_chars()


def as_words(column: pl.Series) -> pl.Series:
    """A column that no score depends on, so nothing in it is refused."""
    if column.dtype.is_nested():
        return pl.Series([""] * len(column))
    text = column.cast(pl.String).fill_null("").str.strip_chars()
    return text.str.strip_suffix(".0") if column.dtype.is_float() else text


def as_ids(source: Source, block: pl.DataFrame, column: pl.Series, what: str) -> pl.Series:
    if _are_plain_words(column):  # as nearly always, and it takes one pass to see
        return column
    ids = as_text(source, block, column, what)
    is_passage = ids.str.contains(" ", literal=True) & (
        ids.str.contains(CONTROL) | (ids.str.len_chars() > _LONGEST_PASSAGE_ID)
    )
    if is_passage.any():
        passages = ids.filter(is_passage).str.replace_all(_ODD_SPACE, " ").str.strip_chars()
        names = pl.Series([_passage_id(source, line) for line in passages.to_list()])
        ids = ids.clone().scatter(is_passage.arg_true(), names)
    check_ids(source, block, ids)
    return ids


def _are_plain_words(column: pl.Series) -> bool:
    """Then there is nothing to trim, cut or refuse."""
    if column.dtype != pl.String or not column.str.len_bytes().is_between(1, LONGEST_ID).all(
        ignore_nulls=False
    ):
        return False
    return not column.str.contains(_NOT_PLAIN).any()


def _passage_id(source: Source, line: str) -> str:
    """A passage stands for itself, on one line. A long one is cut, and ends with its hash."""
    if len(line) <= _LONGEST_PASSAGE_ID:
        return line
    name = f"{line[:200]}… {hashlib.sha256(line.encode()).hexdigest()[:12]}"
    source.passages[name] = line
    return name


def check_ids(source: Source, block: pl.DataFrame, ids: pl.Series) -> None:
    if bad := first(block, ids.str.len_chars() > LONGEST_ID):
        raise TooLarge(
            source.about(
                say(
                    "The ID {ids} is over the limit of {longest_id:,} characters.",
                    ids=quoted(ids[bad.place]),
                    longest_id=LONGEST_ID,
                ),
                bad.line,
            )
        )
    if bad := first(block, ids.str.contains(f"{DAMAGED}|{CONTROL}")):
        raise source.refusal(unusable(ids[bad.place]), bad.line)


def as_numbers(
    source: Source, block: pl.DataFrame, column: pl.Series, what: str, decimal_comma: bool = False
) -> pl.Series:
    """`decimal_comma` settles 1,234, which may be a little over one or over a thousand."""
    if column.dtype == pl.String:
        numbers = column.cast(pl.Float64, strict=False)
        if numbers.is_finite().all(ignore_nulls=False):  # as nearly always
            return numbers
    _check_has_cells(source, block, column, what)
    plain = column
    if column.dtype == pl.String:
        plain = column.str.normalize("NFKC").str.strip_chars().str.replace("−", "-", literal=True)
        plain = plain.str.replace_all(" ", "").zip_with(plain.str.contains(_SPACED), plain)
        if comma := first(block, plain.str.contains(",", literal=True)):
            plain = _without_commas(source, plain, what, decimal_comma, comma)
    numbers = plain.cast(pl.Float64, strict=False)
    usable = numbers.is_finite() if what in ("rank", "value") else numbers.is_not_nan()
    if bad := first(block, ~usable.fill_null(False)):
        raise source.refusal(
            say(
                "The {what} {column} is not a number.",
                what=what,
                column=quoted(str(column[bad.place])),
            ),
            bad.line,
        )
    return numbers


def _without_commas(
    source: Source, column: pl.Series, what: str, decimal_comma: bool, comma: Row
) -> pl.Series:
    decimal, grouping = (column.str.contains(style) for style in (_DECIMAL_COMMA, _GROUPING_COMMA))
    styled = decimal | grouping
    all_decimal, all_grouping = decimal.filter(styled).all(), grouping.filter(styled).all()
    if all_grouping and (not all_decimal or what == "rank"):
        return column.str.replace_all(",", "", literal=True).zip_with(styled, column)
    if all_decimal and (not all_grouping or decimal_comma):
        return column.str.replace_many([".", ","], ["", "."]).zip_with(styled, column)
    raise source.refusal(
        say(
            "The comma in the {what} {column} may mark decimals or thousands. Save the numbers "
            "with a decimal point and no grouping.",
            what=what,
            column=quoted(column[comma.place]),
        ),
        comma.line,
    )


def text_column(cells: pl.Series) -> TextColumn:
    def pack() -> bytes:
        parts = (part.cast(pl.String) for part in cells.get_chunks() if len(part))
        return b"".join((part.str.join(END).item() + END).encode() for part in parts)

    return TextColumn(len(cells), pack)
