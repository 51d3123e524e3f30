import datetime as dt

import pytest

from bot.actions.service import Service
from bot.settings import load_settings
from models import EvaluationRow
from tests.support.runs import QUERIES, files, judgments, run, usual_nights


def test_a_floor(evalbot):
    assert evalbot("gate s 8 2 2 min=recall:0.8,F2:80%")["passed"]
    failed = evalbot("gate s 7 2 3 min=recall:0.8", status=1)
    assert (failed["reasons"], failed["evaluation"]["id"]) == (
        ["recall is 0.7, below its floor of 0.8. It was 0.8 in #1."],
        2,
    )
    assert evalbot("gate 1 min=recall:0.8")["passed"]
    assert "Gate failed" in evalbot.run("gate s min=recall:0.8")


def test_a_build_is_held_to_the_baseline_or_the_newest_untagged_never_to_another_build(
    evalbot, database
):
    evalbot("s 90 10 10")
    evalbot("s 80 10 20")
    evalbot("s 10 10 90 tag=pr-1")
    assert evalbot("gate s 78 10 22 tag=pr-2 max_drop=0.02")["reference"] == 2
    assert evalbot("gate s 77 10 23 tag=pr-2 max_drop=0.02", status=1)["reference"] == 2
    evalbot("baseline 1")
    assert evalbot("gate s 80 10 20 tag=pr-3 max_drop=0.02", status=1)["reference"] == 1


def test_a_check_that_cannot_be_made_fails(evalbot):
    assert "no baseline" in evalbot("gate s 8 2 2 max_drop=0.1", status=1)["reasons"][0]
    assert "no value" in evalbot("gate s tp=8 fp=2 min=recall:0", status=1)["reasons"][0]
    assert "no value" in evalbot("gate 1 min=AP:0", status=1)["reasons"][0]
    assert "can't be compared" in evalbot("gate 2 max_drop=1", status=1)["reasons"][0]


