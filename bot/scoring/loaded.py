"""A recording's input once it is in memory."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from bot.commands.inputs import Lists
from bot.files.hints import Reading
from bot.metrics.counts import Counts
from bot.metrics.ranking import Judgments
from bot.metrics.run import Run
from bot.metrics.text import Texts
from bot.values.scores import Conventions, Kind

if TYPE_CHECKING:
    from bot.cases.cases import Cases


@dataclass(frozen=True)
class LoadedCases:
    cases: "Cases"
    kind: Kind
    meaning: str | None = None
    """What keeps them from being compared with others of their kind, such as the positive class."""
    warnings: tuple[str, ...] = ()
    learnt: Conventions = Conventions()
    """What they say of their classes, for their suite to remember."""
    lacks_labels: bool = False
    """No item of one predicted class has its true label yet, so only precision can be known."""


@dataclass(frozen=True)
class JudgedRun:
    run: Run
    judgments: Judgments | None
    """None: the suite's newest."""


LoadedInput: TypeAlias = Counts | Lists | JudgedRun | LoadedCases


@dataclass(frozen=True)
class Loaded:
    input: LoadedInput
    readings: tuple[Reading, ...] = ()
    remarks: tuple[str, ...] = ()
    """What was done to the input after it was read."""
    texts: Texts = Texts()
    unlabelled: int = 0
