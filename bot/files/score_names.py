"""What a column's name says of scores and counts, whether its table was pasted or is a file."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from bot.commands import labels
from bot.files.columns import BY_NAME, fit, is_id, key, leaf, words
from bot.metrics.direction import KNOWN
from bot.metrics.measures import find_measure

CELLS = ("tp", "fp", "fn", "tn")
MEASURE_NAMES = (
    *("measure", "metric", "metrics", "metricname", "measurename", "scorename", "scorer"),
    *("evaluator", "criterion", "criteria", "metrik", "ukuran"),
)
"""Of a column that says which measure each row holds."""
VALUE_NAMES = ("value", "score", "result", "metricvalue", "scorevalue", "nilai", "skor")
_COUNT_LABELS = labels.index(labels.COUNTS)
_OF_QUALITY = {
    *("score", "scores", "skor", "nilai", "correct", "pass", "passed", "success", "verdict"),
    *(
        "accuracy",
        "acc",
        "precision",
        "recall",
        "f1",
        "em",
        "match",
        "hit",
        "reward",
        "win",
        "lulus",
    ),
    *("faithfulness", "groundedness", "correctness", "relevancy", "relevance", "helpfulness"),
    *("coherence", "fluency", "toxicity", "hallucination", "bleu", "rouge", "chrf", "bertscore"),
}
_OF_COST = {"latency", "duration", "time", "seconds", "ms", "cost", "tokens"}
_OF_NEITHER = {
    *("idx", "index", "uuid", "hash", "version", "seed", "epoch", "support"),
    *("temperature", "threshold", "timestamp", "date", "created"),
}
_SETTINGS = ("order", "row", "topp", "topk", "maxtokens", "starttime", "endtime")
ANSWERS = ("answer", "response", "output", "completion", "target", "reference", "expected", "gold")


class Meaning(Enum):
    QUALITY = auto()
    COST = auto()
    UNKNOWN = auto()
    NO_SCORE = auto()
    """An ID, a setting or an answer, though it may be a number."""


def meaning_of(name: str) -> Meaning:
    last = leaf(name)
    own = {*words(last)}
    if find_measure(name) or find_measure(last):
        return Meaning.QUALITY
    names_a_row = is_id(name) or any(fit(role, name) >= BY_NAME for role in ("query", "item"))
    if names_a_row and _OF_QUALITY.isdisjoint(own):
        return Meaning.NO_SCORE
    if own & _OF_NEITHER or key(last) in (*_SETTINGS, *ANSWERS):
        return Meaning.NO_SCORE if _OF_QUALITY.isdisjoint(own) else Meaning.UNKNOWN
    if own & _OF_COST:
        return Meaning.COST
    is_known = last.lower() in KNOWN or not _OF_QUALITY.isdisjoint(own)
    is_within_scores = key(last) in VALUE_NAMES and not _OF_QUALITY.isdisjoint(words(name))
    return Meaning.QUALITY if is_known or is_within_scores else Meaning.UNKNOWN


def score_name(name: str) -> str:
    """As one word, and by evalbot's name if it is one of its measures."""
    word = re.sub(r"[^\w@]+", "_", name).strip("_")
    ours = find_measure(word)
    return ours.name if ours else word.replace("@", "_")


def score_names(columns: Sequence[str]) -> list[str]:
    """Each by the last part of its dotted name, or by the whole where two would be the same."""
    short = [score_name(leaf(name)) for name in columns]
    times = Counter(short)
    return [
        each if times[each] == 1 and each[:1].isalpha() else score_name(name)
        for each, name in zip(short, columns, strict=True)
    ]


def count_named(name: str) -> str | None:
    """Which of TP, FP, FN and TN, by any word that a typed command knows for it too."""
    listed = (cell for cell in CELLS if fit(cell, name) >= BY_NAME)
    return next(listed, None) or _COUNT_LABELS.get(labels.key(name))
