"""Skipping the rows that sum the others up, such as a spreadsheet's totals and means."""

from collections.abc import Collection

import polars as pl

from bot.files.cells import as_words
from bot.files.columns import key
from bot.files.layout import Layout
from bot.phrases import listed
from bot.translation import say

_SUMMARIES = (
    *("total", "totals", "grandtotal", "sum", "jumlah", "overall"),
    *("mean", "average", "avg", "ratarata", "rerata"),
    *("macroavg", "microavg", "weightedavg", "samplesavg", "avgtotal"),
    *("subtotal", "median", "std", "stdev", "sd", "min", "max", "count"),
)
_FEWEST_ADDED_UP = 3
"""With fewer rows above it, the last may be their sum by chance."""


def without_summaries(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    """Those at either end, and subtotals. Among the others, "mean" may well be a query."""
    cells = pl.DataFrame(
        [as_words(each).alias(each.name).replace("", None) for each in rows.drop("line")]
    )
    names = cells.select(pl.coalesce("*")).to_series().fill_null("")
    keys = names.str.to_lowercase().str.replace_all(r"[\W_]+", "")
    is_a_report = (keys == "macroavg").any()  # scikit-learn's, in which accuracy has a row too
    is_a_case = ~keys.is_in([*_SUMMARIES, "accuracy"] if is_a_report else _SUMMARIES)
    is_inside = (is_a_case.cum_sum() > 0) & (is_a_case.cum_sum(reverse=True) > 0)
    kept = is_a_case | (is_inside & ~keys.is_in(["subtotal", "total", "jumlah"]))
    return _skipping(layout, rows, names, ~kept)


def without_summary_ids(layout: Layout, rows: pl.DataFrame, ids: int) -> pl.DataFrame:
    """With a row for each case and measure, they may stand anywhere, as trec_eval's "all" does."""
    names = as_words(rows[str(ids)])
    return _skipping(layout, rows, names, names.str.to_lowercase().is_in(["all", *_SUMMARIES]))


def without_a_sum(layout: Layout, rows: pl.DataFrame, counts: Collection[int]) -> pl.DataFrame:
    """The last row may have no name, and add up the others in each column of counts."""
    columns = [as_words(rows[str(place)]).cast(pl.Float64, strict=False) for place in counts]
    is_a_sum = bool(columns) and all(each[-1] and 2 * each[-1] == each.sum() for each in columns)
    if not is_a_sum or rows.height <= _FEWEST_ADDED_UP:
        return rows
    layout.remarks.append(say("Its last row adds up the others, and was skipped."))
    return rows.head(-1)


def without_a_total(layout: Layout, rows: pl.DataFrame, actual: int) -> pl.DataFrame:
    """A spreadsheet's last row may add the others up, and is then in no class of theirs."""
    if key(str(rows["0"][-1])) not in ("total", "grandtotal", "sum", "average", "mean"):
        return rows
    classes = as_words(rows[str(actual)])
    if classes[-1] in ("0", "1") or classes.n_unique() < 3 or (classes == classes[-1]).sum() > 1:
        return rows
    layout.remarks.append(say("Its last row, {row}, was skipped.", row=rows["0"][-1]))
    return rows.head(-1)


def _skipping(
    layout: Layout, rows: pl.DataFrame, names: pl.Series, sums: pl.Series
) -> pl.DataFrame:
    if sums.all() or not sums.any():
        return rows
    skipped = names.filter(sums).unique(maintain_order=True).to_list()
    layout.remarks.append(say("Skipped, as no case: {skipped}.", skipped=listed(skipped)))
    return rows.filter(~sums)
