"""The kinds of input that an evaluation can be made from, besides plain counts."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from bot.errors import Refusal
from bot.metrics.counts import Counts
from bot.metrics.text import QueryText
from bot.phrases import quoted
from bot.translation import say

Pairs: TypeAlias = tuple[tuple[str, str], ...]
ORDER_ROLES = ("score", "rank", "distance")
ROWS = "rows"
"""In `columns=`, it names no column, but the list in nested JSON that is the table."""
ROLES = (
    ROWS,
    *("query", "document", *ORDER_ROLES, "grade", "retrieved", "relevant"),
    *("actual", "predicted", "count", "item", "text", "title", "link", "slice", "answer"),
    *("tp", "fp", "fn", "tn", "weight", "trial", "sentence", "measure", "value", "ignore"),
)
"""What a file's column can be, for `columns=`."""
NO_COLUMN = "none"
Graded: TypeAlias = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Lists:
    """One query's IDs as typed, repeats included. With no `relevant`, the suite's judgments."""

    retrieved: tuple[str, ...]
    relevant: Graded | None = None
    total: int | None = None
    unlisted: int | None = 0
    """In a marked ranking: how many more are relevant. None if that was not said."""


@dataclass(frozen=True)
class Classes:
    """Each item's actual and predicted class, in the same order."""

    actual: tuple[str, ...]
    predicted: tuple[str, ...]
    ids: tuple[str, ...] | None = None
    texts: tuple[str, ...] | None = None
    times: tuple[int, ...] | None = None
    """How many items each pair stands for, as in a confusion matrix."""
    scores: tuple[float, ...] | None = None


@dataclass(frozen=True)
class Queries:
    """A whole run that came as data, not as a file."""

    lists: tuple[tuple[str, Lists], ...]
    texts: tuple[tuple[str, QueryText], ...] = ()
    scores: tuple[tuple[str, Graded], ...] = ()
    """A team's own, for each query."""
    typed: bool = False
    """Like a typed list's, its judgments then belong to it alone."""


@dataclass(frozen=True)
class File:
    path: str
    name: str
    """What messages call it. An upload's path means nothing to the person who sent it."""


@dataclass(frozen=True)
class RunFiles:
    run: File
    judgments: File | None = None
    queries: File | None = None
    documents: File | None = None


@dataclass(frozen=True)
class PredictionsFile:
    predictions: File


@dataclass(frozen=True)
class CasesFile:
    cases: File


@dataclass(frozen=True)
class Attached:
    """Files that came with a message. They are sorted into the inputs above before scoring."""

    files: tuple[File, ...]


class FileKind(StrEnum):
    RUN = "run"
    JUDGMENTS = "judgments"
    PREDICTIONS = "predictions"
    CASES = "cases"
    QUERIES = "queries"
    DOCUMENTS = "documents"


@dataclass(frozen=True)
class PastedTable:
    """It is read as a file of that kind would be."""

    text: str
    kind: FileKind

    def as_input(self, file: File) -> "FileInput":
        return _READ_AS[self.kind](file)


INPUT_FILES = ("run", "judgments", "predictions", "cases", "queries", "documents")
"""The options that name the files of these."""
FileInput: TypeAlias = RunFiles | PredictionsFile | CasesFile
_READ_AS: dict[FileKind, type[FileInput]] = {
    FileKind.RUN: RunFiles,
    FileKind.PREDICTIONS: PredictionsFile,
    FileKind.CASES: CasesFile,
}
Input: TypeAlias = Counts | Lists | Classes | Queries | FileInput | PastedTable | Attached


def grades_of(relevant: Graded) -> dict[str, float]:
    grades: dict[str, float] = {}
    for name, grade in relevant:
        if grades.setdefault(name, grade) != grade:
            raise Refusal(
                say(
                    "{name} has two grades, {grades:g} and {grade:g}.",
                    name=quoted(name),
                    grades=grades[name],
                    grade=grade,
                )
            )
    return grades
