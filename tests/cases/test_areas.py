"""Changes in ROC AUC, against DeLong's formulas worked out over every pair of items."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from bot.cases.measuring import value_of
from bot.cases.pairing import pair
from bot.cases.sides import Unpaired
from tests.support.cases import flagged, items


def two_models(positives=12, negatives=20):
    """The true labels, and two columns of scores that have ties."""
    chance = np.random.default_rng(0)
    actual = np.repeat([1, 0], [positives, negatives])
    return actual, *((gap * actual + chance.normal(size=len(actual))).round() for gap in (2, 1))


def scored(actual, scores, **more):
    return items(actual, actual, scores=scores, **more)


def wins(actual, scores):
    """A row for each positive item and a column for each negative one. A tie is half a win."""
    return (1 + np.sign(scores[actual == 1, None] - scores[actual == 0])) / 2


def delongs_variance(won):
    return stats.sem(won.mean(axis=0)) ** 2 + stats.sem(won.mean(axis=1)) ** 2


def test_the_same_items_and_two_samples_have_delongs_tests():
    actual, old, new = two_models()
    then, now = wins(actual, old), wins(actual, new)
    before, after = scored(actual, old), scored(actual, new)
    for both, variance in (
        (pair(before, after), delongs_variance(now - then)),
        (Unpaired(before, after), delongs_variance(now) + delongs_variance(then)),
    ):
        z = (now - then).mean() / np.sqrt(variance)
        assert both.test("roc_auc").p == pytest.approx(2 * stats.norm.sf(abs(z)))


@pytest.mark.parametrize("positives", [1, 12])
def test_the_parts_of_each_class_add_up_to_the_weighted_change(positives):
    actual, old, new = two_models(positives)
    weights = 1 + np.arange(len(actual)) % 3
    then, now = (roc_auc_score(actual, each, sample_weight=weights) for each in (old, new))
    parts = pair(*(scored(actual, each, weights=weights) for each in (old, new))).parts("roc_auc")
    assert [parts[:positives].sum(), parts[positives:].sum()] == pytest.approx([now - then] * 2)


@pytest.mark.parametrize(("positives", "is_tested"), [(9, False), (10, True)])
def test_a_test_needs_ten_items_of_each_class(positives, is_tested):
    actual, old, new = two_models(positives)
    test = pair(scored(actual, old), scored(actual, new)).test("roc_auc")
    assert (test is not None) is is_tested


@pytest.mark.parametrize("label", [0, 1])
def test_items_of_one_class_have_no_part_in_an_area(label):
    cases = scored([label] * 3, [0.1, 0.5, 0.9])
    assert np.isnan(pair(cases, cases).parts("roc_auc")).all()


def test_items_with_no_scores_have_no_area():
    assert value_of(flagged(2, 1, 1, 2), "roc_auc") is None


def test_the_parts_of_average_precision_add_up_to_its_change():
    actual, old, new = two_models()
    change = average_precision_score(actual, new) - average_precision_score(actual, old)
    assert pair(scored(actual, old), scored(actual, new)).parts("AP").sum() == pytest.approx(change)
