"""No line is lost to a quotation mark, and a doubt about a file is asked once."""

import csv
import random
from pathlib import Path

import pytest

from bot.files import delimited
from bot.files.source import Source
from bot.metrics.labels import are_tags


def rows_of(path, header, delimiter, places):
    source = Source(path, path, 10**9, lambda name, share: None)
    blocks = delimited.table(source, header, delimiter, 1).blocks(places)
    names = ["line", *map(str, range(len(header)))]
    return [row for block in blocks for row in block.select(names).fill_null("").rows()]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("places", [None, {0, 1, 2}])
def test_what_csv_wrote_is_read_back_with_its_line_numbers(
    tmp_path, monkeypatch, delimiter, quoting, places
):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 200)
    chance, pieces = random.Random(1), ["a", "b c", '"', ",", ";", "\n", "é", ""]
    rows = [[str(n), *("".join(chance.choices(pieces, k=3)) for _ in "xy")] for n in range(300)]
    with (tmp_path / "t").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([["id", "x", "y"], *rows])
    wanted, line = [], 2
    for row in rows:
        wanted.append((line, *row))
        line += 1 + "".join(row).count("\n")
    assert rows_of(str(tmp_path / "t"), ["id", "x", "y"], delimiter, places) == wanted


@pytest.mark.parametrize("delimiter", " \t")
@pytest.mark.parametrize("first", ['" " O O', "Mara NNP B-PER O"])
def test_a_quotation_mark_may_be_a_token_and_its_part_of_speech(evalbot, delimiter, first):
    text = f'{first}\nIvo NNP B-PER B-PER\n" " O B-ORG\n\nRome NNP B-LOC B-LOC\n" " O O\n'
    Path("t.txt").write_text(text.replace(" ", delimiter))
    found = evalbot("predictions=t.txt columns=actual:3,predicted:4 save=no")["measures"]
    assert found["precision"] == pytest.approx(2 / 3)
    assert found["recall"] == pytest.approx(1 if first.startswith('"') else 2 / 3)


@pytest.mark.parametrize(
    "text",
    [
        "# O B-LOC\nWe O O\nLyon B-LOC B-LOC\n\nNantes B-LOC O\n",
        "# id 1\nWe O B-LOC\nLyon B-LOC B-LOC\n\n# id 2\n# text = Nantes\nNantes B-LOC O\n# O O\n",
        "a B B\nb M M\nc E E\n\nd B S\ne E B\nf S E\n\nh S S\n",
    ],
)
def test_comments_a_hash_as_a_token_and_bare_bmes(evalbot, text):
    Path("t.txt").write_text(text)
    found = evalbot("predictions=t.txt columns=actual:2,predicted:3 save=no")["measures"]
    assert (found["precision"], found["recall"]) == (0.5, 0.5)


@pytest.mark.parametrize("delimiter", " \t")
@pytest.mark.parametrize("mark", ["", " -X- -X-", " -X- -X- O"])
def test_conlls_line_between_documents_is_no_token(evalbot, delimiter, mark):
    text = f"-DOCSTART-{mark}\n\nWe O B-LOC\nLyon B-LOC B-LOC\n\n-DOCSTART-{mark}\n\nAix B-LOC O\n"
    Path("t.txt").write_text(text.replace(" ", delimiter))
    found = evalbot("predictions=t.txt columns=actual:2,predicted:3 save=no")
    assert found["counts"] == {"tp": 1, "fp": 1, "fn": 1, "tn": None}


def test_a_scores_name_counts_beside_predictions_that_no_threshold_gives(evalbot):
    rows = "spam,spam,0.9\nham,ham,0.1\nspam,ham,0.6\nham,spam,0.2\n"
    Path("p.csv").write_text(f"label,pred,spam_prob\n{rows}")
    assert evalbot("predictions=p.csv positive=ham save=no")["measures"]["roc_auc"] == 1


def test_a_csv_whose_stray_marks_would_swallow_rows_is_refused(evalbot):
    Path("p.csv").write_text('text,y_true,y_pred\n"good,1,1\nbad,0,1\nfragile",0,0\nok,1,1\n')
    assert "line 2: A quote" in evalbot("predictions=p.csv", status=2)["message"]


