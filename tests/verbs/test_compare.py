import re

import pytest
from scipy import stats

from tests.support.runs import QUERIES, files, judgments, run, timed_run


def test_a_change_is_split_into_the_labels_part_and_the_systems(evalbot, database):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    evalbot(f"s {files(run=run(hurt=6), judgments=judgments(['new']))}")
    found = evalbot("compare s")
    recall = found["measures"]["recall"]
    # 3/4 falls to 3/5 by the labels alone; then six queries of ten lose 2/5 each.
    assert (recall["labels"], recall["system"], recall["change"]) == pytest.approx(
        (-0.15, -0.24, -0.39)
    )
    assert recall["p"] == pytest.approx(stats.ttest_rel([0.2] * 6 + [0.6] * 4, [0.6] * 10).pvalue)
    assert (recall["wins"], recall["ties"], recall["losses"], found["verdict"]) == (
        0,
        4,
        6,
        "worse",
    )
    assert found["losers"][0]["lost"] == ["r1", "r2"]
    assert "= labels" in evalbot.run("compare s --details")


def test_labels_alone_are_no_change_and_the_trend_marks_or_removes_them(evalbot, database):
    evalbot(f"s {files(run=run(), judgments=judgments())} date=2026-03-01")
    evalbot(f"s {files(judgments=judgments(['new']))} run=run.json date=2026-03-01")
    assert evalbot("compare 1 2")["measures"]["recall"]["system"] == 0
    assert [point["judgments_changed"] for point in evalbot("trend s")["points"]] == [False, True]
    assert evalbot("trend s by=day")["points"][0]["judgments_changed"]
    assert [
        p["measures"]["recall"] for p in evalbot("trend s rescore=yes")["points"]
    ] == pytest.approx([0.6, 0.6])
    assert evalbot("trend s by=week rescore=yes")["points"][0]["measures"][
        "recall"
    ] == pytest.approx(0.6)


def test_added_queries_are_named_and_not_credited_to_the_system(evalbot):
    evalbot(f"s {files(run=run(queries=QUERIES[:6]), judgments=judgments(queries=QUERIES[:6]))}")
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    found = evalbot("compare s")
    assert (found["measures"]["recall"]["system"], found["only_after"]) == (0, QUERIES[6:])


def test_counts_get_newcombe_and_fisher_and_f1_gets_neither(evalbot):
    evalbot("s tp=48 fp=32 fn=10")
    evalbot("s tp=56 fp=14 fn=10")
    measures = evalbot("compare s")["measures"]
    assert measures["precision"]["interval"] == pytest.approx([0.0524, 0.3339], abs=5e-5)
    assert measures["precision"]["p"] == pytest.approx(
        stats.fisher_exact([[48, 32], [56, 14]]).pvalue
    )
    assert (measures["f1"]["p"], measures["f1"]["interval"]) == (None, None)
    assert "assume independent samples" in evalbot.run("compare s --details")


def test_unclear_says_what_would_settle_it(evalbot):
    evalbot("s 8 10 12")
    evalbot("s 7 10 13")
    assert re.search(
        "Very roughly .* items in each evaluation might", evalbot.run("compare s --details")
    )


@pytest.mark.parametrize(("ties", "verdict"), [(5, "unclear"), (25, "unclear"), (300, "same")])
def test_same_needs_enough_ties_to_bound_the_share_that_could_differ(evalbot, ties, verdict):
    queries = [f"q{number}" for number in range(ties)]
    for _ in range(2):
        evalbot(f"s {files(run=run(queries=queries), judgments=judgments(queries=queries))}")
    assert evalbot("compare s")["verdict"] == verdict


