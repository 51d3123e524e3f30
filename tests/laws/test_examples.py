"""Histories in which a broken system could pass for a sound one."""

import datetime as dt
import random
from pathlib import Path

import pytest

from tests.releases.history import scored
from tests.support.runs import QUERIES, files, judgments, run, timed_run, usual_nights


def day(number):
    return dt.date(2025, 1, 1) + dt.timedelta(days=number)


@pytest.fixture(autouse=True)
def _never_silent(monkeypatch):
    """These histories ended long ago, which by itself would make every suite need attention."""
    monkeypatch.setattr("bot.analysis.overview._has_gone_silent", lambda *_: False)


def items(rows, header="id,label,prediction"):
    Path("items.csv").write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return "predictions=items.csv"


def reasons(evalbot, words):
    return " ".join(evalbot(words, status=1)["reasons"])


def test_a_failed_build_fails_however_often_it_is_retried(evalbot):
    evalbot("fraud tp=800 fp=100 fn=200")
    for _ in range(10):
        evalbot("gate fraud tp=400 fp=100 fn=600 tag=pr-7", status=1)


def test_a_failed_gate_is_not_the_next_ones_reference(database, evalbot):
    evalbot("s tp=80 fp=10 fn=20")
    for _ in range(2):
        assert evalbot("gate s tp=72 fp=10 fn=28 max_drop=0.02", status=1)["reference"] == 1
    evalbot("baseline 2")
    assert evalbot("gate s tp=72 fp=10 fn=28 max_drop=0.02")["reference"] == 2


def test_a_builds_judgments_serve_it_alone_until_they_are_adopted(evalbot):
    usual_nights(evalbot, 1)
    more = [*QUERIES, "extra"]
    evalbot(f"gate s {files(run=run(queries=more), judgments=judgments(queries=more))} tag=mine")
    assert evalbot(f"gate s {files(run=run())} tag=other")["evaluation"]["queries"] == 10
    evalbot("adopt 2")
    assert evalbot("s run=run.json")["queries"] == 11


@pytest.mark.parametrize("header", ["id,label,prediction", "ignored,label,prediction"])
@pytest.mark.parametrize("limits", ["", "max_drop=0.02", "min=recall:0.9"])
def test_a_classifier_without_its_wrong_rows_fails(evalbot, header, limits):
    rows = [(f"i{n}", n % 2, n % 2 if n >= 12 else 1 - n % 2) for n in range(100)]
    evalbot(f"s {items(rows, header)}")
    assert "12 items of #1 are missing" in reasons(
        evalbot, f"gate s {items(rows[12:], header)} tag=b {limits}"
    )


def test_a_recordings_measures_only_add_and_configure_says_what_it_stops_judging(evalbot):
    for number in range(8):
        evalbot(f"s tp=80 fp=10 fn=20 tn=90 date={day(number)}")
    evalbot("s tp=80 fp=10 fn=20 tn=90 measures=specificity")
    assert evalbot("s tp=30 fp=10 fn=70 tn=90")["drift"]["state"] == "dropped"
    assert evalbot("configure s measures=specificity")["no_longer_judged"] == [
        "precision",
        "recall",
    ]


def test_a_small_slice_that_falls_to_nothing_is_a_drop_and_fails_the_gate(evalbot):
    def night(is_broken):
        rows = [
            {
                "query": f"q{number}",
                "category": "rare" if number < 4 else "usual",
                "retrieved": ["x" if is_broken and number < 4 else "a"],
                "relevant": ["a"],
            }
            for number in range(500)
        ]
        return files(run=rows)

    for number in range(8):
        evalbot(f"s {night(False)} date={day(number)}")
    assert "rare" in reasons(evalbot, f"gate s {night(True)} tag=b")
    for number in range(8, 13):
        drift = evalbot(f"s {night(True)} date={day(number)}")["drift"]
        assert (drift["state"], drift["slice"]) == ("dropped", "rare")


def test_a_query_that_a_run_was_never_asked_is_not_its_zero(evalbot):
    evalbot(f"s {files(run={'a': ['d']}, judgments={'a': ['d']})}")
    evalbot(f"s {files(run={'a': ['d'], 'b': ['e']}, judgments={'a': ['d'], 'b': ['e']})}")
    trend = evalbot("trend s rescore=yes")
    assert (trend["queries"], [each["measures"]["recall"] for each in trend["points"]]) == (
        1,
        [1, 1],
    )
    recall = evalbot("compare 1 2")["measures"]["recall"]
    assert (recall["shared_before"], recall["shared_after"]) == (1, 1)
    assert "It was 1 in #1" in reasons(evalbot, "gate 2 max=recall:0.5")


