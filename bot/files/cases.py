"""A table of cases, which holds their counts or a team's own scores."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from unicodedata import normalize

import polars as pl

from bot.commands.limits import LARGEST_COUNT, MOST_MEASURES
from bot.errors import TooLarge
from bot.files.case_readings import (
    CaseReading,
    id_columns,
    measure_columns,
    named_scores,
    only_reading,
    readings_of,
)
from bot.files.cells import as_ids, as_numbers, as_words, first, is_blank, text_column
from bot.files.columns import key
from bot.files.fields import as_field, by_case, field_places, within_limits
from bot.files.header import is_numeric
from bot.files.layout import Layout
from bot.files.score_cells import holds_scores, scores_in
from bot.files.score_names import CELLS, count_named, score_name, score_names
from bot.files.systems import check_one_system
from bot.files.texts import case_columns, slices_of_cases, texts_of_cases
from bot.files.unused import check_is_one_set, names_a_setting, weight_place, weights_in, which_part
from bot.metrics.arrays import Floats
from bot.metrics.counts import Counts
from bot.metrics.measures import find_measure
from bot.metrics.score_table import MOST_CASES, ScoreTable
from bot.metrics.text_column import END, TextColumn
from bot.phrases import listed, quoted
from bot.translation import say

_SUMMARIES = (
    *("total", "totals", "grandtotal", "sum", "jumlah", "overall"),
    *("mean", "average", "avg", "ratarata", "rerata"),
    *("macroavg", "microavg", "weightedavg", "samplesavg", "avgtotal"),
    *("subtotal", "median", "std", "stdev", "sd", "min", "max", "count"),
)
_RATES = {"presisi": "precision", "akurasi": "accuracy", "f1score": "f1", "fmeasure": "f1"}
_SIZES = {
    "fp": ("retrieved", "totalretrieved", "ditemukan", "totalditemukan", "ditampilkan"),
    "fn": ("relevant", "totalrelevant", "relevan", "totalrelevan"),
}
_STAGES = ("threshold", "cutoff", "epoch", "step", "iteration", "checkpoint", "ambang")


def holds_counts(layout: Layout) -> bool:
    cells = {cell for cell in CELLS if layout.stated(cell) or _counting(layout, cell)}
    has_classes = layout.named("actual") and layout.named("predicted")
    is_plainly_tp = layout.stated("tp") or layout.named("tp")
    has_misses = cells & {"fp", "fn"} or (is_plainly_tp and _size_places(layout))
    return "tp" in cells and bool(has_misses) and not has_classes


def _counting(layout: Layout, cell: str) -> list[int]:
    by_label = [place for place in layout.free() if count_named(layout.names[place]) == cell]
    return layout.named(cell) or [place for place in by_label if layout.is_numeric(place)]


def _size_places(layout: Layout) -> dict[str, int]:
    """For FP and FN: the column that counts them together with TP."""
    return {
        cell: place
        for place, name in enumerate(layout.names)
        for cell, names in _SIZES.items()
        if key(name) in names and layout.is_numeric(place) and not layout.holds_lists(place)
    }


def cases_in(layout: Layout) -> ScoreTable:
    counts = _count_places(layout) if holds_counts(layout) else {}
    layout.take("scores", *named_scores(layout).values())
    trial = layout.pick("trial", layout.named("trial")[:1])
    weight = weight_place(layout)
    rows = _rows(layout, counts)
    if not (readings := readings_of(layout, rows, bool(counts))):
        raise layout.source.refusal(
            say(
                "I found {names}. It needs TP with FP or FN, or a column of scores.",
                names=listed(layout.names, 8),
            )
        )
    reading = only_reading(layout, readings)
    _take(layout, reading)
    rows = _with_cases(layout, rows, reading, trial)
    described = case_columns(layout)
    described["slice"] += layout.named("slice", reading.item[:-1])

    numbers = _cells(layout, rows, counts)
    warnings = tuple(_wrong_rates(layout, rows, numbers)) if counts else ()
    scores = (
        _by_measure(layout, rows, reading) if reading.measure else _by_column(layout, rows, reading)
    )
    numbers |= {f"score {name}": column for name, column in scores.items()}
    if weight is not None:
        numbers["weight"] = weights_in(layout, rows, weight)
    numbered = pl.DataFrame({"case": rows["case"], **numbers}).with_row_index("first")
    if reading.measure:
        numbered = _side_by_side(
            numbered, as_words(rows[str(reading.measure[0])]).str.to_lowercase()
        )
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
    tried_again = scores if cases.height < numbered.height else {}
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
        fields=_fields(layout, rows, reading, has_repeats=cases.height < rows.height),
    )


def _fields(
    layout: Layout, rows: pl.DataFrame, reading: CaseReading, has_repeats: bool
) -> dict[str, TextColumn]:
    """A case's rows are told apart by their measure, or else by the number of their trial."""
    columns = {place: as_field(rows[str(place)]) for place in field_places(layout)}
    if columns and has_repeats:
        trial = pl.int_range(1, pl.len() + 1).over("case")
        label = pl.col(str(reading.measure[0])) if reading.measure else trial
        labels = rows.select(label.cast(pl.String)).to_series()
        columns = {place: by_case(each, rows["case"], labels) for place, each in columns.items()}
    kept = within_limits(layout, columns)
    return {layout.names[place]: text_column(cells) for place, cells in kept.items()}


