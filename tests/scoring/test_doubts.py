"""Input that would give a wrong number is mended or asked about. A warning would not be read."""

from pathlib import Path

RUN = "query,doc_id,score\nq1,a,3\nq1,b,2\nq2,c,3\nq2,d,1\n"


def test_grades_between_0_and_1_are_asked_about_once(evalbot):
    Path("r.csv").write_text(RUN)
    Path("j.csv").write_text("query,doc_id,grade\nq1,a,0.9\nq1,b,0.2\nq2,d,0.7\n")
    half, any_grade, whole = evalbot("s run=r.csv judgments=j.csv", status=2)["choices"]
    assert [each["label"] for each in (any_grade, whole)] == ["From 0.2 up", "From 1 up"]
    assert evalbot([half["command"]])["measures"]["precision"] == 2 / 4
    assert evalbot("s run=r.csv judgments=j.csv")["measures"]["precision"] == 2 / 4


def test_the_usual_level_is_an_answer_too(evalbot):
    Path("r.csv").write_text(RUN)
    Path("j.csv").write_text("query,doc_id,grade\nq1,a,1\nq1,b,0.5\nq2,d,1\n")
    *_, whole = evalbot("s run=r.csv judgments=j.csv", status=2)["choices"]
    evalbot([whole["command"]])
    assert evalbot("s run=r.csv judgments=j.csv")["measures"]["precision"] == 2 / 4


def test_no_gate_passes_where_nothing_is_relevant(evalbot):
    Path("r.csv").write_text(RUN)
    Path("j.csv").write_text("query,doc_id,grade\nq1,a,0\nq2,d,0\n")
    evalbot("s run=r.csv judgments=j.csv")
    gate = evalbot("gate s run=r.csv tag=pr-1", status=1)
    assert gate["reasons"] == ["No document is relevant, so it can't be checked."]


def test_accents_match_however_they_are_encoded(evalbot):
    Path("r.csv").write_text("query,doc_id,score\nq1,cafe\u0301.md,3\nthe\u0301,b,2\n")
    Path("j.csv").write_text("query,doc_id,grade\nq1,caf\u00e9.md,1\nth\u00e9,b,1\n")
    assert evalbot("s run=r.csv judgments=j.csv")["measures"]["recall"] == 1
    Path("r.csv").write_text("query,doc_id,score\nq1,cafe\u0301.md,3\nth\u00e9,b,2\n")
    assert evalbot("s run=r.csv")["measures"]["recall"] == 1
    Path("r.csv").write_text("query,doc_id,score\nq1,caf\u00e9.md,3\nthe\u0301,b,2\n")
    assert evalbot("s run=r.csv")["measures"]["recall"] == 1


def test_true_labels_that_differ_only_in_case_are_one_class(evalbot):
    Path("p.csv").write_text("y_true,y_pred\nSpam,spam\nspam,spam\nham,ham\nHam,ham\nspam,ham\n")
    counts = {"tp": 2, "fp": 0, "fn": 1, "tn": 2}
    assert evalbot("a predictions=p.csv positive=spam")["counts"] == counts
    assert evalbot("b predictions=p.csv positive=Spam")["counts"] == counts
    assert evalbot("c predictions=p.csv positive=spam match=exact")["counts"]["tp"] == 1
