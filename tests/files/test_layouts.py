"""Tables and JSON whose names nobody foresaw. Every run and judgment here is the same data."""

import io
import json
from pathlib import Path

import polars as pl
import pytest
from sklearn import metrics

LISTS = {"kettle": ["k4", "k1", "k9"], "teapot": ["t2", "t7", "t5"]}
GRADES = {"kettle": {"k1": 3, "k4": 0, "k8": 1}, "teapot": {"t2": 2, "t5": 1}}
ROWS = [(q, d, rank, 9.5 - rank) for q in LISTS for rank, d in enumerate(LISTS[q], 1)]
PAIRS = [(q, d, grade) for q in GRADES for d, grade in GRADES[q].items()]
SCORED = {q: {d: score for query, d, _, score in ROWS if query == q} for q in LISTS}
HITS = {q: [{"id": d, "score": s} for d, s in SCORED[q].items()] for q in LISTS}
BY_HAND = {"precision": 0.5, "recall": 0.75, "AP": (1 / 4 + 5 / 6) / 2}


def table(header, rows, delimiter=","):
    return "".join(
        f"{line}\n" for line in [header, *(delimiter.join(map(str, r)) for r in rows)] if line
    )


def parquet(records):
    pl.DataFrame(records).write_parquet(content := io.BytesIO())
    return content.getvalue()


def write(**files):
    for name, content in files.items():
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return " ".join(f"{name}={name}" for name in files)


def scores(answer):
    return pytest.approx({name: answer["measures"][name] for name in BY_HAND})


def choose(evalbot, words, label):
    question = evalbot(words, status=2)
    return [
        next(each["command"] for each in question["choices"] if each["label"].startswith(label))
    ]


RUNS = {
    "words": table("Search Term;Product SKU;Result Position", [r[:3] for r in ROWS], ";"),
    "an internal ID too": table(
        "qid,docno,docid,score", [(q, f"i{r}", d, s) for q, d, r, s in ROWS]
    ),
    "row order": table("QueryId,DocumentId", [row[:2] for row in ROWS]),
    "numbered columns": table("query,doc_1,doc_2,doc_3", [(q, *LISTS[q]) for q in LISTS]),
    "spaces": table("QueryId,DocumentIds", [(q, " ".join(LISTS[q])) for q in LISTS]),
    "padded": table(
        "qid,docid,rank", [*(r[:3] for r in ROWS), ("kettle", -1, 4), ("kettle", -1, 5)]
    ),
    "responses": {
        q: {"header": {"status": 0}, "response": {"numFound": 3, "docs": HITS[q]}} for q in LISTS
    },
    "wrapped": {"name": "x", "results": SCORED},
    "side by side": {
        "queries": [*LISTS],
        "ids": [*LISTS.values()],
        "distances": [[0.1, 0.2, 0.3]] * 2,
    },
    "split": {"columns": ["qid", "docno", "rank", "score"], "data": ROWS},
    "nested parquet": parquet([{"query": q, "hits": HITS[q]} for q in LISTS]),
}
JUDGMENTS = {
    "pairs": table("", [pair[:2] for pair in PAIRS if pair[2]], " "),
    "judges in rows": table(
        "query,doc_id,annotator,rating",
        [(q, d, a, g * n) for q, d, g in PAIRS for a, n in (("A", 2), ("B", 0))],
    ),
    "judges in columns": table(
        "query,doc_id,rater_1,rater_2", [(q, d, 2 * g, 0) for q, d, g in PAIRS]
    ),
    "a known scale": table("query,product_id,esci_label", [(q, d, "ICSE"[g]) for q, d, g in PAIRS]),
    "passages": [
        {
            "query_id": q,
            "positive_passages": [{"docid": d, "text": "a b"} for d in GRADES[q] if d != "k4"],
            "negative_passages": [{"docid": "k4"}],
        }
        for q in GRADES
    ],
}


@pytest.mark.parametrize("name", RUNS)
def test_runs(evalbot, name):
    assert scores(evalbot(write(run=RUNS[name], judgments=GRADES))) == BY_HAND


