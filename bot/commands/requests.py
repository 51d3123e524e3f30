"""Everything that can be asked. A verb's declaration is its syntax, its help and its request.

Each field is an option of the same name, which `options.py` knows how to read.
"""

import datetime as dt
from dataclasses import dataclass
from typing import Literal, TypeAlias

from bot.commands.inputs import File, Input
from bot.commands.verbs import Request, declared_so_far, verb, verb_of

DEFAULT_SUITE = "default"
UNTAGGED = "none"
WHOLE_LIST = 0
"""The value of `k=all`, which overrides a k that the suite remembers."""

Period: TypeAlias = Literal["day", "week", "month", "quarter", "year"]
Floors: TypeAlias = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Command:
    request: Request
    nonce: str | None = None
    """Commands with the same nonce take effect once between them."""


@dataclass(frozen=True)
class Record(Request):
    """Score an input and store the evaluation. None leaves a convention to the suite."""

    suite: str
    input: Input
    k: int | None = None
    level: float | None = None
    measures: tuple[str, ...] | None = None
    query: str | None = None
    positive: str | None = None
    note: str | None = None
    date: dt.date | None = None
    tag: str | None = None
    commit: str | None = None
    link: str | None = None
    save: bool = True
    new: bool = False


@verb("trend search 30d", "window", "suite", shareable=True)
class Trend(Request):
    """How a suite's measures moved over time."""

    suite: str
    window: str | None = None
    since: dt.date | None = None
    until: dt.date | None = None
    by: Period | None = None
    measures: tuple[str, ...] | None = None
    tags: tuple[str, ...] = ()
    series: int | None = None
    rescore: bool = False


@verb("history search", "page", "suite", shareable=True)
class History(Request):
    """A suite's evaluations, newest first."""

    suite: str
    page: int = 1
    tag: str | None = None


@verb("show 57", "id", shareable=True)
class Show(Request):
    """One evaluation's card."""

    id: int


@verb("queries 57", "id", "page", slow=True)
class ListQueries(Request):
    """A run's queries, worst first."""

    id: int
    page: int = 1
    measures: tuple[str, ...] | None = None


@verb("compare 56 57", "before", "after", "suite", shareable=True, slow=True)
class Compare(Request):
    """Whether the difference between two evaluations is real. Given a suite, its newest against
    its baseline, or else against the one before."""

    suite: str
    before: int | None = None
    after: int | None = None
    measures: tuple[str, ...] | None = None
    tag: str | None = None


@verb("why search", "suite", shareable=True, slow=True)
class Why(Request):
    """Whether a suite dropped, since when, in which queries, and how much was the labels."""

    suite: str
    tag: str | None = None
    series: int | None = None


@verb("baseline 57", "id", acts=True, slow=True)
class Baseline(Request):
    """Make an evaluation the one to compare with. If it is part of a drop, accept the drop.
    undo=yes takes that back."""

    id: int
    undo: bool = False


@verb("gate search min=recall:0.8 max_drop=0.02", "id", "suite", acts=True, slow=True)
class Gate(Request):
    """Pass or fail an evaluation, for CI. It takes an ID, a suite or a recording command."""

    suite: str
    id: int | None = None
    min: Floors = ()
    max_drop: float | None = None
    record: Record | None = None


@verb("share trend search 30d", acts=True)
class Share(Request):
    """Post to the channel: an evaluation's ID, a recording command, or a trend, history, compare,
    why, judgments or judge command."""

    request: Request


@verb("suites", "page")
class Suites(Request):
    """The suites that you can reach here, each with its newest scores."""

    page: int = 1


@verb("export search", "suite", slow=True)
class Export(Request):
    """A suite's evaluations as CSV."""

    suite: str


@verb("delete 57", "id", acts=True, slow=True)
class Delete(Request):
    """Hide an evaluation. restore brings it back."""

    id: int


@verb("restore 57", "id", acts=True, slow=True)
class Restore(Request):
    """Bring back a deleted evaluation."""

    id: int


@verb("rename search web-search", "suite", "name", acts=True)
class Rename(Request):
    """Give a suite another name."""

    suite: str
    name: str


@verb("publish search", "suite", acts=True)
class Publish(Request):
    """Open a private suite to the whole workspace."""

    suite: str


@verb("unpublish search", "suite", acts=True)
class Unpublish(Request):
    """Make a published suite private again, to the channel that it came from."""

    suite: str


@verb("upload search", "suite")
class Upload(Request):
    """Open a form for a run, judgments or predictions."""

    suite: str


@verb("rerun 12 positive=spam", "id", acts=True)
class Rerun(Request):
    """Score the files of one of your uploads again, with a question about them answered."""

    id: int
    suite: str
    positive: str | None = None
    new: bool = False


@verb("judgments search", "suite", shareable=True)
class ListJudgments(Request):
    """The versions of a suite's judgments. export=N gives one as TREC qrels, and in a terminal
    file=FILE saves a new one."""

    suite: str
    file: File | None = None
    export: int | None = None
    new: bool = False


@verb("judge search", "suite", shareable=True, slow=True)
class Judge(Request):
    """Grade the unjudged documents that matter most."""

    suite: str


@verb("grade search query=q7 document=d3 grade=1", "suite", acts=True, slow=True)
class Grade(Request):
    """Grade one document. With no grade=, skip it."""

    suite: str
    query: str
    document: str
    grade: float | None = None


@verb("relabel search", "suite", acts=True, slow=True)
class Relabel(Request):
    """Make the grades so far a new version of the judgments, and show the scores under it."""

    suite: str


@verb("token search expires=90d", "suite", acts=True)
class Token(Request):
    """Make a token with which CI can reach one suite."""

    suite: str
    expires: str | None = None
    new: bool = False


@verb("tokens search", "suite")
class Tokens(Request):
    """A suite's tokens: who made each, and when it was last used."""

    suite: str


@verb("revoke 3", "id", acts=True)
class Revoke(Request):
    """End a token, by its number in tokens."""

    id: int


@verb("watch search", "suite", acts=True, slow=True)
class Watch(Request):
    """Tell this channel when a suite drops. every=yes posts each evaluation, and min=recall:0.8
    adds a fixed floor."""

    suite: str
    every: bool = False
    min: Floors = ()
    confirm: bool = False
    new: bool = False


@verb("unwatch search", "suite", acts=True)
class Unwatch(Request):
    """Stop telling this channel about a suite."""

    suite: str


@verb("mute 4", "id", acts=True)
class Mute(Request):
    """Silence an alert until it recovers. undo=yes lets it speak again."""

    id: int
    undo: bool = False


@verb("help precision", "topic")
class Help(Request):
    """Examples, or an explanation of a verb or a measure."""

    topic: str | None = None


VERBS = declared_so_far()


def is_slow(request: Request) -> bool:
    if isinstance(request, Share):
        return is_slow(request.request)
    declared = verb_of(request)
    return bool(declared and declared.slow) or (isinstance(request, Trend) and request.rescore)