@pytest.mark.parametrize(
    ("name", "declared", "verdict"),
    [
        ("wer", "", "worse"),
        ("cost_savings", "", "unclear"),
        ("cost_savings", "cost_savings:higher", "better"),
        ("latency_ms", "latency_ms:higher", "better"),
        ("helpful", "helpful:lower", "worse"),
    ],
)
def test_a_direction_is_declared_or_known_by_its_whole_name(evalbot, name, declared, verdict):
    evalbot(f"s {scored(**{name: 0.2})} measures={name}")
    if declared:
        evalbot(f"configure s scores={declared}")
    evalbot(f"gate s {scored(**{name: 0.4})} tag=b", status=0 if verdict == "better" else 1)
    assert evalbot("compare 1 2")["verdict"] == verdict


def test_a_series_is_not_steady_until_its_scores_direction_is_known(evalbot):
    for number in range(9):
        found = evalbot(f"s {scored(helpful=0.5)} measures=helpful date={day(number)}")
    assert (found["drift"]["state"], found["drift"]["unchecked"]) == ("learning", ["helpful"])
    assert "scores=helpful:higher" in evalbot.run("show 9")
    evalbot("configure s scores=helpful:higher")
    assert evalbot("show 9")["drift"]["state"] == "steady"


def test_a_tag_that_carries_on_is_offered_and_never_takes_over(evalbot):
    for number in range(3):
        evalbot(f"s 80 10 20 date={day(number)}")
    for number in range(3, 14):
        evalbot(f"s 52 10 48 tag=feature-x date={day(number)}")
    assert evalbot("gate s 52 10 48 tag=b", status=1)["reference"] == 3
    assert evalbot("suites")["suites"][0]["needs_attention"]
    assert "configure suite=s series=2" in evalbot.run("status s")


def test_the_leaderboard_and_compare_pass_over_a_drop_for_their_reference(evalbot):
    usual_nights(evalbot)
    evalbot(f"s {files(run=run(hurt=8))}")
    evalbot(f"s {files(run=run(hurt=1))} tag=x")
    evalbot("s run=run.json tag=x")
    rows = evalbot("leaderboard s")["rows"]
    assert [row["id"] for row in rows if row["verdict"] == "reference"] == [8]
    assert evalbot("compare s tag=x")["before"] == 8


def scores_of_a_model(separation, seed, size=2930):
    chance = random.Random(seed)
    rows = [(f"i{n}", n % 2, chance.gauss(separation * (n % 2), 1)) for n in range(size)]
    return items([(*row[:2], f"{0.5 + row[2] / 20:.5f}") for row in rows], "id,label,score")


def test_a_fall_in_auc_is_tested_and_ranks_the_leaderboard(evalbot):
    evalbot(f"s {scores_of_a_model(0.7, seed=1)} measures=roc_auc")
    evalbot(f"s {scores_of_a_model(0.45, seed=2)} tag=x")
    board = evalbot("leaderboard s")
    assert evalbot("compare 1 2")["verdict"] == board["rows"][1]["verdict"] == "worse"
    assert board["measure"] == "roc_auc"


def test_the_leaderboard_says_when_the_number_of_variants_makes_it_unsure(evalbot):
    evalbot(f"s {files(run=run(hurt=4), judgments=judgments())} measures=recall")
    evalbot(f"s {files(run=run())} tag=best")
    for tag in "abc":
        evalbot(f"s {files(run=run(hurt=3))} tag={tag}")
    assert evalbot("compare s tag=best")["verdict"] == "better"
    assert evalbot("leaderboard s")["rows"][0]["verdict"] == "unclear"
    assert "4 variants" in evalbot.run("leaderboard s")


def test_why_and_inspect_give_a_query_one_score_before(evalbot):
    for hurt in (0, 0, 0, 0, 0, 1, 0, 0, 9):
        evalbot(f"s {files(run=run(hurt=hurt), judgments=judgments())} measures=recall")
    card, inspected = evalbot.run("why s details=yes"), evalbot.run("inspect s query=q0")
    assert "q0\n   75.0% → 25.0%" in card
    assert "75.0% to 25.0%" in inspected


