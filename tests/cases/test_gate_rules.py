"""The gate's rules, on values alone. The numbers in the names are those of docs/verdicts.md."""

import math
from dataclasses import replace

import numpy as np
import pytest

from bot.cases.from_tags import from_tokens
from bot.cases.noise import Noise, both_ways, variance_of_cases, variance_of_nights
from bot.cases.pairing import pair
from bot.commands.parse import parse
from bot.metrics.direction import Direction, Directions
from bot.metrics.drift_status import DriftStatus, Episode, State
from bot.metrics.predictions import Predictions
from bot.values.scores import RunDetails
from bot.values.slices import Slice
from bot.verbs.gate.checks import checks, limits_of, unchecked_falls
from bot.verbs.gate.evidence import Evidence, Levels, Standard
from bot.verbs.gate.standards import Build
from tests.support.cases import flagged, items, queries, table

DIRECTIONS = Directions(
    {"passed": Direction.HIGHER, "wait": Direction.LOWER, "slip": Direction.LOWER}
)


def gate(words=""):
    return parse(f"gate 2 {words}").request


def failures(evidence, words=""):
    return [each.reason for each in checks(evidence, gate(words)) if not each.passed]


def of_levels(before, after, **more):
    standard = Standard(1, Levels(before, after))
    return Evidence(2, after, tuple(before), DIRECTIONS, (standard,), **more)


def of_cases(reference, build, name="passed", values=None, within=None, **more):
    standard, _ = Build(build, [name], DIRECTIONS, within).on_a_test_set(1, reference)
    return Evidence(2, values or {}, (name,), DIRECTIONS, (standard,), **more)


def level(reference, build, name="passed"):
    return of_cases(reference, build, name).standards[0].both.values(name)[1]


def test_3_a_build_must_meet_the_baseline_too():
    evidence = of_levels({"recall": 0.7}, {"recall": 0.7})
    baseline = Standard(9, Levels({"recall": 0.9}, {"recall": 0.7}), role=", the baseline,")
    assert failures(evidence) == []
    assert failures(replace(evidence, standards=(*evidence.standards, baseline))) == [
        "recall went from 90.0% in #9, the baseline, to 70.0%, worse by over 1 point."
    ]


def test_3_what_was_accepted_passes_all_but_a_floor():
    evidence = of_levels({"recall": 0.9}, {"recall": 0.7}, is_accepted=True)
    assert failures(evidence, "max_drop=0.02") == []
    assert "below its floor" in failures(evidence, "min=recall:0.8")[0]


@pytest.mark.parametrize(
    "build",
    [
        table(ids=range(2, 100), passed=[1] * 98),
        table(passed=[None] * 2 + [1] * 98),
        table(passed=[1] * 100, trials=[1, 2] + [3] * 98),
    ],
    ids=["missing", "blank", "short of a trial"],
)
def test_4_a_case_that_the_build_lacks_takes_the_worst_score(build):
    trials = None if build.trials is None else [3] * 100
    evidence = of_cases(table(passed=[1] * 100, trials=trials), build)
    assert failures(evidence, "max_drop=0.02") == []
    assert "went from 1 in #1 to 0.98" in failures(evidence)[0]


def test_4_the_worst_is_a_wrong_answer_of_whatever_kind():
    reference = flagged(2, 0, 0, 2, scores=[0.9, 0.8, 0.2, 0.1])
    build = items([1, 0], [1, 0], ids="03", scores=[0.9, 0.1])
    assert [level(reference, build, name) for name in ("recall", "precision", "roc_auc")] == [
        0.5,
        0.5,
        0.25,
    ]
    classes = items("abc", "abc", positive=None)
    assert level(classes, items("ab", "ab", positive=None), "recall") == pytest.approx(2 / 3)
    tags = ["B-A", "B-B", "B-C"]
    tagger, fewer = (
        from_tokens(Predictions(tags[:n], tags[:n], sentences="123"[:n])) for n in (3, 2)
    )
    assert (level(tagger, fewer, "recall"), level(tagger, fewer, "precision")) == (
        pytest.approx(2 / 3),
        1,
    )
    counts = {"tp": [1, 1], "fp": [0, 0], "fn": [0, 0], "tn": [1, 1]}
    assert (
        level(table(counts=counts), table(counts={k: v[:1] for k, v in counts.items()}), "accuracy")
        == 0.5
    )


