"""From a score to its row: a case's texts and links, before and after."""

import csv
import json
import os
import random
import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from sqlalchemy import select

from bot.store import blobs
from bot.store.database import Database
from models import BlobRow

SCORES = [0.4, 0.9, 0.1, 0.4, 0.9, 0.4, 0.2, 0.9]
"""After a night on which each had 0.9."""


def save(rows, name="t.csv"):
    with Path(name).open("w", newline="") as file:
        writer = csv.DictWriter(file, [*rows[0]])
        writer.writeheader()
        writer.writerows(rows)
    return name


def night(model, scores=(0.9,) * 8):
    return [
        {
            "id": f"c{n}",
            "question": f"secret question {n}",
            "answer": f"secret {model} answer {n}",
            "faithfulness": score,
            "judge_reason": "secret reason",
            "trace_url": f"https://traces.example.com/secret/{model}/{n}",
        }
        for n, score in enumerate(scores)
    ]


def two_nights(evalbot, step=-1):
    """The second has its rows backwards, unless `step` is 1."""
    evalbot(f"s cases={save(night('large'))} date=2020-01-01")
    evalbot(f"s cases={save(night('small', SCORES)[::step])} date=2020-01-02")


def walk(evalbot, card):
    """The IDs that Inspect and then each Next lead to."""
    seen = []
    while step := re.search(r"^(?:Inspect|Next).*?\s+evalbot (inspect .*)", card, re.MULTILINE):
        seen.append(evalbot(step[1])["query"])
        card = evalbot.run(step[1])
    return seen


def test_a_case_is_found_by_its_id_or_words_with_both_answers(evalbot, database):
    two_nights(evalbot)
    found = evalbot("inspect s query=c2")
    assert found == evalbot("inspect s question 2")
    assert found["fields"]["answer"] == {
        "before": "secret large answer 2",
        "after": "secret small answer 2",
    }
    assert found["fields"]["faithfulness"] == {"before": 0.9, "after": 0.1}
    card = evalbot.run("inspect s c2")
    for said in ("secret question 2", "fell from 0.900 to 0.100", "secret/small/2"):
        assert said in card
    assert card.count("secret reason") == 1


@pytest.mark.parametrize(
    ("words", "order"),
    [
        ("why s", "26035"),
        ("queries 2 sort=change", "26035"),
        ("compare 1 2", "26530"),
        ("gate s", "26530"),
    ],
)
def test_next_walks_through_the_worse_cases_in_the_order_of_the_card(evalbot, words, order):
    two_nights(evalbot)
    card = evalbot.run(f"{words} --details" if "compare" in words else words)
    assert walk(evalbot, card) == [f"c{n}" for n in order]
    assert re.findall(r"(?:question |• c)(\d)", card)[:3] == [*order[:3]]


def test_next_keeps_to_the_slice_and_to_an_order_by_score(evalbot):
    for scores in ((0.9,) * 8, SCORES):
        rows = [{**row, "category": "ab"[n % 2]} for n, row in enumerate(night("m", scores))]
        evalbot(f"s cases={save(rows)}")
    assert walk(evalbot, evalbot.run("queries 2 sort=change slice=a")) == ["c2", "c6", "c0"]
    assert walk(evalbot, evalbot.run("queries 2 slice=b")) == ["c3", "c5", "c1", "c7"]


def test_an_item_keeps_its_own_texts_when_unlabelled_rows_are_left_out(evalbot):
    for called in (1, 0):
        rows = [{"y_true": "", "y_pred": 1, "reason": "unlabelled"}]
        rows += [{"y_true": 1, "y_pred": called, "reason": f"said {called}"}]
        rows += [{"y_true": n % 2, "y_pred": n % 2, "reason": "plain"} for n in range(200)]
        evalbot(f"s predictions={save(rows)} unlabelled=skip")
    fields = evalbot("inspect s query=1")["fields"]
    assert fields["reason"] == {"before": "said 1", "after": "said 0"}
    assert fields["predicted"] == {"before": "1", "after": "0"}
    assert "is 1; was called 1, now 0" in evalbot.run("inspect s query=1")


