"""A test set that the team grows, while CI goes on sending its own file."""

import datetime as dt
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from bot.commands.parse import parse
from bot.service import Service
from bot.settings import load_settings
from bot.values.people import TERMINAL
from tests.support.runs import QUERIES, files, judgments, run, usual_nights


def graded(**changes):
    """The suite's file, with other grades in q0."""
    filed = {query: dict.fromkeys(documents, 1) for query, documents in judgments().items()}
    filed["q0"] |= changes
    return filed


def night(evalbot, filed=None, **extra):
    return evalbot(f"s {files(run=run() | extra, judgments=filed or graded())}")


def exported(evalbot):
    newest = evalbot("judgments s")["versions"][0]["version"]
    return evalbot(f"judgments s export={newest}")["content"].splitlines()


def test_a_run_is_kept_unjudged_and_gets_its_scores_from_the_team(database, evalbot):
    assert "judgments=none" in evalbot.refusal(f"s {files(run=run())}")
    kept = evalbot("s run=run.json judgments=none")
    assert set(kept["measures"].values()) == {None}
    for limits in ("", "min=recall:0", "max=P@5:1"):
        evalbot(f"gate 1 {limits}", status=1)
    assert evalbot("judge s")["remaining"] == 40
    evalbot("grade s query=q0 document=r0 grade=1")
    for document in ("r1", "r2", "x"):
        evalbot(f"grade s query=q0 document={document} grade=0")
    evalbot("relabel s")
    scored = evalbot("show 1")
    assert (scored["queries"], scored["measures"]["precision"]) == (1, 0.25)
    assert evalbot("trend s")["points"][0]["measures"]["recall"] == 1
    assert evalbot("judge s")["remaining"] == 36


def test_an_added_query_waits_and_lowers_no_score_until_a_run_has_it(database, evalbot):
    usual_nights(evalbot)
    added = evalbot('judgments s query=q77 text="red shoes" relevant=d1,d2 slice=shoes note=ticket')
    assert (added["added"], added["waiting"]) == (["q77"], ["q77"])
    for found in (night(evalbot), evalbot("s run=run.json")):
        assert (found["waiting"], found["queries"], found["measures"]["recall"]) == (
            ["q77"],
            10,
            0.75,
        )
    assert evalbot("gate s run=run.json tag=b")["passed"]

    asked = night(evalbot, q77=["x"])
    assert (asked["waiting"], asked["queries"], asked["drift"]["state"]) == ([], 11, "steady")
    assert asked["slices"]["shoes"]["measures"]["recall"] == 0
    assert night(evalbot)["queries"] == 11


def test_a_build_cannot_leave_out_an_added_query_that_the_nightly_answers(evalbot):
    night(evalbot)
    evalbot("judgments s query=q77 relevant=d1")
    night(evalbot, q77=["d1"])
    evalbot(f"gate s {files(run=run())} tag=b max_drop=0.02", status=1)


def test_what_is_added_is_relevant_at_the_suites_level(evalbot):
    evalbot(f"s {files(run=run(), judgments=graded(r0=2))} level=2")
    evalbot("judgments s query=q0 relevant=r1")
    assert "q0 0 r1 2" in exported(evalbot)


def test_a_correction_lasts_until_the_file_changes_that_same_grade(database, evalbot):
    night(evalbot)
    evalbot("grade s query=q0 document=r0 grade=0 note=discontinued")
    [change] = evalbot("judgments s diff=2")["changed"]
    assert list(change.values()) == ["q0", "r0", 1, 0, "terminal", "discontinued"]
    for filed, grade in ((graded(), 0), (graded(r1=2), 0), (graded(r0=3), 3), (graded(), 1)):
        night(evalbot, filed)
        assert f"q0 0 r0 {grade}" in exported(evalbot)


def test_a_night_that_lacks_a_query_or_a_grade_ends_no_edit(evalbot):
    night(evalbot)
    for edit in ("grade s query=q0 document=r0 grade=0", "judgments s retire=q7"):
        evalbot(edit)
    without_r0 = graded() | {"q0": {"r1": 1}}
    without_queries = {query: each for query, each in graded().items() if query not in ("q0", "q7")}
    for filed, queries in ((without_r0, 9), (without_queries, 8), (graded(), 9)):
        found = night(evalbot, filed)
        assert found["queries"] == queries
        assert "end" not in " ".join(found["warnings"]).split()
    assert "q0 0 r0 0" in exported(evalbot)


def test_a_file_that_ends_an_edit_says_so_and_its_undo_revives_it(evalbot):
    night(evalbot)
    evalbot("grade s query=q0 document=r0 grade=0")
    for words in (
        f"s run=run.json {files(judgments=graded(r0=3))}",
        "judgments s file=judgments.json",
    ):
        assert "q0/r0 0 → 3" in str(evalbot(words)["warnings"])
        evalbot("undo")
    night(evalbot)
    assert "q0 0 r0 0" in exported(evalbot)


def test_judgments_that_lack_many_queries_serve_their_run_alone_until_adopted(evalbot):
    night(evalbot)
    found = night(evalbot, judgments(queries=QUERIES[:7]))
    assert (found["queries"], found["own_judgments"]) == (7, True)
    assert evalbot("s run=run.json")["queries"] == 10
    evalbot("adopt 2")
    assert evalbot("s run=run.json")["queries"] == 7


def test_an_edit_stores_no_copy_of_the_judgments(evalbot):
    def blobs():
        with closing(sqlite3.connect("evalbot.db")) as database:
            return database.execute("SELECT count(*) FROM blobs").fetchone()

    night(evalbot)
    before = blobs()
    for edit in ("grade s query=q0 document=r0 grade=0", "judgments s query=new relevant=a"):
        evalbot(edit)
    assert (len(evalbot("judgments s")["versions"]), blobs()) == (3, before)