def test_a_loaded_history_is_judged_from_its_first_day(evalbot):
    rows = [f"{day(n)},{800 if n < 60 else 600},100,{200 if n < 60 else 400}" for n in range(600)]
    Path("old.csv").write_text("\n".join(["date,tp,fp,fn", *rows]))
    evalbot("load old.csv --suite s")
    found = evalbot("why s")
    assert (found["state"], found["onset"]) == ("dropped", 61)


@pytest.mark.parametrize(
    ("before", "after", "limits", "passes"),
    [
        ({"latency_ms": 201}, {"latency_ms": 206}, "max_drop=0.02", True),
        ({"latency_ms": 201}, {"latency_ms": 400}, "max_drop=0.02", False),
        ({"cost": 0.001}, {"cost": 0.01}, "max_drop=0.02", False),
        ({"latency_ms": 200}, {"latency_ms": 219}, "max_drop=latency_ms:10%", True),
        ({"latency_ms": 200}, {"latency_ms": 221}, "max_drop=latency_ms:10%", False),
        ({"latency_ms": 200}, {"latency_ms": 230}, "max_drop=recall:0.02,latency_ms:30", True),
        ({"latency_ms": 200}, {"latency_ms": 231}, "max_drop=recall:0.02,latency_ms:30", False),
    ],
)
def test_limits_by_measure(evalbot, before, after, limits, passes):
    evalbot(f"s {scored(**before)} measures=recall,{next(iter(before))}")
    evalbot(f"gate s {scored(**after)} {limits}", status=0 if passes else 1)


def test_a_percentile_sees_the_tail_that_the_mean_hides(evalbot):
    evalbot(f"s {timed_run({'all': [100] * 18 + [900] * 2})}")
    evalbot("gate s max=latency_ms:500,latency_ms@p50:100")
    assert "latency_ms@p95 is 900" in reasons(evalbot, "gate s max=latency_ms@p95:500")


def test_against_names_an_evaluation_or_a_tags_newest_sound_one(evalbot):
    evalbot("s 90 10 10")
    evalbot("s 70 10 30 tag=release-1.0")
    assert evalbot("gate s 70 10 30 tag=fix against=release-1.0")["reference"] == 2
    assert evalbot("gate s 70 10 30 tag=fix against=1", status=1)["reference"] == 1
    assert evalbot("compare s tag=release-1.0 against=none")["before"] == 1
    by_tags = evalbot("compare s release-1.0 fix")
    assert (by_tags["before"], by_tags["after"]) == (2, 4)
    assert "No evaluation has the tag" in evalbot.refusal("gate s 1 1 1 against=relase")
    assert evalbot("history s")["total"] == 4


def test_a_suite_needs_attention_for_a_series_that_is_still_recorded_and_not_for_a_build(evalbot):
    def needs_attention():
        return evalbot("suites")["suites"][0]["needs_attention"]

    for number in range(9):
        evalbot(f"s 800 100 200 tag=staging date={day(number)}")
        evalbot(f"s 800 100 200 tag=prod date={day(number)}")
    evalbot(f"gate s 1 100 999 tag=b date={day(9)}", status=1)
    assert not needs_attention()
    evalbot(f"s 400 100 600 tag=prod date={day(9)}")
    assert needs_attention()
    assert "prod" in evalbot.run("status s")
    evalbot(f"s 800 100 200 tag=staging date={day(30)}")
    assert not needs_attention()


def test_the_default_gate_allows_for_a_systems_known_noise(evalbot):
    for number in range(31):
        found = 810 - 20 * (number % 2)
        evalbot(f"s tp={found} fp=100 fn={1000 - found} date={day(number)}")
    # Each night moves by 0.02, as often up as down.
    assert evalbot("gate s tp=765 fp=100 fn=235 tag=b")["limits"]["recall"] == pytest.approx(0.05)
    evalbot("gate s tp=755 fp=100 fn=245 tag=b", status=1)


def test_a_threshold_is_remembered(evalbot):
    words = items([("a", 1, 0.9), ("b", 0, 0.6), ("c", 0, 0.1)], "id,label,score")
    evalbot(f"s {words} threshold=0.7")
    assert evalbot(f"gate s {words} tag=b")["evaluation"]["counts"]["fp"] == 0