@pytest.mark.parametrize("name", JUDGMENTS)
def test_judgments(evalbot, name):
    assert scores(evalbot(write(run=LISTS, judgments=JUDGMENTS[name]))) == BY_HAND


def test_the_reading_is_said_and_skipped_rows_are_counted(evalbot):
    run = table("qid,docid,docno,score", [(q, r, d, s) for q, d, r, s in ROWS])
    words = write(run=run, judgments=table("query,doc,rating", [*PAIRS, ("kettle", "k9", "")]))
    of_run, of_judgments = evalbot(words)["reading"]
    assert (of_run["ignored"], of_judgments["skipped"]) == (["docid"], 1)
    assert "docno as the document, ordered by score. Ignored: docid." in evalbot.run("show 1")


def test_a_question_shows_the_columns_and_is_asked_once(database, evalbot):
    words = "s " + write(
        run=table("wert,artikel,frage", [(s, d, q) for q, d, _, s in ROWS]), judgments=GRADES
    )
    question = evalbot(words, status=2)
    assert question["columns"]["artikel"] == ["k4", "k1", "k9"]
    assert question["choices"][0]["options"] == {"columns": "query:frage,document:artikel"}
    assert (
        scores(evalbot(choose(evalbot, [question["choices"][0]["command"]], "Highest wert")))
        == BY_HAND
    )
    assert scores(evalbot("s run=run")) == BY_HAND


def test_an_experiments_columns_do_not_change_the_nightly(evalbot):
    words = "s " + write(
        run=table("qid,docid,score,other", [(q, d, s, r) for q, d, r, s in ROWS]), judgments=GRADES
    )
    evalbot(words)
    assert evalbot(f"{words} tag=try columns=score:other")["measures"]["AP"] == pytest.approx(
        BY_HAND["AP"]
    )
    assert evalbot(words)["reading"][0]["ignored"] == ["other"]
    assert evalbot(f"{words} tag=try")["reading"][0]["ignored"] == ["score"]


def test_a_column_that_no_file_has_is_refused(evalbot):
    assert (
        "no file has a column “sim”"
        in evalbot.refusal(write(run=LISTS, judgments=GRADES) + " columns=score:sim").lower()
    )


@pytest.mark.parametrize(
    ("run", "answer"),
    [
        (table("qid,docid,rank,score", [(q, d, r, r % 3) for q, d, r, _ in ROWS]), "By rank"),
        (table("qid,docid,votes", [(q, d, s) for q, d, _, s in ROWS]), "Highest votes"),
        (
            table(
                "qid,docid,rank,how",
                [(q, d + x, r, f"m{x}") for q, d, r, _ in ROWS for x in ("", "b")],
            ),
            "Only m",
        ),
        ({"a": SCORED, "b": {q: {"x": 1.5} for q in LISTS}}, "Only a"),
        (
            [{"query": q, "results": [[d, -s] for d, s in SCORED[q].items()]} for q in LISTS],
            "Distances",
        ),
    ],
)
def test_what_has_two_readings_is_asked(evalbot, run, answer):
    assert scores(evalbot(choose(evalbot, write(run=run, judgments=GRADES), answer))) == BY_HAND


@pytest.mark.parametrize("name", ["run_url", "predicted_answer"])
def test_what_is_repeated_beside_each_result_is_not_the_results(evalbot, name):
    rows = [(q, d, rank, f"about-{q}") for q, d, rank, _ in ROWS]
    words = write(run=table(f"query,sku,rank,{name}", rows), judgments=GRADES)
    assert scores(evalbot(words)) == BY_HAND


def test_lists_that_have_lost_their_distances_keep_their_order(evalbot):
    far = {q: {d: 10 - s for d, s in SCORED[q].items()} for q in LISTS}
    words = "s " + write(run=json.dumps(far), judgments=GRADES)
    assert scores(evalbot(f"{words} columns=distance:documents.value")) == BY_HAND
    write(run=table("query,results", [(q, ";".join(LISTS[q])) for q in LISTS]))
    assert scores(evalbot("s run=run")) == BY_HAND