def _take(layout: Layout, reading: CaseReading) -> None:
    """The suite remembers a case's name that is not the plain one, so its nights stay paired."""
    if not layout.is_stated("item", "query") and [*reading.item] != id_columns(layout)[:1]:
        told = (*layout.answers.columns, *layout.pairs("item", *reading.item))
        layout.answers = (
            layout.answers if reading.measure else replace(layout.answers, columns=told)
        )
    if not layout.is_stated("measure") and not reading.measure:
        layout.warnings += [
            say(
                "{name} seems to name several measures, which were averaged as one. To keep them "
                "apart, add columns=measure:NAME.",
                name=layout.names[place],
            )
            for place, is_sure in measure_columns(layout).items()
            if is_sure and len({*layout.values(place)}) > 1
        ]
    layout.take("scores", *reading.value)
    layout.take("measure", *reading.measure)
    layout.take(
        "query" if layout.is_stated("query") and not layout.is_stated("item") else "item",
        *reading.item,
    )


def _by_column(layout: Layout, rows: pl.DataFrame, reading: CaseReading) -> dict[str, pl.Series]:
    given = {place: name for name, place in named_scores(layout).items()}
    usual = score_names([layout.names[place] for place in reading.value])
    names = [given.get(place, name) for place, name in zip(reading.value, usual, strict=True)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise layout.source.refusal(
            say("Two columns are called {names}. Keep one.", names=quoted(twice[0]))
        )
    return {
        name: scores_in(layout, rows, rows[str(place)], name)
        for name, place in zip(names, reading.value, strict=True)
    }


def _by_measure(layout: Layout, rows: pl.DataFrame, reading: CaseReading) -> dict[str, pl.Series]:
    """For each measure, a column that is null on the other measures' rows."""
    written = as_ids(layout.source, rows, rows[str(reading.measure[0])], say("measure"))
    firsts: dict[str, str] = {}  # BLEU and bleu are one measure.
    spellings = {
        each: firsts.setdefault(name.casefold(), name)
        for each in written.unique(maintain_order=True)
        if (name := score_name(normalize("NFKC", each)) or each)
    }
    measures, found = written.replace_strict(spellings), [*dict.fromkeys(spellings.values())]
    given = {key(name): name for name in layout.hints.own_scores}
    kept = [name for name in found if key(name) in given] or found
    if len(kept) > MOST_MEASURES:
        kept = [name for name in found if find_measure(name)][:MOST_MEASURES]
    if not kept:
        raise layout.source.refusal(
            say("It has {found} measures. Name those that count with scores=.", found=len(found))
        )
    if left_out := [name for name in found if name not in kept]:
        layout.remarks.append(say("Measures left out: {names}.", names=listed(left_out, 6)))
    values = as_words(rows[str(reading.value[0])])
    return {
        given.get(key(name), name): scores_in(layout, rows, values.set(measures != name, ""), name)
        for name in kept
    }


def _side_by_side(rows: pl.DataFrame, measures: pl.Series) -> pl.DataFrame:
    """A row for each case and trial, from a row for each of their measures."""
    tried = rows.with_columns(measure=measures).with_columns(
        trial=pl.int_range(pl.len()).over("case", "measure")
    )
    merged = tried.drop("measure").group_by("case", "trial", maintain_order=True).min()
    return merged.drop("trial")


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
        cell: layout.pick(cell, _counting(layout, cell) or ([sizes[cell]] if cell in sizes else []))
        for cell in CELLS
    }
    return {cell: place for cell, place in places.items() if place is not None}


