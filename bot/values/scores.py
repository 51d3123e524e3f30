"""What scoring an input gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from bot.files.hints import Reading
from bot.metrics.classes import Threshold
from bot.metrics.counts import Counts
from bot.metrics.direction import Directions
from bot.metrics.intervals import Interval
from bot.metrics.measures import measure
from bot.metrics.units import Pooling, Unit
from bot.values.slices import SliceScores

HEADLINE_MEASURES = ("precision", "recall")
RANKING_MEASURE = "nDCG@10"
"""Precision and recall ignore order, so a run that chose no measures is judged on this too."""


class Kind(StrEnum):
    TYPED = "typed"
    RUN = "run"
    PREDICTIONS = "predictions"
    CASES = "cases"


class ScoresFor(StrEnum):
    """The class that a classifier's score is the confidence in."""

    POSITIVE = "positive"
    NEGATIVE = "negative"
    PREDICTED = "predicted"


@dataclass(frozen=True)
class Conventions:
    k: int | None = None
    level: float = 1.0
    measures: tuple[str, ...] = ()
    """The measures that were chosen, if any were."""
    chunks: str | None = None
    """A document is its chunk's ID up to the last of these."""
    own_scores: tuple[str, ...] = ()
    threshold: float | None = None
    """The score from which a classifier's item is positive, if one was chosen."""
    unlabelled: tuple[str, ...] | None = None
    """The true labels that mean "not known yet", if they were named."""
    classes: tuple[str, ...] = ()
    """Every true class that a classifier's items have had."""
    positive: str | None = None
    """One of them, or SEVERAL_CLASSES."""
    scores_for: tuple[str, ScoresFor] | None = None
    """The name of its column of scores, and whose those are."""

    def with_classes_of(self, other: "Conventions") -> "Conventions":
        return replace(
            self, classes=other.classes, positive=other.positive, scores_for=other.scores_for
        )


@dataclass(frozen=True)
class ListDetails:
    given: int
    """How many distinct IDs were retrieved, before k cut the list."""
    found: tuple[str, ...]
    wrong: tuple[str, ...]
    missed: tuple[str, ...]
    hits: tuple[int, ...] = ()
    """The ranks of what was found."""


@dataclass(frozen=True)
class RunDetails:
    queries: int
    unanswered: int
    unmatched: bool = False
    """None of its results is judged, which most often means that the two use other IDs."""
    unasked: tuple[str, ...] = ()
    """Judged queries that are newer than its series' runs, and that it was never asked."""
    waiting: tuple[str, ...] = ()
    """Queries that the team added and its series has never been asked. They are in no score."""
    is_unjudged: bool = False
    blank: Mapping[str, int] = field(default_factory=dict)
    """For each of a team's own scores: how many queries that have results lack it."""
    working: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For queries that were typed: each one's precision, recall and AP."""
    doubted_order: str | None = None
    """A column of scores that rise down each list, of which nobody has said which end is best."""

    @property
    def size(self) -> int:
        return self.queries


@dataclass(frozen=True)
class CaseSummary:
    """Of cases that came with their own answers or scores, as a run's queries do not."""

    unit: Unit
    size: int
    usual: tuple[str, ...]
    """What they are judged on if their suite chose nothing."""
    pooling: Pooling = Pooling.MEAN
    trials: int = 1
    """The most that any case has."""
    is_weighted: bool = False
    blank: Mapping[str, int] = field(default_factory=dict)
    """For each of a team's own scores: how many cases lack it."""
    micro: Mapping[str, float | None] = field(default_factory=dict)
    macro: Mapping[str, float | None] = field(default_factory=dict)
    labels: Mapping[str, Counts] = field(default_factory=dict)
    slices: Mapping[str, SliceScores] = field(default_factory=dict)
    """Their classes, and the slices that their own rows name."""
    worths: Mapping[str, float] = field(default_factory=dict)
    """For each measure from 0 to 1: how many right-or-wrong cases would vary as much as it does."""


