"""A table with a row for each case, which holds its counts or a team's own scores."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from bot.commands.limits import LARGEST_COUNT, MOST_MEASURES
from bot.errors import TooLarge
from bot.files.cells import as_ids, as_numbers, as_words, first, text_column
from bot.files.columns import is_id, key, leaf
from bot.files.header import is_numeric
from bot.files.layout import Layout
from bot.files.systems import check_one_system
from bot.files.texts import case_columns, slices_of_cases, texts_of_cases
from bot.files.unused import check_is_one_set, names_a_setting, weight_place, weights_in, which_part
from bot.metrics.arrays import Floats
from bot.metrics.counts import Counts
from bot.metrics.measures import find_measure
from bot.metrics.score_table import MOST_CASES, ScoreTable
from bot.metrics.text_column import END
from bot.phrases import listed, quoted
from bot.translation import say

_CELLS = ("tp", "fp", "fn", "tn")
_SUMMARIES = (
    *("total", "totals", "grandtotal", "sum", "jumlah", "overall"),
    *("mean", "average", "avg", "ratarata", "rerata", "macroavg", "microavg"),
    *("subtotal", "median", "std", "stdev", "sd", "min", "max", "count"),
)
_RATES = {"presisi": "precision", "akurasi": "accuracy", "f1score": "f1", "fmeasure": "f1"}
_VERDICTS = {
    **dict.fromkeys(("true", "yes", "pass", "passed", "correct", "ya", "benar"), "1"),
    **dict.fromkeys(("false", "no", "fail", "failed", "incorrect", "tidak", "salah"), "0"),
}
_SIZES = {
    "fp": ("retrieved", "totalretrieved", "ditemukan", "totalditemukan", "ditampilkan"),
    "fn": ("relevant", "totalrelevant", "relevan", "totalrelevan"),
}
_STAGES = ("threshold", "cutoff", "epoch", "step", "iteration", "checkpoint", "ambang")
_NO_SCORE = ("", "nan", "n/a", "na", "null", "none", "-")


def holds_counts(layout: Layout) -> bool:
    cells = {cell for cell in _CELLS if layout.stated(cell) or layout.named(cell)}
    has_classes = layout.named("actual") and layout.named("predicted")
    return "tp" in cells and bool(cells & {"fp", "fn"} or _size_places(layout)) and not has_classes


def _size_places(layout: Layout) -> dict[str, int]:
    """For FP and FN: the column that counts them together with TP."""
    return {
        cell: place
        for place, name in enumerate(layout.names)
        for cell, names in _SIZES.items()
        if key(name) in names and layout.is_numeric(place) and not layout.holds_lists(place)
    }


def holds_only_scores(layout: Layout) -> bool:
    """Queries, with verdicts or fractions beside them, and nothing that could be a document."""
    others = ("document", "retrieved", "relevant", "actual", "predicted", "rank")
    free = [place for place in layout.free() if place not in layout.named("query")]
    if layout.is_stated(*others, "query") or not layout.named("query"):
        return False
    if any(layout.holds_lists(place) or is_id(layout.names[place]) for place in free):
        return False
    unscored = [place for place in free if not _holds_scores(layout, place)]
    is_explained = ("text", "slice", "system")
    for place in unscored:
        is_an_answer = key(layout.names[place]) in ("answer", "response", "output")
        if not (is_an_answer or any(layout.named(role, [place]) for role in is_explained)):
            return False
    if any(layout.is_sure(role, place) for role in others for place in free):
        return False
    shares = [place for place in free if place not in unscored and _holds_shares(layout, place)]
    numbers = [place for place in free if place not in (*unscored, *shares)]
    queries = layout.values(layout.named("query")[0])
    may_be_documents = [
        place
        for place in numbers
        if not (names_a_setting(layout.names[place]) or layout.named("trial", [place]))
    ]
    return bool(shares) and not (may_be_documents and len({*queries}) < len(queries))


def _holds_shares(layout: Layout, place: int) -> bool:
    values = {value.lower() for value in layout.values(place)} - {*_NO_SCORE}
    return all(
        value in _VERDICTS or re.fullmatch(r"0(?:[.,]\d+)?|1(?:[.,]0+)?", value) for value in values
    )


def cases_in(layout: Layout) -> ScoreTable:
    counts = _count_places(layout) if holds_counts(layout) else {}
    named = {
        name: place
        for name in layout.hints.own_scores
        if (place := layout.find_leaf(name)) is not None
    }
    layout.take("scores", *named.values())
    trial = layout.pick("trial", layout.named("trial")[:1])
    weight = weight_place(layout)
    ids = _id_place(layout)
    if ids is None:
        _check_is_no_sweep(layout)
    else:
        check_is_one_set(layout, ids, are_ids=True)
    rows = _rows(layout, ids, counts)
    if ids is not None:
        check_one_system(layout, [ids], trial is None and rows["case"].is_duplicated().any())
    described = case_columns(layout)

    scores = named if counts or named else _score_places(layout)
    layout.take("scores", *scores.values())
    if not (counts or scores):
        raise layout.source.refusal(
            say(
                "I found {names}. It needs TP with FP or FN, or a column of scores.",
                names=listed(layout.names, 8),
            )
        )
    numbers = _cells(layout, rows, counts)
    warnings = tuple(_wrong_rates(layout, rows, numbers)) if counts else ()
    numbers |= {f"score {name}": _scores(layout, rows, place) for name, place in scores.items()}
    if weight is not None:
        numbers["weight"] = weights_in(layout, rows, weight)
    if ids is None and trial is not None:
        rows = _numbered_within_trials(layout, rows, trial)
    numbered = pl.DataFrame({"case": rows["case"], **numbers}).with_row_index("first")
    cases = _by_case(numbered, [f"score {name}" for name in scores])
    if cases.height > MOST_CASES:
        raise TooLarge(
            say(
                "There are more than {most_cases:,} cases. Send a sample of them.",
                most_cases=MOST_CASES,
            )
        )

    def column(name: str) -> Floats:
        return cases[name].fill_null(math.nan).to_numpy()

    firsts = rows[cases["first"]] if cases.height < rows.height else rows
    tried_again = scores if cases.height < rows.height else {}
    return ScoreTable(
        ids=text_column(cases["case"].str.replace_all(END, " ", literal=True)),
        counts={cell: column(cell) for cell in counts},
        scores={name: column(f"score {name}") for name in scores},
        trials=cases["trials"].to_numpy(),
        trial_variances={name: column(f"variance score {name}") for name in tried_again},
        slices=slices_of_cases(firsts, described["slice"]),
        texts=texts_of_cases(firsts, described["text"]),
        weights=None if weight is None else column("weight"),
        warnings=warnings,
    )


def _by_case(rows: pl.DataFrame, scores: Sequence[str]) -> pl.DataFrame:
    """Each case's first row, its means, how many whole trials it has, and how much those vary."""
    numbers = pl.exclude("case", "first")
    if rows["case"].n_unique() == rows.height:
        return rows.with_columns(trials=pl.all_horizontal(numbers.is_not_null()).cast(pl.UInt32))
    variances = [
        (pl.col(name).var() / pl.col(name).count()).alias(f"variance {name}") for name in scores
    ]
    return rows.group_by("case", maintain_order=True).agg(
        pl.col("first").first(),
        numbers.mean(),
        *variances,
        trials=pl.min_horizontal(numbers.count()),
    )