def _rows(layout: Layout, counts: Mapping[str, int]) -> pl.DataFrame:
    """Without those that sum the others up."""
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
    return rows


def _with_cases(
    layout: Layout, rows: pl.DataFrame, reading: CaseReading, trial: int | None
) -> pl.DataFrame:
    """With each row's `case`, once it is sure that all are of one system and one test set."""
    if not reading.item:
        _check_is_no_sweep(layout)
        if reading.measure:
            return _numbered_within(layout, rows, reading.measure[0])
        numbered = rows.with_columns(case=pl.int_range(1, rows.height + 1).cast(pl.String))
        is_tried_again = trial is not None and rows[str(trial)].is_duplicated().any()
        return (
            _numbered_within(layout, rows, trial)
            if trial is not None and is_tried_again
            else numbered
        )
    if (has_no_id := is_blank(rows[str(reading.item[-1])])).any() and reading.value:
        unscored = pl.DataFrame([is_blank(rows[str(place)]) for place in reading.value])
        is_no_case = has_no_id & unscored.select(pl.all_horizontal("*")).to_series()
        layout.skipped, rows = int(is_no_case.sum()), rows.filter(~is_no_case)
    check_is_one_set(layout, reading.item[-1], are_ids=True)
    if reading.measure:
        names = as_words(rows[str(reading.item[-1])])
        rows = _skipping(layout, rows, names, names.str.to_lowercase().is_in(["all", *_SUMMARIES]))
    parts = [as_ids(layout.source, rows, rows[str(p)], say("case's ID")) for p in reading.item]
    rows = rows.with_columns(case=pl.concat_str(parts, separator="/"))
    has_repeats = rows.select("case", *map(str, reading.measure)).n_unique() < rows.height
    check_one_system(layout, [*reading.item, *reading.measure], trial is None and has_repeats)
    return rows


def _without_summaries(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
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


def _skipping(
    layout: Layout, rows: pl.DataFrame, names: pl.Series, sums: pl.Series
) -> pl.DataFrame:
    if sums.all() or not sums.any():
        return rows
    skipped = names.filter(sums).unique(maintain_order=True).to_list()
    layout.remarks.append(say("Skipped, as no case: {skipped}.", skipped=listed(skipped)))
    return rows.filter(~sums)


def _check_is_no_sweep(layout: Layout) -> None:
    """Rows with no IDs may each be a whole evaluation, under another setting."""
    for place in layout.free():
        name, values = layout.names[place], list(dict.fromkeys(layout.values(place)))
        if len(values) > 1 and (names_a_setting(name) or key(name) in _STAGES):
            said = say("Each row has its own {name}. Which one is to be scored?", name=name)
            raise which_part(layout, place, said, values, ("ignore", say("The mean of them all")))


def _numbered_within(layout: Layout, rows: pl.DataFrame, part: int) -> pl.DataFrame:
    """With no IDs, each trial's or measure's rows are paired by their order."""
    if rows.group_by(str(part)).len()["len"].n_unique() > 1:
        raise layout.source.refusal(
            say(
                "Its cases have no IDs, and each {name} has another number of rows. Name their "
                "column with columns=item:NAME.",
                name=layout.names[part],
            )
        )
    return rows.with_columns(case=pl.int_range(1, pl.len() + 1).over(str(part)).cast(pl.String))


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
        if rate is None or rate.family.ranked or not holds_scores(layout, place):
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
