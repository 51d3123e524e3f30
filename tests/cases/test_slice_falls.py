"""A slice that falls over time, while the mean may hold."""

import numpy as np
import pytest
from scipy import stats

from bot.cases.pairing import pair
from bot.cases.slice_falls import in_a_test_set, in_samples
from bot.metrics.direction import Direction, Directions
from bot.values.slices import SliceScores
from tests.support.cases import items, table

SLICES = {"vip": range(10), "rest": range(10, 100)}
DIRECTIONS = Directions({"passed": Direction.HIGHER, "wait": Direction.LOWER})


def falls(*nights, name="passed"):
    *earlier, newest = nights
    paired = [pair(each, newest) for each in earlier]
    found = in_a_test_set(newest, paired, (name,), DIRECTIONS)
    return [
        (each.fall.slice, each.measure, each.fall.usual / each.factor, each.fall.now / each.factor)
        for each in found
        if each.fall.length == 1
    ]


def test_a_slice_that_breaks_on_the_night_that_a_case_is_added_and_its_column_is_lost():
    usual = table(slices=SLICES, passed=[1] * 100)
    assert falls(usual, usual, table(passed=[0] * 10 + [1] * 91)) == [("vip", "passed", 1, 0)]


def test_a_score_that_is_better_lower_falls_when_it_rises():
    usual = table(slices=SLICES, wait=[100] * 100)
    slower, quicker = (table(slices=SLICES, wait=[each] * 10 + [100] * 90) for each in (150, 50))
    assert falls(usual, slower, name="wait") == [("vip", "wait", 100, 150)]
    assert "vip" not in [name for name, *_ in falls(usual, quicker, name="wait")]


def test_a_segments_precision_and_a_classs_recall_are_as_measured():
    segments = ["eu"] * 40 + ["us"] * 160
    usual = items([1, 0] * 100, [1, 0] * 100, segments=segments)
    careless = items([1, 0] * 100, [1, 1] * 20 + [1, 0] * 80, segments=segments)
    assert falls(usual, careless, name="precision") == [("eu", "precision", 1, 0.5)]
    actual = "a" * 20 + "bc" * 90
    usual, worse = (items(actual, each, positive=None) for each in (actual, "b" * 10 + actual[10:]))
    assert falls(usual, worse, name="f1") == [("a", "recall", 1, 0.5)]


def test_a_slice_whose_cases_always_wobble_is_not_held_to_the_others_stillness():
    chance = np.random.default_rng(0)
    nights = [
        table(slices=SLICES, passed=[*(chance.random(10) < 0.5), *[1] * 90]) for _ in range(10)
    ]
    assert falls(*nights, table(slices=SLICES, passed=[1, 1] + [0] * 8 + [1] * 90)) == []


@pytest.mark.parametrize(("name", "is_found"), [("passed", True), ("wait", False)])
def test_in_samples_a_slice_is_held_to_its_own_past(name, is_found):
    history = [
        {"eu": SliceScores(200, {name: each}, {name: 200})} for each in (0.9, 0.91, 0.89, 0.7)
    ]
    assert any(each.fall.slice == "eu" for each in in_samples(history, DIRECTIONS)) is is_found


@pytest.mark.parametrize(("fall", "is_found"), [(0.004, False), (0.006, True)])
def test_a_heavy_slice_must_itself_fall_by_half_a_point(fall, is_found):
    usual, worse = (
        table(slices=SLICES, weights=[10] * 10 + [1] * 90, passed=[each] * 10 + [1] * 90)
        for each in (1, 1 - fall)
    )
    assert bool(falls(usual, worse)) is is_found


def test_a_slice_that_had_no_precision_has_not_fallen():
    actual, segments = [0] * 40 + [1] * 160, ["eu"] * 40 + ["us"] * 160
    usual, careless = (items(actual, each, segments=segments) for each in (actual, [1] * 200))
    assert falls(usual, careless, name="precision") == []


def night(vip, rest=(1,) * 90, name="passed"):
    return table(slices=SLICES, **{name: [vip] * 10 + [*rest]})


def test_a_slice_whose_column_is_lost_has_the_cases_that_it_had_last():
    old, recent = (
        table(slices={"vip": rows}, passed=[1] * 100) for rows in (range(50, 60), range(10))
    )
    assert falls(old, recent, table(passed=[0] * 10 + [1] * 90)) == [("vip", "passed", 1, 0)]


def test_the_usual_level_is_that_of_the_fourteen_nights_before_the_fall():
    assert falls(night(0), *[night(1)] * 14, night(0)) == [("vip", "passed", 1, 0)]
    newest = night(0)
    earlier = [pair(night(each), newest) for each in (1, 1, 1, 0)]
    found = in_a_test_set(newest, earlier, ("passed",), DIRECTIONS)
    assert [each.fall.usual for each in found if each.fall.length == 2] == [1]


def test_a_small_cost_falls_on_its_own_scale():
    usual, dearer = (night(each, [0.001] * 90, "wait") for each in (0.001, 0.002))
    assert falls(usual, dearer, name="wait") == [
        ("vip", "wait", pytest.approx(0.001), pytest.approx(0.002))
    ]


@pytest.mark.parametrize(("fall", "is_found"), [(0.007, False), (0.012, True)])
def test_blanks_elsewhere_do_not_make_a_fall_of_under_a_point_larger(fall, is_found):
    rest = [1] * 40 + [None] * 50
    assert bool(falls(night(1, rest), night(1 - fall, rest))) is is_found


@pytest.mark.parametrize(("names", "is_found"), [(("passed",), True), (("passed", "AP"), False)])
def test_the_slices_and_the_measures_share_one_chance_of_a_false_alarm(names, is_found):
    # 0.0002 is shared by two slices, and then by two measures too.
    vip, rest = [0.373] * 10, [0.4, 0.6] * 45
    p = stats.ttest_ind_from_stats(0.373, 0, 10, 0.5, stats.tstd(rest), 90).pvalue / 2
    assert 0.0002 / 4 < p < 0.0002 / 2
    usual, newest = (
        table(slices=SLICES, passed=each, AP=[1] * 100) for each in ([0.5] * 100, vip + rest)
    )
    assert bool([*in_a_test_set(newest, [pair(usual, newest)], names, DIRECTIONS)]) is is_found