def test_a_retired_query_stays_retired_until_that_is_undone(database, evalbot):
    night(evalbot)
    assert evalbot("judgments s retire=q7 note=gone")["removed"] == ["q7"]
    later = night(evalbot, stray=["d"])
    assert later["queries"] == 9
    assert later["warnings"] == ["1 query with no judgments, and left out: stray."]
    assert evalbot("judgments s retire=q7 undo=yes")["added"] == ["q7"]
    assert evalbot("s run=run.json")["measures"]["recall"] == 0.75


@pytest.mark.parametrize(
    "edit",
    [
        "judgments s query=new relevant=a,b",
        "judgments s query=q0 relevant=a",
        "grade s query=q0 document=r0 grade=0",
    ],
)
def test_an_edit_can_be_undone(evalbot, edit):
    night(evalbot)
    before = exported(evalbot)
    evalbot(edit)
    assert exported(evalbot) != before
    evalbot(f"{edit} undo=yes")
    night(evalbot)
    assert exported(evalbot) == before


def test_a_file_that_would_drop_many_queries_asks(evalbot):
    night(evalbot)
    small = files(file={"q0": ["more"], "new": ["a"]})
    question = evalbot(f"judgments s {small}", status=2)
    assert [each["options"] for each in question["choices"]] == [
        {"merge": "yes"},
        {"replace": "yes"},
    ]
    sizes = [
        evalbot(f"judgments s {small} {how}=yes")["versions"][0] for how in ("merge", "replace")
    ]
    assert [(each["queries"], each["grades"]) for each in sizes] == [(11, 42), (2, 2)]


def test_edits_at_once_all_survive(database, evalbot):
    night(evalbot)
    requests = [parse(f"judgments s query=new{n} relevant=a").request for n in range(8)]
    with Service(load_settings()) as service, ThreadPoolExecutor(8) as people:
        list(people.map(lambda request: service.answer(request, TERMINAL), requests))
    assert evalbot("judgments s")["versions"][0]["queries"] == 18


def test_a_quarter_is_read_like_for_like(evalbot):
    hard = {f"hard{n}": ["x"] for n in range(5)}
    for number, hurt in enumerate([2] * 10 + [9] * 3 + [2] * 5 + [1] * 8):
        if number == 22:
            for query in hard:
                evalbot(f"judgments s query={query} relevant=a note=complaints")
        note = {10: "note=shard", 13: "note=rebuilt", 18: "note=synonyms"}.get(number, "")
        words = files(run=run(hurt) | (hard if number >= 22 else {}), judgments=judgments())
        evalbot(f"s {words} date={dt.date(2026, 1, 1) + dt.timedelta(days=number)} {note}")
    events = [(each["what"], each["id"], each["note"]) for each in evalbot("trend s")["events"]]
    assert events[:3] == [
        ("dropped", 11, "shard"),
        ("recovered", 15, "rebuilt"),
        ("improved", 19, "synonyms"),
    ]
    assert events[3][:2] == ("judgments", 23)
    assert "complaints" in events[3][2]
    card = evalbot.run("trend s")
    assert card.startswith("s: nDCG@10 rose")
    assert "for 4 days" in card


def test_judge_offers_first_what_could_settle_the_comparison(evalbot):
    old = {query: ["same", "r0", "gone"] for query in QUERIES}
    new = old | {"q3": ["same", "fresh", "r0"], "q5": ["top", "same", "r0"]}
    evalbot(f"s {files(run=old, judgments=judgments())}")
    evalbot(f"s {files(run=new)} tag=new")
    found = evalbot("judge s")
    offered = [(each["query"], each["document"]) for each in found["documents"][:6]]
    assert offered == [
        *(("q5", document) for document in ("top", "gone", "same")),
        *(("q3", document) for document in ("fresh", "gone", "same")),
    ]
    after = evalbot("grade s query=q5 document=top grade=1")["so_far"]
    assert after["after"] - after["before"] > found["so_far"]["after"] - found["so_far"]["before"]


def test_inspect_says_what_was_missed_with_the_querys_scores_and_answer(evalbot):
    row = {
        "query": "q",
        "retrieved": ["a"],
        "relevant": ["a", "b"],
        "cost": 3,
        "answer": "It is b.",
    }
    evalbot(f"s {files(run=[row])} scores=cost")
    found = evalbot("inspect s query=q")
    assert [(each["document"], each["grade"]) for each in found["missing"]] == [("b", 1)]
    assert (found["scores"]["cost"], found["scores"]["recall"], found["answer"]) == (
        3,
        0.5,
        "It is b.",
    )


def test_the_leaderboard_has_the_suites_own_scores_and_takes_a_slice(evalbot):
    for tag, (found, cost) in {"": ("a", 1), "tag=cheap": ("x", 0.5)}.items():
        rows = [
            {
                "query": query,
                "category": category,
                "retrieved": [result],
                "relevant": ["a"],
                "cost": cost,
            }
            for query, category, result in (("q1", "rare", found), ("q2", "usual", "a"))
        ]
        evalbot(f"s {files(run=rows)} scores=cost {tag}")
    rows = evalbot("leaderboard s slice=rare")["rows"]
    assert [(each["measures"]["recall"], each["measures"]["cost"]) for each in rows] == [
        (1, 1),
        (0, 0.5),
    ]


def test_a_long_text_is_cut_at_a_word(evalbot):
    night(evalbot)
    evalbot(f"describe s {files(documents=[{'id': 'x', 'text': 'supersonic ' * 400}])}")
    snippet = evalbot("judge s")["documents"][0]["snippet"]
    assert (snippet.endswith("supersonic…"), len(snippet) > 1_900) == (True, True)
