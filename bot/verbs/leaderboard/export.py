"""A leaderboard as a file."""

from bot.commands.params import PARAM_COLUMN
from bot.markdown import markdown_table
from bot.spool import Spool
from bot.spreadsheet import csv_text, to_cell
from bot.translation import say
from bot.verbs.base.download import Download
from bot.verbs.leaderboard.result import RankedVariants


def exported(found: RankedVariants, format: str) -> Download:
    header = ["rank", "tag", "id", *found.measures, "verdict", "like_the_best"]
    header += [PARAM_COLUMN + name for name in found.params]
    name = f"{found.suite.name}-leaderboard"
    summary = say("the leaderboard of {suite}", suite=found.suite.name)
    if format == "markdown":
        cells = [[_written(cell) for cell in row] for row in _rows(found, no_tag="untagged")]
        return Download(
            "export", f"{name}.md", summary, Spool([markdown_table(header, cells) + "\n"])
        )
    rows = [[to_cell(cell) for cell in row] for row in _rows(found, no_tag="")]
    return Download("export", f"{name}.csv", summary, Spool([csv_text([header, *rows])]))


def _rows(found: RankedVariants, no_tag: str) -> list[list[object]]:
    return [
        [
            each.rank,
            each.evaluation.series.tag or no_tag,
            each.evaluation.id,
            *each.measures.values(),
            each.verdict,
            "yes" if each.like_the_best else "no",
            *map(each.evaluation.params.get, found.params),
        ]
        for each in found.rows
    ]


def _written(cell: object) -> str:
    if cell is None:
        return ""
    return f"{cell:.4f}" if isinstance(cell, float) else str(cell)
