"""A table of cases is read or asked about, and a dropped file is known by its evidence."""

from pathlib import Path

import pytest

from bot.commands.inputs import File
from bot.files.hints import Hints
from bot.files.reader import Reader


def write(text):
    Path("t.csv").write_text(text.replace("|", "\n"))


def choose(evalbot, question, label):
    [command] = [each["command"] for each in question["choices"] if each["label"] == label]
    return evalbot([command])


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("idx,temperature,correct|0,0,1|1,0,0", {"correct": 0.5}),
        ("id,metric,value|a,bleu,0.2|a,bleu,0.4|a,tone,1|b,bleu,0.7", {"bleu": 0.5, "tone": 1}),
        ("id,metric,value|a,bleu,0.2|b,BLEU,0.4", {"bleu": 0.3}),
        ("Metric,Value|Precision,0.6|Recall,0.3", {"precision": 0.6, "recall": 0.3}),
        ("map\t1\t0.5|map\t2\t0.1|runid\tall\tmine|map\tall\t0.3", {"AP": 0.3}),
        ("id,a.score,b.score|x,1,0|y,0,0", {"a_score": 0.5, "b_score": 0}),
        ("id,correct|a,1|b,ERROR|c,timeout|d,#N/A|e,0", {"correct": 0.5}),
        ("run_id,correct|r,1|r,0|r,0|r,0", {"correct": 0.25}),
        ("id,question,correct|1,a,1|1,a,1|1,a,1|2,b,0", {"correct": 0.5}),
        ("id,question,correct|1,a,1|1,b,1|1,c,1|2,d,0", {"correct": 0.75}),
        ("set,category,id,text,correct|s,x,1,a,1|s,x,2,b,1|s,y,1,c,0|s,y,2,d,1", {"correct": 0.75}),
    ],
)
def test_a_table_with_one_reading_is_read(evalbot, text, wanted):
    write(text)
    assert evalbot("cases=t.csv save=no")["measures"] == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("text", "label", "wanted"),
    [
        ("id,correct,pages|a,1,30|b,0,10", "correct", {"correct": 0.5}),
        ("session_id,correct|s,1|s,1|s,1|t,0", "Each row is a case", {"correct": 0.75}),
        ("session_id,correct|s,1|s,1|s,1|t,0", "Each session_id is a case", {"correct": 0.5}),
        ("id,verdict,time|a,C,1|b,I,2|c,C,3|d,C,2", "C = 1, I = 0", {"verdict": 0.75, "time": 2}),
        ("id,passed|a,yes|b,no|c,partly|d,yes", "partly = 0.5", {"passed": 0.625}),
        (
            "id,name,value|a,x1,1|a,x2,0|b,x1,0|b,x2,0",
            "Each name is a measure",
            {"x1": 0.5, "x2": 0},
        ),
        (
            "metric,ours,theirs|precision,0.5,0.1|recall,1,0",
            "ours",
            {"precision": 0.5, "recall": 1},
        ),
    ],
)
def test_a_table_with_several_is_asked_about_once(evalbot, text, label, wanted):
    write(text)
    question = evalbot("s cases=t.csv", status=2)
    assert choose(evalbot, question, label)["measures"] == pytest.approx(wanted)
    assert evalbot("s cases=t.csv")["measures"] == pytest.approx(wanted)


def test_an_odd_cell_is_named(evalbot):
    write("id,correct|a,1|b,timeout|c,0")
    assert "“timeout”" in " ".join(evalbot("cases=t.csv save=no")["warnings"])


@pytest.mark.parametrize("words", ["s cases=t.csv", "s cases=t.csv tag=a", "s run=t.csv"])
def test_a_suite_that_holds_cases_is_not_asked_which_are_scores(evalbot, words):
    write("question,tone|a,1|b,0")
    evalbot(words)
    write("question,tone,wit|a,1,1|b,0,1")
    assert evalbot(words)["measures"] == {"tone": 0.5, "wit": 1}


