"""Everything that can be asked. A verb's declaration is its syntax, its help and its request.

Each field is an option of the same name, which `options.py` knows how to read.
"""

import datetime as dt
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from bot.commands.inputs import Classes, File, Graded, Input, Lists, Pairs
from bot.commands.periods import CalendarUnit
from bot.commands.verbs import Request, verb
from bot.metrics.counts import Counts
from bot.metrics.direction import Direction

DEFAULT_SUITE = "default"
UNTAGGED = "none"
NO_CHUNKS = "none"
WHOLE_LIST = 0
"""The value of `k=all`, which overrides a k that the suite remembers."""
AUTOMATIC = 0
"""The value of `series=auto`, which lets the main series follow use again."""

LAST = -1
"""The ID that `last` stands for, until it is known who asked."""

Frequency: TypeAlias = Literal["daily", "weekly", "monthly", "no"]
Floors: TypeAlias = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class DropLimit:
    """How far a gate lets a measure fall."""

    measure: str | None
    """None for every measure that the suite is judged on."""
    amount: float
    is_relative: bool = False

    def __str__(self) -> str:
        amount = f"{100 * self.amount:.12g}%" if self.is_relative else f"{self.amount:.12g}"
        return f"{self.measure}:{amount}" if self.measure else amount


def score_names(scores: tuple[str, ...]) -> tuple[str, ...]:
    """Of `scores=`, in which a name may have its direction after it, as in wer:lower."""
    return tuple(each.partition(":")[0] for each in scores)


def declared_in(scores: tuple[str, ...] | None) -> dict[str, Direction]:
    pairs = (each.split(":") for each in scores or () if ":" in each)
    return {name: Direction(direction) for name, direction in pairs}


