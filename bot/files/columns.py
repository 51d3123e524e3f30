"""What a column's name says of its role. A name only ranks the candidates: `layout.py` decides."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache


def _table(**words: str) -> dict[str, list[str]]:
    return {role: text.split() for role, text in words.items()}


NAMES = _table(
    query="query_id qid q_id topic_id topic question_id query query_text question user_input",
    document=(
        "docno doc_id document_id corpus_id pid passage_id product_id item_id chunk_id doc document"
    ),
    score="score y_score similarity sim probability proba prob y_prob confidence",
    distance="distance dist",
    rank="rank doc_position position",
    grade="grade relevance rating rel judgment judgement label relevant is_relevant relevan",
    retrieved=(
        "retrieved retrieved_ids retrieved_context_ids retrieved_docs results retrieved_contexts "
        "contexts"
    ),
    relevant=(
        "relevant relevant_ids expected_ids reference_context_ids relevant_docs expected "
        "reference_contexts"
    ),
    actual="y_true actual true_label label truth target y_test gold true",
    predicted="y_pred predicted prediction predicted_label pred",
    count="count freq frequency n counts",
    item="id item_id item example_id sample_id row_id uid uuid idx filename",
    text=(
        "text sentence message input content contents body utterance review snippet passage "
        "abstract description page_content"
    ),
    title="title doc_title document_title headline product_title product_name name judul",
    link="url link doc_url href uri",
    slice=(
        "slice slices category categories segment intent group query_type query_class topic "
        "domain tags kategori"
    ),
    system="system model run run_id run_name snapshot_name",
    tp="tp true_positives true_positive relevant_retrieved relevan_ditemukan",
    fp="fp false_positives false_positive",
    fn="fn false_negatives false_negative",
    tn="tn true_negatives true_negative",
    weight="sample_weight sample_weights sampling_weight",
    trial="trial trial_id seed random_seed repeat repetition attempt",
    sentence="sentence_id sent_id sentence_idx sentence_no sentence",
)
"""Whole names, of which the earlier is preferred. Case, spaces and punctuation are ignored."""

WORDS = _table(
    query="query queries qid question questions topic keyword keywords search kueri pertanyaan",
    document=(
        "doc docs docid docno document documents pid product passage chunk sku article url dokumen"
    ),
    score=(
        "score scores similarity sim probability proba prob confidence conf logit bm25 cosine skor"
    ),
    distance="distance distances dist jarak",
    rank="rank ranks ranking position pos peringkat urutan",
    grade=(
        "grade grades relevance relevancy rel rating gain judgment judgement judge rater "
        "annotator assessor label relevant relevan relevansi"
    ),
    retrieved=(
        "retrieved results result hits returned ranked ranking predicted predictions found "
        "matches candidates top run ditemukan hasil"
    ),
    relevant=(
        "relevant expected reference gold golden truth qrels positive positives correct "
        "judgments judgements ratings relevan diharapkan"
    ),
    actual="actual true truth gold correct expected reference human real aktual asli sebenarnya",
    predicted="predicted prediction predictions pred preds predict hat guess prediksi",
    title="title titles judul",
    link="url urls link links",
    slice="category categories slice segment intent kategori",
    text="text teks sentence message content snippet",
)
"""A name that holds one of these words may have the role, if its column's contents agree."""