def test_cases_that_share_an_id_stay_apart_on_later_nights(evalbot):
    write("id,question,correct|1,a,1|1,b,1|1,c,1|2,d,0")
    assert [evalbot("s cases=t.csv")["measures"]["correct"] for _ in range(2)] == [0.75, 0.75]


@pytest.mark.parametrize(
    "table", ["id,faithfulness\na,1\nb,0", "user_input,answer,faithfulness\na,x,1\nb,y,0"]
)
def test_a_pasted_table_knows_a_files_names(evalbot, table):
    assert evalbot([table, "save=no"])["measures"] == {"faithfulness": 0.5}


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("question,answer,faithfulness|how so,like so,1|why not,just so,0.5", "cases"),
        ("id,input,passed|1,how so,true|2,why not,false", "cases"),
        ("id,prompt,verdict|1,how so,C|2,why not,I", "cases"),
        ("question,points|how so,4|why not,3", "cases queries"),
        ("question,expected,score|a,x,1|b,y,0", "cases judgments"),
        ("question,contexts,faithfulness|a,d1;d2,1|b,d3;d4,0.5", "cases run"),
        ("qid,query|1,how so|2,why not", "queries"),
        ("1\thow so|2\twhy not", "queries documents cases"),
        ('{"1": "how so", "2": "why not"}', "queries documents cases"),
        ("doc_id,title,text|d1,Tea,all about tea|d2,Jam,all about jam", "documents"),
        ("query-id,corpus-id,score|a,x,1|a,y,1|b,z,2", "judgments"),
        ("query,doc_id,score|a,x,0.9|a,y,0.1", "run"),
        ("query,relevant_docs|a,x;y|b,z", "judgments"),
        ("query,expected_doc_id|a,x|b,z", "judgments"),
        ("query,retrieved_docs|a,x;y|b,z", "run"),
        ("query,doc_id|a,x|a,y", "run judgments cases"),
        ("1 0 12 1|1 0 40 1|2 0 7 1|2 0 9 1", "judgments"),
        ("age,y_true,y_pred|30,1,1|41,0,1|52,0,0", "predictions"),
        ("label,p_spam|spam,0.9|ham,0.1|ham,0.3", "predictions"),
        ("links,rechts|a,b|a,c", "run judgments predictions cases"),
    ],
)
def test_a_dropped_file_is_each_kind_that_it_has_evidence_of(evalbot, text, kinds):
    write(text)
    assert Reader(10**6).kinds(File("t.csv", "t.csv"), Hints()) == kinds.split()


@pytest.mark.parametrize("beside", ["trace_url", "app_url", "judge_reason", "judge_model"])
@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("question,retrieved,relevant,@|a,x;y,x,p|b,z;w,v,q", "run"),
        ("question,retrieved,relevant,faithfulness,@|a,x;y,x,0.5,p|b,z;w,v,1,q", "cases run"),
        ("question,expected,predicted,@|a,x,x,p|b,x,y,q|c,y,y,r", "predictions"),
        ("query,doc_id,@|a,x,p|a,y,q", "run judgments cases"),
    ],
)
def test_a_trace_or_a_judges_words_do_not_change_a_files_kind(text, kinds, beside):
    write(text.replace("@", beside))
    assert Reader(10**6).kinds(File("t.csv", "t.csv"), Hints()) == kinds.split()


def test_an_answer_names_no_case_since_a_worse_one_would_be_another_case(evalbot):
    for answer, score in (("yes it is", 1), ("no idea", 0)):
        write(f"answer,faithfulness|in May,1|{answer},{score}|by train,1")
        evalbot("s cases=t.csv")
    assert [each["query"] for each in evalbot("compare 1 2")["losers"]] == ["2"]


def test_a_suite_that_holds_cases_expects_more(evalbot):
    write("question,expected,score|a,x,1|b,y,0")
    assert Reader(10**6).kinds(File("t.csv", "t.csv"), Hints(case_scores=("score",))) == ["cases"]