def test_a_workbook_with_no_header_keeps_a_column_of_distinct_numbers(evalbot):
    rows = [(q, d, s + n / 100) for n, (q, d, _, s) in enumerate(reversed(ROWS))]
    pl.DataFrame(rows, orient="row").write_excel(content := io.BytesIO(), include_header=False)
    words = write(run=content.getvalue(), judgments=GRADES) + " columns=query:1,document:2"
    assert scores(evalbot(choose(evalbot, words, "Highest column 3"))) == BY_HAND


def test_unknown_grade_words_are_asked_for(evalbot):
    words = write(
        run=LISTS,
        judgments=table("query,doc,label", [(q, d, "yay" if g else "nay") for q, d, g in PAIRS]),
    )
    assert scores(evalbot(choose(evalbot, words, "nay < yay"))) == BY_HAND


def test_a_runs_own_grades_count_unless_the_suite_had_others(evalbot):
    both = write(run=table("qid,docid,rank,label", [(q, d, r, int(r == 1)) for q, d, r, _ in ROWS]))
    assert [evalbot(f"own {both}")["measures"]["AP"] for _ in range(2)] == [1, 1]
    write(judgments=GRADES)
    evalbot("judgments kept file=judgments")
    assert scores(evalbot(f"kept {both}")) == BY_HAND


def test_a_run_that_matches_nothing_is_broken_and_is_offered_the_mend(evalbot):
    evalbot("s " + write(run=LISTS, judgments=GRADES))
    words = "s " + write(run={q: [f"docs/{d.upper()}.pdf" for d in LISTS[q]] for q in LISTS})
    found = evalbot(words)
    assert found["drift"]["state"] == "broken"
    assert all(each in found["warnings"][0] for each in ("docs/K4.pdf", "“k1”", "match=loose"))
    assert evalbot.run(f"{words} save=no").startswith(
        "🟠 The run and the judgments share no document"
    )
    assert not evalbot(f"gate {words} tag=pr-1 min=recall:0", status=1)["passed"]
    assert scores(evalbot(f"{words} match=loose")) == BY_HAND


def test_exponential_gain(evalbot):
    found = evalbot("""retrieved=a,b 'relevant={"a":1,"b":3}' measures=ndcg_burges@10""")
    assert found["measures"]["ndcg_burges@10"] == pytest.approx(0.7098, abs=1e-4)


CLASSES = ("cat", "dog", "bird")
ACTUAL, PREDICTED = CLASSES * 2, ("cat", "dog", "cat", "cat", "bird", "bird")
ITEMS = list(zip(ACTUAL, PREDICTED, strict=True))
MATRIX = "cat,dog,bird\ncat,2,0,0\ndog,0,1,1\nbird,1,0,1\n"


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        (
            table(
                "label,p_cat,p_dog,p_bird",
                [(a, *(0.1 + 0.7 * (p == c) for c in CLASSES)) for a, p in ITEMS],
            ),
            None,
        ),
        ({f"i{n}": {"gold": a, "pred": p} for n, (a, p) in enumerate(ITEMS)}, None),
        (f"Actual \\ Predicted,{MATRIX}", None),
        (f",{MATRIX}", "Rows are true"),
        (table("foo,bar", ITEMS), "foo, with bar"),
        (table("label,pred_svm,pred_bert", [(a, p, a) for a, p in ITEMS]), "pred_svm"),
    ],
)
def test_predictions(evalbot, content, answer):
    words = write(predictions=content)
    found = evalbot(choose(evalbot, words, answer) if answer else words)["measures"]
    assert found["precision"] == pytest.approx(
        metrics.precision_score(ACTUAL, PREDICTED, average="macro")
    )


def test_scores_alone_are_cut_at_a_threshold_that_is_said(evalbot):
    words = write(predictions="y_true,prob_0,prob_1\n1,.2,.8\n0,.4,.6\n1,.7,.3\n0,.9,.1\n")
    assert "0.5 or more" in evalbot.run(words)
    assert [evalbot(f"{words} {more}")["counts"]["fp"] for more in ("", "threshold=0.7")] == [1, 0]


