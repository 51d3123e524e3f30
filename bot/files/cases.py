"""A table of cases: from its rows to one for each case, with its counts or a team's own scores."""

import math
from collections.abc import Mapping, Sequence
from unicodedata import normalize

import polars as pl

from bot.commands.limits import MOST_MEASURES
from bot.errors import TooLarge
from bot.files.case_counts import count_places, counts_in, holds_counts, wrong_rates
from bot.files.case_readings import (
    CaseReading,
    id_columns,
    measure_columns,
    named_scores,
    only_reading,
    readings_of,
)
from bot.files.cells import all_blank, as_words, is_blank, text_column
from bot.files.columns import key
from bot.files.fields import as_field, by_case, field_places, within_limits
from bot.files.layout import Layout
from bot.files.parts import check_is_one_set, check_one_system, names_a_setting, which_part
from bot.files.score_cells import scores_in
from bot.files.score_names import score_name, score_names
from bot.files.summaries import without_a_sum, without_summaries, without_summary_ids
from bot.files.texts import case_columns, slices_of_cases, texts_of_cases
from bot.files.weights import weight_place, weights_in
from bot.metrics.arrays import Floats
from bot.metrics.measures import find_measure
from bot.metrics.score_table import MOST_CASES, ScoreTable
from bot.metrics.text_column import END, TextColumn
from bot.phrases import listed, quoted
from bot.translation import say

_STAGES = ("threshold", "cutoff", "epoch", "step", "iteration", "checkpoint", "ambang")


def cases_in(layout: Layout) -> ScoreTable:
    counts = count_places(layout) if holds_counts(layout) else {}
    layout.take("scores", *named_scores(layout).values())
    trial = layout.pick("trial", layout.named("trial")[:1])
    weight = weight_place(layout)
    rows = pl.concat(layout.filled_rows(*range(len(layout.names))), how="vertical_relaxed")
    rows = without_a_sum(layout, without_summaries(layout, rows), counts.values())
    if not (readings := readings_of(layout, rows, bool(counts))):
        raise layout.source.refusal(
            say(
                "I found {names}. It needs TP with FP or FN, or a column of scores.",
                names=listed(layout.names, 8),
            )
        )
    reading = only_reading(layout, readings)
    _take(layout, reading)
    if reading.item:
        rows = _named_by_id(layout, rows, reading, trial)
    else:
        rows = _named_by_row(layout, rows, reading, trial)
    described = case_columns(layout)
    described["slice"] += layout.named("slice", reading.item[:-1])

    numbers = counts_in(layout, rows, counts)
    warnings = tuple(wrong_rates(layout, rows, numbers)) if counts else ()
    if weight is not None:
        numbers["weight"] = weights_in(layout, rows, weight)
    if reading.measure:
        scores = _by_measure(layout, rows, reading)
        measures = as_words(rows[str(reading.measure[0])]).str.to_lowercase()
        numbered = _side_by_side(_numbered(rows, numbers, scores), measures)
    else:
        scores = _by_column(layout, rows, reading)
        numbered = _numbered(rows, numbers, scores)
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
    is_plain = layout.is_stated("item", "query") or [*reading.item] == id_columns(layout)[:1]
    if not (is_plain or reading.measure):
        layout.remember("item", *reading.item)
    if not layout.is_stated("measure") and not reading.measure:
        layout.warnings += [
            say(
                "{name} seems to name several measures, which were averaged as one. To keep them "
                "apart, add columns=measure:NAME.",
                name=layout.names[place],
            )
            for place, is_sure in measure_columns(layout).items()
            if is_sure and len(layout.distinct(place)) > 1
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
    written = layout.ids(rows, reading.measure[0], say("measure"))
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


def _numbered(
    rows: pl.DataFrame, numbers: Mapping[str, pl.Series], scores: Mapping[str, pl.Series]
) -> pl.DataFrame:
    """A score's name is marked, since a team may call one tp, weight or case."""
    marked = {f"score {name}": column for name, column in scores.items()}
    return pl.DataFrame({"case": rows["case"], **numbers, **marked}).with_row_index("first")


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


def _named_by_id(
    layout: Layout, rows: pl.DataFrame, reading: CaseReading, trial: int | None
) -> pl.DataFrame:
    """With each row's `case`, once it is sure that all are of one system and one test set."""
    if (has_no_id := is_blank(rows[str(reading.item[-1])])).any() and reading.value:
        is_no_case = has_no_id & all_blank(rows, reading.value)
        layout.skipped, rows = int(is_no_case.sum()), rows.filter(~is_no_case)
    check_is_one_set(layout, reading.item[-1], are_ids=True)
    if reading.measure:
        rows = without_summary_ids(layout, rows, reading.item[-1])
    parts = [layout.ids(rows, p, say("case's ID")) for p in reading.item]
    rows = rows.with_columns(case=pl.concat_str(parts, separator="/"))
    has_repeats = rows.select("case", *map(str, reading.measure)).n_unique() < rows.height
    check_one_system(layout, [*reading.item, *reading.measure], trial is None and has_repeats)
    return rows


def _named_by_row(
    layout: Layout, rows: pl.DataFrame, reading: CaseReading, trial: int | None
) -> pl.DataFrame:
    """With each row's number as its `case`."""
    _check_is_no_sweep(layout)
    if reading.measure:
        return _numbered_within(layout, rows, reading.measure[0])
    if trial is not None and rows[str(trial)].is_duplicated().any():
        return _numbered_within(layout, rows, trial)
    return rows.with_columns(case=pl.int_range(1, rows.height + 1).cast(pl.String))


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
