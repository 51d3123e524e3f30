"""A version of the judgments as a file."""

import json

from bot.metrics.ranking import Judgments
from bot.phrases import counted
from bot.spool import Spool
from bot.translation import say
from bot.verbs.base.download import Download


def exported(suite: str, number: int, content: Judgments) -> Download:
    name = f"{suite}-v{number}"
    summary = say(
        "{grades} of {suite}",
        grades=counted(sum(map(len, content.values())), "grade", "grades"),
        suite=suite,
    )
    if _fit_in_qrels(content):
        lines = (
            f"{query} 0 {document} {repr(grade).removesuffix('.0')}\n"
            for query, grades in content.items()
            for document, grade in grades.items()
        )
        return Download("qrels", f"{name}.qrels", summary, Spool(lines))
    summary = say(
        "{summary}, as JSON, since TREC qrels can't hold a space in an ID or a query "
        "with no grades",
        summary=summary,
    )
    as_json = json.dumps(content, ensure_ascii=False) + "\n"
    return Download("qrels", f"{name}.json", summary, Spool([as_json]))


def _fit_in_qrels(content: Judgments) -> bool:
    for query, grades in content.items():
        is_a_comment = query.startswith("#")
        has_spaces = any(len(name.split()) != 1 for name in (query, *grades))
        if is_a_comment or has_spaces or not grades:
            return False
    return True
