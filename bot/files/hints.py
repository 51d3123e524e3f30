"""What a reader of files is told, what it asks, and what it says that it read."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.commands.inputs import Graded, Pairs
from bot.errors import Choice, Question
from bot.metrics.ranking import Judgments
from bot.metrics.text import Texts


@dataclass(frozen=True)
class Answers:
    """What `columns=`, `grades=` and `only=` said of one table."""

    columns: Pairs = ()
    grades: Graded = ()
    only: Pairs = ()


@dataclass(frozen=True)
class Hints:
    given: Answers = Answers()
    only: Pairs = ()
    """Rows count only if they have this value in this column."""
    positive: str | None = None
    tag: str | None = None
    own_scores: tuple[str, ...] = ()
    case_scores: tuple[str, ...] = ()
    """Those of the tables of cases that the suite holds."""
    remembered: Mapping[str, Answers] = field(default_factory=dict)
    """Earlier answers, by the key of a table's header."""
    judgments: Callable[[], Judgments | None] = lambda: None
    """Those that a run will be scored against, unless it holds its own."""
    passages: Callable[[Collection[str]], Mapping[str, str]] = lambda _: {}
    """The whole text, as the suite keeps it, of those of these IDs that are cut short."""
    has_judgments_file: bool = False
    """They came in another file, so the run's own count for nothing."""
    positives: Collection[str] = ()
    """The positive classes that the suite already has evaluations of."""
    is_unjudged: bool = False
    """The run is to be kept with no judgments, so none are looked for."""


@dataclass(frozen=True)
class Reading:
    file: str
    text: str
    columns: Pairs
    """Each role, and the column that had it."""
    ignored: tuple[str, ...] = ()
    skipped: int = 0
    warnings: tuple[str, ...] = ()
    header_key: str = ""
    answers: Answers = Answers()
    """Those that applied to this file, which a suite remembers for its header."""
    scale: Graded = ()
    """Its grades' words, if it has them."""
    texts: Texts = Texts()
    passages: Mapping[str, str] = field(default_factory=dict)
    """The whole text of each passage whose ID is cut short."""


def doubt(
    message: str,
    readings: Sequence[tuple[str, Mapping[str, Any]]],
    columns: Mapping[str, Sequence[str]] | None = None,
) -> Question:
    """Each reading is a label and the options that ask for it. Its command is written later, by
    whoever knows the request."""
    return Question(message, [Choice(label, "", answers) for label, answers in readings], columns)
