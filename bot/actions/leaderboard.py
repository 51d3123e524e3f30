"""Ranking a suite's variants under the same judgments."""

import csv
import io
from dataclasses import replace

from sqlalchemy.orm import Session

from bot.actions.export import as_text
from bot.analysis.compare import paired_test
from bot.commands.requests import Leaderboard
from bot.markdown import markdown_table
from bot.metrics import significance
from bot.metrics.measures import measure
from bot.metrics.significance import ALPHA, Test, Verdict
from bot.results.leaderboard import REFERENCE, RankedVariant, RankedVariants
from bot.results.notice import Download
from bot.store.access import described, find_suite
from bot.store.context import Context
from bot.store.main_series import choose, is_aside
from bot.store.references import baseline_for
from bot.store.rescoring import Purged, scores_under
from bot.store.rows import evaluations_of, scores_of
from bot.store.series import largest_first, newest_of, series_of
from bot.store.versions import newest_version
from models import EvaluationRow, SeriesRow, SuiteRow

MOST_VARIANTS = 30


def leaderboard(request: Leaderboard, context: Context) -> RankedVariants | Download:
    with context.database.reading() as session:
        suite = find_suite(session, context.asker, request)
        main = choose(session, suite)
        newest = newest_of(session, main.id)
        reference = baseline_for(session, newest) or newest
        version = newest_version(session, suite) if newest.judgments_id else None
        under = version.id if version else None
        names = request.measures or scores_of(session, newest).leading
        rows, left_out = _variants(session, suite, main)
        measures = {}
        for row in dict.fromkeys([reference, *rows]):
            try:
                measures[row] = scores_under(session, row, under, names).measures
            except Purged:
                left_out.append(f"#{row.id}, whose rankings were purged")
        if reference not in measures:
            raise Purged(reference.id)
        by, sign = names[0], measure(names[0]).sign
        ranked = sorted(
            measures,
            key=lambda row: (
                measures[row].get(by) is None,
                -sign * (measures[row].get(by) or 0),
                row is not reference,
            ),
        )
        tests, against_best = (
            {
                row.id: test
                for row in ranked
                if row is not anchor and (test := paired_test(session, anchor, row, by, under))
            }
            for anchor in (reference, ranked[0])
        )
        ps, ps_of_best = (
            significance.adjusted({str(n): test.p for n, test in each.items()})
            for each in (tests, against_best)
        )
        ranked_variants = tuple(
            RankedVariant(
                evaluation,
                {name: measures[row].get(name) for name in names},
                REFERENCE
                if row is reference
                else _verdict(tests.get(row.id), ps.get(str(row.id)), sign),
                ps.get(str(row.id)),
                ps_of_best.get(str(row.id), 1) > ALPHA,
            )
            for row, evaluation in zip(
                ranked, evaluations_of(session, context, ranked), strict=True
            )
        )
        found = RankedVariants(
            replace(request, format=None),
            described(suite, context.asker),
            names,
            ranked_variants,
            tuple(left_out),
        )
    return _exported(found, request.format) if request.format else found


def _variants(
    session: Session, suite: SuiteRow, main: SeriesRow
) -> tuple[list[EvaluationRow], list[str]]:
    """The newest of each series that differs from the main one by its tag, pull requests aside."""
    kind = replace(series_of(main), tag=None, id=None, size=0)
    every = sorted(
        (each for each in largest_first(session, suite) if each is main or not is_aside(each)),
        key=lambda each: (each is not main, -each.id),
    )
    alike = [each for each in every if replace(series_of(each), tag=None, id=None, size=0) == kind]
    left_out = [
        f"{series_of(each).title}, which can't be compared"
        for each in every
        if each.tag and each not in alike
    ]
    if len(alike) > MOST_VARIANTS:
        left_out.append(f"the {len(alike) - MOST_VARIANTS:,} oldest variants")
    return [newest_of(session, each.id) for each in alike[:MOST_VARIANTS]], left_out


def _verdict(test: Test | None, p: float | None, sign: int) -> str:
    if test and p is not None and p <= ALPHA:
        return (Verdict.BETTER if sign * test.difference > 0 else Verdict.WORSE).value
    return (Verdict.SAME if test and test.negligible else Verdict.UNCLEAR).value


def _exported(found: RankedVariants, format: str) -> Download:
    header = ["rank", "tag", "id", *found.measures, "verdict", "like_the_best"]
    rows = [
        [
            place,
            each.evaluation.series.tag or ("untagged" if format == "markdown" else ""),
            each.evaluation.id,
            *each.measures.values(),
            each.verdict,
            "yes" if each.like_the_best else "no",
        ]
        for place, each in enumerate(found.rows, 1)
    ]
    name, summary = f"{found.suite.name}-leaderboard", f"the leaderboard of {found.suite.name}"
    if format == "markdown":
        cells = [
            [
                f"{cell:.4f}" if isinstance(cell, float) else "" if cell is None else str(cell)
                for cell in row
            ]
            for row in rows
        ]
        return Download("export", f"{name}.md", summary, markdown_table(header, cells) + "\n")
    csv.writer(text := io.StringIO()).writerows(
        [header, *([as_text(cell) for cell in row] for row in rows)]
    )
    return Download("export", f"{name}.csv", summary, text.getvalue())