@dataclass(frozen=True)
class ClassDetails:
    """Of a classifier that gives each item one class. It has a `CaseSummary` too."""

    positive: str | None
    """None when there are several classes."""
    curve: tuple[Threshold, ...] = ()
    best: Threshold | None = None
    mistakes: tuple[tuple[str, str, int], ...] = ()
    """With several classes: the commonest pairs of a true class and a wrong one, and how often."""


@dataclass(frozen=True)
class Scores:
    kind: Kind
    conventions: Conventions
    counts: Counts
    measures: Mapping[str, float | None]
    intervals: Mapping[str, Interval]
    warnings: tuple[str, ...] = ()
    lists: ListDetails | None = None
    run: RunDetails | None = None
    classes: ClassDetails | None = None
    readings: tuple[Reading, ...] = ()
    remarks: tuple[str, ...] = ()
    """What was done to the input after it was read."""
    directions: Directions = Directions()
    cases: CaseSummary | None = None
    unlabelled: int = 0
    """How many items were left out, since their true label has not come yet."""
    lead: tuple[str, ...] = ()
    """The measures that its sender asked about."""

    @property
    def has_cases(self) -> bool:
        """Counts and typed lists have none."""
        return self.run is not None or self.cases is not None

    @property
    def unit(self) -> Unit:
        if self.cases:
            return self.cases.unit
        return Unit.QUERY if self.run else Unit.ITEM

    @property
    def several_classes(self) -> bool:
        return self.classes is not None and self.classes.positive is None

    def warned(self, warnings: Sequence[str]) -> "Scores":
        return replace(self, warnings=(*self.warnings, *warnings))

    def can_have(self, name: str) -> bool:
        """A ranking measure needs a ranking."""
        if name in self.measures or not measure(name).family.ranked:
            return True
        return self.run is not None or (self.lists is not None and not measure(name).is_own)

    @property
    def usual_measures(self) -> tuple[str, ...]:
        """What it is judged on if its suite chose nothing."""
        if self.cases:
            return self.cases.usual
        return (*HEADLINE_MEASURES, RANKING_MEASURE) if self.run else HEADLINE_MEASURES

    @property
    def deciding(self) -> tuple[str, ...]:
        """The measures that decide a verdict, a drop or a gate."""
        return self.conventions.measures or self.usual_measures

    @property
    def leading(self) -> tuple[str, ...]:
        """The few measures that a headline gives, those that decide first."""
        chosen = [name for name in self.conventions.measures if name in self.measures]
        if self.kind is Kind.CASES:
            return tuple(dict.fromkeys((*chosen, *self.usual_measures)))[:3]
        if self.run:
            return tuple(dict.fromkeys((*(chosen or [RANKING_MEASURE]), *HEADLINE_MEASURES)))[:3]
        extra = [name for name in chosen if name not in HEADLINE_MEASURES]
        return (*HEADLINE_MEASURES, *(extra or self.deciding[2:]))[:3]

    @property
    def blank_shares(self) -> dict[str, float]:
        of = self.cases or self.run
        return {name: of.blank.get(name, 0) / of.size for name in self.deciding} if of else {}

    @property
    def coverage(self) -> dict[str, float]:
        """A run's queries are the judgments' to add and retire, so its coverage is a share."""
        whole = self.cases.size if self.cases else 1
        return {name: whole * (1 - blank) for name, blank in self.blank_shares.items()}

    @property
    def unanswered_share(self) -> float | None:
        return self.run.unanswered / self.run.queries if self.run else None

    @property
    def is_empty_run(self) -> bool:
        return self.run is not None and self.run.unanswered == self.run.queries


@dataclass(frozen=True)
class QueryScores:
    """A run's scores query by query. Every sequence is in the order of `queries`."""

    queries: Sequence[str]
    answered: Sequence[bool]
    found: Sequence[Mapping[str, int]]
    """The rank of each retrieved document that has a grade above 0."""
    values: Mapping[str, Sequence[float]]
    answers: Mapping[str, str] = field(default_factory=dict)
    """What the system said, in a run that was stored before answers were kept as fields."""

    def covered(self) -> set[str]:
        """The queries that are both judged and answered."""
        return {
            query for query, answered in zip(self.queries, self.answered, strict=True) if answered
        }