def test_new_labels_fail_no_build_and_missing_queries_do(evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    assert evalbot(f"gate s run=run.json {files(judgments=judgments(['new']))} tag=a max_drop=0")[
        "passed"
    ]
    assert (
        "broken"
        in evalbot(f"gate s {files(run=run(unanswered=3))} tag=b min=recall:0.1", status=1)[
            "reasons"
        ][0]
    )


def test_a_typo_in_the_suite_keeps_the_gate(evalbot):
    evalbot("search 1 1 1")
    choice = evalbot("gate serach 1 9 9 min=recall:0.5", status=2)["choices"][0]
    assert evalbot([choice["command"]], status=1)["evaluation"]["suite"] == "search"


def test_an_experiments_options_do_not_become_the_suites(evalbot):
    evalbot("s tp=80 fp=10 fn=20 tn=100")
    evalbot("s tp=40 fp=10 fn=60 tn=100 tag=pr-1 measures=specificity")
    assert "recall" in str(
        evalbot("gate s tp=10 fp=10 fn=90 tn=100 tag=pr-2 max_drop=0.02", status=1)["reasons"]
    )


def test_with_no_limits_a_young_series_is_compared_with_its_reference(evalbot):
    assert "nothing to hold it to" in evalbot("gate s 80 10 20", status=1)["reasons"][0]
    assert "worse" in evalbot("gate s 1 10 99 tag=pr-1", status=1)["reasons"][0]
    assert evalbot("gate s 80 10 20 tag=pr-2")["passed"]


@pytest.mark.parametrize(
    "stray", ["query=q retrieved=a relevant=a", "9 1 1 tag=try", "retrieved=a relevant=a k=1"]
)
def test_a_stray_evaluation_hides_no_failure(evalbot, stray):
    evalbot("s 60 20 40")
    evalbot("s 60 20 40")
    evalbot(f"s {stray}")
    assert evalbot("gate s min=recall:0.7", status=1)["evaluation"]["id"] == 2


def test_a_spot_check_fails_no_gate_and_a_build_that_was_just_sent_does(evalbot):
    evalbot("s 80 20 20")
    evalbot("s query=q retrieved=a relevant=b")
    assert evalbot("gate s min=recall:0.7")["evaluation"]["id"] == 1
    evalbot("s 10 20 90 tag=pr-1")
    assert evalbot("gate s min=recall:0.7", status=1)["evaluation"]["id"] == 3


def test_a_suite_whose_main_series_has_a_tag_gives_the_reference(evalbot):
    for words in ("80 20 20 tag=bm25", "80 20 20 tag=bm25", "1 9 9"):
        evalbot(f"s {words}")
    assert evalbot("gate s 60 20 40 tag=pr-1 max_drop=0.02", status=1)["reference"] == 2


def test_an_evaluation_dated_tomorrow_does_not_stay_the_newest(evalbot):
    tomorrow = dt.datetime.now(dt.UTC) + dt.timedelta(hours=23)
    assert "clock" in evalbot(f"s 80 20 20 date={tomorrow.isoformat()}")["warnings"][0]
    evalbot("s 10 20 90")
    evalbot("gate s min=recall:0.7", status=1)


def test_nor_does_one_that_a_fast_clock_has_stamped(evalbot):
    evalbot("s 80 20 20")
    with Service(load_settings()) as service, service.database.writing() as session:
        session.get_one(EvaluationRow, 1).at += dt.timedelta(hours=23)
    evalbot("s 10 20 90")
    evalbot("gate s min=recall:0.7", status=1)


def test_a_series_that_has_dropped_fails(evalbot):
    for _ in range(8):
        evalbot("s 80 20 20")
    assert evalbot("gate s")["passed"]
    evalbot("s 75 20 25")
    evalbot("gate s", status=1)


def test_a_reversed_ranking_fails_and_the_gate_says_what_fell_and_where(evalbot):
    good = {query: ["r0", "r1", *"abcdefghij"] for query in QUERIES}
    evalbot(f"s {files(run=good, judgments=judgments())}")
    reversed_run = files(run={query: results[::-1] for query, results in good.items()})
    gate = evalbot(f"gate s {reversed_run} tag=pr-1 max_drop=0.02", status=1)
    # Two hits at the top, of four: (1 + 0.6309) / (1 + 0.6309 + 0.5 + 0.4307).
    assert gate["reasons"] == ["nDCG@10 went from 0.6367 in #1 to 0, a drop of more than 0.02."]
    assert gate["losers"][0]["lost"] == ["r0", "r1"]
    assert evalbot("compare 1 2")["verdict"] == "worse"


def test_a_build_is_held_to_the_last_sound_evaluation_and_not_to_a_known_regression(evalbot):
    usual_nights(evalbot)
    for _ in range(2):
        evalbot(f"s {files(run=run(hurt=6))}")
    assert evalbot("gate s run=run.json tag=pr-1 max_drop=0.02", status=1)["reference"] == 8
    evalbot("baseline 10")
    assert evalbot("gate s run=run.json tag=pr-2 max_drop=0.02")["reference"] == 10


def test_nor_to_one_under_a_floors_alert(slack, evalbot):
    evalbot("s 80 20 20")
    slack.command("watch s min=recall:0.78").message()
    evalbot("s 74 20 26")
    assert evalbot("gate s 74 20 26 tag=pr-1 max_drop=0.02", status=1)["reference"] == 1


@pytest.mark.parametrize("tag", ["", "tag=pr-1"])
@pytest.mark.parametrize("limit", ["max_drop=0.02", "min=recall:0.7"])
def test_a_build_that_drops_the_queries_it_broke_fails_under_the_suites_judgments(
    evalbot, tag, limit
):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    fewer = files(run=run(hurt=4), judgments=judgments(queries=QUERIES[4:]))
    reasons = evalbot(f"gate s {fewer} {tag} {limit}", status=1)["reasons"]
    assert all(reason.startswith("Under the suite's judgments") for reason in reasons)


def test_with_no_limits_a_fall_that_may_be_chance_does_not_pass(evalbot):
    evalbot("s 80 20 20")
    assert "may be chance" in evalbot("gate s 76 20 24 tag=pr-1", status=1)["reasons"][0]
