"""How much of a change between two nights counts as noise."""

import numpy as np
import pytest
from scipy import stats

from bot.cases.noise import sampling_variances, variance_of_cases
from bot.cases.pairing import pair
from tests.support.cases import queries, table


def variance_of(changes):
    paired = pair(table(AP=[0.5] * len(changes)), table(AP=np.add(0.5, changes)))
    return sampling_variances(paired, ["AP"]).get("AP")


def test_four_cases_are_too_few_for_a_variance():
    assert variance_of([0.1, -0.2, 0, 0.3]) is None


def test_a_change_within_three_standard_errors_is_all_noise():
    changes = [0.1] * 4 + [0] * 6
    assert 2 < stats.ttest_1samp(changes, 0).statistic < 3
    assert variance_of(changes) == pytest.approx(stats.sem(changes) ** 2 / 2)


def test_of_a_plainly_real_change_only_what_moved_both_ways_is_noise_and_one_case_more():
    # Two cases fell, so three count each way. Each moves the mean by 0.5 / 100.
    assert variance_of([0.5] * 40 + [-0.5] * 2 + [0] * 58) == pytest.approx(6 * 0.005**2 / 2)


def test_a_change_that_every_case_shares_has_no_noise():
    assert variance_of([0.25] * 8) == 0


def test_an_outage_that_ends_is_no_noise():
    outage, back = queries([0] + [1] * 5, unanswered=[0]), queries([1, 0.5, 1, 1, 1, 1])
    night = pair(outage, back)
    assert variance_of_cases(back, [night], "AP") == 0
    assert sampling_variances(night, ["AP"]) == {
        "AP": pytest.approx(stats.sem([-0.5, 0, 0, 0, 0]) ** 2 / 2)
    }
