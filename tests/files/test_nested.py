"""Reports in nested JSON, zips of it, and XML. Every expected value is worked out by hand."""

import json
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
import zstandard

from bot.commands.inputs import File, FileKind
from bot.files import regular_json
from bot.files.hints import Hints
from bot.files.reader import Reader


def cases(*scores, name="grade_of_tone"):
    return [{"id": f"c{n}", name: score} for n, score in enumerate(scores)]


def write(content, name="r.json"):
    Path(name).write_text(json.dumps(content))


def write_lines(records, name="r.jsonl"):
    Path(name).write_text("".join(f"{json.dumps(each)}\n" for each in records))


def test_the_list_that_holds_the_score_is_the_rows_and_no_other_branch_is_read(evalbot):
    settings = {"results": ["a prompt", {"raw": "another"}], "run_id": "x", "tone": 9}
    totals = [{"metrics": {"tone": 2}}, {"metrics": {"tone": 3}}]
    write({"config": settings, "out": {"totals": totals, "rows": cases(1, 0, 1, 1, name="tone")}})
    found = evalbot("s cases=r.json scores=tone:higher")
    assert (found["measures"], found["queries"]) == ({"tone": 0.75}, 4)
    assert evalbot("s cases=r.json")["measures"] == {"tone": 0.75}
    assert Reader(10**6).kinds(File("r.json", "r.json"), Hints())[0] is FileKind.CASES
    said = evalbot.refusal("cases=r.json scores=tune:higher")
    assert "“tune”: out.rows has tone; out.totals has metrics.tone" in said


def test_of_two_lists_one_is_chosen_once_though_the_header_changes(evalbot):
    report = {"dev": cases(1, 1, name="score"), "test": cases(1, 0, 0, 0, name="score")}
    write(report)
    test, dev = evalbot("s cases=r.json", status=2)["choices"]
    assert (test["label"], dev["label"]) == ("test: 4 rows", "dev: 2 rows")
    assert evalbot([test["command"]])["measures"] == {"score": 0.25}
    report["test"][3]["error"] = "late"
    write(report)
    assert evalbot("s cases=r.json")["measures"] == {"score": 0.25}
    assert "nowhere" in evalbot.refusal("s cases=r.json columns=rows:nowhere")


def test_ids_that_are_spelt_as_measures_name_cases(evalbot):
    write({"rows": [{"id": f"r{n}", "score": n % 2} for n in range(1, 5)]})
    assert evalbot("cases=r.json save=no")["measures"] == {"score": 0.5}