@pytest.mark.parametrize("words", ["compare 1 2 3", "compare s a b x", "show 1 2"])
def test_extra_words_are_refused(evalbot, words):
    for tag in "abc":
        evalbot(f"s 8 2 2 tag={tag}")
    assert f"“{words[-1]}”" in evalbot(words, status=2)["message"]


def test_a_long_history_is_rescored_by_its_newest_runs(evalbot, monkeypatch):
    monkeypatch.setattr("bot.store.rescored_points.MOST_RESCORED", 5)
    usual_nights(evalbot)
    trend = evalbot("trend s rescore=yes")
    assert (len(trend["points"]), trend["left_out"]) == (5, 3)
    assert "the newest 5 evaluations" in evalbot.run("trend s rescore=yes")


def state(evalbot, words):
    return evalbot(words)["drift"]["state"]


@pytest.mark.parametrize("botched", [0, 500, 1000])
def test_one_botched_evaluation_hides_no_later_drop(evalbot, botched):
    for number, found in enumerate([botched, *[800] * 9]):
        evalbot(f"s {found} 100 {1000 - found} date={day(number)}")
    evalbot("gate s 700 100 300 tag=b", status=1)
    assert state(evalbot, f"s 600 100 400 date={day(10)}") == "dropped"


def classifier(wrong=0, size=400, added=(), answer=None):
    rows = [(f"i{n}", n % 2, (answer or 0) if n < wrong else n % 2) for n in range(size)]
    return items([*rows, *((f"new{n}", 1, predicted) for n, predicted in enumerate(added))])


@pytest.fixture
def _classifier_nights(evalbot):
    for number in range(8):
        evalbot(f"s {classifier(wrong=20)} date={day(number)}")


@pytest.mark.usefixtures("_classifier_nights")
@pytest.mark.parametrize(
    ("night", "expected"),
    [
        ({"wrong": 20, "added": [0, 1] * 100}, "steady"),
        ({"wrong": 100, "added": [1] * 2000}, "dropped"),
        ({"wrong": 200, "answer": "ERROR"}, "dropped"),
        ({"wrong": 20, "size": 100}, "learning"),
    ],
)
def test_a_classifier_is_judged_on_the_items_that_it_had(evalbot, night, expected):
    evalbot(f"gate s {classifier(**night)} tag=b", status=int(expected != "steady"))
    assert state(evalbot, f"s {classifier(**night)} traffic=no") == expected


@pytest.mark.usefixtures("_classifier_nights")
def test_a_night_that_lost_items_is_no_reference_until_it_is_accepted(evalbot):
    fewer = classifier(wrong=20, size=100)
    assert [state(evalbot, f"s {fewer} date={day(n)}") for n in (8, 9)] == ["learning"] * 2
    assert evalbot(f"gate s {fewer} tag=b", status=1)["reference"] == 8
    evalbot("baseline 10")
    assert state(evalbot, f"s {fewer}") == "steady"


@pytest.mark.usefixtures("_classifier_nights")
def test_a_build_cannot_swap_a_fixed_test_set_for_another(evalbot):
    leaked = items([(f"i{n}", int(n % 7 == 0), int(n % 7 == 0)) for n in range(400)])
    assert "are not those of #8" in reasons(evalbot, f"gate s {leaked} tag=b")


def test_the_new_items_of_a_log_that_grows_every_day_are_judged(evalbot):
    log = []
    for number in range(10):
        log += [1] * 100 if number < 9 else [0] * 100
        found = state(evalbot, f"s {classifier(size=10, added=log)} date={day(number)}")
    assert found == "learning"
    evalbot("configure s traffic=yes")
    assert evalbot("why s")["state"] == "dropped"


def test_a_score_that_goes_blank_on_many_queries_is_not_steady(evalbot):
    for number in range(8):
        evalbot(f"s {timed_run({'all': [100] * 7 + [900] * 3})} date={day(number)}")
    assert state(evalbot, f"s {timed_run({'all': [100] * 7 + [None] * 3})}") == "learning"


def test_an_outage_that_keeps_coming_back_needs_attention(evalbot):
    for number, found in enumerate([800, 805, 795] * 3 + [400, 800, 805, 400]):
        evalbot(f"s {found} 100 {1000 - found} date={day(number)}")
    assert evalbot("suites")["suites"][0]["needs_attention"]
