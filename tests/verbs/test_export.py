import csv
import gc
import gzip
import io
import json
import pickle
import tempfile
from pathlib import Path

import pytest

from bot.spool import Spool
from bot.verbs.base import download

RUN = """query,doc_id,score
=1+1,d1,3
=1+1,-d2,2
q2,"a, b",2
q2,007,1
unjudged,d1,1
"""
QRELS = """query,doc_id,grade
=1+1,-d2,2
=1+1,d9,1
q2,"a, b",1
q2,007,0
silent,d1,2
hopeless,d1,0
"""
QUERIES = 'query_id,text,category\n=1+1,sums,"heat|cold"\nq2,other,heat\n'
RAG = [
    {"query": "q1", "retrieved": ["a", 'b"c'], "relevant": ['b"c'], "tone": 0.5},
    {"query": "q2", "retrieved": ["b"], "relevant": ["c"], "tone": -1},
]
FILES = {
    "run.csv": RUN,
    "qrels.csv": QRELS,
    "queries.csv": QUERIES,
    "rag.jsonl": "\n".join(map(json.dumps, RAG)),
    "items.csv": "id,text,segment,y_true,y_pred,score,sample_weight\n"
    '-a,=SUM(A1),web,spam,spam,0.9,2\n\'=b,"x\n::y",web,ham,spam,0.6,1\n'
    "c,@z,app,spam,ham,0.4,3\nd,w,app,ham,ham,0.1,1\n",
    "margins.csv": "y_true,score\n1,2.5\n-1,0.7\n1,-0.4\n-1,-2\n1,3\n",
    "trials.csv": "id,trial,y_true,y_pred\n"
    "a,1,+x,+x\na,2,+x,y\nb,1,y,y\nb,2,y,z\nc,1,z,z\nc,2,z,z\n",
    "rounds.csv": "trial,y_true,y_pred\n1,1,1\n1,0,1\n2,1,0\n2,0,0\n",
    "repeats.csv": "id,y_true,y_pred\na,1,1\na,0,1\nb,1,0\n",
    "matrix.csv": "y_true,y_pred,count\n1,1,8\n0,1,10\n1,0,12\n0,0,70\n",
    "late.csv": "id,y_true,y_pred\na,1,1\nb,0,1\nc,,0\nd,,0\ne,1,1\n",
    "tags.csv": "sentence_id,y_true,y_pred\n1,B-PER,B-PER\n1,I-PER,O\n1,B-LOC,B-LOC\n2,O,O\n"
    "3,B-LOC,B-ORG\n3,B-LOC,B-LOC\n",
    "labels.csv": "id,segment,y_true,y_pred\na,web,bug|ui,bug\nb,web,ui,ui|docs\nc,app,docs,\n",
    "tried.csv": "id,trial,y_true,y_pred\na,1,bug|ui,bug\na,2,bug|ui,ui|x\nb,1,ui,ui\nb,2,ui,bug\n",
    "table.csv": "id,question,category,tone,wait_ms,sample_weight\n"
    '=a,-why,"x|y",0.5,10,1\nb,how,x,,30,2\nc,who,z,1,20,1\n',
    "retried.csv": "id,trial,passed\na,1,true\na,2,false\nb,1,true\nb,2,true\n",
    "named.csv": "id,acc,wer\na,1,0.2\nb,0,0.4\nc,1,0.1\n",
    "counts.csv": "id,trial,tp,fp,fn\na,1,1,2,3\na,2,2,2,2\nb,1,4,0,1\nb,2,5,1,0\n",
}


