"""What a suite remembers of its files: for each header, which column is which."""

from collections.abc import Sequence

from bot.files.hints import Answers, Reading
from bot.store.rows import from_json, to_json
from models import SuiteRow

_MOST_HEADERS = 100


def remembered_answers(suite: SuiteRow, tag: str | None) -> dict[str, Answers]:
    """By the key of a header. A tag's own answers come before the suite's."""
    stored = {key.partition(" ")[::2]: each for key, each in (suite.answers or {}).items()}
    return {
        header: from_json(Answers, each)
        for wanted in ("", tag)
        for (header, of), each in stored.items()
        if of == wanted
    }


def remember_answers(suite: SuiteRow, readings: Sequence[Reading], tag: str | None = None) -> None:
    """An experiment's go under its `tag`, so that it can't change how the nightly run is read."""
    known = remembered_answers(suite, tag)
    new = {
        f"{each.header_key} {tag or ''}": to_json(each.answers)
        for each in readings
        if each.answers != known.get(each.header_key, Answers())
    }
    if new:
        merged = (suite.answers or {}) | new
        tags_first = sorted(merged, key=lambda key: key.endswith(" "))
        suite.answers = {key: merged[key] for key in tags_first[-_MOST_HEADERS:]}