def test_a_run_with_no_results_is_broken_and_not_worse(evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    empty = evalbot(f"s {files(run={query: [] for query in QUERIES})} tag=pr-1")
    assert (empty["drift"]["state"], evalbot("compare 1 2")["verdict"]) == ("broken", "broken")
    assert "should hold" not in evalbot.run("compare 1 2")
    evalbot("gate 2 max_drop=1", status=1)


def test_unlike_things_are_not_comparable(evalbot):
    evalbot("s 8 10 12")
    assert "Nothing that is sound" in evalbot.refusal("compare s")
    evalbot("s retrieved=a,b relevant=a k=1")
    assert evalbot("compare 1 2")["verdict"] == "not_comparable"


def test_the_baseline_is_used_across_tags(evalbot, database):
    for words in ("1 1 1", "2 1 1", "3 1 1 tag=pr"):
        evalbot(f"s {words}")
    assert evalbot("compare s")["before"] == 2
    evalbot("baseline 1")
    assert (evalbot("compare s")["before"], evalbot("compare s")["against_baseline"]) == (1, True)
    evalbot("baseline 3")
    assert evalbot("compare s")["before"] == 2


def test_same_is_not_said_while_a_deciding_measure_has_no_test(evalbot):
    for _ in range(2):
        evalbot("s 80000 20000 20000")
    assert evalbot("compare s measures=recall")["verdict"] == "same"
    assert evalbot("compare s measures=recall,f1")["verdict"] == "unclear"


def test_same_needs_every_deciding_measure_to_be_within_a_point(evalbot):
    for _ in range(2):
        evalbot("s tp=100 fp=100 fn=100000")
    assert evalbot("compare s measures=recall")["verdict"] == "same"
    assert evalbot("compare s measures=recall,precision")["verdict"] == "unclear"


def test_a_verdict_allows_for_the_number_of_measures_that_decide(evalbot):
    evalbot("s tp=50 fp=50 fn=50")
    evalbot("s tp=65 fp=65 fn=35")
    assert 0.025 < stats.fisher_exact([[50, 50], [65, 35]]).pvalue < 0.05
    assert evalbot("compare s measures=recall")["verdict"] == "better"
    assert evalbot("compare s measures=recall,precision")["verdict"] == "unclear"


def test_nothing_is_better_for_following_a_run_with_no_results(evalbot):
    evalbot(f"s {files(run={query: [] for query in QUERIES}, judgments=judgments())}")
    evalbot(f"s {files(run=run())}")
    assert evalbot("compare 1 2")["verdict"] == "broken"


@pytest.mark.parametrize("option", ["k", "level"])
def test_runs_at_another_cut_off_or_level_are_not_comparable(evalbot, option):
    sent = files(run=run(), judgments={query: {"r0": 2, "r1": 1} for query in QUERIES})
    evalbot(f"s {sent} {option}=1")
    evalbot(f"s {sent} {option}=2")
    assert evalbot("compare 1 2")["verdict"] == "not_comparable"


def test_predictions_with_another_positive_class_are_not_comparable(evalbot):
    sent = files(predictions={"y_true": ["spam", "ham", "ham"], "y_pred": ["spam", "spam", "ham"]})
    evalbot(f"s {sent} positive=spam")
    evalbot(f"s {sent} positive=ham")
    assert evalbot("compare 1 2")["verdict"] == "not_comparable"


def test_a_slices_p_allows_for_the_number_of_slices(evalbot):
    before, after = [0.5] * 5, [0.5, 0.6, 0.7, 0.7, 0.8]
    evalbot(f"s {timed_run({'heat': before, 'cold': before})}")
    evalbot(f"s {timed_run({'heat': after, 'cold': before})}")
    heat = evalbot("compare s")["slices"][0]
    alone = stats.ttest_rel(after, before).pvalue  # 0.035
    assert heat["p"] == pytest.approx(2 * alone)
    assert not heat["worse"]


def test_a_query_that_lost_its_latency_makes_the_system_no_quicker(evalbot):
    evalbot(f"s {timed_run({'all': [0.2] * 9 + [0.9]})}")
    evalbot(f"s {timed_run({'all': [0.2] * 9 + [None]})}")
    assert evalbot("compare s")["measures"]["latency_ms"]["system"] == 0


def leaderboard_by_tag(evalbot, measure):
    return {row["tag"]: row for row in evalbot(f"leaderboard s measures={measure}")["rows"]}


def test_on_a_leaderboard_of_latency_the_quicker_is_better_and_comes_first(evalbot):
    evalbot(f"s {timed_run({'all': [0.5] * 10})}")
    evalbot(f"s {timed_run({'all': [0.8] * 10})} tag=slow")
    evalbot(f"s {timed_run({'all': [0.2] * 10})} tag=quick")
    rows = leaderboard_by_tag(evalbot, "latency_ms")
    assert list(rows) == ["quick", None, "slow"]
    assert (rows["quick"]["verdict"], rows["slow"]["verdict"]) == ("better", "worse")


def test_a_leaderboard_allows_for_the_number_of_variants_by_holms_method(evalbot):
    evalbot("s tp=50 fp=10 fn=50")
    evalbot("s tp=80 fp=10 fn=20 tag=best")
    evalbot("s tp=65 fp=10 fn=35 tag=one")
    evalbot("s tp=65 fp=10 fn=35 tag=twin")
    rows = leaderboard_by_tag(evalbot, "recall")
    clear = stats.fisher_exact([[50, 50], [80, 20]]).pvalue
    narrow = stats.fisher_exact([[50, 50], [65, 35]]).pvalue  # 0.045
    assert (rows["best"]["p"], rows["best"]["verdict"]) == (pytest.approx(3 * clear), "better")
    for tag in ("one", "twin"):
        assert (rows[tag]["p"], rows[tag]["verdict"]) == (pytest.approx(2 * narrow), "unclear")
        assert rows[tag]["like_the_best"]  # 65 against 80 has p = 0.026, which is doubled too.
    assert not rows[None]["like_the_best"]


def test_a_mixed_verdict_lists_its_cases_by_the_measure_that_fell(evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())} measures=precision,recall")
    # Every query loses its wrong result, and six of the ten lose a hit too.
    stricter = {query: ["r0", "r1"] if query < "q6" else ["r0", "r1", "r2"] for query in QUERIES}
    evalbot(f"s {files(run=stricter)}")
    found = evalbot("compare s")
    assert (found["verdict"], found["by"], len(found["losers"])) == ("mixed", "recall", 6)


def test_a_variant_gets_credit_for_grades_that_came_before_a_later_night(evalbot):
    queries = [f"q{n}" for n in range(20)]

    def record(words, found, relevant):
        run = {query: [found] for query in queries}
        evalbot(f"s {files(run=run, judgments=dict.fromkeys(queries, relevant))} {words}")

    record("", "old", ["old"])
    record("tag=new", "new", ["old"])
    record("", "old", ["old", "new"])
    assert evalbot("compare s none new")["measures"]["precision"]["shared_after"] == 1
    assert evalbot("inspect s q1 before=3 after=2")["after"][0]["grade"] == 1
