"""Tables as teams keep them: each gives the right figures, or a question that leads to them."""

import json
import random
from pathlib import Path

import pytest

from bot.commands.parse import parse
from bot.commands.write import write

SAMPLES = [
    json.loads(line) for line in (Path(__file__).parent / "tables.jsonl").read_text().splitlines()
]


def answer(evalbot, words):
    return json.loads(evalbot.run(["--json", *words]).splitlines()[-1])


def outcomes(evalbot, words):
    found = answer(evalbot, words)
    if found["kind"] != "question":
        return [found]
    return [each for one in found["choices"] for each in outcomes(evalbot, [one["command"]])]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["what"][:50])
def test_a_sample_is_read_rightly(evalbot, sample):
    for name, text in sample.get("files", {}).items():
        Path(name).write_text(text)
    if "before" in sample:
        evalbot(sample["before"])
    wanted = sample.get("measures", {"hit_in_top_k": 2 / 3})
    found = [
        {name: each["measures"].get(name) for name in wanted}
        for each in outcomes(evalbot, sample["words"])
        if each["kind"] == "evaluation"
    ]
    assert pytest.approx(wanted, abs=1e-5) in found


def test_a_split_is_found_past_the_first_rows_and_asked_about_once(evalbot):
    rows = ["train,1,1", "train,0,0"] * 3000 + ["test,1,0", "test,1,1", "test,0,0"]
    Path("p.csv").write_text("\n".join(["part,y_true,y_pred", *rows]))
    question = evalbot("s predictions=p.csv", status=2)
    assert evalbot([question["choices"][0]["command"]])["measures"]["recall"] == 0.5
    assert evalbot("s predictions=p.csv")["measures"]["recall"] == 0.5


def test_thirty_features_raise_no_question(evalbot):
    chance = random.Random(1)
    names = ["weight", "model_year", "sex", *(f"x{n}" for n in range(27))]
    lines = [",".join([*names, "y_true", "y_pred"])]
    for _ in range(200):
        cells = [f"{chance.uniform(50, 99):.1f}", *(chance.randrange(3) for _ in names[1:])]
        lines.append(",".join(map(str, [*cells, chance.randrange(2), chance.randrange(2)])))
    Path("p.csv").write_text("\n".join(lines))
    assert evalbot("predictions=p.csv save=no")["items"] == 200


def test_a_rate_that_its_counts_do_not_give_is_pointed_out(evalbot):
    table = "Query\tTP\tFP\tFN\tPrecision\nQ1\t8\t2\t4\t80%\nQ2\t5\t5\t1\t60%\nTotal\t13\t7\t5\t65%"
    found = evalbot(["thesis", table])
    assert (found["suite"], found["queries"]) == ("thesis", 2)
    assert found["macro"]["recall"] == pytest.approx((8 / 12 + 5 / 6) / 2)
    assert found["micro"]["recall"] == pytest.approx(13 / 18)
    [warning] = found["warnings"]
    assert "“Q2” has 60%, where its counts give 0.5" in warning


@pytest.mark.parametrize(
    "table",
    [
        "Query,TP,FP,FN\nQ1,8,2,4\nQ2,5,5,1",
        "| Query | TP | FP | FN |\n|---|---|---|---|\n| Q1 | 8 | 2 | 4 |\n| Q2 | 5 | 5 | 1 |",
        "Kata Kunci;TP;FP;FN\nbanjir;8;2;4\npemilu;5;5;1",
        "TP\tFP\tFN\n8\t2\t4\n5\t5\t1",
    ],
)
def test_a_pasted_table_is_read_as_a_file_is_and_can_be_written_back(evalbot, table):
    Path("t.txt").write_text(table if "|" not in table else "Query,TP,FP,FN\nQ1,8,2,4\nQ2,5,5,1")
    pasted = evalbot([table, "save=no"])
    assert pasted["measures"]["precision"] == pytest.approx(0.65)
    assert pasted["measures"] == evalbot("cases=t.txt save=no")["measures"]
    request = parse(f"gate s {table} min=recall:0.5").request
    assert (request.suite, request.min) == ("s", (("recall", 0.5),))
    assert parse(write(request)).request == request


def test_a_label_that_may_mean_unknown_is_asked_about_and_remembered(evalbot):
    words = "s y_true=[1,0,unknown,1,0] y_pred=[1,0,1,0,0]"
    question = evalbot(words, status=2)
    assert evalbot([question["choices"][0]["command"]])["unlabelled"] == 1
    assert evalbot(words)["measures"]["precision"] == 1


def test_a_class_with_a_comma_in_its_name_is_one_class(evalbot):
    rows = ['"Food, drink","Food, drink"', '"Food, other",Toys', "Toys,Toys"]
    Path("p.csv").write_text("\n".join(["y_true,y_pred", *rows]))
    assert len(evalbot("predictions=p.csv save=no")["classes"]) == 3


def test_long_passages_that_were_halved_still_match_and_titles_never_do(evalbot):
    passage = " ".join(f"word{n}{'.' * (n % 9 == 0)}" for n in range(300))
    halves = [" ".join(passage.split()[at : at + 150]) for at in (150, 0)]
    row = {"user_input": "q", "retrieved_contexts": halves[:1], "reference_contexts": [passage]}
    Path("r.jsonl").write_text(json.dumps(row))
    assert evalbot("run=r.jsonl save=no")["measures"]["recall"] == 1
    assert evalbot("run=r.jsonl match=exact save=no")["measures"]["recall"] == 0
    title = "How to reset your password on "
    row |= {"retrieved_contexts": [f"{title}iOS"], "reference_contexts": [f"{title}Android"]}
    Path("r.jsonl").write_text(json.dumps(row))
    assert evalbot("run=r.jsonl save=no")["measures"]["recall"] == 0