def test_a_column_named_by_the_end_of_its_path_is_remembered(evalbot):
    rows = [{"id": n, "vars": {"q": "ab"[n % 2]}, "score": n // 3} for n in range(4)]
    write({"version": 1, "rows": rows})
    assert evalbot("s cases=r.json scores=score:higher columns=item:q")["queries"] == 2
    write({"version": 1, "rows": [each | {"note": "new"} for each in rows]})
    assert evalbot("s cases=r.json")["queries"] == 2


def test_each_named_score_is_a_column_wherever_it_stands_in_its_list(evalbot):
    tone, wit = {"name": "Kind tone", "score": 1}, {"name": {"name": "wit"}, "mean": 0.2}
    lists = [[tone, wit], [wit, tone | {"score": 0.5}], [wit]]
    write({"tests": cases(*lists, name="metrics")})
    found = evalbot("cases=r.json scores=Kind_tone:higher,wit:higher save=no")["measures"]
    assert found == pytest.approx({"Kind_tone": 0.75, "wit": 0.2})
    assert "tests.metrics.Kind tone" in evalbot.refusal("cases=r.json scores=tune:higher")
    write({"tests": cases([tone, tone | {"score": 0}], [tone], name="metrics")})
    assert "several values" in evalbot.refusal("cases=r.json scores=Kind_tone:higher")


def test_a_score_within_a_list_within_each_record_makes_that_list_the_rows(evalbot):
    inner = cases(1, 0, 0, 0, name="tone")
    write([{"title": "a", "tests": inner[:1]}, {"title": "b", "tests": inner[1:]}])
    found = evalbot("cases=r.json scores=tone:higher save=no")
    assert (found["measures"], found["queries"]) == ({"tone": 0.25}, 4)


@pytest.mark.parametrize(
    "report",
    [
        {"a": {"score": 1, "cost": 2}, "b": {"score": 0, "cost": 4}, "total": 1},
        {"score": 1, "tasks": {"a": {"score": 1, "cost": 2}, "b": {"score": 0, "cost": 4}}},
        {"score": {"0": 1, "1": 0}, "cost": {"0": 2, "1": 4}},
        {"score": [1, 0], "cost": [2, 4]},
    ],
)
def test_cases_may_be_the_keys_of_an_object_or_stand_in_columns(evalbot, report):
    write(report)
    found = evalbot("cases=r.json scores=score:higher,cost:lower save=no")
    assert (found["measures"], found["queries"]) == ({"score": 0.5, "cost": 3}, 2)


def test_a_case_with_events_and_no_score_is_blank(evalbot):
    events = [{"sample_id": name, "type": "sampling"} for name in "abc"]
    events += [{"sample_id": n, "type": "match", "data": {"correct": n == "a"}} for n in "ab"]
    write_lines([{"spec": {"name": "riddles"}}, *events])
    found = evalbot("cases=r.jsonl scores=correct:higher save=no")
    assert (found["measures"], found["queries"]) == ({"correct": 0.5}, 3)


def test_a_run_under_one_of_several_splits_is_asked_about(evalbot):
    splits = {"dev": {"q": {"a": 2, "b": 1}}, "test": {"q": {"a": 1, "b": 2}}}
    write({"meta": {"model_name": "mini", "revision": "1"}, "default": splits})
    Path("qrels").write_text("q 0 a 1\n")
    _, test = evalbot("s run=r.json judgments=qrels", status=2)["choices"]
    assert evalbot([test["command"]])["measures"]["RR"] == 0.5
    assert evalbot("s run=r.json")["measures"]["RR"] == 0.5


def test_labels_in_lists_of_one_are_never_compared_with_themselves(evalbot):
    def marks(*labels):
        return [{"result": [{"type": "choices", "value": {"choices": [each]}}]} for each in labels]

    pairs = ["aa", "ab", "bb", "bb"]
    write([{"annotations": marks(true), "predictions": marks(said)} for true, said in pairs])
    first = evalbot("predictions=r.json positive=a save=no", status=2)["choices"][0]
    assert evalbot([first["command"]])["measures"]["recall"] == 0.5
    words = "predictions=r.json columns=actual:annotations.result.value.choices,predicted:"
    assert "itself" in evalbot.refusal(f"{words}annotations.result.value.choices")
    write([{"annotations": marks(*pair), "predictions": marks("a")} for pair in pairs])
    assert "several values" in evalbot.refusal(f"{words}predictions.result.value.choices")


def zstandard_zip(members):
    body = index = b""
    for name, text in members.items():
        packed = zstandard.compress(text)
        sizes = (zlib.crc32(text), len(packed), len(text), len(name), 0)
        common = struct.pack("<5H3L2H", 20, 0, 93, 0, 0, *sizes)
        place = struct.pack("<3H2L", 0, 0, 0, 0, len(body))
        index += b"PK\1\2\x14\0" + common + place + name.encode()
        body += b"PK\3\4" + common + name.encode() + packed
    ending = struct.pack("<4H2LH", 0, 0, len(members), len(members), len(index), len(body), 0)
    return body + index + b"PK\5\6" + ending


def test_a_zip_is_read_as_one_report_whatever_packed_it(evalbot):
    samples = cases({"tone": {"value": 1}}, {"tone": {"value": 0}}, name="scores")
    parts = {"header.json": {"version": 2}, "summaries.json": samples}
    parts |= {f"samples/{each['id']}.json": each for each in samples}
    members = {name: json.dumps(part).encode() for name, part in parts.items()}
    with zipfile.ZipFile("plain.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    Path("log.eval").write_bytes(packed := zstandard_zip(members))
    for name in ("plain.zip", "log.eval"):
        assert evalbot(f"cases={name} scores=tone:higher save=no")["measures"] == {"tone": 0.5}
    Path("log.eval").write_bytes(packed.replace(b'"version', b'"VERSION'))
    assert "damaged" in evalbot.refusal("cases=log.eval")
    Path("log.eval").write_bytes(zstandard_zip({"notes.txt": b"none"}))
    assert "zip" in evalbot.refusal("cases=log.eval")


def test_junit_is_read_and_other_xml_is_refused_by_name(evalbot):
    outcomes = ["", "", "", "<failure/>", "<error/>", "<skipped/>"]
    tests = "".join(f'<testcase name="t{n}">{each}</testcase>' for n, each in enumerate(outcomes))
    Path("r").write_text(f"<testsuite>{tests}</testsuite>")
    assert evalbot("cases=r save=no")["measures"] == {"passed": 0.6}
    for text in ('<?xml version="1.0"?><rows/>', "<testsuite><testcase>"):
        Path("r").write_text(text)
        assert "XML" in evalbot.refusal("cases=r")


QUERIES = [f"q:{n}" for n in range(4000)]
LAST_RECORDS = [
    '{"qid": "last", "hits": [{"id": "a", "score": 2.5}]}',
    '{"qid": "last", "hits": []}',
    '{"qid": "last", "hits": null}',
    '{"qid": "last", "hits": [{"id": 7, "score": 2}, {"id": "a", "score": "1"}]}',
    '{"qid": "last", "hits": [{"id": "a", "score": 2.5}], "category": "new"}',
    '{"qid": "last", "qid": "again", "hits": []}',
    '{"qid": "last", "hits": [{"id": {"a": 1}, "score": 2.5}]}',
    '{"qid": "last", "hits": [{"id": "\\ud800", "score": 2.5}]}',
    '\n{"qid": "", "hits": [{"id": "a", "score": 2.5}]}',
    '{"qid": "last", "hits": [',
]
LAST_PAIRS = ['"z": {}', '"z": {"a": 1, "a": 9, "b": 5}', '"q:1": {"a": 1}', '"z": {"a": "1"}']


def large_runs():
    hits = [{"id": "b", "score": 2.5}, {"id": "a", "score": 1.5}]
    lines = "".join(json.dumps({"qid": query, "hits": hits}) + "\n" for query in QUERIES)
    whole = json.dumps({query: {"b": 2.123456789, "a": 1.5} for query in QUERIES})
    return [lines + last for last in LAST_RECORDS] + [f"{whole[:-1]}, {p}}}" for p in LAST_PAIRS]


@pytest.mark.parametrize("text", large_runs(), ids=[*LAST_RECORDS, *LAST_PAIRS])
def test_a_large_file_gets_the_same_answer_from_the_fast_reader(evalbot, monkeypatch, text):
    Path("run").write_text(text)
    Path("qrels").write_text("".join(f"{query} 0 a 1\n" for query in ("q:1", "last", "z")))
    words = ["--json", "run=run", "judgments=qrels", "save=no", "at=2020-01-01"]
    fast = evalbot.run(words)
    monkeypatch.setattr(regular_json, "lines_like", lambda *_: None)
    monkeypatch.setattr(regular_json, "numbers_by_query", lambda *_: None)
    assert fast == evalbot.run(words)


def test_regular_files_need_no_slow_reader():
    text = b'{"q": "a:1", "hits": [{"id": 7}, {"id": "x"}]}\n{"q": "b", "hits": []}\n'
    columns = regular_json.lines_like([json.loads(text.splitlines()[0])], text)
    assert columns["hits.id"].to_list() == [["7", "x"], []]
    columns = regular_json.numbers_by_query(b'{"a:1": {}, "b": {"x": 1, "y": 0.5}}')
    assert columns["documents.value"].to_list() == [[], [1, 0.5]]
