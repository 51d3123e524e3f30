from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from bot.metrics import significance
from bot.metrics.counts import Proportion
from bot.metrics.direction import Directions
from bot.metrics.intervals import Sample, t_quantile
from bot.metrics.significance import independent, paired, verdict

shares = st.tuples(st.integers(0, 3000), st.integers(1, 3000)).map(
    lambda s: Proportion(s[0], sum(s))
)


@given(shares, shares)
def test_fishers_p_equals_scipy(one, other):
    table = [[each.part, each.whole - each.part] for each in (one, other)]
    assert independent(one, other).p == pytest.approx(stats.fisher_exact(table).pvalue, rel=1e-6)


def test_the_largest_counts_get_the_normal_p():
    n, step = 10**15, 44_721_360  # two standard errors of the difference
    found = independent(Proportion(n // 2, n), Proportion(n // 2 + step, n))
    assert found.p == pytest.approx(2 * stats.norm.sf(2), rel=1e-4)


@given(st.lists(st.integers(-30, 30).map(lambda n: n / 100), min_size=5, max_size=50))
def test_the_paired_test_equals_scipy(changes):
    assume(len(set(changes)) > 1)
    expected, found = stats.ttest_1samp(changes, 0), paired(Sample.of(changes))
    assert (found.p, *found.interval) == pytest.approx(
        (expected.pvalue, *expected.confidence_interval()), abs=1e-9
    )


def test_identical_scores_have_p_of_one_and_four_queries_have_no_test():
    assert paired(Sample.of([0.0] * 5)).p == 1
    assert paired(Sample.of([0.1, 0.2, 0.3, 0.4])) is None


def outcome(difference, p, margin=0.1):
    return significance.Test(difference, (difference - margin, difference + margin), p, 0.2, 10)


@pytest.mark.parametrize(
    ("tests", "expected"),
    [
        ([outcome(0.2, 0.02), outcome(-0.1, 0.3)], "better"),
        ([outcome(0.2, 0.03), outcome(-0.1, 0.3)], "unclear"),  # Holm asks for 0.025 first
        ([outcome(0.2, 0.03), outcome(0.1, 0.04)], "unclear"),  # and stops at the first that fails
        ([outcome(0.2, 0.02), outcome(-0.1, 0.04)], "mixed"),
        ([outcome(-0.2, 0.001)], "worse"),
        ([replace(outcome(0.001, 0.7, 0.005), sample=1000)], "same"),
        ([outcome(0.001, 0.7, 0.005)], "unclear"),  # ten cases can't rule out a rare large change
        ([], "unclear"),
    ],
)
def test_verdicts(tests, expected):
    assert verdict({f"P@{k}": test for k, test in enumerate(tests, 1)}, Directions()) == expected


def test_the_sample_needed_is_the_textbooks():
    # An effect of a quarter of a deviation needs 128 pairs for 80% power.
    assert outcome(0.05, 0.4).needed(tests=1) == 128
    assert outcome(0.9, 0.03).needed(tests=2) > 10


def test_f1_has_wilsons_interval_of_the_overlap(evalbot):
    low, high = stats.binomtest(8, 30).proportion_ci(method="wilson")
    expected = [2 * low / (1 + low), 2 * high / (1 + high)]
    assert evalbot("tp=8 fp=10 fn=12 save=no")["intervals"]["f1"] == pytest.approx(expected)


@pytest.mark.parametrize("freedom", [4, 199, 200, 6_979, 10**6])
def test_the_t_quantile_is_scipys(freedom):
    assert t_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-11)