@pytest.mark.parametrize(("name", "usual"), [("slip", 0), ("toxicity", 0.2)])
def test_4_the_worst_of_a_share_that_is_better_lower_is_1(name, usual):
    build = table(**{name: [None, usual]})
    assert level(table(**{name: [usual] * 2}), build, name) == (1 + usual) / 2


@pytest.mark.parametrize(
    ("name", "usual"),
    [("wait", 0.5), ("wait", 300), ("wait", 1), ("cost", 0), ("passed", -2), ("wer", 1.5)],
)
@pytest.mark.parametrize("words", ["", "max_drop={}:9999", "max={}:9999"])
def test_4_a_score_with_no_worst_value_cannot_be_checked(name, usual, words):
    reference, build = table(**{name: [usual] * 50}), table(**{name: [None] + [usual] * 49})
    evidence = of_cases(reference, build, name, values={name: usual})
    assert f"1 case had {name} in #1 and now lack it" in failures(evidence, words.format(name))[0]


@pytest.mark.parametrize(("missing", "is_broken"), [(9, False), (10, True)])
def test_4_a_build_that_lacks_a_tenth_is_broken_whatever_its_limits(missing, is_broken):
    build = table(ids=range(missing, 100), passed=[0] * (100 - missing))
    evidence = of_cases(table(passed=[0] * 100), build, values={"passed": 0})
    assert bool(failures(evidence, "min=passed:0")) is is_broken


def test_4_labels_weights_and_slices_are_the_references():
    assert (
        level(flagged(8, 2, 0, 10), items([1] * 8 + [0] * 12, [1] * 8 + [0] * 12), "recall") == 0.8
    )
    assert level(table(passed=[1, 1]), table(passed=[1, 0], weights=[99, 1])) == 0.5
    reference = table(slices={"vip": range(4)}, passed=[1] * 1000)
    assert "In vip" in failures(of_cases(reference, table(passed=[0] * 4 + [1] * 996)))[0]


def test_4_added_cases_count_neither_for_a_build_nor_towards_its_floor():
    build = table(passed=[1, 0] + [1] * 8)
    evidence = of_cases(table(passed=[1, 0]), build, values={"passed": 0.9})
    assert failures(evidence) == []
    assert failures(evidence, "min=passed:0.8") == [
        "passed is 0.5 (on #1's cases and labels), below its floor of 0.8. It was 0.5 in #1."
    ]


def test_4_cases_that_cannot_be_paired_are_broken_however_few_are_missing():
    evidence = of_cases(flagged(90, 10, ids=None), flagged(90, 9, ids=None), "recall")
    assert "1 item of #1 is missing, and there are no IDs" in failures(evidence)[0]


def test_1_in_traffic_a_build_answers_for_its_new_cases_and_those_that_it_shares():
    def failed(scores, ids=range(50, 150)):
        standards, _ = Build(table(ids=ids, passed=scores), ["passed"], DIRECTIONS).on_traffic(
            1, table(passed=[1] * 100)
        )
        return " ".join(failures(Evidence(2, {}, ("passed",), DIRECTIONS, tuple(standards))))

    assert failed([1] * 100) == ""
    assert "to 0.9 (on its 50 cases that are new)" in failed([1] * 95 + [0] * 5)
    assert "to 0.9 (on the 50 cases of both" in failed([0] * 5 + [1] * 95)
    assert "broken" in failed([1] * 50, ids=range(50))
    assert failed([1] * 100, ids=range(200, 300)) == ""


