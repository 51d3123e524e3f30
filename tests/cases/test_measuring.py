"""Values and intervals, against scikit-learn, SciPy and seqeval."""

import math

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from bot.cases.from_items import classes_of
from bot.cases.from_labels import from_labels
from bot.cases.from_tags import from_tokens
from bot.cases.measuring import by_case, intervals_of, method_for, value_of, worths_of
from bot.cases.slices import slice_scores
from bot.cases.trials import ConflictingTrials
from bot.metrics.predictions import Predictions
from tests.support.cases import flagged, items, table


def wilson(part, whole):
    return pytest.approx(tuple(stats.binomtest(part, whole).proportion_ci(method="wilson")))


@pytest.mark.parametrize("seed", range(3))
def test_weighted_areas_and_rates_equal_scikit_learns(seed):
    chance = np.random.default_rng(seed)
    actual = (chance.random(80) < 0.4).astype(int)
    scores = (actual + chance.normal(size=80)).round(1)
    predicted, weights = (scores > 0.5).astype(int), chance.choice([0, 1, 2.5, 10], 80)
    cases = items(actual, predicted, scores=scores, weights=weights)
    expected = {
        "roc_auc": metrics.roc_auc_score(actual, scores, sample_weight=weights),
        "AP": metrics.average_precision_score(actual, scores, sample_weight=weights),
        "mcc": metrics.matthews_corrcoef(actual, predicted, sample_weight=weights),
        "F2": metrics.fbeta_score(actual, predicted, beta=2, sample_weight=weights),
    }
    assert {name: value_of(cases, name) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("clean", [0, 70])
def test_a_plain_rate_has_wilsons_interval_and_f1_that_of_the_overlap(clean):
    found = intervals_of(flagged(8, 12, 10, clean), ["precision", "recall", "accuracy", "f1"])
    assert found["precision"] == wilson(8, 18)
    assert found["recall"] == wilson(8, 20)
    assert found["accuracy"] == wilson(8 + clean, 30 + clean)
    assert [f1 / (2 - f1) for f1 in found["f1"]] == wilson(8, 30)


def test_a_perfect_rate_is_as_sure_as_the_items_that_it_rests_on():
    assert intervals_of(flagged(20, 0, 5, 100), ["recall"])["recall"] == wilson(20, 20)


def test_a_row_of_a_confusion_matrix_stands_for_items_that_were_each_seen():
    cases = items([1, 1, 0], [1, 0, 0], times=[80, 20, 900])
    assert intervals_of(cases, ["recall"])["recall"] == wilson(80, 100)
    assert cases.how_many == 1000


def test_uneven_weights_leave_fewer_items_worth_of_evidence():
    # Kish: 50 items of weight 1 and 50 of weight 9 are worth 500² / (50 + 4050) = 61.
    weights = [1, 9] * 50
    assert worths_of(flagged(50, 50, weights=weights), ["recall"]) == {
        "recall": pytest.approx(60.976)
    }
    scores = table(passed=[1] * 50 + [0] * 50, weights=weights)
    assert worths_of(scores, ["passed"]) == {"passed": pytest.approx(60.976)}


def test_equal_weights_are_none_and_a_score_above_one_has_no_worth():
    assert flagged(3, 1, weights=[7] * 4).weights is None
    assert worths_of(table(ms=[200, 300]), ["ms"]) == {}


def test_a_macro_mean_is_over_the_classes_that_have_items():
    cases = items("aaaabbcc", "aaaabb?a", positive=None)
    # a: 4 of the 5 so called. b: 2 of 2. c is never predicted, and ? is no class.
    assert value_of(cases, "precision") == pytest.approx((0.8 + 1 + 0) / 3)
    assert value_of(cases, "accuracy") == 0.75


@pytest.mark.parametrize("name", ["mcc", "f1", "precision", "specificity"])
def test_a_rate_of_several_classes_varies_as_the_bootstrap_finds(name):
    chance = np.random.default_rng(1)
    actual = chance.choice(4, 600, p=[0.5, 0.2, 0.2, 0.1])
    predicted = np.where(chance.random(600) < 0.7, actual, chance.choice(5, 600))
    cases = items(actual, predicted, positive=None)
    redrawn = [value_of(cases.only(chance.integers(600, size=600)), name) for _ in range(400)]
    low, high = intervals_of(cases, [name])[name]
    assert (high - low) / 3.92 == pytest.approx(np.std(redrawn), rel=0.12)


def test_a_mean_leaves_out_blanks_and_has_students_interval():
    values = [0.2, 0.4, 0.5, 0.6, 0.7, 0.5]
    cases = table(score=[*values, None])
    assert value_of(cases, "score") == pytest.approx(np.mean(values))
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert intervals_of(cases, ["score"])["score"] == pytest.approx(tuple(expected))
    assert value_of(cases, "score@p50") == 0.5


def test_a_table_of_counts_has_the_mean_of_its_rows_rates():
    cases = table(counts={"tp": [8, 5, 7, 0], "fp": [2, 5, 3, 0], "fn": [4, 1, 3, 2]})
    assert value_of(cases, "precision") == pytest.approx((0.8 + 0.5 + 0.7 + 0) / 4)
    assert value_of(cases, "accuracy") is None


def test_trials_are_averaged_within_each_case_first():
    cases = items([1] * 4, [1, 1, 1, 0], ids="aaab", trials="1231", scores=[0.9, 0.8, 0.7, 0.1])
    assert (cases.size, value_of(cases, "recall")) == (2, 0.5)
    assert cases.confidence == pytest.approx([0.8, 0.1])
    with pytest.raises(ConflictingTrials):
        items([1, 0], [1, 1], ids="aa", trials="12")


def test_trials_without_ids_are_known_by_their_place_and_folds_are_no_trials():
    assert items([1, 0, 1, 0], [1, 0, 0, 0], ids=None, trials="1122").size == 2
    assert items([1, 0, 0, 1], [1, 0, 0, 0], ids=None, trials="1122").size == 4


def test_trials_show_the_same_variance_as_items_and_as_scores():
    # Two of three trials, for one case of two: a variance of (1/3) / 3 in half of the mean.
    cases = items([1] * 6, [1, 1, 0, 1, 1, 1], ids="aaabbb", trials="123123")
    assert method_for(cases, "recall").variance_between_trials(cases) == pytest.approx(1 / 36)
    scores = table(passed=[2 / 3, 1], variances={"passed": [1 / 9, 0]})
    assert method_for(scores, "passed").variance_between_trials(scores) == pytest.approx(1 / 36)


def test_an_item_has_a_rate_of_its_own_only_where_it_counts():
    found = by_case(flagged(1, 1, 1, 1), ["recall", "specificity", "accuracy", "precision"])
    assert [[*each.values()] for each in found.values()] == [
        [1, None, 1, None],
        [0, None, 0, None],
        [None, 0, 0, None],
        [None, 1, 1, None],
    ]


def test_an_entity_needs_its_type_and_both_ends_and_stops_with_its_sentence():
    true = ["B-PER", "I-PER", "O", "B-LOC", "I-LOC", "O"]
    guessed = ["B-PER", "O", "O", "B-LOC", "I-PER", "O"]
    cases = from_tokens(Predictions(true, guessed, sentences="111122"))
    assert (value_of(cases, "recall"), value_of(cases, "precision")) == (1 / 3, 1 / 3)
    assert intervals_of(cases, ["recall"]) == {}


def test_a_sentence_with_nothing_to_find_is_right_if_nothing_was_found():
    cases = from_tokens(Predictions(["B-X", "O", "O"], ["B-X", "O", "B-X"], sentences="123"))
    assert [each["recall"] for each in by_case(cases, ["recall"]).values()] == [1, 1, 0]


def test_several_labels_have_a_macro_mean_over_every_label_seen():
    lists = {"ab": ["a", "b"], "a": ["a"], "ac": ["a", "c"]}
    cases = from_labels(Predictions(["ab", "a"], ["ab", "ac"]), lists)
    assert value_of(cases, "precision") == pytest.approx(2 / 3)


def test_a_slice_and_a_class_are_the_same_functions_on_fewer_cases():
    cases = items("aabbcc", "aabacc", positive=None, segments="xxxxyy")
    found = slice_scores(cases, ["precision", "recall", "accuracy"], ("recall",))
    assert (found["a"].size, found["a"].measures) == (2, {"precision": 2 / 3, "recall": 1})
    assert found["b"].worths == {"recall": 2}
    assert (found["x"].measures["accuracy"], found["x"].worths) == (0.75, {"accuracy": 4})
    assert math.isclose(found["y"].measures["recall"], 1)


def test_some_of_the_cases_keep_their_weights_and_each_counts_as_one():
    cases = table(passed=[1, 0, 1], weights=[1, 3, 9]).only(np.arange(2))
    assert (value_of(cases, "passed"), cases.how_many) == (0.25, 2)


def test_a_suites_slices_are_found_by_their_cases_ids():
    cases = table(ids="abc", passed=[1, 0, 0]).with_slices({"vip": {"a", "c", "gone"}})
    vip = slice_scores(cases, ["passed"])["vip"]
    assert (vip.size, vip.measures) == (2, {"passed": 0.5})


def test_only_a_classifiers_items_have_classes():
    assert sorted(classes_of(items("ab", "ac", positive=None))) == ["a", "b"]
    assert not classes_of(table(passed=[1]))


def test_a_class_that_is_only_predicted_is_worth_nothing_and_no_class_has_an_area():
    found = slice_scores(items("abc", "ab?", positive=None), ["precision", "AP"])["?"]
    assert (found.size, found.measures, found.worths) == (0, {"precision": 0}, {})


def test_an_item_of_several_classes_is_right_or_wrong_and_has_no_recall_of_its_own():
    found = by_case(items("abc", "abb", positive=None), ["accuracy", "recall"])
    assert [[*each.values()] for each in found.values()] == [[1, None], [1, None], [0, None]]


def test_a_score_that_is_always_blank_has_no_interval():
    assert intervals_of(table(score=[None] * 6), ["score"]) == {}


def test_a_row_of_counts_with_nothing_to_find_scores_0_as_a_query_does():
    assert value_of(table(counts={"tp": [1, 0], "fp": [0, 0], "fn": [0, 0]}), "recall") == 0.5


def test_the_variance_between_trials_goes_by_the_square_of_a_cases_share():
    # Two of three trials have a variance of 1/9, in three quarters of the mean.
    more = {"ids": "aaabbb", "trials": "123123", "weights": [3, 3, 3, 1, 1, 1]}
    cases = items([1] * 6, [1, 1, 0, 1, 1, 1], **more)
    assert method_for(cases, "recall").variance_between_trials(cases) == pytest.approx(1 / 16)


@pytest.mark.parametrize("true", [["B-X", "B-X"], ["S-X", "I-X"]])
def test_a_tag_that_begins_or_ends_an_entity_parts_it_from_its_neighbour(true):
    cases = from_tokens(Predictions(true, ["B-X", "O"], sentences="11"))
    assert value_of(cases, "recall") == 0.5


def test_a_label_that_was_missed_is_not_found_and_rows_are_numbered_from_1():
    cases = from_labels(Predictions(["ab", "a"], ["a", "a"]), {"ab": ["a", "b"], "a": ["a"]})
    assert value_of(cases, "recall") == 0.5
    assert cases.roster.ids == ["1", "2"]


def test_the_interval_of_a_mean_mcc_may_go_below_0():
    values = [0, 0, 0, 0, 1]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert intervals_of(table(mcc=values), ["mcc"])["mcc"] == pytest.approx(tuple(expected))


def test_a_perfect_mcc_has_no_interval_rather_than_one_of_no_width():
    assert intervals_of(flagged(5, 0, 0, 5), ["mcc"]) == {}


def test_a_score_that_never_varies_is_worth_its_cases():
    assert worths_of(table(passed=[0.5] * 4), ["passed"]) == {"passed": 4}


def test_trials_of_several_labels_are_not_taken_for_noise():
    given = Predictions(["ab", "ab"], ["ab", "a"], ids=["x", "x"], trials="12")
    cases = from_labels(given, {"ab": ["a", "b"], "a": ["a"]})
    assert method_for(cases, "recall").variance_between_trials(cases) == 0


def test_one_round_is_no_trials():
    assert items([1, 0], [1, 0], ids=None, trials="11", times=[5, 5]).how_many == 10


def test_a_percentile_goes_by_the_weights():
    assert value_of(table(ms=[10, 20, 900], weights=[1, 1, 8]), "ms@p50") == 900


def test_a_perfect_rate_rests_on_its_weight_counted_in_heaviest_items():
    cases = flagged(8, weights=[2] * 4 + [4] * 4)
    assert intervals_of(cases, ["recall"])["recall"] == wilson(6, 6)


def test_the_interval_of_mcc_ends_at_1():
    assert intervals_of(flagged(10, 1, 0, 10), ["mcc"])["mcc"][1] == 1


@pytest.mark.parametrize("ids", ["abcdef", None])
def test_folds_are_no_trials_though_two_have_the_same_truths(ids):
    cases = items([1, 0, 1, 0, 0, 1], [1] * 6, ids=ids, trials="112233")
    assert (cases.size, cases.trials) == (6, None)


def test_an_item_with_a_blank_segment_is_in_no_slice():
    assert [*flagged(2, segments=["eu", ""]).slices] == ["eu"]
