"""Laws 9 and 10, over generated sequences of commands.

Each form's suite gets the same cases. So does `climbed`, but its first nights are worse.
"""

import datetime as dt
import json
import os
import random
from functools import partial

import pytest

from tests.support.forms import as_a_run, as_a_table, as_predictions

HISTORIES = int(os.environ.get("LAW_HISTORIES", "3"))
STEPS = 10
FORMS = {
    "table": as_a_table,
    "run": as_a_run,
    "items": as_predictions,
    "weighted": partial(as_predictions, weight_of=lambda _: 2.5),
    "shuffled": partial(as_predictions, order=lambda rows: rows[::-1]),
}
OF_ITEMS = ("items", "weighted", "shuffled")


def slice_of(case):
    return "vip" if case < 6 else f"part{case % 2}"


class Team:
    def __init__(self, evalbot, chance):
        self.evalbot = evalbot
        self.chance = chance
        self.cases = {case: int(case % 10 < 9) for case in range(120)}
        self.wobbles = chance.choice([0, 3])
        self.day = dt.date(2026, 1, 1)
        self.newest = {}

    def words(self, suite, night):
        return f"{suite} {FORMS.get(suite, as_a_table)(night, slice_of)} date={self.day} traffic=no"

    def tonight(self, broken=()):
        flipped = self.chance.sample(range(20, 40), self.wobbles)
        return {
            case: 0 if case in broken else score ^ (case in flipped)
            for case, score in self.cases.items()
        }

    def record(self, night, worse=None):
        self.day += dt.timedelta(days=1)
        self.newest = {suite: self.evalbot(self.words(suite, night)) for suite in FORMS}
        self.newest["climbed"] = self.evalbot(self.words("climbed", worse or night))
        drifts = [self.newest[suite]["drift"] for suite in FORMS]
        assert len({(each["state"], each["slice"]) for each in drifts}) == 1, f"law 9: {drifts}"
        plain = self.newest["items"]
        for suite in OF_ITEMS:
            for key in ("measures", "counts", "input"):
                assert self.newest[suite][key] == pytest.approx(plain[key]), "law 9"
            assert self.newest[suite]["slices"].keys() == plain["slices"].keys(), "law 9"

    def begin(self):
        for _ in range(self.chance.choice([1, 4, 8])):
            night = self.tonight()
            self.record(night, worse=night | dict.fromkeys(range(60, 85), 0))
        self.record(self.tonight())

    def step(self):
        steps = [self.a_night, self.a_break, self.cases_are_added, self.a_case_is_retired]
        self.chance.choice([*steps, self.a_gate, self.a_gate, self.a_gate, self.a_decision])()

    def a_night(self):
        self.record(self.tonight())

    def a_break(self):
        self.record(self.tonight(broken=self.chance.choice([range(6), range(90, 115)])))

    def cases_are_added(self):
        first, score = max(self.cases) + 1, self.chance.randrange(2)
        self.cases |= dict.fromkeys(range(first, first + 10), score)
        self.a_night()

    def a_case_is_retired(self):
        del self.cases[self.chance.choice([case for case in self.cases if case >= 40])]
        self.a_night()

    def a_decision(self):
        verb = self.chance.choice(["accept", "baseline"])
        for evaluation in self.newest.values():
            self.evalbot(f"{verb} {evaluation['id']}")

    def a_gate(self):
        broken = self.chance.choice([(), range(6), range(40, 42), range(60, 85)])
        build, hides = self.tonight(broken), self.chance.random() < 0.3
        if hides:
            build = {case: score for case, score in build.items() if case not in broken}
        limits = self.chance.choice(["", "", "max_drop=0.03"])
        gates = {
            suite: json.loads(
                self.evalbot.run(f"--json gate {self.words(suite, build)} tag=pr {limits}")
            )
            for suite in (*FORMS, "climbed")
        }
        reasons = {suite: each["reasons"] for suite, each in gates.items()}
        assert len({gates[suite]["passed"] for suite in FORMS}) == 1, f"law 9: {reasons}"
        assert gates["table"]["passed"] or not gates["climbed"]["passed"], f"law 10: {reasons}"


@pytest.mark.parametrize("seed", range(HISTORIES))
def test_the_form_does_not_matter_and_a_gain_excuses_no_loss(evalbot, seed):
    team = Team(evalbot, random.Random(seed))
    team.begin()
    for _ in range(STEPS):
        team.step()