@pytest.mark.parametrize(
    ("before", "words", "noise", "limits"),
    [
        ({"recall": 0.8}, "", 0, {"recall": 0.01}),
        ({"recall": 0.8}, "", 0.02, {"recall": 0.05}),
        ({"recall": 0.8}, "max_drop=0.02", 0.02, {"recall": 0.02}),
        ({"recall": 0.8}, "max_drop=1", 0, {"recall": 1}),
        ({"bleu": 64}, "", 0, {"bleu": 0.64}),
        ({"bleu": 90, "recall": 0.8}, "max_drop=1", 0, {"bleu": 1, "recall": 0.01}),
        ({"bleu": 90, "passed": 0.8}, "max_drop=0.02", 0, {"bleu": 4.5, "passed": 0.02}),
        ({"cost": 0.003, "toxicity": 0.003}, "max_drop=0.02", 0, {"cost": 0.003, "toxicity": 0.02}),
        ({"wait": 0.5}, "max_drop=0.02", 0, {"wait": 0.02}),
        ({"wait": 400, "recall": 0.8}, "max_drop=wait:10%", 0, {"wait": 40, "recall": 0.01}),
        ({"recall": 0.8}, "min=recall:0.5", 0, {}),
    ],
)
def test_5_limits(before, words, noise, limits):
    evidence = of_levels(before, before, noise={name: Noise(noise**2) for name in before})
    assert limits_of(evidence, gate(words)) == pytest.approx(limits)


@pytest.mark.parametrize(("name", "worse"), [("recall", -1), ("wait", 1)])
def test_5_a_fall_passes_at_its_limit_and_fails_past_it(name, worse):
    def failed(change):
        return bool(failures(of_levels({name: 0.8}, {name: 0.8 + change * worse}), "max_drop=0.02"))

    assert (failed(-0.1), failed(0.02), failed(0.021)) == (False, False, True)


def test_5_a_measure_that_is_not_judged_is_checked_if_its_limit_names_it():
    evidence = replace(
        of_levels({"recall": 0.8, "f1": 0.8}, {"recall": 0.8, "f1": 0.5}), judged=("recall",)
    )
    assert failures(evidence, "max_drop=0.02") == []
    assert "f1 went" in failures(evidence, "max_drop=f1:0.1")[0]


def test_5_an_amount_that_no_rate_can_fall_by_checks_nothing_and_so_fails():
    assert "max_drop=2%" in failures(of_levels({"recall": 0.8}, {"recall": 0.8}), "max_drop=2")[0]


def test_5_floors_and_ceilings_alone_are_checked_and_other_falls_are_named():
    before, after = (
        {"recall": 0.9, "precision": 0.9, "f1": 0.5},
        {"recall": 0.8, "precision": 0.5, "f1": 0.5},
    )
    evidence = of_levels(before, after)
    assert failures(evidence, "min=recall:0.8 max=recall:0.8") == []
    assert "above its ceiling" in failures(evidence, "max=recall:0.79")[0]
    [named] = unchecked_falls(evidence, gate("min=recall:0.8"))
    assert named.startswith("precision went from 90.0% in #1 to 50.0%")
    assert not [*unchecked_falls(evidence, gate("min=recall:0.8 max_drop=0.9"))]


def test_6_noise_is_what_moves_both_ways():
    assert both_ways(np.array([3, 4, -1, math.nan])) == 2
    assert both_ways(np.array([3.0, 4.0])) == both_ways(np.array([-3.0])) == 0
    assert Noise(0.09, 0.16).size == Noise(0.16, 0.09).size == 0.4


def test_6_the_nights_variance_needs_six_changes_and_takes_the_last_thirty():
    wobble = [0.5, 0.6] * 3
    assert variance_of_nights([wobble]) == variance_of_nights([wobble[:3], wobble[:4]]) == 0
    assert variance_of_nights([[*wobble, 0.5]]) == pytest.approx(0.01)
    assert variance_of_nights([wobble + [0.6] * 30]) == 0