@pytest.fixture(autouse=True)
def files():
    for name, text in FILES.items():
        Path(name).write_text(text)


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.mark.parametrize(
    "words",
    [
        "run=run.csv judgments=qrels.csv",
        "run=run.csv judgments=qrels.csv k=1 level=2 measures=R@5",
        "run=rag.jsonl scores=tone:lower",
        "run=rag.jsonl scores=tone:higher judgments=none",
        "predictions=items.csv positive=spam",
        "predictions=margins.csv threshold=0",
        "predictions=trials.csv",
        "predictions=matrix.csv",
        "predictions=late.csv",
        "predictions=tags.csv",
        "predictions=labels.csv",
        "predictions=tried.csv",
        "cases=table.csv scores=tone:higher,wait_ms:lower",
        "cases=retried.csv scores=passed:higher",
        "cases=named.csv columns=value:acc,value:wer",
        "cases=counts.csv",
        "y_true=a,b,c,a y_pred=a,b,a,c",
        "tp=8 fp=10 fn=12 tn=70 measures=F2",
        "tp=8 fp=10",
        "retrieved=d1,d2,d3 relevant={d2: 2, d4: 1} total=50 k=2",
        "R N R N total relevant 5",
    ],
)
def test_an_evaluations_rows_read_back_to_the_same_numbers(evalbot, words):
    first = evalbot([f"first {words}"])
    exported = evalbot("export last")["content"]
    Path("FILE").write_text(exported, newline="")
    again = evalbot([f"elsewhere {rows(exported)[0]['read_with']}"])
    assert any(first["measures"].values())
    assert {name: again["measures"][name] for name in first["measures"]} == pytest.approx(
        first["measures"]
    )
    assert again.get("slices") == first.get("slices")
    if "FILE" in exported:
        assert again["intervals"] == first["intervals"]
        assert evalbot("export last")["content"] == exported
    cells = [cell for row in rows(exported) for name, cell in row.items() if name != "score"]
    assert not [cell for cell in cells if cell[:1] in (*"=+@-",) and cell != "-1.0"]


@pytest.mark.parametrize(
    "words",
    [
        "predictions=items.csv positive=spam",
        "predictions=margins.csv threshold=0",
        "predictions=trials.csv",
        "predictions=rounds.csv",
        "predictions=repeats.csv",
        "predictions=late.csv",
        "predictions=labels.csv",
        "predictions=tried.csv",
        "cases=table.csv scores=tone:higher,wait_ms:lower",
        "cases=counts.csv",
    ],
)
def test_an_evaluations_rows_have_its_kept_texts_and_read_back_with_them(evalbot, words):
    file = Path(words.split()[0].partition("=")[2])
    given = rows(file.read_text())
    for number, row in enumerate(given):
        row["=answer"] = f'@ "{number}"\n😀'
        row["trace_url"] = f"https://traces.example.com/{row.get('id', '')}"
    with file.open("w", newline="") as opened:
        csv.writer(opened).writerows([given[0], *(row.values() for row in given)])
    evalbot(f"first {words}")
    exported = evalbot("export 1")["content"]
    for row in rows(exported):
        assert row["trace_url"].endswith("/" + row.get("id", "").removeprefix("'"))
    assert '@ "0"\n😀' in rows(exported)[0]["'=answer"]
    Path("FILE").write_text(exported, newline="")
    evalbot([f"elsewhere {rows(exported)[0]['read_with']}"])
    assert evalbot("export 2")["content"] == exported


def test_a_kept_text_takes_no_other_columns_place(evalbot):
    Path("t.csv").write_text("question,text,id,correct\nwhy,because,a,1\n")
    evalbot("s cases=t.csv")
    [row] = rows(evalbot("export 1")["content"])
    assert (row["text"], row["text (2)"]) == ("why", "because")


def test_a_run_comes_with_its_queries_texts_and_slices(evalbot):
    evalbot("s run=run.csv judgments=qrels.csv queries=queries.csv")
    exported = evalbot("export 1")["content"]
    Path("FILE").write_text(exported, newline="")
    evalbot([f"t {rows(exported)[0]['read_with']}"])
    found = evalbot("inspect t sums")
    assert (found["query"], sorted(found["slices"])) == ("=1+1", ["cold", "heat"])


def test_only_an_exports_apostrophes_are_taken_off(evalbot):
    evalbot("s predictions=items.csv positive=spam")
    exported = evalbot("export 1")["content"]
    assert [row["id"] for row in rows(exported)] == ["'-a", "''=b", "c", "d"]
    Path("back.csv").write_text(exported, newline="")
    back = evalbot("--per-query t predictions=back.csv positive=spam")
    assert [*back["per_query"]] == ["-a", "'=b", "c", "d"]


def test_a_run_comes_with_the_judgments_that_it_was_scored_with(evalbot):
    evalbot("s retrieved=a relevant=a")
    evalbot("s run=run.csv judgments=qrels.csv")
    evalbot("grade s query=q2 document=007 grade=2")
    evalbot("s run=run.csv")
    found = {row["query_id"]: row for row in rows(evalbot("export 2")["content"])}
    assert json.loads(found["q2"]["relevant"]) == {"a, b": 1, "007": 0}
    assert json.loads(found["q2"]["retrieved"]) == ["a, b", "007"]


