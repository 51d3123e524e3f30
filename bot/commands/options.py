"""Every option, under the name of the request's field that it fills."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import get_args

from bot.commands import limits
from bot.commands import option_readers as read
from bot.commands.inputs import (
    CasesFile,
    Classes,
    Lists,
    PredictionsFile,
    Queries,
    RunFiles,
)
from bot.commands.params import read_params
from bot.commands.requests import AUTOMATIC, LAST, WHOLE_LIST, Frequency
from bot.commands.text import fold
from bot.errors import Refusal
from bot.metrics.counts import Counts
from bot.phrases import quoted
from bot.translation import say


class Extent(Enum):
    """How far a value that is not in quotes reaches."""

    WORD = auto()
    LIST = auto()
    PAIRS = auto()
    """As far as a list, and a word before a colon in it is no label."""
    NEXT_LABEL = auto()


@dataclass(frozen=True)
class Option:
    reader: Callable[[str], object]
    example: str
    extent: Extent = Extent.WORD
    synonyms: tuple[str, ...] = ()
    goes_with: tuple[type, ...] = ()
    """The inputs of a recording for which it means something, unless it does for all."""
    words: Mapping[str, object] = field(default_factory=dict)
    """Those that stand for a value, as in k=all. The first for each is the one that is written."""


_DEFAULT = {"default": ()}
_MEASURES = read.set_of(read.measure_name, limits.MOST_MEASURES)
SWITCH = Option(read.yes_or_no, "yes")
OPTIONS = {
    "suite": Option(read.name_or_pattern, "search"),
    "beside": Option(read.set_of(read.suite_name, limits.MOST_TAGS - 1), "spam", Extent.LIST),
    "try_suite": Option(read.suite_name, "search"),
    "unused": Option(read.list_of(read.suite_name, limits.MOST_UNUSED), "kindly,work", Extent.LIST),
    "word_problem": Option(read.text_up_to(limits.LONGEST_NOTE), '"8 of 18 are relevant"'),
    "language": Option(read.language_code, "id"),
    "choice": Option(read.language_code, "id"),
    "name": Option(read.suite_name, "web-search"),
    "note": Option(
        read.text_up_to(limits.LONGEST_NOTE),
        '"new ranker"',
        Extent.NEXT_LABEL,
        synonyms=("notes", "comment", "catatan"),
    ),
    "query": Option(
        read.text_up_to(limits.LONGEST_QUERY),
        '"red shoes"',
        Extent.NEXT_LABEL,
        goes_with=(Counts, Lists),
    ),
    "about": Option(
        read.text_up_to(limits.LONGEST_QUERY), '"Nightly, on 200 queries"', Extent.NEXT_LABEL
    ),
    "text": Option(read.text_up_to(limits.LONGEST_QUERY), '"red shoes"', Extent.NEXT_LABEL),
    "retire": Option(read.text_up_to(limits.LONGEST_QUERY), "q7", Extent.NEXT_LABEL),
    "add_to": Option(read.suite_name, "search"),
    "document": Option(read.text_up_to(limits.LONGEST_LINK), "d3", synonyms=("doc",)),
    "positive": Option(
        read.text_up_to(limits.LONGEST_QUERY), "spam", goes_with=(Classes, PredictionsFile)
    ),
    "commit": Option(read.text_up_to(limits.LONGEST_NAME), "9fceb02"),
    "params": Option(read_params, "model:small,top_k:5", Extent.PAIRS),
    "topic": Option(read.text_up_to(limits.LONGEST_NAME), "precision"),
    "action": Option(read.text_up_to(limits.LONGEST_NAME), "5f3a9c01d2e4"),
    "nonce": Option(read.text_up_to(limits.LONGEST_NAME), "build-812"),
    "link": Option(read.link, "https://ci.example.com/812"),
    "tag": Option(read.tag, "bm25", Extent.LIST),
    "tags": Option(read.set_of(read.tag, limits.MOST_TAGS), "bm25,splade", Extent.LIST),
    "measures": Option(
        _MEASURES, "P@10,F2", Extent.LIST, words=_DEFAULT, synonyms=("measure", "metrics", "metric")
    ),
    "working": Option(
        read.list_of(read.word_from("fp", "fn"), 2), "fp,fn", Extent.LIST, goes_with=(Counts,)
    ),
    "lead": Option(_MEASURES, "P@10,F2", Extent.LIST, words=_DEFAULT, goes_with=(Lists, Queries)),
    "min": Option(read.bounds, "recall:0.8", Extent.PAIRS),
    "columns": Option(
        read.columns,
        "document:docno,score:sim",
        Extent.PAIRS,
        goes_with=(RunFiles, PredictionsFile, CasesFile),
    ),
    "grades": Option(
        read.grade_words,
        "Exact:2,Partial:1,Irrelevant:0",
        Extent.PAIRS,
        goes_with=(RunFiles, Classes, PredictionsFile, CasesFile),
    ),
    "only": Option(
        read.only, "method:bm25", Extent.PAIRS, goes_with=(RunFiles, PredictionsFile, CasesFile)
    ),
    "unlabelled": Option(
        read.list_of(str, limits.MOST_GRADE_WORDS),
        "pending,?",
        Extent.LIST,
        words=_DEFAULT,
        synonyms=("unlabeled",),
        goes_with=(Classes, PredictionsFile),
    ),
    "match": Option(
        read.word_from("exact", "loose"),
        "loose",
        goes_with=(Queries, RunFiles, Classes, PredictionsFile),
    ),
    "sort": Option(read.word_from("score", "change"), "change"),
    "format": Option(read.word_from("csv", "markdown"), "csv"),
    "slice": Option(read.text_up_to(limits.LONGEST_NAME), "heat"),
    "chunks": Option(read.text_up_to(20), "#", goes_with=(Lists, Queries, RunFiles)),
    "scores": Option(
        read.own_scores,
        "faithfulness,wait_ms:lower",
        Extent.PAIRS,
        words={**_DEFAULT, "none": ()},
        goes_with=(Queries, RunFiles, CasesFile),
    ),
    "max": Option(read.bounds, "latency_ms:800", Extent.PAIRS),
    "threshold": Option(read.real, "0.7", goes_with=(Classes, PredictionsFile)),
    "times": Option(read.times, "70,10,12,8", Extent.LIST),
    "mention": Option(read.people, "@U012AB3CD", Extent.LIST, synonyms=("notify", "ping")),
    "kinds": Option(read.file_kinds, "run,judgments", Extent.LIST),
    "max_drop": Option(read.drop_limits, "0.02", Extent.PAIRS),
    "against": Option(read.tag, "release-1.0"),
    "k": Option(
        read.cut_off,
        "10",
        words={"all": WHOLE_LIST},
        synonyms=("top k", "cutoff"),
        goes_with=(Lists, Queries, RunFiles),
    ),
    "level": Option(read.grade_level, "2", goes_with=(Lists, Queries, RunFiles)),
    "grade": Option(read.real, "1"),
    "by": Option(read.unit, "week"),
    "expires": Option(read.span, "90d"),
    "period": Option(read.period, "30d", synonyms=("window",)),
    "periods": Option(read.list_of(read.period, 2), "November,December", Extent.LIST),
    "date": Option(read.one_day, "2026-04-03"),
    **dict.fromkeys(("since", "until"), Option(read.period, "2026-04-03")),
    **dict.fromkeys(
        ("id", "before", "after"),
        Option(read.whole_number, "2", words={"last": LAST, "terakhir": LAST}),
    ),
    **dict.fromkeys(("page", "export", "resume", "diff"), Option(read.whole_number, "2")),
    "author": Option(read.author, read.ME),
    "channel": Option(read.channel, "#search-team"),
    "report": Option(read.word_from(*get_args(Frequency)), "monthly"),
    "judgments": Option(read.file, "FILE", synonyms=("qrels", "judgements")),
    "traffic": Option(
        read.yes_or_no, "yes", goes_with=(Queries, RunFiles, Classes, PredictionsFile, CasesFile)
    ),
    "series": Option(read.whole_number, "2", words={"auto": AUTOMATIC}),
    **dict.fromkeys(
        ("run", "predictions", "cases", "file", "queries", "documents"),
        Option(read.file, "FILE"),
    ),
    **dict.fromkeys(("quote", "merge", "replace", "unjudged", "test_set", "per_query"), SWITCH),
    "save": Option(read.yes_or_no, "no"),
    **dict.fromkeys(
        ("new", "rescore", "every", "confirm", "undo", "details", "same_query", "plain"), SWITCH
    ),
}
SPELLINGS = {name: option.synonyms for name, option in OPTIONS.items()}


def typed_name(field: str) -> str:
    """A verb that takes several tags takes them as tag= too, and that is how they are shown."""
    return "tag" if field == "tags" else field


def read_option(name: str, value: str) -> object:
    """Reads a value from any door. A refusal names the option and shows a right one."""
    return read_value(name, OPTIONS[name], value)


def read_value(name: str, option: Option, value: str) -> object:
    """The same for a value that belongs to one door, and to no request."""
    try:
        if not value.strip():
            raise Refusal(say("it needs a value."))
        if fold(value) in option.words:
            return option.words[fold(value)]
        return option.reader(value)
    except Refusal as refusal:
        refusal.args = (
            say(
                "Can't read {value}: {refusal} Try {name}={example}",
                value=quoted(f"{name}={value}"),
                refusal=str(refusal),
                name=name,
                example=option.example,
            ),
        )
        refusal.example = None
        raise