@pytest.mark.parametrize(
    "matrix",
    [
        "      Predicted No  Predicted Yes\nActual No  44  6\nActual Yes  8  22",
        "Predicted 0 1 All\nActual\n0 44 6 50\n1 8 22 30\nAll 52 28 80",
        "| | true_0 | true_1 |\n|--|--|--|\n| pred_0 | 44 | 8 |\n| pred_1 | 6 | 22 |",
    ],
)
def test_a_pasted_matrix_is_read_by_its_axes(evalbot, matrix):
    assert evalbot([matrix])["counts"] == {"tp": 22, "fp": 6, "fn": 8, "tn": 44}


def test_a_bare_matrix_is_asked_which_way_it_lies(evalbot):
    found = evalbot(choose(evalbot, ["[[4 0 0] [3 2 0] [0 0 1]]"], "Rows are predicted"))
    assert found["classes"]["0"]["counts"]["fn"] == 3


def test_a_class_that_nearly_matches_is_warned_of(evalbot):
    assert "“spam.”" in evalbot("y_true=spam,ham,eggs 'y_pred=[\"spam.\",ham,eggs]'")["warnings"][0]


def test_a_spreadsheets_spaces_and_total_change_nothing(evalbot):
    content = "Text, Actual Class, Predicted Class\na, 1, 1\nb, 1, 0\nc, 0, 0\nTotal, 2, 1\n"
    assert evalbot(write(predictions=content))["counts"] == {"tp": 1, "fp": 0, "fn": 1, "tn": 1}


def test_a_column_of_grades_that_is_empty_does_not_make_every_pair_relevant(evalbot):
    assert "no grades" in evalbot.refusal(
        write(run=LISTS, judgments="query,doc,label\nkettle,k1,\n")
    )


def test_a_small_table_of_ones_and_zeros_is_no_matrix(evalbot):
    found = evalbot(write(predictions="y_true,y_pred,fold\n1,1,0\n1,0,1\n0,0,1\n"))
    assert found["counts"] == {"tp": 1, "fp": 0, "fn": 1, "tn": 1}


@pytest.mark.parametrize(
    "run",
    [
        [{"query": "q", "retrieved": [{"id": "x"}, {"doc_id": "doc"}, "label"]}],
        {"q": {"x": 3, "doc": 2, "label": 1}, "p": {"text": 1}},
    ],
)
def test_ids_are_found_whatever_they_are_called(evalbot, run):
    assert evalbot(write(run=run, judgments={"q": ["doc", "label"]}))["measures"]["recall"] == 1


@pytest.mark.parametrize(
    "columns",
    [
        "not_relevant\nkettle,k1,0\nkettle,k4,1",
        "verdict\nkettle,k1,keep\nkettle,k4,drop\nkettle,k8,keep",
    ],
)
def test_a_column_that_may_be_a_grade_is_asked_about(evalbot, columns):
    assert (
        evalbot(write(run=LISTS, judgments=f"query,doc,{columns}\n"), status=2)["kind"]
        == "question"
    )


def test_a_column_with_no_repeats_is_the_item_and_never_a_class(evalbot):
    rows = [f"{n},{n % 2},{int(n % 3 > 0)}" for n in range(30)]
    Path("a.csv").write_text("\n".join(["ticket_id,gold,prediction", *rows]))
    assert "ticket_id as the item" in evalbot("predictions=a.csv")["reading"][0]["text"]
    Path("b.csv").write_text("\n".join(["id,is_fraud,fraud_prob", *(f"{row}.25" for row in rows)]))
    choices = evalbot("predictions=b.csv", status=2)["choices"]
    assert [each["label"] for each in choices] == ["is_fraud, with fraud_prob as the score"]


def test_a_runs_own_score_may_time_out_as_a_tables_may(evalbot):
    Path("r.csv").write_text("query,retrieved,relevant,tone\na,x,x,50%\nb,y,x,timeout\nc,z,z,1\n")
    found = evalbot("run=r.csv scores=tone:higher save=no")
    assert (found["measures"]["tone"], "“timeout”" in found["warnings"][0]) == (0.75, True)
    Path("r.json").write_text(
        '{"query": "a", "retrieved": ["x"], "relevant": ["x"], "tone": [1, 0]}'
    )
    assert "tone column holds dates or lists" in evalbot.refusal("run=r.json scores=tone save=no")