def test_each_trial_and_measure_keeps_its_own_reason(evalbot):
    rows = [
        {"id": "a", "metric": name, "value": 1, "answer": "yes", "reason": f"fine {name}"}
        for name in ("faithfulness", "correctness")
    ]
    evalbot(f"s cases={save(rows)}")
    fields = evalbot("inspect s a")["fields"]
    assert fields["answer"]["after"] == "yes"
    assert fields["reason"]["after"].splitlines() == [
        "faithfulness: fine faithfulness",
        "correctness: fine correctness",
    ]
    rows = [{"id": "a", "trial": n, "correct": n, "answer": f"try {n}"} for n in (0, 1)]
    evalbot(f"t cases={save(rows)}")
    assert evalbot("inspect t a")["answer"] == "1: try 0\n2: try 1"


def test_a_run_of_chunks_shows_what_each_chunk_said_that_night(evalbot):
    for said in ("25 days", "20 days"):
        row = {
            "query": "q",
            "retrieved": [{"id": "leave.md#2", "text": said}],
            "relevant": ["leave.md"],
            "response": f"You get {said}.",
            "trace_url": "https://traces.example.com/1",
        }
        Path("run.jsonl").write_text(json.dumps(row))
        evalbot("s run=run.jsonl chunks=#")
    fields = evalbot("inspect s q")["fields"]
    assert fields["chunk 1"] == {"before": "leave.md#2: 25 days", "after": "leave.md#2: 20 days"}
    assert fields["answer"]["before"] == "You get 25 days."
    assert fields["trace_url"]["after"] == "https://traces.example.com/1"
    assert "days" not in evalbot.run("--markdown inspect s q")
    evalbot.run("purge rankings --older-than all --yes")
    assert b"25 days" not in Path("evalbot.db").read_bytes()


def test_chunks_that_changed_do_not_push_the_answer_off_the_card(evalbot):
    for said in ("old", "new"):
        chunks = [{"id": f"a#{n}", "text": f"{said} " * 200} for n in range(5)]
        row = {"query": "q", "retrieved": chunks, "relevant": ["a"], "answer": "It is 25."}
        Path("run.jsonl").write_text(json.dumps(row | {"reason": "Wrong."}))
        evalbot("s run=run.jsonl chunks=#")
    card = evalbot.run("inspect s q")
    assert "answer: It is 25.\nreason: Wrong.\nchunk 1" in card
    assert 0 < card.count("new ") < 100
    assert evalbot.run("inspect s q details=yes").count("new ") > 900


def test_long_answers_are_shown_where_they_differ_and_a_blank_one_is_called_so(evalbot):
    opening = "Thank you for asking. " * 40
    for answer in (f"{opening}You get 25 days.", f"{opening}You get none.", ""):
        rows = night("m")
        rows[0]["answer"] = answer
        evalbot(f"s cases={save(rows)}")
    card = evalbot.run("inspect s c0 before=1 after=2")
    assert re.search(r"Before: ….*25 days\.\nAfter: ….*none\.", card)
    assert "After: (blank)" in evalbot.run("inspect s c0 before=2 after=3")
    evalbot(f"s cases={save([{'id': 'c0', 'faithfulness': 1}])}")
    assert "After: (none kept)" in evalbot.run("inspect s c0 before=2 after=4")


def test_on_a_phone_a_runs_results_are_one_column_with_their_old_ranks(slack, evalbot):
    a, b, c, d = (f"{name}-{'long' * 12}" for name in "abcd")
    for results in ([a, b, c], [c, d, b]):
        row = {"query": "q", "retrieved": results, "relevant": [a]}
        Path("run.jsonl").write_text(json.dumps(row))
        evalbot("s run=run.jsonl")
    card = slack.command("inspect s q").text
    table = re.findall(r"^\d +(\S) +\? (\w)-.*", card, re.MULTILINE)
    assert table == [("3", "c"), ("–", "d"), ("2", "b")]
    assert max(len(line) for line in card.splitlines() if line[:1].isdecimal()) <= 39
    assert "Lost: " in card
    assert "not retrieved" not in card