def test_typed_lists_come_with_the_suites_judgments(evalbot):
    evalbot("judgments s file=qrels.csv")
    evalbot("s query=silent retrieved=d0,d1")
    [row] = rows(evalbot("export last")["content"])
    assert evalbot([f"t {row['read_with']}"])["measures"]["RR"] == 0.5


def test_what_was_purged_is_refused_by_name(evalbot):
    evalbot("s run=run.csv judgments=qrels.csv date=2020-01-01")
    evalbot("s run=run.csv")
    evalbot("purge rankings --older-than 30d --yes")
    assert "#1 were purged" in evalbot.refusal("export 1")
    assert "#1 were purged" in evalbot.refusal("export s per_query=yes measures=R@3")
    assert {row["id"] for row in rows(evalbot.run("export s per_query=yes"))} == {"1", "2"}


def test_a_case_in_two_slices_has_one_row_for_each_measure(evalbot):
    evalbot("s run=run.csv judgments=qrels.csv queries=queries.csv")
    evalbot("s run=run.csv tag=new")
    found = rows(evalbot.run("export s per_query=yes measures=RR tag=new"))
    assert [*found[0]] == ["id", "at", "tag", "query", "slice", "measure", "value"]
    assert {(row["id"], row["tag"], row["measure"]) for row in found} == {("2", "new", "RR")}
    assert sorted((row["query"], row["slice"], float(row["value"])) for row in found) == [
        ("'=1+1", "cold|heat", 0.5),
        ("hopeless", "", 0),
        ("q2", "heat", 1),
        ("silent", "", 0),
    ]
    cold = rows(evalbot.run("export 1 per_query=yes slice=Cold measures=P@2"))
    assert [(row["id"], row["slice"], row["value"]) for row in cold] == [("1", "cold", "0.5")]
    assert "cold" in evalbot.refusal("export s per_query=yes slice=wet")
    assert "per_query=yes" in evalbot.refusal("export s slice=cold")


def test_items_and_tables_have_rows_too_and_a_pattern_names_their_suites(evalbot):
    evalbot("shop-a predictions=items.csv positive=spam")
    evalbot("shop-b cases=table.csv scores=tone:higher")
    evalbot("other tp=8 fp=10 fn=12")
    found = rows(evalbot.run("export shop-* per_query=yes measures=accuracy,tone"))
    assert [(row["suite"], row["value"]) for row in found] == [
        *(("shop-a", value) for value in ("1.0", "0.0", "0.0", "1.0")),
        *(("shop-b", value) for value in ("0.5", "", "1.0")),
    ]
    assert "roc_auc" in evalbot.refusal("export shop-a per_query=yes measures=roc_auc")
    assert "no cases" in evalbot.refusal("export other per_query=yes")
    for words in ("export all", "export everything as a spreadsheet"):
        assert [row["suite"] for row in rows(evalbot.run(words))] == ["other", "shop-a", "shop-b"]


def test_a_year_after_a_suite_is_no_evaluations_number(evalbot):
    evalbot("s tp=8 fp=10 fn=12 date=2020-05-01")
    evalbot("s tp=9 fp=10 fn=12")
    assert [row["tp"] for row in rows(evalbot.run("export s 2020"))] == ["8"]


def test_slack_gets_a_file_and_a_large_one_gzipped(slack, evalbot, monkeypatch):
    evalbot("s run=run.csv judgments=qrels.csv")
    assert "s-1.csv in a direct message" in slack.command("export 1").text
    monkeypatch.setattr(download, "_MOST_UNPACKED_BYTES", 10)
    assert "s-per-query.csv.gz" in slack.command("export s per_query=yes").text
    large = download.Download("export", "s.csv", "", Spool(["é,1\r\n"] * 9))
    assert gzip.decompress(large.attachment()).decode() == "é,1\r\n" * 9


def test_a_spool_is_handed_over_and_leaves_nothing_behind(tmp_path, monkeypatch):
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    received = pickle.loads(pickle.dumps(Spool(["a\r\n", "b"])))
    assert "".join(received) == "a\r\nb"
    del received
    gc.collect()
    assert not [*folder.iterdir()]


def test_a_kept_column_that_names_measures_does_not_reshape_the_rows(evalbot):
    Path("t.csv").write_text("id,accuracy,metric\na,1,acc\nb,0,acc\n")
    evalbot("s cases=t.csv columns=measure:none")
    content = evalbot("export 1")["content"]
    Path("back.csv").write_text(content)
    words = next(csv.DictReader(content.splitlines()))["read_with"].replace("FILE", "back.csv")
    assert "Kept for inspect: metric" in evalbot.run(f"copy {words}")