@pytest.mark.parametrize(
    ("kind", "text", "wanted"),
    [
        ("cases", "question,points/a,4/b,5/c,3/Mean,4/Std,0.82", {"points": 4}),
        ("cases", "Query,TP,FP,FN/Overall,9,5,3/a,8,2,2/b,1,3,1", {"recall": 0.65}),
        ("cases", "Query,TP,FP,FN/a,8,2,2/Subtotal,8,2,2/mean,1,3,1/b,1,1,4", {"recall": 0.5}),
        ("cases", "Query,TP,id,FP,FN/,8,,2,2/,1,,3,1", {"recall": 0.65}),
        (
            "run",
            "Query,Retrieved,Relevant,Relevant retrieved/a,10,10,8/b,4,2,1",
            {"recall": 0.65, "precision": 0.525},
        ),
        ("run", "query,expected,retrieved/a,d1 & d2,d1;d2/b,d3,d3;d4", {"recall": 1}),
        (
            "predictions",
            "sentence_id,gold,pred/1,[CLS],[CLS]/1,B-LOC,B-LOC/1,I-LOC,O",
            {"recall": 0},
        ),
        (
            "predictions",
            "doc_id,sentence_id,gold,pred/1,1,I-LOC,I-LOC/2,1,I-LOC,O",
            {"recall": 0.5},
        ),
        ("predictions", "actual,predicted/bug ui,ui bug/bug,bug/ui,bug ui", {"precision": 5 / 6}),
        ("cases", "threshold,TP,FP,FN/0.1,10,8,0/0.5,8,2,2", None),
        ("cases", "model,TP,FP,FN/forest,10,8,0/bayes,8,2,2", None),
        ("cases", "epoch,precision,recall/1,0.2,0.1/2,0.6,0.5", None),
        ("predictions", "actual,predicted/1,1/0,0/not reviewed,1", None),
    ],
)
def test_other_shapes_are_read_rightly_or_asked_about(evalbot, kind, text, wanted):
    Path("t.csv").write_text(text.replace("/", "\n"))
    found = answer(evalbot, [f"{kind}=t.csv", "save=no"])
    if wanted is None:
        assert found["kind"] == "question"
    else:
        assert {name: found["measures"][name] for name in wanted} == pytest.approx(wanted)


@pytest.mark.parametrize("first", ["s run=first.jsonl", "judgments s file=judged.jsonl"])
def test_a_suite_keeps_the_whole_of_a_long_passage_for_later_runs(evalbot, first):
    passage = " ".join(f"word{n}{'.' * (n % 9 == 0)}" for n in range(400))
    judged = {"user_input": "q", "reference_contexts": [passage]}
    Path("judged.jsonl").write_text(json.dumps(judged))
    Path("first.jsonl").write_text(json.dumps(judged | {"retrieved_contexts": [passage]}))
    evalbot(first)
    its_end = " ".join(passage.split()[300:])
    Path("next.jsonl").write_text(json.dumps({"user_input": "q", "retrieved_contexts": [its_end]}))
    assert evalbot("s run=next.jsonl")["measures"]["recall"] == 1


def test_a_tag_never_gets_the_rows_that_were_chosen_for_another_system(evalbot):
    rows = [
        f"{n},{model},{n % 2},{guess}" for model, guess in (("a", 1), ("b", 0)) for n in range(8)
    ]
    Path("p.csv").write_text("\n".join(["id,model,y_true,y_pred", *rows]))
    evalbot("s predictions=p.csv only=model:a")
    assert evalbot("s predictions=p.csv tag=b", status=2)["kind"] == "question"
    assert evalbot("s predictions=p.csv tag=pr-1")["measures"]["recall"] == 1


def test_scores_that_rise_down_a_table_are_asked_about(evalbot):
    Path("qrels.csv").write_text("query,doc_id\nq1,a\nq2,c")
    Path("run.csv").write_text(
        "query,doc_id,score\nq1,a,0.1\nq1,b,0.7\nq2,c,0.2\nq2,d,0.9\nq2,e,1\nq2,f,2"
    )
    distances, _ = evalbot("s run=run.csv judgments=qrels.csv", status=2)["choices"]
    assert evalbot([distances["command"]])["measures"]["RR"] == 1
    assert evalbot("s run=run.csv")["measures"]["RR"] == 1


def test_scores_alone_that_favour_the_other_class_are_asked_about(evalbot):
    rows = [*["1,0.1"] * 9, "1,0.8", *["0,0.9"] * 8, "0,0.2", "0,0.3"]
    Path("p.csv").write_text("\n".join(["y_true,score", *rows]))
    others, its_own = evalbot("s predictions=p.csv", status=2)["choices"]
    assert evalbot([others["command"]])["measures"]["recall"] == 8 / 10
    assert evalbot([its_own["command"]])["measures"]["recall"] == 1 / 10


def test_a_score_is_named_as_its_file_names_it(evalbot):
    Path("t.csv").write_text("id,Word Overlap,judge/v1/score,acc,other\na,1,2,1,5\nb,0,4,1,6\n")
    named = 'scores="Word Overlap:higher,judge/v1/score:higher,acc:higher"'
    assert evalbot(f"s cases=t.csv {named}")["measures"] == {
        "Word_Overlap": 0.5,
        "judge_v1_score": 3,
        "accuracy": 1,
    }