_NUMBER_ROLES = ("score", "distance", "rank", "grade")
_ID_WORDS = {"id", "ids", "key", "docid", "docno"}
_ABOUT_A_NUMBER = {"reason", "reasoning", "explanation", "rationale", "comment", "model", "alasan"}
"""A name that ends so is of a text, though it begins with judge or score."""
_OF_NO_ROLE = {"not", "non", "tidak", "trace"}
_SIZE_WORDS = {
    "num",
    "n",
    "count",
    "total",
    "size",
    "number",
    "len",
    "jumlah",
    "max",
    "mean",
    "ms",
    "words",
    "tokens",
    "overlap",
}
_ONLY_A_SCORE = {
    *("prob", "proba", "probability", "p", "score", "confidence", "logit"),
    *("class", "pred", "predicted", "y", "of"),
}
_SHAPES = (
    ("query", "document"),
    ("query", "retrieved"),
    ("query", "relevant"),
    ("actual", "predicted"),
    ("actual", "score"),
    ("tp", "fp"),
    ("tp", "fn"),
)
MOST_TITLE_ROWS = 30
BY_NAME, BY_WORD = 70, 40
"""The least fit of a name that is listed whole, and of one that only holds a listed word."""


@lru_cache(maxsize=4_096)
def key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


_KEYS = {role: [key(name) for name in names] for role, names in NAMES.items()}


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def leaf(name: str) -> str:
    return name.rpartition(".")[2]


@lru_cache(maxsize=4096)
def fit(role: str, name: str) -> int:
    """From 0, for a name that says nothing of the role, to 130."""
    for best, part in ((130, name), (100, leaf(name))):
        if key(part) in _KEYS.get(role, ()):
            return best - _KEYS[role].index(key(part))
    last = {*words(leaf(name))}
    if last & _OF_NO_ROLE:
        return 0
    if role in _NUMBER_ROLES:
        bare = {word.rstrip("0123456789") for word in last} | last
        no_number = last & (_ID_WORDS | _SIZE_WORDS) | _ABOUT_A_NUMBER & {*words(name)[-1:]}
        return BY_WORD if bare & {*WORDS[role]} and not no_number else 0
    if is_size(name) or names_a_number(name):
        return 0
    is_id = bool(last & _ID_WORDS)
    within = {*words(name)} if is_id or role in ("retrieved", "relevant") else last
    if role in ("actual", "predicted") and within & {*WORDS["predicted"]}:
        return BY_WORD if role == "predicted" else 0
    if within & {*WORDS.get(role, ())}:
        return BY_WORD + (
            10 if is_id and role in ("query", "document", "retrieved", "relevant") else 0
        )
    return 0


def is_size(name: str) -> bool:
    return not _SIZE_WORDS.isdisjoint(words(leaf(name)))


def names_a_number(name: str) -> bool:
    """A score or a distance."""
    return any(fit(role, leaf(name)) for role in ("score", "distance"))


def is_id(name: str) -> bool:
    return not _ID_WORDS.isdisjoint(words(leaf(name))) or fit("document", name) > 0


def class_in(name: str, classes: Collection[str]) -> str:
    """The key of the class that a score's name gives it to: cat, of p_cat, cat_score or cat.
    `classes` are keys. After p_ or prob_ it may be one that no item has. Otherwise it is empty."""
    head, *others = words(name) or [""]
    if head in _ONLY_A_SCORE and "".join(others) in classes:
        return "".join(others)
    rest = "".join(word for word in (head, *others) if word not in _ONLY_A_SCORE)
    rest = re.sub(r"^(?:proba?|p|class|score)(?=\d)", "", rest)
    return rest if rest in classes or head in ("p", "prob", "proba", "probability") else ""


def is_header(cells: Sequence[str]) -> bool:
    """Whether these are names that are listed whole, and enough for some kind of table."""
    roles = {role for role, keys in _KEYS.items() if any(key(cell) in keys for cell in cells)}
    return any(roles >= set(shape) for shape in _SHAPES)


def is_field(name: str) -> bool:
    """Whether a word names a role, and so is unlikely to be anyone's ID."""
    telling = ("retrieved", "relevant", "actual", "predicted", "score", "grade")
    if re.search(r"[\d\s]", name) or len(name) < 2:
        return False
    forms = {key(name), re.sub("s$", "", re.sub("ies$", "y", key(name)))}
    return any(forms & {*keys} for keys in _KEYS.values()) or any(
        fit(role, name) for role in telling
    )