def test_6_the_cases_variance_is_the_median_of_the_nights_or_else_from_trials():
    usual = table(passed=[1, 0] * 50, variances={"passed": [0.1] * 100})
    swapped = [table(passed=[0, 1] * n + [1, 0] * (50 - n)) for n in (1, 2, 40)]
    nights = [pair(usual, each) for each in swapped]
    assert variance_of_cases(usual, nights, "passed") == pytest.approx(4 / 100**2)
    assert variance_of_cases(usual, [None, *nights], "passed") == pytest.approx(4 / 100**2)
    assert variance_of_cases(usual, [], "passed") == pytest.approx(2 * 0.1 / 100)
    assert variance_of_cases(usual, [nights[0], None], "passed") == pytest.approx(2 * 0.25 / 99)


def sliced(scores, before=None, slices=None, **more):
    reference = table(slices=slices or {"vip": range(10)}, passed=before or [1] * len(scores))
    evidence = of_cases(reference, table(passed=scores), **more)
    return [each for each in failures(evidence, "max_drop=0.2") if each.startswith("In ")]


def test_7_a_slice_fails_past_its_limit_with_three_cases_worse_or_all():
    assert sliced([0] * 3 + [1] * 97) == [
        "In vip (10 of 100), passed went from 1 in #1 to 0.7, worse by over 0.2."
    ]
    assert not sliced([0.5] * 4 + [1] * 96)
    assert not sliced([0] * 2 + [1] * 98, slices={"vip": range(4)})
    assert sliced([0] * 2 + [1] * 98, slices={"vip": range(2)})
    assert not sliced([0] * 3 + [1] * 97, within=None, slices={"vip": range(3, 10)})


def test_7_a_slices_noise_is_the_series_over_its_share():
    # A fall of 0.5 against 3.3 × √(variance / 0.1), which is 0.5 at a variance of 0.0023.
    scores = [0] * 5 + [1] * 95
    assert sliced(scores, noise={"passed": Noise(0.0022)})
    assert not sliced(scores, noise={"passed": Noise(0.0024)})
    assert sliced(scores, noise={"passed": Noise(0, 0.022)})
    assert not sliced(scores, noise={"passed": Noise(0, 0.024)})


def test_7_more_slices_need_more():
    many = {"vip": range(10)} | {str(n): [n] for n in range(10, 70)}
    assert not sliced([0] * 5 + [1] * 95, slices=many, noise={"passed": Noise(0.0022)})


def test_7_a_slices_noise_includes_the_builds_own_churn():
    before = [1] * 10 + [1, 0] * 45
    assert sliced([0] * 3 + [1] * 7 + [1, 1] * 45, before)
    assert not sliced([0] * 3 + [1] * 7 + [0, 1] * 5 + [1, 0] * 40, before)
    assert not sliced([0] * 5 + [1] * 95, [1] * 8 + [0] * 2 + [1] * 90)


def test_7_a_class_is_a_slice_with_the_limit_of_recall():
    actual = "a" * 10 + "bc" * 200
    reference, build = (items(actual, each, positive=None) for each in (actual, "bbb" + actual[3:]))
    evidence = of_cases(reference, build, "accuracy")
    assert failures(evidence, "max_drop=0.2") == [
        "In a (10 of 410), recall went from 100.0% in #1 to 70.0%, worse by over 20 points."
    ]
    assert failures(evidence, "max_drop=accuracy:0.2,recall:0.3") == []