@dataclass(frozen=True)
class Command:
    request: Request
    nonce: str | None = None
    """Commands with the same nonce take effect once between them."""
    details: bool = False
    """The card should hold its details too."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Answering(Request):
    """The options that answer a question about an input, whether at once or once it is asked."""

    positive: str | None = None
    threshold: float | None = None
    columns: Pairs = ()
    grades: Graded = ()
    only: Pairs = ()
    unlabelled: tuple[str, ...] | None = None
    new: bool = False
    unjudged: bool = False
    """It is typed as judgments=none."""


@dataclass(frozen=True)
class Record(Answering):
    """Score an input and store the evaluation. None leaves a convention to the suite."""

    family = "record"

    suite: str
    input: Input
    k: int | None = None
    level: float | None = None
    measures: tuple[str, ...] | None = None
    lead: tuple[str, ...] | None = None
    """Measures to show first on this card. They change nothing that the suite is judged on."""
    working: tuple[str, ...] | None = None
    """The counts that were found by subtraction, which the card should show."""
    query: str | None = None
    match: str | None = None
    chunks: str | None = None
    scores: tuple[str, ...] | None = None
    traffic: bool | None = None
    note: str | None = None
    date: dt.datetime | dt.date | str | None = None
    """Words, such as yesterday, are read once the time zone is known."""
    tag: str | None = None
    commit: str | None = None
    link: str | None = None
    params: Pairs = ()
    save: bool = True
    confirm: bool = False
    try_suite: str | None = None
    """A word of the sentence, which names the suite only if there is one of that name."""
    unused: tuple[str, ...] = ()
    """The sentence's other words. evalbot asks if one names a suite, and else says so."""

    @property
    def is_shareable(self) -> bool:
        return True

    @property
    def is_slow(self) -> bool:
        """What was typed is small, unless it is scored against the suite's judgments."""
        return not isinstance(self.input, Counts | Classes | Lists) or (
            isinstance(self.input, Lists) and self.input.relevant is None
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dated(Request):
    """It may be about some days only. Each is text that `read_period` reads."""

    period: str | None = None
    since: str | None = None
    until: str | None = None

    @property
    def days(self) -> dict[str, Any]:
        """The options that give another request the same days."""
        return {"period": self.period, "since": self.since, "until": self.until}


@verb("trend search 30d", "suite", "period")
class Trend(Dated):
    """How a suite's measures moved over a period. Two names with a comma draw both suites."""

    suite: str
    beside: tuple[str, ...] = ()
    by: CalendarUnit | None = None
    measures: tuple[str, ...] | None = None
    tags: tuple[str, ...] = ()
    series: int | None = None
    rescore: bool = False
    slice: str | None = None

    @property
    def is_slow(self) -> bool:
        return self.rescore or self.slice is not None


@verb("history search last month", "page", "suite", "period", "author")
class History(Dated):
    """A suite's evaluations, newest first. author=me and note=WORDS narrow them."""

    suite: str
    page: int = 1
    tag: str | None = None
    author: str | None = None
    note: str | None = None
    measures: tuple[str, ...] | None = None


@verb("show 57", "id", "suite", "period", slow=True)
class Show(Dated):
    """One evaluation's card: by its number, or your last, or a suite's newest in a period."""

    id: int | None = None
    slice: str | None = None
    suite: str | None = None
    tag: str | None = None
    measures: tuple[str, ...] | None = None


@verb("queries 57", "id", "page", slow=True)
class ListQueries(Request):
    """A run's queries, worst first. sort=change puts first those that lost most."""

    id: int
    page: int = 1
    measures: tuple[str, ...] | None = None
    slice: str | None = None
    sort: str | None = None


@verb("compare 56 57", "before", "after", "suite", "against", "tag", slow=True)
class Compare(Request):
    """Whether the difference between two evaluations is real. Given a suite, its newest against
    the reference. Two tags after the suite compare those variants, and against= names another
    reference. Two periods after the suite compare their means."""

    suite: str
    before: int | None = None
    after: int | None = None
    measures: tuple[str, ...] | None = None
    tag: str | None = None
    slice: str | None = None
    against: str | None = None
    periods: tuple[str, ...] = ()


@verb("why search", "suite", "period", slow=True)
class Why(Dated):
    """Whether a suite dropped, since when, in which queries, and how much was the labels."""

    suite: str
    tag: str | None = None
    series: int | None = None
    slice: str | None = None
    measures: tuple[str, ...] | None = None


@verb("inspect search query=q9", "suite", "query", slow=True)
class Inspect(Request):
    """One query, item or case, found by its ID or its words: its scores, answers and results,
    before and after. slice= and sort= say which is next."""

    suite: str
    query: str
    before: int | None = None
    after: int | None = None
    measures: tuple[str, ...] | None = None
    slice: str | None = None
    sort: str | None = None


@verb("leaderboard search", "suite", slow=True)
class Leaderboard(Request):
    """Each variant's newest evaluation, best first, under the same judgments. format=csv or
    format=markdown exports it."""

    suite: str
    measures: tuple[str, ...] | None = None
    format: str | None = None
    slice: str | None = None
    page: int = 1


@verb("curve 57 min=precision:0.95", "id", slow=True)
class Curve(Request):
    """Precision and recall at each rank, or at each threshold. min= picks the cut-off."""

    id: int | None = None
    min: Floors = ()
    record: Record | None = None
    """In place of an ID: a marked ranking, which is recorded first."""


@verb("describe search queries=queries.csv", "suite", acts=True, slow=True)
class Describe(Request):
    """Give a suite its queries' text and categories, and its documents' titles and links."""

    suite: str
    queries: File | None = None
    documents: File | None = None
    columns: Pairs = ()
    new: bool = False


@verb("status search", "suite", "period", family="report", slow=True)
class Status(Dated):
    """Where a suite stands. With no name, or a pattern such as shop-*, every such suite, worst
    first. With a period, where each began, where it ended and what happened. report is the same."""

    suite: str | None = None
    beside: tuple[str, ...] = ()
    page: int = 1
    measures: tuple[str, ...] | None = None


@verb("accept 57", "id", acts=True, repeatable=True, slow=True)
class Accept(Request):
    """Say that an evaluation's change is wanted. That ends its drop, or lets its build's tag pass.
    undo=yes takes that back."""

    id: int
    undo: bool = False


@verb("baseline 57", "id", family="accept", acts=True, repeatable=True, slow=True)
class Baseline(Request):
    """Pin an evaluation that compare starts from, and that no build may be worse than. That also
    accepts it. undo=yes takes that back."""

    id: int
    undo: bool = False


@verb("gate search min=recall:0.8 max_drop=0.02", "id", "suite", acts=True, slow=True)
class Gate(Request):
    """Pass or fail an evaluation, for CI. It takes an ID, a suite or a recording command."""

    suite: str
    id: int | None = None
    min: Floors = ()
    max_drop: tuple[DropLimit, ...] = ()
    record: Record | None = None
    max: Floors = ()
    slice: str | None = None
    against: str | None = None

    @property
    def has_only_bounds(self) -> bool:
        """Floors or ceilings, and no limit on a fall."""
        return bool(self.min or self.max) and not self.max_drop

    @property
    def is_shareable(self) -> bool:
        return self.record is None


GATE_LIMITS = ["min", "max", "max_drop", "slice", "against"]


@verb("share trend search 30d", acts=True)
class Share(Request):
    """Post your last card, or an evaluation by its number, or the answer to a recording command or
    to any that only reads. #channel says where."""

    request: Request | None = None
    confirm: bool = False
    channel: str | None = None

    @property
    def is_slow(self) -> bool:
        return self.request is None or self.request.is_slow

    @property
    def subject(self) -> Request:
        return self.request or self


@verb("suites", "page", family="report", slow=True)
class Suites(Request):
    """The suites that you can reach here, each with its newest scores."""

    page: int = 1


@verb("export search", "id", "suite", "period", private=True, slow=True)
class Export(Dated):
    """A suite's evaluations as CSV, or those of a period. per_query=yes gives each case's scores,
    and a number gives that evaluation's own rows."""

    suite: str
    id: int | None = None
    per_query: bool = False
    tag: str | None = None
    slice: str | None = None
    measures: tuple[str, ...] | None = None


@verb('note 57 "the index was half built"', "id", "note", acts=True)
class Note(Request):
    """Add a note to an evaluation, after any that it has."""

    id: int
    note: str


@verb("delete 57", "id", "suite", acts=True, repeatable=True, slow=True)
class Delete(Request):
    """Hide an evaluation, or a whole suite. restore brings it back."""

    id: int | None = None
    suite: str | None = None
    confirm: bool = False


@verb("restore 57", "id", "suite", family="delete", acts=True, repeatable=True, slow=True)
class Restore(Request):
    """Bring back a deleted evaluation or suite."""

    id: int | None = None
    suite: str | None = None


@verb("undo", acts=True, slow=True)
class Undo(Request):
    """Take back your last change, if it was within a day."""

    action: str | None = None
    """An Undo button names its own."""


@verb(
    "configure search measures=nDCG@10,recall k=10", "suite", acts=True, repeatable=True, slow=True
)
class Configure(Request):
    """Set a suite's measures, its scores' directions, its k, level or threshold, whether it holds
    traffic, or its main series, and record nothing. With no option, show them."""

    suite: str
    measures: tuple[str, ...] | None = None
    k: int | None = None
    level: float | None = None
    series: int | None = None
    new: bool = False
    chunks: str | None = None
    scores: tuple[str, ...] | None = None
    threshold: float | None = None
    quote: bool | None = None
    about: str | None = None
    traffic: bool | None = None

    @property
    def is_shareable(self) -> bool:
        return self == Configure(self.suite)


@verb("rename search web-search", "suite", "name", acts=True)
class Rename(Request):
    """Give a suite another name."""

    suite: str
    name: str


@verb("publish search", "suite", acts=True, repeatable=True)
class Publish(Request):
    """Open a private suite to the whole workspace."""

    suite: str


@verb("unpublish search", "suite", family="publish", acts=True, repeatable=True)
class Unpublish(Request):
    """Make a published suite private again, to the channel that it came from."""

    suite: str


@verb("upload search", "suite", instant=True, private=True)
class Upload(Request):
    """Open a form for a run, judgments or predictions."""

    suite: str


@verb("form", "id", family="upload", instant=True, private=True)
class OpenForm(Request):
    """Open a form for counts or lists. With an evaluation's ID, it is for a note on that."""

    id: int | None = None
    plain: bool = False
    """It has a field for each of the four counts."""
    add_to: str | None = None
    """It is for adding a query to this suite."""
    word_problem: str | None = None
    """It asks what each number in this text is."""


@dataclass(frozen=True)
class FromRates(Request):
    """A precision and a recall with no counts, which give F1 and can't be stored."""

    family = "rates"

    precision: float
    recall: float

    @property
    def is_shareable(self) -> bool:
        return True


@dataclass(frozen=True)
class Ask(Request):
    """A sentence, which is answered by the reading verb that it stands for."""

    family = "ask"

    suite: str
    """The one that is understood where it was asked."""
    text: str
    command: Request | None = None
    """What it is if its words name a suite and tags, as those of `history today` might."""

    @property
    def is_shareable(self) -> bool:
        return True

    @property
    def acts(self) -> bool:
        return False

    @property
    def is_slow(self) -> bool:
        return True


@dataclass(frozen=True)
class ScoreAttached(Request):
    """Files that came with a message, where nothing says which is which unless `kinds` does."""

    family = "upload"

    record: Record
    kinds: tuple[str, ...] = ()
    merge: bool = False
    replace: bool = False


@dataclass(frozen=True)
class SubmitUpload(Request):
    """What the upload form asks. Each file's path is the address from which Slack gives it."""

    family = "upload"

    request: "Record | ListJudgments | ScoreAttached | Describe"


@verb("rerun 12 positive=spam", "id", family="upload", acts=True, of_evaluations=False)
class Rerun(Answering):
    """Score the files of one of your uploads again, with a question about them answered."""

    id: int
    suite: str | None = None
    kinds: tuple[str, ...] = ()
    merge: bool = False
    replace: bool = False


@verb("judgments search query=q77 relevant=d1,d2", "suite", acts=True, repeatable=True, slow=True)
class EditJudgments(Request):
    """Add a query, or add to one, or retire one. The verb's help is that of the class below."""

    suite: str
    query: str | None = None
    text: str | None = None
    relevant: Graded = ()
    slice: str | None = None
    retire: str | None = None
    note: str | None = None
    link: str | None = None
    undo: bool = False
    new: bool = False


@verb("judgments search", "suite", slow=True)
class ListJudgments(Request):
    """The versions of a suite's judgments. query=q77 relevant=d1,d2 adds a query, and retire=q7
    ends one. diff=N says what a version changed, export=N gives it as TREC qrels, and in a terminal
    file=FILE saves a new one."""

    suite: str
    file: File | None = None
    export: int | None = None
    columns: Pairs = ()
    grades: Graded = ()
    new: bool = False
    merge: bool = False
    replace: bool = False
    diff: int | None = None
    test_set: bool = False


@verb("adopt 57", "id", family="judgments", acts=True, repeatable=True, slow=True)
class Adopt(Request):
    """Make the judgments that an evaluation was scored with the suite's, as a new version."""

    id: int


@verb("judge search", "suite", slow=True)
class Judge(Request):
    """Grade the unjudged documents that matter most."""

    suite: str
    slice: str | None = None
    query: str | None = None


@verb("grade search query=q7 document=d3 grade=1", "suite", family="judge", acts=True, slow=True)
class Grade(Request):
    """Grade one document, or correct its grade. With no grade=, skip it."""

    suite: str
    query: str
    document: str
    grade: float | None = None
    slice: str | None = None
    same_query: bool = False
    """What is offered next keeps to the slice, or to this query."""
    note: str | None = None
    undo: bool = False
    confirm: bool = False


@verb("relabel search", "suite", family="judge", acts=True, slow=True)
class Relabel(Request):
    """Make the grades so far a new version of the judgments, and show the scores under it."""

    suite: str


@verb("token search expires=90d", "suite", acts=True)
class Token(Request):
    """Make a token with which CI can reach one suite."""

    suite: str
    expires: str | None = None
    new: bool = False


@verb("tokens search", "suite", family="token")
class Tokens(Request):
    """A suite's tokens: who made each, and when it was last used."""

    suite: str


@verb("revoke 3", "id", family="token", acts=True, repeatable=True, of_evaluations=False)
class Revoke(Request):
    """End a token, by its number in tokens."""

    id: int


@verb("watch search", "suite", "mention", acts=True, slow=True, subscribes=True)
class Watch(Request):
    """Tell this channel when a suite drops, or any that fits a pattern such as shop-* or all.
    report=daily, weekly, monthly or no says how often a report comes. every=yes posts each
    evaluation, min=recall:0.8 adds a floor, tag= keeps to one series, and mention= names people."""

    suite: str
    every: bool = False
    min: Floors = ()
    mention: tuple[str, ...] = ()
    confirm: bool = False
    new: bool = False
    max: Floors = ()
    slice: str | None = None
    tag: str | None = None
    resume: int | None = None
    report: Frequency | None = None


@verb("unwatch search", "suite", family="watch", acts=True, repeatable=True)
class Unwatch(Request):
    """Stop telling this channel about a suite, one of its tags, or a pattern."""

    suite: str
    tag: str | None = None


@verb("mute 4", "id", acts=True, repeatable=True, of_evaluations=False)
class Mute(Request):
    """Silence an alert until it recovers. undo=yes lets it speak again."""

    id: int
    undo: bool = False


@verb("take 4", "id", acts=True, repeatable=True, of_evaluations=False)
class Take(Request):
    """Say in an alert's thread that you are looking into it."""

    id: int


@verb("help precision", "topic", instant=True)
class Help(Request):
    """Examples, or an explanation of a verb or a measure."""

    topic: str | None = None


@verb("language id", "choice", acts=True, repeatable=True)
class Language(Request):
    """Choose the language of your answers: en for English, or id for Indonesian."""

    choice: str | None = None


REQUESTS = tuple(
    kind
    for base in (Answering, Dated, Request)
    for kind in base.__subclasses__()
    if kind not in (Answering, Dated)
)
VERBS = {kind.verb.name: kind.verb for kind in REQUESTS if kind.verb}