def test_words_that_find_nothing_get_no_ones_question_back(evalbot):
    two_nights(evalbot)
    assert "secret" not in evalbot.run("--markdown inspect s nothing like it")


def test_what_is_over_a_limit_is_named(evalbot, monkeypatch):
    row = {"id": "a", "correct": 1, **{f"note_{n}": "x" for n in range(12)}, "answer": "y" * 2_001}
    card = evalbot.run(f"s cases={save([row])}")
    assert "over 2,000 characters were cut, in answer." in card
    assert "12 columns or 50 MB of text: note_11." in card
    assert evalbot("inspect s a")["answer"] == "y" * 1_999 + "…"
    monkeypatch.setattr("bot.files.fields.MOST_FIELD_BYTES", 100)
    assert "MB of text: answer." in evalbot.run("s cases=t.csv")


def test_a_column_that_is_to_be_ignored_is_not_kept(evalbot):
    evalbot(f"s cases={save(night('large'))} columns=ignore:answer")
    assert "answer" not in evalbot("inspect s c1")["fields"]


def test_only_a_web_address_becomes_a_link(evalbot):
    cells = ["https://a.example/t?x=1", "javascript:alert(1)", "file:///etc", "https://a.example b"]
    rows = [{"id": f"c{n}", "correct": 1, "trace": cell} for n, cell in enumerate(cells)]
    evalbot(f"s cases={save(rows)}")
    evalbot("configure s quote=yes")
    cards = [evalbot.run(f"--markdown inspect s c{n}") for n in range(4)]
    assert ["](" in card for card in cards] == [True, False, False, False]


@pytest.mark.parametrize("has_ids", [True, False])
def test_reports_quote_nothing_unless_the_suite_says_so(evalbot, has_ids):
    for model, scores in (("large", (0.9,) * 8), ("small", SCORES)):
        rows = [
            {name: cell for name, cell in row.items() if has_ids or name != "id"}
            for row in night(model, scores)
        ]
        evalbot(f"s cases={save(rows)}")
    reports = ["why s", "compare 1 2", "gate s", "queries 2", "inspect s question 2"]
    assert [each for each in reports if "secret" in evalbot.run(f"--markdown {each}")] == []
    gate = evalbot.run("gate s")
    assert ("secret" in gate, len(walk(evalbot, gate))) == (False, 5)
    evalbot("configure s quote=yes")
    assert all("secret" in evalbot.run(f"--markdown {each}") for each in reports)


def stored():
    with (
        closing(Database(os.environ["EVALBOT_DATABASE_URL"])) as opened,
        opened.reading() as session,
    ):
        return [*map(blobs.unpacked, session.scalars(select(BlobRow.data)))]


def test_unchanged_texts_are_stored_once_and_purge_erases_all(evalbot):
    evalbot(f"s cases={save(night('large'))} date=2020-01-01")
    rows = night("large", SCORES)[::-1]
    rows[0]["answer"] = "secret change"
    evalbot(f"s cases={save(rows)} date=2020-01-02")
    kinds = (b"secret question 1", b"secret reason", b"answer 1", b"large/1", b"change")
    assert [sum(each in blob for blob in stored()) for each in kinds] == [1] * 5
    assert evalbot("inspect s c7")["fields"]["answer"] == {
        "before": "secret large answer 7",
        "after": "secret change",
    }
    assert evalbot("purge rankings s --older-than 1y --yes")["evaluations"] == 2
    assert not any(b"secret" in blob for blob in stored())
    assert [*evalbot("inspect s c2")["fields"]] == ["faithfulness"]
    assert evalbot("purge rankings s --older-than 1y --yes")["evaluations"] == 0


