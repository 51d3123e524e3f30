"""Reading a run, judgments or predictions from a file of any format, known by its content."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import polars as pl

from bot.commands.limits import LARGEST_COUNT
from bot.errors import Refusal
from bot.files import delimited, json_text, parquet, trec, xlsx
from bot.files.cells import first
from bot.files.content import Content, Entries, Number, PerQuery, Table, Wanted
from bot.files.ranker import rank
from bot.files.source import Source, unpacked
from bot.files.tables import Columns
from bot.metrics.predictions import Predictions
from bot.metrics.ranking import Judgments
from bot.metrics.run import Run, run_of
from bot.phrases import quoted

_MOST_GRADES = 12
"""More different numbers than this, in a column that is not called a grade, are a run's."""


FORMATS: tuple[Callable[[Source, bytes], Content | None], ...] = (
    parquet.read,
    xlsx.read,
    Source.check_is_text,
    json_text.read,
    delimited.read,
)
"""Each is shown the start of a file, and reads it if it is theirs. What none takes is TREC's."""


class WrongWayRound(Refusal):
    """A run was given as judgments, or judgments as a run."""


def read_run(source: Source) -> tuple[Run, Judgments | None]:
    """The run, and its judgments if the same file holds them."""
    with unpacked(source) as source:
        content = _documents(source, Wanted.RUN)
        if isinstance(content, PerQuery):
            if content.retrieved is None:
                raise _wrong_way_round(source, Wanted.RUN)
            return run_of(content.retrieved), content.relevant
        if content.number is Number.GRADE:
            raise _wrong_way_round(source, Wanted.RUN)
        run = rank(lambda: _scored(source, content))
        if not run.results:
            raise source.refusal("It has no results.")
        if content.number in (Number.RANK, Number.UNNAMED) and run.ties:
            raise source.refusal(
                f"The query {quoted(next(iter(run.ties)))} has one rank twice. If these are "
                "judgments, give them as judgments=. If they are scores, add a header that says so."
            )
        scored = content.number in (Number.SCORE, Number.NAMED_SCORE, Number.EITHER)
        return run if scored else replace(run, rising=False), None


def read_judgments(source: Source) -> Judgments:
    with unpacked(source) as source:
        content = _documents(source, Wanted.JUDGMENTS)
        if isinstance(content, PerQuery):
            if content.relevant is None:
                raise _wrong_way_round(source, Wanted.JUDGMENTS)
            return content.relevant
        if content.number in (Number.SCORE, Number.RANK, Number.DISTANCE):
            raise _wrong_way_round(source, Wanted.JUDGMENTS)
        judgments: dict[str, dict[str, float]] = {query: {} for query in content.empty_queries}
        for block in content.blocks():
            doubtful = content.number in (Number.NAMED_SCORE, Number.UNNAMED)
            if doubtful and block["number"].n_unique() > _MOST_GRADES:
                raise _wrong_way_round(
                    source, Wanted.JUDGMENTS, " If these are grades, head their column “grade”."
                )
            if huge := first(block, block["number"].abs() > LARGEST_COUNT):
                raise source.refusal("A grade is infinite, or over 10^15.", huge[1])
            _add_grades(source, block, judgments)
        if not any(judgments.values()):
            raise source.refusal("It has no grades.")
        return judgments


def read_predictions(source: Source) -> Predictions:
    with unpacked(source) as source:
        if isinstance(content := _content(source), Table):
            return Columns(source, content).predictions()
        raise source.refusal(
            "Predictions are a table with the header y_true,y_pred, and maybe score."
        )


def _content(source: Source) -> Content:
    head = source.head()
    return next(filter(None, (read(source, head) for read in FORMATS)), None) or trec.read(
        source, head
    )


def _documents(source: Source, wanted: Wanted) -> Entries | PerQuery:
    content = _content(source)
    return Columns(source, content).documents(wanted) if isinstance(content, Table) else content


def _scored(source: Source, content: Entries) -> Iterator[pl.DataFrame]:
    """Blocks in which a higher number is better."""
    for place, block in enumerate(content.blocks()):
        numbers = block["number"]
        if content.number is Number.NAMED_SCORE and not place and _are_grades(numbers):
            raise _wrong_way_round(source, Wanted.RUN, " Its scores are all 0 or 1.")
        if content.number is Number.UNNAMED:
            scores = (numbers != numbers.floor()) | (numbers < 0)
            if bad := first(block, scores | (not place and not (numbers <= 1).any())):
                raise source.refusal(
                    "With no header, the third column is a rank, which counts from 1. If it is a "
                    "score, add the header: query doc_id score.",
                    bad[1],
                )
        low_is_best = content.number in (Number.RANK, Number.UNNAMED, Number.DISTANCE)
        yield block.with_columns(number=-numbers) if low_is_best else block


def _are_grades(numbers: pl.Series) -> bool:
    return len(numbers) > 1 and numbers.is_in([0.0, 1.0]).all()


def _add_grades(
    source: Source, block: pl.DataFrame, judgments: dict[str, dict[str, float]]
) -> None:
    for query, documents, numbers, lines in (
        block.group_by("query", maintain_order=True).agg("document", "number", "line").iter_rows()
    ):
        grades = dict(zip(documents, numbers, strict=True))
        if query not in judgments and len(grades) == len(documents):
            judgments[query] = grades
            continue
        known = judgments.setdefault(query, {})
        for name, grade, line in zip(documents, numbers, lines, strict=True):
            if known.setdefault(name, grade) != grade:
                raise source.refusal(
                    f"{quoted(name)} has two grades for the query {quoted(query)}: {known[name]:g} "
                    f"and {grade:g}. Keep one.",
                    line,
                )


def _wrong_way_round(source: Source, wanted: Wanted, advice: str = "") -> Refusal:
    other = Wanted.JUDGMENTS if wanted is Wanted.RUN else Wanted.RUN
    return WrongWayRound(
        f"{source.where()}It was given as {wanted.value}, and looks like {other.value}. Are the "
        "two the wrong way "
        f"round?{advice}"
    )
