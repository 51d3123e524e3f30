import gzip
import io
import json
import zipfile
from pathlib import Path

import polars as pl
import pytest
import pytrec_eval
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

RUN = "q1 Q0 007 1 2.5 t\nq1 Q0 b 2 1.25 t\nq2 Q0 c 1 9 t\nq2 Q0 d 2 8 t\n"
QRELS = "q1 0 b 1\nq1 0 x 1\nq2 0 c 1\n"
ROWS = [("q1", "007", 2.5), ("q1", "b", 1.25), ("q2", "c", 9), ("q2", "d", 8)]
BY_HAND = {"precision": 0.5, "recall": 0.75, "AP": 0.625, "RR": 0.75}


def workbook(rows, at=(0, 0)):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet("Notes").write(0, 0, "nothing here")
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(at[0] + number, at[1], row)
    return content.getvalue()


def parquet(**columns):
    pl.DataFrame(columns).write_parquet(content := io.BytesIO())
    return content.getvalue()


def command(**files):
    for name, content in files.items():
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [f"{name}={name}" for name in files]


def scores(evalbot, **files):
    measures = evalbot([*command(**files), "save=no"])["measures"]
    return {name: measures[name] for name in BY_HAND}


RUNS = {
    "trec": RUN,
    "untidy": "\ufeff# a comment\r\nq2\tQ0  d 0 8 t more\r\n\r\n"
    " q1 Q0 b 0 1.25 t\r\nq2 Q0 c 0 9 t\r\nq1 Q0 007 0 2.5 t",
    "msmarco": "q1\tb\t2\nq1\t007\t1\nq2\tc\t1\nq2\td\t2\n",
    "quepid": "Snapshot Name,Query Text,Doc ID,Doc Position\n"
    "s,q1,007,1\ns,q1,b,2\ns,q3,,\ns,q2,c,1\ns,q2,d,2\n",
    "spreadsheet": "\ufeffMy run;;\r\n;;\r\nQuery;Doc ID;Score\r\n"
    "q1;007;2,5\r\nq1;b;1,25\r\n;;\r\nq2;c;9\r\nq2;d;8\r\n",
    "distances": "query,doc,distance\nq1,007,0.1\nq1,b,0.2\nq2,d,0.9\nq2,c,0.3\n",
    "headerless csv": "q1,007,1\nq1,b,2\nq2,c,1\nq2,d,2\n",
    "trec through a spreadsheet": RUN.replace(" ", ";").replace(".", ","),
    "grouped": "query,doc,score\nq1,007,1 000.5\nq1,b,９９９\nq2,c,2\nq2,d,1\n",
    "json": '{"q1": {"b": 1.25, "007": 2.5}, "q2": {"c": 9, "d": 8}}',
    "json lists": '{"q1": ["007", "b"], "q2": ["c", "d"]}',
    "json rows": "\n".join(json.dumps({"qid": q, "docid": d, "score": s}) for q, d, s in ROWS),
    "xlsx": workbook([("Title",), (), ("query", "doc_id", "score"), *ROWS], at=(2, 1)),
    "parquet": parquet(
        query_id=["q1", "q1", "q2", "q2"], doc_id=["007", "b", "c", "d"], rank=[1, 2, 1, 2]
    ),
}
JUDGMENTS = {
    "beir": "query-id\tcorpus-id\tscore\nq1\tb\t1\nq1\tx\t1\nq2\tc\t1\n",
    "quepid": "query,docid,rating\nq1,b,1.0\nq1,x,1.5\nq1,007,\nq9\nq2,c,3.0\nq2,d,0.5\n",
    "json": '{"q1": {"b": 1, "x": 2, "007": -1}, "q2": {"c": 1}}',
    "json lists": '{"q1": ["b", "x"], "q2": ["c"]}',
    "repeated": QRELS + QRELS,
}
BOTH = {
    "ragas": '{"user_input": "q1", "retrieved_context_ids": [7, "2"],'
    '"reference_context_ids": [2, 3]}\n\n'
    '{"user_input": "q2", "retrieved_context_ids": ["c", "d"],'
    '"reference_context_ids": ["c"], "x": {}}',
    "llamaindex": '[{"query": 1, "retrieved_ids": ["a", "b"], "expected_ids": ["b", "x"]},'
    '{"query": 2, "retrieved_ids": ["c", "d"], "expected_ids": ["c"]}]',
    "pandas": ",query,retrieved,relevant\n0,q1,\"['a', 'b']\",['b' 'x']\n1,q2,\"c,d\",c\n",
    "parquet": parquet(
        query=["q1", "q2"], retrieved=[[1, 2], [3, 4]], relevant=[["2", "9"], ["3"]]
    ),
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("name", RUNS)
def test_runs(evalbot, name, packed):
    content = RUNS[name] if isinstance(RUNS[name], bytes) else RUNS[name].encode()
    assert (
        scores(evalbot, run=gzip.compress(content) if packed else content, judgments=QRELS)
        == BY_HAND
    )


@pytest.mark.parametrize("name", JUDGMENTS)
def test_judgments(evalbot, name):
    assert scores(evalbot, run=RUN, judgments=JUDGMENTS[name]) == BY_HAND


@pytest.mark.parametrize("name", BOTH)
def test_a_query_on_each_row(evalbot, name):
    assert scores(evalbot, run=BOTH[name]) == BY_HAND


def test_standard_input(evalbot):
    found = evalbot(["run=-", *command(judgments=QRELS)], stdin=gzip.compress(RUN.encode()))
    assert found["measures"]["AP"] == BY_HAND["AP"]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"run": RUN + "q2 Q0 e 3 NaN t\n"}, "run, line 5: The score “NaN” is not a number"),
        ({"run": RUN + "q2 Q0 red shoes 3 1 t\n"}, "line 5: The rank “shoes”"),
        ({"run": RUN + "q2 Q0 e\n"}, "line 5: It has 3 columns"),
        ({"run": RUN + "q2 Q0 1.23457E+18 3 1 t\n"}, "line 5: The ID “1.23457E+18” was damaged"),
        (
            {"run": workbook([("qid", "docid", "rank"), (1, 1234567890123456789, 1)])},
            "line 2: The ID",
        ),
        ({"run": 'qid,docid,score\n"a\nb",x,1\nq,y,high\n'}, "line 2: The ID"),
        ({"run": "qid,docid,score\nq1,a,1\nq1,a,b,1\n"}, "line 3: It has 4 cells"),
        ({"run": 'qid,docid,score\nq1,a,"1,234"\n'}, "decimals or thousands"),
        ({"run": 'qid,docid,score\nq1,"a,1\n'}, "line 2: A quote"),
        ({"run": '{"q1": {"a": NaN}}'}, "is not a number"),
        ({"run": '{"q1": ["a"],\n "q2": ["b"}'}, "line 2: This is not valid JSON"),
        ({"run": '```json\n{"q1": ["a"]}\n```'}, "line 1: JSON has no comments or code fences"),
        ({"run": '{"q1": ["a"], "q1": ["b"]}'}, "comes twice"),
        ({"run": RUN.encode("utf-16")}, "not UTF-8"),
        ({"run": (RUN + "q2 Q0 café 3 1 t\n").encode("cp1252")}, "line 5: This is not UTF-8"),
        ({"run": gzip.compress(RUN.encode())[:-9]}, "cut short"),
        ({"run": RUNS["xlsx"][:900]}, "damaged"),
        ({"run": RUNS["parquet"][:99]}, "damaged"),
        ({"run": ""}, "empty"),
        ({"judgments": "qid,docid,score\nq1,b,inf\n"}, "line 2: A grade is infinite"),
        ({"run": RUN.replace("q", "topic")}, "No query of the run is judged"),
        ({"judgments": QRELS + "q1 0 b 2\n"}, "judgments, line 4: “b” has two grades"),
        ({"judgments": '{"q1": {"b": 1, "b": 0}}'}, "two grades"),
        ({"run": QRELS, "judgments": RUN}, "wrong way round"),
        ({"run": JUDGMENTS["quepid"]}, "wrong way round"),
        ({"run": JUDGMENTS["beir"]}, "wrong way round"),
        ({"judgments": "".join(f"q1\td{n}\t{n}\n" for n in range(1, 50))}, "wrong way round"),
    ],
)
def test_a_refusal_names_the_cause_and_stores_nothing(evalbot, files, said):
    assert said in evalbot.refusal(command(**{"run": RUN, "judgments": QRELS} | files))
    assert evalbot("suites")["total"] == 0


