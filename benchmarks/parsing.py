"""How long 40,000 characters take to read, for ordinary and for hostile text."""

import json
from contextlib import suppress
from functools import partial
from statistics import median

from benchmarks.report import Report, timings
from bot.commands.parse import parse
from bot.errors import EvalbotError

UNITS = [
    *("R N ", "d1* ", "a and ", "tp is 1 ", "q1: R N R\n", "recall=1 ", "1 2\n", "what "),
    *("a,", "a ", "a\n", "1,", "1 ", "a", "1", " ", '"', "'a ", "“", "‘a ", '"a",', "\\", "-", "*"),
    *(
        "[]",
        "[a]",
        "[],",
        "(",
        "()",
        '("a",1),',
        "a:1,",
        "a:1 ",
        "a=",
        "a= ",
        "tag:1,",
        "tp ",
        "1.",
        "é,",
    ),
    *(
        "np.int64(1),",
        "array(",
        "a vs ",
        "got ",
        "- a\n",
        "a 1.0\n",
        '"a":1,',
        "abcdefg:1 ",
        ":",
        "`",
    ),
]
FRAMES = [
    "ditemukan: {} relevan: d1.",
    *("{}", "retrieved={} relevant=a", "retrieved=[{}] relevant=a", "retrieved=a relevant={{{}}}"),
    *(
        "tp=1 fp=1 note={}",
        "tp={}",
        "{} vs a",
        "trend {}",
        "1 2 3 measures={}",
        "y_true={} y_pred=1",
    ),
]


def read(text):
    with suppress(EvalbotError):
        parse(text)


def texts(size):
    for frame in FRAMES:
        for unit in UNITS:
            yield frame.format(unit * ((size - len(frame)) // len(unit)))


def main():
    report = Report()
    ids = [f"d{number}" for number in range(4400)]
    usual = json.dumps({"retrieved": ids, "relevant": ids[:20]})[:40_000]
    report.figure(
        f"{len(ids):,} IDs as JSON", median(timings(partial(read, usual), 9)), "ms", at_most=50
    )
    report.figure(
        "  json.loads, the same text", median(timings(partial(json.loads, usual), 9)), "ms"
    )
    worst = {}
    for size in (2_000, 4_000, 40_000):
        worst[size], text = max(
            (median(timings(partial(read, text), 3)), text) for text in texts(size)
        )
        name = f"slowest of {len(UNITS) * len(FRAMES)} at {size:,}: {text[:24]!r}"
        report.figure(name, worst[size], "ms", at_most=50)
    report.figure("ten times the text takes", worst[40_000] / worst[4_000], "×")
    report.figure(
        "refusing 10,000,000 characters", median(timings(partial(read, "a" * 10**7), 3)), "ms"
    )
    report.exit()


if __name__ == "__main__":
    main()