def _count_places(layout: Layout) -> dict[str, int]:
    sizes = _size_places(layout)
    places = {
        cell: layout.pick(cell, layout.named(cell) or ([sizes[cell]] if cell in sizes else []))
        for cell in _CELLS
    }
    return {cell: place for cell, place in places.items() if place is not None}


def _id_place(layout: Layout) -> int | None:
    """A column of IDs before one of text. With neither, a case is known by its row."""
    if layout.is_stated("item", "query"):
        return layout.pick("item" if layout.is_stated("item") else "query", [])
    plain = [p for p in layout.free() if layout.values(p) and not layout.holds_lists(p)]
    listed_names = [*layout.named("item", plain), *layout.named("query", plain)]
    words = [
        place
        for place in plain
        if not _holds_scores(layout, place)
        and not layout.named("slice", [place])
        and not layout.named("system", [place])
    ]
    ids = [place for place in plain if is_id(layout.names[place])]
    candidates = [
        *(place for place in listed_names if place in ids or place in words),
        *(place for place in listed_names if layout.is_sure("query", place)),
        *ids,
        *(place for place in words if _tells_rows_apart(layout, place)),
    ]
    return layout.pick("item", candidates[:1])


def _tells_rows_apart(layout: Layout, place: int) -> bool:
    """With trials, each ID comes once in each."""
    trials = [len({*layout.values(each)}) for each in layout.roles.get("trial", ())]
    values = layout.values(place)
    return len({*values}) * max(trials, default=1) >= len(values)