def _swelling_workbook():
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 2_000_000)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        b"\n" * 1_000_001,
        gzip.compress(RUN.encode() * 100_000),
        _swelling_workbook(),
        workbook([("far",)], at=(1_000_000, 16_000)),
        parquet(qid=["q" * 1000] * 2000, docid=["d"] * 2000, rank=[1] * 2000),
    ],
    ids=["plain", "gzip", "xlsx", "sparse xlsx", "parquet"],
)
def test_the_limit_is_on_what_a_file_unpacks_to(evalbot, monkeypatch, content):
    monkeypatch.setenv("EVALBOT_MAX_FILE_BYTES", "1000000")
    assert "over the limit" in evalbot.refusal(command(run=content, judgments=QRELS))


def test_the_conventions_of_trec_eval_and_their_warnings(evalbot):
    run = "q1 Q0 a 1 1 t\nq1 Q0 b 2 1 t\nq1 Q0 c 3 1 t\nq1 Q0 a 4 0 t\n"
    run += "q2 Q0 a 1 1.00000002 t\nq2 Q0 b 2 1.00000001 t\nq5 Q0 a 1 1 t\nq4 Q0 a 1 1 t\n"
    found = evalbot(
        ["--per-query", *command(run=run, judgments="q1 0 a 1\nq2 0 a 1\nq3 0 a 1\nq4 0 a 0\n")]
    )
    assert {query: each["RR"] for query, each in found["per_query"].items()} == {
        "q1": 1 / 3,
        "q2": 1,
        "q3": 0,
        "q4": 0,
    }
    assert found["measures"]["RR"] == pytest.approx(1 / 3)
    missing, nothing_relevant, unjudged, repeated, tied = found["warnings"]
    assert (missing[-3:], nothing_relevant[-3:], unjudged[-3:]) == ("q3.", "q4.", "q5.")
    assert ("1 repeated" in repeated, "up to 0.1667" in tied) == (True, True)


