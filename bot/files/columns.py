"""What columns are called. A new synonym goes in this table; earlier ones are preferred."""

import re
from collections.abc import Sequence

ROLES = {
    "query": (
        *("query_id", "qid", "q_id", "topic_id", "topic", "question_id", "query"),
        *("query_text", "question", "user_input"),
    ),
    "document": (
        *("doc_id", "document_id", "corpus_id", "docno", "pid", "passage_id", "product_id"),
        *("item_id", "chunk_id", "doc", "document"),
    ),
    "score": (
        "score",
        "y_score",
        "similarity",
        "sim",
        "probability",
        "proba",
        "prob",
        "y_prob",
        "confidence",
    ),
    "distance": ("distance", "dist"),
    "system": ("system", "model", "run", "run_id", "run_name", "snapshot_name"),
    "weight": ("count", "weight", "sample_weight", "n", "frequency"),
    "rank": ("rank", "doc_position", "position"),
    "grade": ("grade", "relevance", "rating", "rel", "judgment", "judgement", "label", "relevant"),
    "retrieved": (
        "retrieved",
        "retrieved_ids",
        "retrieved_context_ids",
        "retrieved_docs",
        "results",
    ),
    "relevant": (
        *("relevant", "relevant_ids", "expected_ids", "reference_context_ids", "relevant_docs"),
        "expected",
    ),
    "list": ("documents",),
    "item": (
        "id",
        "item_id",
        "item",
        "example_id",
        "sample_id",
        "row_id",
        "uid",
        "uuid",
        "idx",
        "filename",
    ),
    "text": ("text", "sentence", "message", "input", "content", "body", "utterance", "review"),
    "actual": (
        "y_true",
        "actual",
        "true_label",
        "label",
        "truth",
        "target",
        "y_test",
        "gold",
        "true",
    ),
    "predicted": ("y_pred", "predicted", "prediction", "predicted_label", "pred"),
}
_SHAPES = (
    ("query", "document"),
    ("query", "retrieved"),
    ("query", "relevant"),
    ("actual", "predicted"),
    ("actual", "score"),
)
MOST_TITLE_ROWS = 30


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


_KEYS = {role: [_key(name) for name in names] for role, names in ROLES.items()}


def places(header: Sequence[str]) -> dict[str, list[int]]:
    """For each role that the header has, where its best name stands. Twice is a problem."""
    keys, found = [_key(name) for name in header], {}
    for role, names in _KEYS.items():
        if best := next((name for name in names if name in keys), None):
            found[role] = [place for place, key in enumerate(keys) if key == best]
    return found


def is_header(cells: Sequence[str]) -> bool:
    roles = places(cells).keys()
    return any(roles >= set(shape) for shape in _SHAPES)
