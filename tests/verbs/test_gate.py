import datetime as dt

import pytest

from bot.service import Service
from bot.settings import load_settings
from models import EvaluationRow
from tests.support.runs import QUERIES, files, judgments, run, timed_run, usual_nights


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
    gate = evalbot("gate s 80 10 20 tag=pr-3 max_drop=0.02", status=1)
    assert (gate["reference"], gate["baseline"]) == (2, 1)
    assert "#1, the baseline" in gate["reasons"][0]


def test_a_check_that_cannot_be_made_fails(evalbot):
    assert "no baseline" in evalbot("gate s 8 2 2 max_drop=0.1", status=1)["reasons"][0]
    assert "no value" in evalbot("gate s tp=8 fp=2 min=recall:0", status=1)["reasons"][0]
    assert "no value" in evalbot("gate 1 min=AP:0", status=1)["reasons"][0]
    evalbot("baseline 1")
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
    evalbot("s 80 10 20")
    assert "over 1 point" in evalbot("gate s 1 10 99 tag=pr-1", status=1)["reasons"][0]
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
    assert gate["reasons"] == ["nDCG@10 went from 0.637 in #1 to 0.000, worse by over 0.02."]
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
    assert any(
        "recall went from 75.0% in #" in each or "below its floor" in each for each in reasons
    )


def test_with_no_limits_a_fall_that_may_be_chance_does_not_pass(evalbot):
    evalbot("s 80 20 20")
    assert "over 1 point" in evalbot("gate s 76 20 24 tag=pr-1", status=1)["reasons"][0]


@pytest.mark.parametrize("limit", ["max_drop=0.1", ""])
def test_a_latency_drops_when_it_rises_and_not_when_it_falls(evalbot, limit):
    evalbot(f"s {timed_run({'all': [0.5] * 10})}")
    assert evalbot(f"gate s {timed_run({'all': [0.2] * 10})} tag=pr-1 {limit}")["passed"]
    slower = evalbot(f"gate s {timed_run({'all': [0.8] * 10})} tag=pr-2 {limit}", status=1)
    assert "latency_ms went from 0.5 in #1 to 0.8" in slower["reasons"][0]


@pytest.mark.parametrize("size", [2, 10], ids=["too small to test", "tested"])
def test_a_slice_that_got_slower_fails_though_the_mean_holds(evalbot, size):
    evalbot(f"s {timed_run({'heat': [0.5] * size, 'cold': [0.5] * size})}")
    build = timed_run({"heat": [0.75] * size, "cold": [0.25] * size})
    [reason] = evalbot(f"gate s {build} tag=pr-1 max_drop=0.1", status=1)["reasons"]
    assert "heat" in reason
    assert "cold" not in reason
    assert evalbot("gate 2 max_drop=0.25")["passed"]
    evalbot("gate 2", status=1)


def test_a_slices_fall_that_may_be_chance_is_within_max_drop(evalbot):
    evalbot(f"s {timed_run({'heat': [0.5] * 5, 'cold': [0.5] * 20})}")
    # Heat is 0.08 slower by one query of five: t = 1, so p = 0.37. The mean is 0.016 slower.
    build = timed_run({"heat": [0.9, 0.5, 0.5, 0.5, 0.5], "cold": [0.5] * 20})
    assert evalbot(f"gate s {build} tag=pr-1 max_drop=0.05")["passed"]


def test_a_value_at_its_ceiling_passes_with_no_reference(evalbot):
    assert evalbot(f"gate s {timed_run({'all': [0.5] * 10})} max=latency_ms:0.5")["passed"]


def test_with_no_limits_half_a_point_passes_however_sure(evalbot):
    evalbot("s 800000 200000 200000")
    gate = evalbot("gate s 795000 200000 205000 tag=pr-1")
    assert gate["limits"] == {"precision": 0.01, "recall": 0.01}


def test_added_queries_that_are_hard_fail_no_build(evalbot):
    old = QUERIES[4:]
    evalbot(f"s {files(run=run(queries=old), judgments=judgments(queries=old))}")
    more = files(run=run(hurt=4), judgments=judgments())
    assert evalbot(f"gate s {more} tag=pr-1 max_drop=0")["passed"]


def positives(found, missed, prefix="old"):
    """A classifier's rows for items that are all truly positive."""
    return [
        {"id": f"{prefix}{number}", "y_true": 1, "y_pred": int(number < found)}
        for number in range(found + missed)
    ]


def test_easy_new_items_hide_no_loss_on_the_old(evalbot):
    evalbot(f"s {files(predictions=positives(40, 10))} measures=recall")
    # The old items fall from 40 of 50 to 35, while the whole rises to 65 of 80.
    build = files(predictions=positives(35, 15) + positives(30, 0, "new"))
    evalbot(f"gate s {build} tag=pr-1 max_drop=0.02", status=1)


def test_a_build_with_no_judged_result_is_broken_whatever_its_floor(evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    other_ids = files(run={query: ["doc-r0", "doc-r1"] for query in QUERIES})
    gate = evalbot(f"gate s {other_ids} tag=pr-1 min=recall:0", status=1)
    assert gate["reasons"] == ["It is broken: none of its results is judged."]


def test_a_steady_series_does_not_excuse_dropping_the_queries_that_broke(evalbot):
    usual_nights(evalbot)
    fewer = files(run=run(hurt=4), judgments=judgments(queries=QUERIES[4:]))
    reasons = evalbot(f"gate s {fewer}", status=1)["reasons"]
    assert any(
        "recall went from 75.0% in #" in each or "below its floor" in each for each in reasons
    )


def test_a_deleted_evaluation_passes_no_gate(evalbot):
    evalbot("s 80 20 20")
    evalbot("delete 1")
    assert "#1 was deleted" in evalbot.refusal("gate 1 min=recall:0.5")