def changing_nights(evalbot, number):
    """Each has one new answer and another order, and all but the last are long ago."""
    rows, answers, shuffler = night("large"), [], random.Random(0)
    for day in range(1, number + 1):
        shuffler.shuffle(rows)
        rows[0]["answer"] = f"secret of day {day}."
        evalbot(f"s cases={save(rows)} " + (f"date=2020-01-{day:02}" if day < number else ""))
        answers.append({row["id"]: row["answer"] for row in rows})
    return answers


def answers_of(evalbot, number):
    return {f"c{n}": evalbot(f"inspect s c{n} after={number}")["answer"] for n in range(8)}


def test_every_night_keeps_its_own_texts_however_long_the_chain(evalbot, monkeypatch):
    monkeypatch.setattr("bot.store.patches._LONGEST_CHAIN", 3)
    answers = changing_nights(evalbot, 7)
    assert [answers_of(evalbot, number) for number in range(1, 8)] == answers
    assert sum(b"secret question 1" in blob for blob in stored()) == 1


def test_a_purge_keeps_only_the_old_texts_that_a_newer_night_has(evalbot, database):
    *earlier, last = changing_nights(evalbot, 6)
    evalbot("purge rankings s --older-than 1y --yes")
    assert answers_of(evalbot, 6) == last
    gone = {text for each in earlier for text in each.values()} - {*last.values()}
    assert gone
    assert [text for text in gone if any(text.encode() in blob for blob in stored())] == []


def test_a_night_is_stored_whole_if_its_base_was_purged_meanwhile(evalbot, monkeypatch):
    monkeypatch.setattr(
        "bot.store.case_columns.as_a_patch",
        lambda _, whole, earlier: blobs.Packed(whole.digest, b"", "purged"),
    )
    answers = changing_nights(evalbot, 2)
    assert answers_of(evalbot, 2) == answers[1]


@pytest.mark.parametrize("question", ["secret question {}", "秘密の質問です{}"])
def test_questions_that_serve_as_ids_are_purged_and_still_pair(evalbot, question):
    def asked(scores):
        return [{"question": question.format(n), "correct": each} for n, each in enumerate(scores)]

    evalbot(f"s cases={save(asked((0.9,) * 9))} date=2020-01-01")
    assert evalbot("purge rankings s --older-than 1y --yes")["evaluations"] == 1
    assert not any(question[:5].encode() in blob for blob in stored())
    evalbot(f"s cases={save(asked(SCORES)[::-1])}")
    assert "0 cases gained, 5 lost" in evalbot.run("compare 1 2")
    assert "5 cases gained, 0 lost" in evalbot.run("compare 2 1")
    assert [len(evalbot("compare 1 2")[each]) for each in ("only_before", "only_after")] == [1, 0]
    assert question[:5] not in evalbot.run("--markdown why s")
    evalbot("purge rankings s --older-than all --yes")
    found = evalbot(["inspect", "s", f"query={question.format(2)}"])
    assert found["fields"] == {"correct": {"before": 0.9, "after": 0.1}}