def _rows(layout: Layout, ids: int | None, counts: Mapping[str, int]) -> pl.DataFrame:
    """With each one's `case`, and without those that sum the others up."""
    every = range(len(layout.names))
    rows = _without_summaries(layout, pl.concat(layout.filled_rows(*every), how="vertical_relaxed"))
    totals = [
        as_words(rows[str(place)]).cast(pl.Float64, strict=False) for place in counts.values()
    ]
    if (
        totals
        and rows.height > 3
        and all(each[-1] and 2 * each[-1] == each.sum() for each in totals)
    ):
        layout.remarks.append(say("Its last row adds up the others, and was skipped."))
        rows = rows.head(-1)
    if ids is None:
        return rows.with_columns(case=pl.int_range(1, rows.height + 1).cast(pl.String))
    return rows.with_columns(case=as_ids(layout.source, rows, rows[str(ids)], say("case's ID")))


def _without_summaries(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    """Those at either end, and subtotals. Among the others, "mean" may well be a query."""
    cells = pl.DataFrame(
        [as_words(each).alias(each.name).replace("", None) for each in rows.drop("line")]
    )
    names = cells.select(pl.coalesce("*")).to_series().fill_null("")
    keys = names.str.to_lowercase().str.replace_all(r"[\W_]+", "")
    is_a_case = ~keys.is_in(_SUMMARIES)
    is_inside = (is_a_case.cum_sum() > 0) & (is_a_case.cum_sum(reverse=True) > 0)
    kept = is_a_case | (is_inside & ~keys.is_in(["subtotal", "total", "jumlah"]))
    if kept.all() or not kept.any():
        return rows
    skipped = names.filter(~kept).unique(maintain_order=True).to_list()
    layout.remarks.append(say("Skipped, as no case: {skipped}.", skipped=listed(skipped)))
    return rows.filter(kept)


def _check_is_no_sweep(layout: Layout) -> None:
    """Rows with no IDs may each be a whole evaluation, under another setting."""
    for place in layout.free():
        name, values = layout.names[place], list(dict.fromkeys(layout.values(place)))
        if len(values) > 1 and (names_a_setting(name) or key(name) in _STAGES):
            said = say("Each row has its own {name}. Which one is to be scored?", name=name)
            raise which_part(layout, place, said, values, ("ignore", say("The mean of them all")))


def _numbered_within_trials(layout: Layout, rows: pl.DataFrame, trial: int) -> pl.DataFrame:
    """With no IDs, rows are paired by their order. One row for each trial is one case for each."""
    sizes = rows.group_by(str(trial)).len()["len"]
    if sizes.max() == 1:
        return rows
    if sizes.n_unique() > 1:
        raise layout.source.refusal(
            say(
                "Its trials differ in length, and its cases have no IDs. Name their column with "
                "columns=item:NAME."
            )
        )
    return rows.with_columns(case=pl.int_range(1, pl.len() + 1).over(str(trial)).cast(pl.String))


def _holds_scores(layout: Layout, place: int) -> bool:
    values = {value.lower() for value in layout.values(place)} - {*_NO_SCORE}
    if layout.holds_lists(place) or not values:
        return False
    return values <= _VERDICTS.keys() or all(is_numeric(value.rstrip("%")) for value in values)


def _score_places(layout: Layout) -> dict[str, int]:
    found = {}
    for place in layout.free():
        if _holds_scores(layout, place) and not is_id(layout.names[place]):
            name = re.sub(r"[^\w@]+", "_", leaf(layout.names[place])).strip("_")
            ours = find_measure(name)
            found[ours.name if ours else name.replace("@", "_")] = place
    if len(found) > MOST_MEASURES:
        raise layout.source.refusal(
            say(
                "It has {found} columns of numbers. Name those that are scores with scores=.",
                found=len(found),
            )
        )
    return found


def _scores(layout: Layout, rows: pl.DataFrame, place: int) -> pl.Series:
    """Null where a case has none."""
    cells = as_words(rows[str(place)]).str.to_lowercase().replace(_VERDICTS)
    filled = ~cells.is_in(_NO_SCORE)
    numbers = as_numbers(
        layout.source,
        rows.filter(filled),
        cells.filter(filled).str.strip_suffix("%"),
        "value",
        layout.table.decimal_comma,
    )
    scores = pl.Series([None] * len(cells), dtype=pl.Float64).scatter(filled.arg_true(), numbers)
    return (scores / 100).zip_with(cells.str.ends_with("%"), scores)


def _cells(layout: Layout, rows: pl.DataFrame, places: Mapping[str, int]) -> dict[str, pl.Series]:
    cells = {cell: _counts(layout, rows, place) for cell, place in places.items()}
    for cell, place in places.items():
        if cell in _SIZES and key(layout.names[place]) in _SIZES[cell]:
            cells[cell] -= cells["tp"]
            layout.remarks.append(
                say("{cell} is {names}, less TP.", cell=cell.upper(), names=layout.names[place])
            )
            if bad := first(rows, cells[cell] < 0):
                raise layout.source.refusal(
                    say("{names} is less than TP.", names=layout.names[place]), bad[1]
                )
    return cells


def _counts(layout: Layout, rows: pl.DataFrame, place: int) -> pl.Series:
    name = layout.names[place]
    numbers = as_numbers(layout.source, rows, rows[str(place)], name, layout.table.decimal_comma)
    if bad := first(rows, (numbers < 0) | (numbers != numbers.floor()) | (numbers > LARGEST_COUNT)):
        raise layout.source.refusal(
            say("{name} is a count: a whole number, from 0 up.", name=name), bad[1]
        )
    return numbers


def _wrong_rates(
    layout: Layout, rows: pl.DataFrame, counts: Mapping[str, pl.Series]
) -> Iterator[str]:
    """Where the table's own rates are not those of its counts, to the digits that it gives."""
    for place in layout.free():
        name = key(layout.names[place])
        rate = find_measure(_RATES.get(name, name))
        if rate is None or rate.family.ranked or not _holds_scores(layout, place):
            continue
        layout.roles.setdefault("rates", []).append(place)
        wrong = []
        cells = zip(rows["case"], as_words(rows[str(place)]), *counts.values(), strict=True)
        for case, cell, *numbers in cells:
            value = rate.of(Counts(**dict(zip(counts, map(int, numbers), strict=True))))
            if value is not None and is_numeric(cell.rstrip("%")) and not _agrees(cell, value):
                wrong.append(
                    say(
                        "{case} has {cell}, where its counts give {value:.4g}",
                        case=quoted(case),
                        cell=cell,
                        value=value,
                    )
                )
        if wrong:
            yield say(
                "The table's {name} is wrong: {wrong}. The counts were used.",
                name=rate.name,
                wrong=listed(wrong, 3),
            )


def _agrees(cell: str, value: float) -> bool:
    """As a share or a percentage, rounded or cut short."""
    found = re.fullmatch(r"(\d*)(?:[.,](\d+))? ?(%?)", cell)
    if found is None:
        return True
    whole, digits, sign = found.groups(default="")
    number, last_digit = float(f"0{whole}.{digits}"), 10.0 ** -len(digits)
    if sign or number > 1:
        return abs(number - 100 * value) < last_digit
    return abs(number - value) < min(last_digit, 0.1)