def test_scores_that_look_like_ranks_are_warned_of(evalbot):
    found = evalbot(
        command(run='{"q1": {"b": 1, "y": 2}, "q2": {"c": 1, "z": 2}}', judgments=QRELS)
    )
    assert "rise down the file" in found["warnings"][0]


documents = st.sampled_from(["a", "B", "é", "ab", "10", "9", "検"])


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(
        st.sampled_from("pqrs"),
        st.dictionaries(documents, st.integers(-2, 2), min_size=1),
        min_size=1,
    ),
    st.dictionaries(documents, st.integers(0, 2), min_size=1),
    st.none() | st.randoms(),
)
def test_any_order_of_lines_and_any_cut_into_blocks_equals_pytrec_eval(
    evalbot, monkeypatch, run, grades, random
):
    monkeypatch.setattr("bot.files.trec._BLOCK_BYTES", 30)
    monkeypatch.setattr("bot.files.ranker._SLICE_ROWS", 3)
    lines = [
        f"{query} Q0 {name} 0 {score} t\n" for query in run for name, score in run[query].items()
    ]
    if random:
        random.shuffle(lines)
    qrels = dict.fromkeys(run, grades)
    found = evalbot(
        ["--per-query", "save=no", *command(run="".join(lines), judgments=json.dumps(qrels))]
    )
    expected = pytrec_eval.RelevanceEvaluator(qrels, {"map", "ndcg_cut_10"}).evaluate(run)
    for query, each in found["per_query"].items():
        assert (each["AP"], each["nDCG@10"]) == pytest.approx(
            (expected[query]["map"], expected[query]["ndcg_cut_10"])
        )