def test_a_judges_reason_in_a_run_names_no_judge(evalbot):
    rows = [
        {"query": query, "retrieved": ["a"], "relevant": ["a"], "judge_reason": f"fine {query}"}
        for query in "pq"
    ]
    Path("run.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "judges' mean" not in evalbot.run("s run=run.jsonl")
    assert evalbot("inspect s q")["fields"]["judge_reason"]["after"] == "fine q"


def test_purge_erases_a_runs_answers_that_an_earlier_version_stored(evalbot, monkeypatch):
    row = {"query": "q", "retrieved": ["a"], "relevant": ["a"], "answer": "secret"}
    Path("run.jsonl").write_text(json.dumps(row))
    pack = blobs.pack_scores
    with monkeypatch.context() as earlier:
        earlier.setattr("bot.verbs.record.prepare.pack_fields_of_run", lambda run: [])
        earlier.setattr(
            blobs, "pack_scores", lambda scores: pack(replace(scores, answers={"q": "secret"}))
        )
        evalbot("s run=run.jsonl date=2020-01-01")
    assert evalbot("inspect s q")["answer"] == "secret"
    evalbot("purge rankings s --older-than 1y --yes")
    assert not any(b"secret" in blob for blob in stored())


def test_a_gate_reads_no_field(evalbot, monkeypatch):
    two_nights(evalbot)
    read, seen = blobs.unpacked, []
    monkeypatch.setattr(blobs, "unpacked", lambda data: seen.append(read(data)) or seen[-1])
    evalbot("gate s", status=1)
    assert seen
    assert not any(b"answer" in each or b"https" in each for each in seen)


def test_texts_outlast_undo_a_purge_of_others_and_a_backup(evalbot, database, monkeypatch):
    two_nights(evalbot)
    found = evalbot("inspect s c2")
    evalbot(f"other cases={save(random.Random(0).sample(night('large'), 8))}")
    for words in ("purge suite other --yes", "delete 2", "undo", "backup b.gz"):
        evalbot(words)
    monkeypatch.setenv("EVALBOT_DATABASE_URL", "sqlite:///copy.db")
    evalbot("load b.gz")
    assert evalbot("inspect s c2") == found


@pytest.mark.parametrize("has_a_run", [True, False])
def test_a_query_that_was_just_added_is_found_by_its_text(evalbot, has_a_run):
    if has_a_run:
        Path("run.jsonl").write_text('{"query": "q", "retrieved": ["a"], "relevant": ["a"]}')
        evalbot("s run=run.jsonl")
    evalbot("judgments s query=q77 text='red shoes' relevant=d1")
    assert evalbot("inspect s red shoes")["query"] == "q77"
    assert "“red shoes”: no run has it yet" in evalbot.run("inspect s red shoes")


@pytest.mark.parametrize(
    ("kind", "rows", "said"),
    [
        ("cases", "id,accuracy|a,1|b,0|c,Error: Ann Lee timed out", "“Error: …”"),
        ("predictions", "id,y_true,y_pred|I am Ann,1,1|I am Ann,1,0|b,0,0", "IDs repeat"),
    ],
)
def test_a_warning_quotes_no_customer(evalbot, kind, rows, said):
    Path("t.csv").write_text(rows.replace("|", "\n"))
    report = evalbot.run(f"--markdown s {kind}=t.csv")
    assert (said in report, "Ann" in report) == (True, False)


def test_a_sentence_in_place_of_a_class_is_wrong_and_is_kept_as_a_text(evalbot):
    for stray in ("cat", "Sorry, the card of Smith is blocked"):
        rows = [("a", "cat", stray), ("b", "cat", "cat"), ("c", "dog", "dog"), ("d", "hen", "hen")]
        lines = [f'{name},{truth},"{answer}"' for name, truth, answer in rows]
        Path("p.csv").write_text("\n".join(["id,y_true,y_pred", *lines]))
        assert "Smith" not in evalbot.run("s predictions=p.csv")
    assert evalbot("show 2")["measures"]["accuracy"] == 0.75
    assert "Smith" not in evalbot.run("--markdown gate 2 max_drop=0")
    assert "Sorry" not in evalbot.run("--markdown show 2 details=yes")
    assert "Smith" in evalbot.run("inspect s a")
    Path("FILE").write_text(evalbot("export 2")["content"], newline="")
    assert evalbot("t predictions=FILE")["measures"]["accuracy"] == 0.75


def test_a_long_answer_that_later_becomes_a_class_is_no_change_in_the_system(evalbot):
    long = "card payment not recognised by bank"
    for truth in ("cat", long):
        rows = [f"a{n},{truth},{long}" for n in range(12)]
        rows += [f"{name}{n},{name},{name}" for name in ("cat", "dog", "hen") for n in range(12)]
        Path("p.csv").write_text("\n".join(["id,y_true,y_pred", *rows]))
        evalbot("s predictions=p.csv")
    assert evalbot("compare 1 2")["verdict"] in ("same", "unclear")
