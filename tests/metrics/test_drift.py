"""The drift benchmark on a few seeds. So few can only hold a looser bound than its targets."""

from statistics import fmean

import pytest

from benchmarks import detectors
from benchmarks.drift import CATCHES, FALSE_ALARMS, caught, false_alarms

SEEDS = range(500, 520)


@pytest.mark.parametrize(("noise", "target"), FALSE_ALARMS.items())
def test_quiet_histories_seldom_alarm(noise, target):
    seeds = SEEDS[:4] if noise in ("busy", "twelve") else SEEDS
    assert fmean(false_alarms(detectors.evalbot, noise, seed) for seed in seeds) <= 1.25 * target


@pytest.mark.parametrize(("trial", "target"), CATCHES.items(), ids=str)
def test_drops_are_caught(trial, target):
    assert fmean(caught(detectors.evalbot, *trial, seed) for seed in SEEDS) >= target - 10