@pytest.mark.parametrize(
    ("size", "right", "fails"), [(100, 80, True), (100, 96, False), (5, 3, False)]
)
def test_7_a_slice_of_another_sample_allows_for_sampling(size, right, fails):
    def night(ids, found):
        scores = [1] * found + [0] * (size - found) + [1] * 5000
        return table(ids=range(ids, ids + len(scores)), slices={"eu": range(size)}, passed=scores)

    standards, _ = Build(night(10**4, right), ["passed"], DIRECTIONS).on_traffic(1, night(0, size))
    assert bool(failures(Evidence(2, {}, ("passed",), DIRECTIONS, tuple(standards)))) is fails


def test_a_gate_on_one_slice_looks_at_that_alone():
    reference = table(slices={"vip": range(10), "rest": range(10, 100)}, passed=[1] * 100)
    build = table(passed=[1] * 10 + [0] * 90)
    assert not failures(of_cases(reference, build, within=Slice("vip")), "slice=vip")
    assert len(failures(of_cases(reference, build, within=Slice("rest")), "slice=rest")) == 1


@pytest.mark.parametrize(
    ("evidence", "words", "reason"),
    [
        (of_levels({"recall": 0.8}, {"recall": None}), "", "can't be compared"),
        (of_levels({"recall": None}, {"recall": 0.8}), "max_drop=0.5", "can't be compared"),
        (of_levels({"recall": 0.8}, {"recall": None}), "min=recall:0", "has no value"),
        (of_levels({"vibe": 0.8}, {"vibe": 0.8}), "", "which way vibe is better"),
        (Evidence(2, {}, ("recall",), obstacle="No reference."), "", "No reference."),
        (Evidence(2, {}, (), run=RunDetails(5, 0, is_unjudged=True)), "", "Nobody has judged"),
        (Evidence(2, {}, (), run=RunDetails(5, 0, unmatched=True)), "", "none of its results"),
        (Evidence(2, {}, (), run=RunDetails(5, 5)), "", "100% of its queries"),
        (Evidence(2, {}, (), run=RunDetails(5, 2), drift=DriftStatus(State.BROKEN)), "", "40%"),
        (
            Evidence(2, {}, (), drift=DriftStatus(lacking=("recall",))),
            "max_drop=1",
            "many of the cases",
        ),
        (Evidence(2, {}, (), drift=DriftStatus(asks_traffic=True)), "max_drop=1", "traffic=yes"),
    ],
)
def test_8_what_cannot_be_checked_fails(evidence, words, reason):
    assert reason in failures(evidence, words)[0]


def test_8_a_floor_needs_no_reference():
    evidence = Evidence(2, {"recall": 0.8}, ("recall",), obstacle="No reference.")
    assert failures(evidence, "min=recall:0.8") == []


def test_a_series_in_a_drop_fails_unless_a_limit_says_how_much_matters():
    fall = Episode("recall", 2, 0.8, -0.005, 0.001, 1)
    for drift in (DriftStatus(State.DROPPED, fall), DriftStatus(unconfirmed=fall)):
        evidence = of_levels({"recall": 0.8}, {"recall": 0.795}, drift=drift)
        assert "from its usual 80.0% to 79.5%" in failures(evidence)[0]
        assert failures(evidence, "max_drop=0.02") == []


def said(evidence, words=""):
    return [(each.name, each.passed, each.reason) for each in checks(evidence, gate(words))]


def test_a_build_that_passes_is_told_only_of_the_checks_that_applied():
    cases = table(passed=[1, 1])
    evidence = of_cases(cases, cases, run=RunDetails(4, 1))
    assert said(evidence) == [
        ("broken", True, "25% of its queries have no results."),
        ("compare", True, "passed went from 1 in #1 to 1, within 0.01."),
    ]
    assert said(evidence, "max_drop=0.02")[-1][0] == "max_drop"


def test_a_floor_on_a_slice_names_the_slice():
    evidence = Evidence(2, {"recall": 0.5}, ("recall",))
    assert failures(evidence, "slice=vip min=recall:0.8") == [
        "recall in vip is 0.5, below its floor of 0.8."
    ]