@pytest.mark.parametrize("names", [{"plan-B", "plan-S"}, {"S", "M", "L"}, {"B", "M"}])
def test_classes_that_end_as_tags_do_are_no_tags(names):
    assert not are_tags(names)


def test_the_truth_is_offered_first_and_each_question_is_about_one_role(evalbot):
    chance, features = random.Random(1), [f"x{n}" for n in range(40)]
    rows = [
        ",".join([*(chance.choice("01") for _ in features), truth, score])
        for truth, score in [("1", "0.9"), ("1", "0.2"), ("0", "0.1"), ("0", "0.3")] * 5
    ]
    Path("p.csv").write_text("\n".join([",".join([*features, "left", "left_proba"]), *rows]))
    truth = evalbot("s predictions=p.csv", status=2)["choices"][0]
    assert truth["label"] == "left"
    score = evalbot([truth["command"]], status=2)["choices"][0]
    assert evalbot([score["command"]])["measures"]["recall"] == 0.5
    assert evalbot("s predictions=p.csv")["measures"]["recall"] == 0.5


def test_a_score_that_is_named_for_the_other_class_is_turned_or_refused(evalbot):
    Path("p.csv").write_text("label,spam_prob\nspam,0.9\nham,0.1\nspam,0.7\nham,0.2\n")
    for _ in range(2):
        assert evalbot("s predictions=p.csv positive=ham")["measures"]["recall"] == 1
    Path("q.csv").write_text("label,spam_prob\nspam,0.9\nham,0.1\nnews,0.2\n")
    assert "spam_prob" in evalbot("t predictions=q.csv positive=ham", status=2)["message"]


QUEUED = "actual,predicted\nspam,spam\nqueued,spam\nham,ham\n"


@pytest.mark.parametrize(("answer", "precision"), [(0, 1), (1, 0.5)])
def test_a_third_label_is_asked_about_once(evalbot, answer, precision):
    Path("p.csv").write_text(QUEUED)
    choices = evalbot("s predictions=p.csv positive=spam", status=2)["choices"]
    evalbot([choices[answer]["command"]])
    assert evalbot("s predictions=p.csv positive=spam")["measures"]["precision"] == precision


def test_a_suite_that_records_a_third_label_and_kept_no_classes_goes_on(evalbot, monkeypatch):
    Path("p.csv").write_text(QUEUED)
    with monkeypatch.context() as earlier:
        earlier.setattr("bot.scoring.classifying.doubt_a_third_label", lambda *_: [])
        earlier.setattr("bot.verbs.record.teaching.remember", lambda *_: None)
        evalbot("s predictions=p.csv positive=spam")
    for _ in range(2):
        assert evalbot("s predictions=p.csv positive=spam")["measures"]["precision"] == 0.5


@pytest.mark.parametrize(("role", "rr"), [("distance", 1), ("score", 0.2)])
def test_rising_scores_are_stored_and_pass_no_gate_until_explained(evalbot, role, rr):
    Path("r.txt").write_text("".join(f"q1 Q0 d{n} {n} 0.{n} x\n" for n in range(1, 6)))
    Path("q.txt").write_text("q1 0 d1 1\n")
    [warning] = evalbot("s run=r.txt judgments=q.txt")["warnings"]
    assert "columns=distance:score" in warning
    assert "upside down" in str(evalbot("gate 1 min=RR:0.1", status=1)["checks"])
    assert evalbot(f"s run=r.txt columns={role}:score")["measures"]["RR"] == pytest.approx(rr)
    assert evalbot("gate s run=r.txt min=RR:0.1")["passed"]


def test_a_run_that_is_to_stay_unjudged_is_not_asked_about_its_other_lists(evalbot):
    Path("r.jsonl").write_text('{"qid": "q", "retrieved_ids": ["a", "b"], "cited": ["a"]}\n')
    assert evalbot("s run=r.jsonl", status=2)["choices"][0]["label"] == "cited"
    assert evalbot("s run=r.jsonl judgments=none")["id"] == 1
