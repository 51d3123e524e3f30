"""Which cases two evaluations share, and the tests of their difference."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from bot.cases.comparing import case_changes, measure_changes
from bot.cases.from_labels import from_labels
from bot.cases.from_tags import from_tokens
from bot.cases.noise import sampling_variances
from bot.cases.pairing import are_other_cases, labels_part, pair
from bot.cases.sides import Sides, Unpaired
from bot.cases.slices import slice_changes, telling_word, worst_slices
from bot.metrics.direction import Directions
from bot.metrics.predictions import Predictions
from bot.metrics.significance import sign_flip
from tests.support.cases import flagged, items, table

USUAL = Directions()


def test_cases_are_paired_by_id_in_any_order():
    paired = pair(table(ids="abcd", AP=[1, 2, 3, 4]), table(ids="ecba", AP=[9, 3, 2, 0]))
    assert paired.after.ids == paired.before.ids == [*"cba"]
    assert (paired.missing.tolist(), paired.added.tolist()) == ([3], [0])
    assert paired.change("AP") == pytest.approx(-1 / 3)
    assert pair(table(ids="ab", AP=[1, 2]), table(ids="ba", AP=[2, 1])).change("AP") == 0


def test_cases_with_no_ids_are_paired_only_if_their_truths_are_in_step():
    before = items([1, 0, 1], [1, 0, 1], ids=None)
    assert pair(before, items([1, 0, 1], [0, 0, 1], ids=None)).change("recall") == -0.5
    assert pair(before, items([1, 1, 0], [1, 1, 0], ids=None)) is None
    assert are_other_cases(before, items([1, 1, 0], [1, 1, 0], ids=None))
    assert not are_other_cases(before, items([1, 1], [1, 1], ids=None))


def test_the_same_ids_on_other_truths_or_texts_are_other_cases():
    assert pair(items([0, 1] * 30, [1] * 60), items([0, 0, 1] * 20, [1] * 60)) is None
    monday, tuesday = ([f"{day} {n}" for n in range(4)] for day in ("Monday", "Tuesday"))
    assert pair(flagged(2, 2, texts=monday), flagged(2, 2, texts=tuesday)) is None
    assert pair(flagged(2, 2, texts=monday), flagged(2, 2, texts=[*monday[:3], "mended"]))


def test_cases_that_share_no_id_and_confusion_matrices_are_not_paired():
    assert pair(table(ids="ab", AP=[1, 2]), table(ids="cd", AP=[1, 2])) is None
    matrix = items([1, 0], [1, 0], times=[5, 5])
    assert pair(matrix, matrix) is None


def test_a_repeated_id_pairs_whatever_the_order_of_its_rows():
    before = items([1, 0, 1], [1, 0, 0], ids="aab")
    assert pair(before, items([0, 1, 1], [0, 1, 0], ids="aab")).is_of_one_test


@pytest.mark.parametrize("trials", [1, 2])
def test_an_item_that_was_relabelled_is_scored_again_so_the_labels_take_the_change(trials):
    def night(actual):
        more = {"ids": [*range(20)] * trials, "trials": [*"1" * 20, *"2" * 20][: 20 * trials]}
        return items(actual * trials, ([1] * 8 + [0] * 12) * trials, **more)

    paired = pair(night([1] * 8 + [0] * 12), night([1] * 10 + [0] * 10))
    assert (paired.relabelled, paired.values("recall")) == (True, (0.8, 0.8))
    assert labels_part(paired, {"recall": 1.0}, {"recall": 0.8}) == {"recall": pytest.approx(-0.2)}


def test_a_sentence_that_was_relabelled_is_left_out():
    tags = ["B-A", "B-B", "B-C", "B-D", "B-E", "B-F"]
    before = from_tokens(Predictions(tags, tags, sentences="123456"))
    after = from_tokens(Predictions(["B-X", *tags[1:]], tags, sentences="123456"))
    paired = pair(before, after)
    assert (paired.size, paired.relabelled, paired.change("recall")) == (5, True, 0)


def test_new_weights_change_the_test_and_not_the_system():
    paired = pair(table(AP=[1, 0]), table(AP=[1, 0], weights=[1, 3]))
    assert (paired.relabelled, paired.values("AP")) == (True, (0.25, 0.25))
    assert pair(*(table(AP=[1, 0], weights=each) for each in ([1, 2], [1, 3]))).relabelled


def test_a_mean_has_the_paired_t_test_on_the_cases_that_have_it_on_both_sides():
    old, new = [0.5, 0.6, 0.7, 0.4, 0.9, 0.3], [0.4, 0.6, 0.5, 0.45, 0.7, 0.1]
    paired = pair(table(AP=[*old, 1]), table(AP=[*new, None]))
    assert paired.test("AP").p == pytest.approx(stats.ttest_rel(new, old).pvalue)
    assert (paired.lacking("AP"), paired.values("AP")[0]) == (1, pytest.approx(np.mean(old)))


def test_recall_has_mcnemars_test_with_agresti_and_mins_interval():
    before = items([1] * 50 + [0] * 9, [1] * 40 + [0] * 19)
    after = items([1] * 50 + [0] * 9, [0] * 9 + [1] * 33 + [0] * 17)
    test = pair(before, after).test("recall")
    assert test.p == pytest.approx(stats.binomtest(2, 11).pvalue)
    margin = 1.959964 * np.sqrt((12 - 49 / 52) / 52**2)
    assert test.interval == pytest.approx((-7 / 52 - margin, -7 / 52 + margin))


@pytest.mark.parametrize("seed", range(8))
def test_unequal_parts_get_about_the_p_of_flipping_every_sign(seed):
    chance = np.random.default_rng(seed)
    parts = chance.choice([1, 1.5, 3], 12) * chance.choice([1, -1], 12, p=[0.2, 0.8])
    sums = np.array(list(product([1, -1], repeat=12))) @ np.abs(parts)
    exact = (np.abs(sums) >= abs(parts.sum()) - 1e-9).mean()
    found = sign_flip(parts[parts > 0].sum(), -parts[parts < 0].sum(), parts @ parts)
    assert 0.9 * exact <= found <= 2 * exact + 0.01


@pytest.mark.parametrize("name", ["roc_auc", "AP", "precision", "f1", "mcc"])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_classifiers_that_do_not_differ_move_about_one_time_in_twenty(name, is_weighted):
    chance, moved = np.random.default_rng(2), 0
    for _ in range(300):
        actual = (chance.random(400) < 0.3).astype(int)
        shared = actual + chance.normal(size=400)
        weights = chance.choice([1, 3], 400) if is_weighted else None
        scores = [(shared + chance.normal(size=400)).round(1) for _ in range(2)]
        both = (
            items(actual, (each > 0.5) * 1, ids=None, scores=each, weights=weights)
            for each in scores
        )
        moved += pair(*both).test(name).p < 0.05
    assert 5 <= moved <= 26


def test_two_samples_have_welchs_test_or_fishers():
    old, new = [0.5, 0.6, 0.7, 0.4, 0.9], [0.4, 0.1, 0.5, 0.45, 0.2, 0.1]
    welch = stats.ttest_ind(old, new, equal_var=False).pvalue
    assert Unpaired(table(AP=old), table(AP=new)).test("AP").p == pytest.approx(welch)
    fisher = stats.fisher_exact([[56, 14], [48, 32]]).pvalue
    test = Unpaired(flagged(48, 32), flagged(56, 14)).test("recall")
    assert test.p == pytest.approx(fisher)
    assert test.interval == pytest.approx((0.0524, 0.3339), abs=1e-4)  # Newcombe, 1998


def test_a_change_is_the_labels_part_plus_the_systems():
    before, after = table(ids="ab", AP=[1, 1]), table(ids="abcd", AP=[1, 0.5, 0, 0])
    change = measure_changes(Sides(before, after, pair(before, after)), ["AP"])["AP"]
    assert (change.change, change.system, change.from_judgments) == (-0.625, -0.25, -0.375)
    assert (change.wins, change.ties, change.losses) == (0, 1, 1)


def test_items_that_count_in_the_measure_are_named_first():
    before, after = items([0, 1, 1, 0], [0, 1, 0, 0]), items([0, 1, 1, 0, 1], [1, 0, 1, 0, 1])
    paired = pair(before, after)
    found = case_changes(Sides(before, after, paired), paired, "recall", USUAL)
    assert [(each.item, each.before, each.after) for each in found.losers] == [
        ("1", "1", "0"),
        ("0", "0", "1"),
    ]
    assert ([each.item for each in found.gainers], found.only_after) == (["2"], ("4",))


def test_a_class_that_fell_is_named_with_the_class_that_took_its_items():
    actual = "a" * 40 + "b" * 40 + "c" * 40
    after = items(actual, "b" * 10 + "c" + actual[11:], positive=None)
    worst, *others = worst_slices(pair(items(actual, actual, positive=None), after), ["f1"], USUAL)
    assert (worst.name, worst.measure, worst.after, worst.mostly_to) == (
        "a",
        "recall",
        29 / 40,
        "b",
    )
    assert worst.p == pytest.approx(3 * 2 * 0.5**11)
    assert (worst.worse, worst.others_held, any(each.worse for each in others)) == (
        True,
        True,
        False,
    )


def test_a_slice_that_only_another_measure_shows_to_be_worse_is_found():
    slices = {"x": range(10), "y": range(10, 20)}
    before = table(slices=slices, AP=[1] * 20, RR=[1] * 20)
    after = table(AP=[1] * 20, RR=[0.5, 0.4] * 5 + [1] * 10)
    [worst, _] = worst_slices(pair(before, after), ["AP", "RR"], USUAL)
    assert (worst.name, worst.measure, worst.worse) == ("x", "RR", True)
    assert not slice_changes(pair(after, before), "RR", USUAL)[-1].worse


def test_the_word_that_the_losers_share_is_found():
    texts = {str(n): f"{'refund' if n < 10 else 'login'} number{n}" for n in range(60)}
    paired = pair(table(AP=[1] * 60), table(AP=[0.2, 0.3] * 5 + [1] * 50))
    word = telling_word(paired, "AP", USUAL, texts)
    assert (word.name, word.size, word.after) == ("refund", 10, 0.25)


def test_retiring_a_case_changes_the_test_and_the_rest_is_the_systems():
    paired = pair(table(ids="abc", AP=[1, 0.5, 0]), table(ids="ab", AP=[1, 0]))
    assert not paired.is_of_one_test
    assert labels_part(paired, {"AP": 0.5}, {"AP": 0.5}) == {"AP": 0.25}


@pytest.mark.parametrize(("relabelled", "is_paired"), [(10, True), (11, False)])
def test_the_same_cases_differ_in_at_most_half_as_many_truths_as_chance_would(
    relabelled, is_paired
):
    # Half are positive, so 20 of the 40 would differ by chance.
    before, after = (flagged(found, clean=40 - found) for found in (20, 20 + relabelled))
    assert (pair(before, after) is not None) is is_paired


def test_cases_that_gain_their_texts_are_the_same_cases():
    assert pair(flagged(1, 1), flagged(1, 1, texts=["one", "two"])).is_of_one_test


def test_a_measure_that_one_side_lacks_has_no_change():
    assert pair(flagged(2, 2), flagged(0, 4)).change("precision") is None


def test_a_blank_leaves_a_case_out_though_the_older_side_has_the_measure_from_counts():
    before = table(counts={"tp": [1, 0], "fp": [0, 1], "fn": [0, 0]})
    assert pair(before, table(precision=[0.5, None])).values("precision") == (1, 0.5)


@pytest.mark.parametrize(
    ("name", "part"),
    # Midway there are 8 TP, 4 FP and 6 TN. TP / (TP + FP) has a slope of -TP / (TP + FP)².
    [("precision", -8 / 12**2), ("specificity", -1 / 10)],
)
def test_a_cases_part_goes_by_the_slope_midway_between_the_two(name, part):
    parts = pair(flagged(8, 0, 2, 8), flagged(8, 0, 6, 4)).parts(name)
    assert parts[10:14] == pytest.approx([part] * 4)


def test_a_label_that_is_never_true_has_its_share_of_a_macro_mean():
    lists = {cell: [*cell] for cell in ("a", "b", "ab", "ac")}
    before, after = (
        from_labels(Predictions(["a", "a", "b"], ["a", "ac", last]), lists) for last in ("b", "ab")
    )
    # Midway, a has 2 TP and half an FP, and it is one label of three.
    assert pair(before, after).parts("precision") == pytest.approx([0, 0, -2 / 2.5**2 / 3])


def test_two_samples_of_mcc_add_their_variances_and_count_as_the_smaller():
    # With even margins, MCC is 2 × accuracy - 1, and its variance is (1 - MCC²) / n.
    test = Unpaired(flagged(80, 20, 20, 80), flagged(35, 15, 15, 35)).test("mcc")
    error = np.sqrt((1 - 0.6**2) / 200 + (1 - 0.4**2) / 100)
    assert (test.p, test.sample) == (pytest.approx(2 * stats.norm.sf(0.2 / error)), 100)


def test_each_side_has_half_the_sampling_variance_of_a_change():
    changes = [0.1, -0.2, 0, 0.3, 0.1]
    paired = pair(table(AP=[0.5] * 5), table(AP=np.add(0.5, changes)))
    assert sampling_variances(paired, ["AP"]) == {"AP": pytest.approx(stats.sem(changes) ** 2 / 2)}


def test_the_scale_of_the_weights_changes_no_interval():
    small, large = (
        pair(flagged(16, 4, weights=each), flagged(10, 10, weights=each)).test("recall").interval
        for each in ([1, 3] * 10, [10, 30] * 10)
    )
    assert small == pytest.approx(large)


def test_rows_of_counts_may_share_a_word_and_a_classifiers_items_do_not():
    texts = {str(n): f"{'refund' if n < 10 else 'login'} number{n}" for n in range(60)}
    found = np.array([0] * 10 + [1] * 50)
    rows = (table(counts={"tp": each, "fn": 1 - each}) for each in (np.ones(60), found))
    assert telling_word(pair(*rows), "recall", USUAL, texts).name == "refund"
    assert telling_word(pair(flagged(60), items([1] * 60, found)), "recall", USUAL, texts) is None


def test_the_same_texts_are_the_same_cases_however_many_were_relabelled():
    texts = [f"text {number}" for number in range(100)]
    before, after = (items([1] * n + [0] * (100 - n), [0] * 100, texts=texts) for n in (1, 4))
    assert pair(before, after).relabelled


@pytest.mark.parametrize("after", [table(AP=[1, 0, 1]), table(AP=[1, 0], weights=[1, 2])])
def test_adding_or_reweighting_a_case_changes_the_test(after):
    assert not pair(table(AP=[1, 0]), after).is_of_one_test


@pytest.mark.parametrize(("ids", "is_shared"), [("cdwxyz", True), ("dwxyz", False)])
def test_cases_are_mostly_shared_if_half_of_the_smaller_side_are(ids, is_shared):
    paired = pair(table(ids="abcd", AP=[1] * 4), table(ids=ids, AP=[1] * len(ids)))
    assert paired.is_mostly_shared is is_shared


def test_a_slice_that_both_have_holds_the_newers_cases():
    before, after = (table(slices={"vip": [row]}, AP=[1, 0]) for row in (0, 1))
    assert pair(before, after).slices["vip"].tolist() == [1]


def test_a_confusion_matrixs_cells_are_never_paired_with_items():
    cells, single = flagged(1, 1, ids=None, times=[8, 2]), flagged(1, 1, ids=None)
    assert pair(cells, single) is pair(single, cells) is None


def test_a_cases_part_in_a_rate_goes_by_its_weight():
    paired = pair(flagged(2, weights=[1, 3]), flagged(1, 1, weights=[1, 3]))
    assert paired.parts("recall") == pytest.approx([0, -3 / 4])


def test_a_blank_case_has_no_share_of_the_weight():
    before, after = (table(AP=each, weights=[1, 3, 4]) for each in ([1, 1, 1], [1, 0, None]))
    assert pair(before, after).parts("AP")[:2] == pytest.approx([0, -3 / 4])


def test_the_test_of_a_weighted_mean_is_of_the_weighted_change():
    scores, weights = [1, 0.5, 0, 0.25, 1, 0], [1, 2, 3, 4, 5, 6]
    paired = pair(table(AP=[0] * 6, weights=weights), table(AP=scores, weights=weights))
    assert paired.test("AP").difference == pytest.approx(np.average(scores, weights=weights))


def test_a_change_is_negligible_on_its_scores_own_scale():
    # It is known to within 0.07, and a point of 128 is 1.28.
    paired = pair(table(latency=[128] * 1000), table(latency=[127, 129] * 500))
    assert paired.test("latency").negligible