def test_the_first_six_missing_cases_are_named_and_the_fall_is_on_the_references_cases():
    evidence = of_cases(table(passed=[1] * 100), table(ids=range(7, 100), passed=[1] * 93))
    missing, fall = (reason for *_, reason in said(evidence))
    assert missing.startswith(
        "7 cases of #1 are missing, blank or short of a trial: 0, 1, 2, 3, 4, 5, …"
    )
    assert "to 0.93 (on #1's cases and labels)" in fall


def test_4_a_build_with_none_of_the_references_cases_is_told_so():
    evidence = of_cases(table(ids="ab", passed=[1, 1]), table(ids="cd", passed=[1, 1]))
    assert "its cases or their true labels are not those of #1" in failures(evidence)[0]


def test_4_a_blank_counts_towards_broken_unless_the_reference_has_it_too():
    full, blank = table(passed=[1] * 10), table(passed=[None] + [1] * 9)
    assert "It is broken" in failures(of_cases(full, blank), "max_drop=0.5")[0]
    assert failures(of_cases(blank, blank)) == []


def test_4_the_main_series_may_change_the_test_set_so_its_own_cases_meet_its_ceiling():
    newest = table(wait=[300, None, 30, 30])
    standard, _ = Build(newest, ["wait"], DIRECTIONS).on_what_is_shared(1, table(wait=[300, 300]))
    evidence = Evidence(2, {"wait": 120}, ("wait",), DIRECTIONS, (standard,))
    assert failures(evidence, "max=wait:200") == []


def test_5_a_small_score_that_is_better_higher_is_no_cost():
    evidence = of_levels({"passed": 0.003}, {"passed": 0.003})
    assert limits_of(evidence, gate("max_drop=0.02")) == {"passed": 0.02}


def test_7_the_slice_that_fell_furthest_comes_first():
    slices = {"a": range(10), "b": range(10, 20)}
    found = sliced([0.5] * 10 + [0.1] * 10 + [1] * 80, [1] * 10 + [0.9] * 10 + [1] * 80, slices)
    assert [each[:4] for each in found] == ["In b", "In a"]


def test_7_a_slice_may_hold_every_case():
    assert sliced([0] * 5 + [1] * 5)


def test_7_the_churn_of_the_other_cases_stands_for_all_of_them():
    # 2 of the other 90 swap, so 10 cases have a variance of 2 / 90 / 10. 3.3 × √that is 0.16.
    assert sliced([0] * 3 + [1] * 7 + [0, 1] + [1] * 88, [1] * 10 + [1, 0] + [1] * 88)


@pytest.mark.parametrize(("wait", "fails"), [(160, False), (200, True)])
def test_7_a_slice_of_another_sample_must_fall_by_three_cases_worth_on_its_own_scale(wait, fails):
    # The scale is 128. Six cases that each lose 32 have lost 1.5 of that, and with 72, 3.4.
    def night(ids, own):
        scores = [own] * 6 + [128] * 994
        return table(ids=range(ids, ids + 1000), slices={"eu": range(6)}, wait=scores)

    standards, _ = Build(night(1000, wait), ["wait"], DIRECTIONS).on_traffic(1, night(0, 128))
    assert bool(failures(Evidence(2, {}, ("wait",), DIRECTIONS, tuple(standards)))) is fails


def test_a_run_is_called_broken_only_if_its_series_finds_it_so():
    run = RunDetails(5, 2)
    assert failures(Evidence(2, {}, (), run=run, drift=DriftStatus())) == []
    assert failures(Evidence(2, {}, (), run=run, drift=DriftStatus(State.BROKEN))) == [
        "It is broken: 40% of its queries have no results."
    ]


