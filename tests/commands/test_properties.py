import datetime as dt
import json
import re
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.commands import requests
from bot.commands.inputs import Lists
from bot.commands.parse import parse
from bot.commands.requests import VERBS, DropLimit, Gate, Record, Share
from bot.commands.verbs import Request
from bot.commands.write import write
from bot.errors import Question, Refusal
from bot.metrics.counts import Counts

PIECES = [
    *VERBS,
    *[
        "tp=",
        "fp:",
        "fn",
        "tn=",
        "retrieved=",
        "relevant:",
        "y_true=",
        "y_pred=",
        "note=",
        "k=",
        "total=",
        "suite=",
        "tag=",
        "min=",
    ],
    *[
        "measures=",
        "date=",
        "since=",
        "level=",
        "query=",
        "8",
        "1,200",
        ".5",
        "1e999",
        "-",
        "vs",
        "sklearn",
        "d1",
        "np.int64(",
        "array(",
        "...",
    ],
    *"[](){},;:=\"'“”\\`*#\n\t ²٣",
]
soup = st.lists(st.sampled_from(PIECES) | st.just(" ") | st.text(max_size=3), max_size=14).map(
    "".join
)
words = st.text(
    st.characters(exclude_categories=["Cs"], min_codepoint=32) | st.sampled_from("\"'\\`=:, “”[]"),
    min_size=1,
)
words = words.filter(str.strip)
ids = words.filter(lambda name: not re.search(r"[Ee]\+", name))
plain_ids = st.from_regex(r"[a-z]{0,3}[0-9]{1,4}", fullmatch=True)
count = st.integers(0, 10**15)
counts = st.builds(Counts, st.integers(1, 10**15), count, st.none() | count, st.none() | count)
graded = st.lists(st.tuples(ids, st.sampled_from([1.0, 1.0, 0.0, 2.5, -1.0])), max_size=4).map(
    tuple
)
lists = st.builds(Lists, st.lists(ids, max_size=4).map(tuple), graded, st.none() | count)
suites = st.sampled_from(["search", "trend", "C01", "tp", "検索", "a.b-c_1"])
dates = st.dates(dt.date(1980, 1, 1), dt.date(2100, 1, 1))
measures = st.lists(st.sampled_from(["precision", "F2", "F0.5", "mcc"]), unique=True).map(tuple)
records = st.builds(
    Record,
    suite=suites,
    input=counts | lists,
    note=st.none() | words,
    query=st.none() | words,
    date=st.none() | dates,
    tag=st.none() | st.sampled_from(["pr-123", "a=b", "<x>"]),
    measures=st.none() | measures,
    save=st.booleans(),
)
number = st.integers(1, 10**9)
others = st.one_of(
    st.builds(
        requests.Trend,
        suites,
        since=st.none() | dates.map(lambda day: day.isoformat()),
        tags=st.just(("a", "b")),
        rescore=st.booleans(),
    ),
    st.builds(requests.History, suites, number),
    st.builds(requests.Compare, suites, number, number, measures),
    st.builds(requests.Show, number),
)
acting = st.one_of(
    st.builds(requests.Grade, suites, words, words, st.none() | st.just(0.0)),
    st.builds(requests.Watch, suites, st.booleans(), st.just((("recall", 0.8), ("P@5", 1e-5)))),
    records.map(
        lambda record: Gate(
            record.suite,
            max_drop=(DropLimit(None, 0.02), DropLimit("wait", 0.1, is_relative=True)),
            record=record,
        )
    ),
    (records | others).map(Share),
    others.map(lambda request: Share(request, confirm=True)),
)


@settings(max_examples=3000)
@given(soup | st.text())
def test_any_text_gives_a_request_a_question_or_a_refusal(text):
    with suppress(Question, Refusal):
        assert isinstance(parse(text).request, Request)


@settings(max_examples=500)
@given(records | others | acting)
def test_a_written_request_reads_back_the_same(request):
    command = parse(write(request) + " nonce=n1", suite="elsewhere")
    assert (command.request, command.nonce) == (request, "n1")


@given(
    counts,
    st.sampled_from(
        [
            "{label}={n}",
            "{label}: {n:,}",
            "{label} {n:_}",
            "{n} {label}",
            '"{label}": {n}.0',
            "--{label} {n}",
        ]
    ),
    st.sampled_from([" ", ", ", "; ", "\n", "\t", " / "]),
    st.sampled_from([str.lower, str.upper]),
    st.randoms(),
)
def test_counts_read_back_in_any_form(counts, form, between, case, random):
    cells = [
        form.format(label=case(name), n=n) for name, n in vars(counts).items() if n is not None
    ]
    random.shuffle(cells)
    assert parse(between.join(cells)).request.input == counts


@given(
    st.lists(plain_ids, min_size=2, max_size=6),
    st.lists(plain_ids, min_size=1, max_size=6),
    st.sampled_from(
        [
            ",".join,
            ", ".join,
            " ".join,
            "; ".join,
            "\n".join,
            json.dumps,
            repr,
            lambda x: repr(tuple(x)),
        ]
    ),
    st.sampled_from(
        ["retrieved={} relevant={}", "got: {}\nexpected: {}", "relevant={1} retrieved={0}"]
    ),
)
def test_lists_read_back_in_any_form(retrieved, relevant, form, frame):
    found = parse(frame.format(form(retrieved), form(relevant))).request.input
    assert found == Lists(tuple(retrieved), tuple((name, 1) for name in relevant))
