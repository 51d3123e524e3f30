"""The words that label data in a command. A new synonym goes in one of these tables."""

import re
from typing import TypeAlias

Synonyms: TypeAlias = dict[str, tuple[str, ...]]

COUNTS: Synonyms = {
    "tp": (
        *("true positive", "true positives", "true pos", "tps", "hits", "overlap"),
        *("benar positif", "positif benar"),
    ),
    "fp": (
        *("false positive", "false positives", "false pos", "fps", "false alarms"),
        *("salah positif", "positif palsu"),
    ),
    "fn": (
        *("false negative", "false negatives", "false neg", "fns", "misses"),
        *("salah negatif", "negatif palsu"),
    ),
    "tn": (
        *("true negative", "true negatives", "true neg", "tns"),
        *("benar negatif", "negatif benar"),
    ),
}
LISTS: Synonyms = {
    "retrieved": (
        *("got", "returned", "results", "found", "ranked", "ditemukan", "hasil"),
        *("mengembalikan", "menampilkan", "menemukan"),
        *("retrieved ids", "retrieved docs", "retrieved documents", "retrieved_context_ids"),
    ),
    "relevant": (
        *("expected", "gold", "truth", "ground truth", "relevan", "diharapkan"),
        *("relevant ids", "relevant docs", "relevant documents", "expected ids"),
        "reference_context_ids",
    ),
}
CLASSES: Synonyms = {
    "y_true": ("actual", "labels", "y_test"),
    "y_pred": ("predicted", "pred", "preds"),
    "y_score": ("y_scores", "y_prob", "y_proba", "y_probs", "y_pred_proba"),
}
TOTAL: Synonyms = {"total": ("collection size", "jumlah")}

ONLY_WITH_A_SIGN: Synonyms = {
    "retrieved": (
        "ranking",
        "ditampilkan",
        "peringkat",
        "hasil pencarian",
        "search results",
        *("dokumen ditemukan", "terambil", "dikembalikan", "hasil sistem", "dokumen terambil"),
    ),
    "relevant": ("dokumen relevan", "kunci jawaban"),
    "y_true": ("aktual", "sebenarnya"),
    "y_pred": ("prediksi",),
}
"""These are labels before = or :, and by themselves may still name a suite."""
IN_SENTENCES: Synonyms = {
    "fn": ("missed", "terlewat"),
    "retrieved": ("total retrieved", "ditampilkan", "total ditemukan"),
    "relevant": ("total relevant", "total relevan"),
}
SIZES = {"fp": "retrieved", "fn": "relevant"}
"""Each of these counts is that size, less TP."""

NOT = r"(?:not|non|tidak|tak|tdk|bukan|n?gg?ak)[ -]?|ir|un"
SHOWN = (
    "retrieved|shown|returned|found|muncul|dimunculkan|tampil|ditampilkan|ditemukan|ketemu"
    "|terambil|diambil|dikembalikan|keluar"
)
RELEVANT = "relevant|relevan|sesuai|cocok"
_BUT = "and|but|yet|dan|tapi|tetapi|namun|padahal|serta|&"
_BETWEEN = rf"(?:,(?= (?:{_BUT}|not|tidak) ))?(?: (?:{_BUT}|yang|yg|juga|documents?|dokumen))* "
_IS_SHOWN, _IS_RELEVANT = (f"(?:{NOT})?(?:{words})" for words in (SHOWN, RELEVANT))
OUTCOME = rf"\b(?:{_IS_SHOWN}{_BETWEEN}{_IS_RELEVANT}|{_IS_RELEVANT}{_BETWEEN}{_IS_SHOWN})"
"""A count as a lesson names it: "shown but not relevant", "tidak muncul tapi sesuai"."""
_OUTCOMES: dict[tuple[bool, ...], str] = {
    (True, True): "tp",
    (True, False): "fp",
    (False, True): "fn",
    (False, False): "tn",
}
RATES: Synonyms = {
    "precision": ("presisi",),
    "recall": ("sensitivity",),
    "f1": ("f1 score", "f score", "f measure"),
    "accuracy": ("akurasi", "acc"),
    "specificity": (),
}

MAY_NAME_A_SUITE = ("gold", "truth", "expected", "results", "labels", "actual", "predicted")
"""As a first word with no = or :, these are labels only if a list and another label follow."""
ONLY_IN_HELP: Synonyms = {
    "precision": ("presisi", "ketepatan"),
    "recall": ("sensitivity", "perolehan", "kelengkapan"),
}

DATA = COUNTS | LISTS | CLASSES | TOTAL


SKLEARN = ("sklearn", "scikit-learn")


def key(spelling: str) -> str:
    """What all the ways of writing a label share: True-Positives, true_positives, truePositives."""
    return re.sub(r"[\s_-]+", "", spelling.lower())


def outcome(words: str) -> str | None:
    """The count that they name, if they say both whether it was shown and whether relevant."""
    sides = (re.search(rf"\b({NOT})?(?:{side})", words) for side in (SHOWN, RELEVANT))
    return _OUTCOMES.get(tuple(not side[1] for side in sides if side))


def index(table: Synonyms) -> dict[str, str]:
    return {key(word): name for name, words in table.items() for word in (name, *words)}


def pattern(table: Synonyms) -> str:
    """A regular expression for any of a table's labels, in lower case."""
    words = {word for name, others in table.items() for word in (name, *others)}
    return "|".join(re.sub("[ _]", "[ _-]?", word) for word in sorted(words, key=len, reverse=True))


RELEVANT_LIST = pattern({"relevant": LISTS["relevant"]})
