"""What a suite remembers of its files: for each header, which column is which."""

from collections.abc import Sequence

from bot.files.hints import Answers, Reading
from bot.metrics.ranking import Judgments
from bot.store.rows import from_json, to_json
from models import SuiteRow

_MOST_HEADERS, _MOST_GRADES = 100, 5
_SCALE = "scale "


def remembered_answers(suite: SuiteRow, tag: str | None) -> dict[str, Answers]:
    """By the key of a header. A tag's own answers come before the suite's."""
    stored = {key.partition(" ")[::2]: each for key, each in (suite.answers or {}).items()}
    return {
        header: from_json(Answers, each)
        for wanted in ("", tag)
        for (header, of), each in stored.items()
        if of == wanted
    }


def grade_scale(suite: SuiteRow, judgments: Judgments, level: float) -> dict[float, str | None]:
    """The grades that the suite uses, best first, each with its word if its files have words."""
    words = {
        grade: word
        for word, grade in from_json(Answers, (suite.answers or {}).get(_SCALE, {})).grades
    }
    used = {float(grade) for grades in judgments.values() for grade in grades.values() if grade > 0}
    if len(used) > _MOST_GRADES:  # means of several judges
        used = {grade for grade in used if grade.is_integer()}
    grades = sorted(
        used | {0.0} | ({level} if max(used, default=0) < level else set()), reverse=True
    )
    return {grade: words.get(grade) for grade in (*grades[:_MOST_GRADES], 0.0)}


def remember_answers(suite: SuiteRow, readings: Sequence[Reading], tag: str | None = None) -> None:
    """An experiment's go under its `tag`, so that it can't change how the nightly run is read."""
    known = remembered_answers(suite, tag)
    new = {
        f"{each.header_key} {tag or ''}": to_json(each.answers)
        for each in readings
        if each.answers != known.get(each.header_key, Answers())
    }
    if scale := next((each.scale for each in readings if each.scale and not tag), None):
        new[_SCALE] = to_json(Answers(grades=scale))
    if new:
        merged = (suite.answers or {}) | new
        tags_first = sorted(merged, key=lambda key: key.endswith(" "))
        suite.answers = {key: merged[key] for key in tags_first[-_MOST_HEADERS:]}
