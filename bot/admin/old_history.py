"""Loading a CSV of dates and counts, with the columns of `export`."""

import datetime as dt
import pickle
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from bot.admin.series_load import WRITTEN, SeriesLoad
from bot.commands.counts import checked
from bot.commands.dates import orders_that_fit, read_date
from bot.commands.inputs import File
from bot.commands.numbers import read_count
from bot.commands.options import read_option
from bot.commands.params import PARAM_COLUMN, params_in
from bot.commands.requests import DEFAULT_SUITE
from bot.commands.text import check_storable
from bot.errors import Refusal
from bot.metrics.counts import Counts
from bot.metrics.measures import find_measure
from bot.scoring.counts import score_counts
from bot.scoring.evaluate import moment
from bot.scratch import scratch_folder
from bot.spreadsheet import from_cell
from bot.store.access import check_name, look_up
from bot.store.context import Context
from bot.store.rows import score_columns
from bot.values.scores import HEADLINE_MEASURES, Conventions, Kind
from bot.values.suites import Series

_OPTIONS = ("suite", "k", "level", "query", "tag")
_OF_A_PLACE = (*_OPTIONS, "kind", "positive")
_NO_MEASURES = {*_OF_A_PLACE, "tp", "fp", "fn", "tn"}
_BATCH = 2_000
_ROUNDING = 0.006
_Place = tuple[str, Series]
"""A suite's name, and a series in it."""


@dataclass(frozen=True)
class LoadedHistory:
    suites: list[str]
    added: int
    skipped: int
    """How many were there already."""
    ignored: list[str]
    """The columns that were not read."""


def load_csv(context: Context, file: File, suite: str | None) -> LoadedHistory:
    """Checks every row before it adds any, and adds those that are not there yet. It commits a
    batch at a time, so that others can record; if it is cut short, loading again finishes it."""
    loads: dict[_Place, SeriesLoad] = {}
    with scratch_folder() as folder:
        copy = File(str(folder / "copy"), file.name)
        context.reader.copy(file, Path(copy.path))
        ignored = _ignored(context, copy)
        for batch in _checked_batches(context, copy, suite, folder):
            for place, rows in pickle.loads(batch.read_bytes()).items():
                loads.setdefault(place, SeriesLoad(context, *place)).add(rows)
            context.database.let_others_write()
    for each in loads.values():
        each.judge()
    return LoadedHistory(
        suites=list(dict.fromkeys(name for name, _ in loads)),
        added=sum(each.added for each in loads.values()),
        skipped=sum(each.skipped for each in loads.values()),
        ignored=ignored,
    )


def _checked_batches(context: Context, file: File, suite: str | None, folder: Path) -> list[Path]:
    """They wait in files, since a long history would not fit in memory."""
    orders = orders_that_fit(cells["date"] for _, cells in context.reader.dated_counts(file))
    lines = context.reader.dated_counts(file)
    batches: list[Path] = []
    suites: set[str] = set()
    while some := list(islice(lines, _BATCH)):
        by_place = defaultdict(list)
        for line, cells in some:
            try:
                place, row = _row(context, cells | {"suite": suite} if suite else cells, orders)
                if place[0] not in suites:
                    _check_suite(context, place[0])
                    suites.add(place[0])
            except Refusal as refusal:
                raise Refusal(f"{file.name}, line {line}: {refusal} Nothing was loaded.") from None
            by_place[place].append(row)
        batches.append(folder / f"batch-{len(batches)}")
        batches[-1].write_bytes(pickle.dumps(by_place))
    return batches


def _ignored(context: Context, file: File) -> list[str]:
    known = {*_NO_MEASURES, "id", "date", "note", "commit", "link", "author", "state", ""}
    with closing(context.reader.dated_counts(file)) as lines:
        _, cells = next(lines, (0, {}))
    known |= {name for name in cells if name.startswith(PARAM_COLUMN)}
    return [name for name in cells if name not in known and not find_measure(name)]


def _check_suite(context: Context, name: str) -> None:
    with context.database.reading() as session:
        if look_up(session, context.asker, name) is None:
            check_name(name)


def _row(
    context: Context, cells: dict[str, str], orders: Sequence[str]
) -> tuple[_Place, dict[str, Any]]:
    given = {name: from_cell(cell) for name, cell in cells.items() if cell.strip()}
    check_storable("".join(given.values()))
    if missing := [name for name in ("date", "tp") if name not in given]:
        raise Refusal(f"{missing[0]} is missing.")
    date = _date(given.pop("date").strip(), orders)
    if (at := moment(date, context.now.tzinfo)) > context.now:
        raise Refusal(f"{cells['date']} is in the future.")
    words = {
        name: read_option(name, given.pop(name).strip()) if name in given else None
        for name in ("note", "commit", "link")
    }
    author = given.pop("author", context.asker.name)
    given.pop("id", None)
    words["params"] = dict(params_in(given)) or None
    place, scores = _scored(
        tuple((name, cell) for name, cell in given.items() if not name.startswith(PARAM_COLUMN))
    )
    has_zone = isinstance(date, dt.datetime) and date.tzinfo is not None
    details = scores["details"] | {WRITTEN: "" if has_zone else date.isoformat()}
    return place, scores | words | {"at": at, "author": author, "details": details}


def _date(typed: str, orders: Sequence[str]) -> dt.date:
    try:
        return read_date(typed, orders)
    except Refusal:
        read_option("date", typed)  # It refuses too, in the other options' wording.
        raise


@lru_cache(maxsize=4_096)
def _scored(cells: tuple[tuple[str, str], ...]) -> tuple[_Place, dict[str, Any]]:
    given = dict(cells)
    suite, series = _place(tuple((name, given[name]) for name in _OF_A_PLACE if name in given))
    counts = checked(
        Counts(**{c: read_count(given[c].strip()) for c in ("tp", "fp", "fn", "tn") if c in given})
    )
    scores = score_counts(counts, Conventions(series.k, series.level))
    stated, worked_out = dict(_measures(given)), scores.measures
    gaps = (
        abs(stated[n] - value)
        for n in HEADLINE_MEASURES
        if n in stated and (value := worked_out[n]) is not None
    )
    if given.get("kind") == Kind.RUN or max(gaps, default=0) > _ROUNDING:
        raise Refusal(
            "Its precision and recall are not those of its counts, as with a run or several "
            "classes. Those move with backup. To load the counts alone, remove the other columns."
        )
    measures = {**worked_out, **{n: value for n, value in stated.items() if n not in worked_out}}
    return (suite, series), score_columns(replace(scores, measures=measures))


@lru_cache(maxsize=4_096)
def _place(cells: tuple[tuple[str, str], ...]) -> _Place:
    given = dict(cells)
    options: dict[str, Any] = {
        name: read_option(name, given[name].strip()) for name in _OPTIONS if name in given
    }
    suite = options.get("suite", DEFAULT_SUITE)
    kind = Kind.PREDICTIONS if given.get("kind") == Kind.PREDICTIONS else Kind.TYPED
    k, level = options.get("k") or None, options.get("level", 1.0)
    return suite, Series(
        kind, k, level, options.get("query"), options.get("tag"), given.get("positive")
    )


def _measures(given: dict[str, str]) -> Iterator[tuple[str, float]]:
    for name, cell in given.items():
        if (
            name not in _NO_MEASURES
            and (found := find_measure(name))
            and re.fullmatch(r"(?:0|1)(?:[.,]\d+)?", cell)
        ):
            yield found.name, float(cell.replace(",", "."))