@pytest.mark.parametrize(
    ("where", "moved"),
    [
        (None, "recall went from its usual 80.0% to 70.0%"),
        ("vip", "recall in vip went from its usual 80.0% to 70.0%"),
    ],
)
def test_a_drop_gives_its_own_level_and_names_its_slice(where, moved):
    drift = DriftStatus(State.DROPPED, Episode("recall", 2, 0.8, -0.1, 0.001, 1, slice=where))
    assert failures(Evidence(2, {"recall": 0.6}, (), drift=drift)) == [
        f"It has dropped: {moved}, starting with #2."
    ]


def test_4_as_many_rows_with_no_ids_and_other_truths_are_broken():
    evidence = of_cases(flagged(5, clean=5, ids=None), flagged(6, clean=4, ids=None), "recall")
    assert "It is broken" in failures(evidence)[0]


def test_3_a_baseline_of_the_same_cases_needs_no_word_on_which_were_compared():
    cases = table(passed=[1, 0])
    assert Build(cases, ["passed"], DIRECTIONS).on_what_is_shared(1, cases)[0].on == ""


def test_5_a_score_on_its_own_scale_may_fall_by_more_than_1():
    assert failures(of_levels({"bleu": 40}, {"bleu": 38.5}), "max_drop=2") == []


def test_8_a_score_that_the_reference_lacks_fails_beside_one_that_it_has():
    evidence = of_levels({"recall": 0.8, "wait": None}, {"recall": 0.8, "wait": 300})
    assert failures(evidence, "max_drop=0.02") == ["wait can't be compared with #1."]


def test_8_slices_are_not_called_fine_when_no_measure_could_be_checked():
    cases = table(slices={"vip": [0]}, vibe=[1, 1])
    assert [passed for _, passed, _ in said(of_cases(cases, cases, "vibe"))] == [False]


def test_4_a_case_that_was_tried_more_often_is_not_missing():
    reference, build = (table(passed=[1, 1], trials=[each, 3]) for each in (2, 3))
    assert failures(of_cases(reference, build)) == []


def test_4_a_query_with_no_results_is_missing_unless_the_reference_had_none_either():
    full, silent = (queries([0] + [1] * 9, unanswered=each) for each in ([], [0]))
    assert "It is broken: 1 query of #1 is missing" in failures(of_cases(full, silent, "AP"))[0]
    assert failures(of_cases(silent, silent, "AP")) == []


def test_4_a_score_that_is_sometimes_0_is_not_therefore_yes_or_no():
    evidence = of_cases(table(wait=[0, 0.5] * 25), table(wait=[0, None] + [0, 0.5] * 24), "wait")
    assert "can't be checked" in failures(evidence, "max_drop=0.5")[0]


@pytest.mark.parametrize(
    ("before", "words", "limit"), [(-2, "max_drop=wait:10%", 0.2), (0, "max_drop=0.02", 0.02)]
)
def test_5_a_score_at_or_below_zero_has_a_limit_above_zero(before, words, limit):
    evidence = of_levels({"wait": before}, {"wait": before})
    assert limits_of(evidence, gate(words)) == {"wait": pytest.approx(limit)}


def test_7_a_class_takes_the_tightest_limit_if_recall_has_none():
    actual = "a" * 10 + "bc" * 200
    reference, build = (items(actual, each, positive=None) for each in (actual, "bbb" + actual[3:]))
    assert failures(of_cases(reference, build, "accuracy"), "max_drop=accuracy:0.2,f1:0.5") == [
        "In a (10 of 410), recall went from 100.0% in #1 to 70.0%, worse by over 20 points."
    ]


def test_a_gate_on_one_slice_ignores_a_drop_of_the_whole():
    drift = DriftStatus(State.DROPPED, Episode("recall", 2, 0.8, -0.1, 0.001, 1))
    assert failures(of_levels({"recall": 0.8}, {"recall": 0.8}, drift=drift), "slice=vip") == []


def test_a_first_run_that_finds_nothing_judged_is_not_broken():
    run = RunDetails(5, 0, unmatched=True)
    assert failures(Evidence(2, {}, (), run=run, has_a_reference=False)) == []
