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

HISTORIES = int(os.environ.get("LAW_HISTORIES", "2"))
STEPS = 10


def slice_of(case):
    return "vip" if case < 6 else f"part{case % 2}"


def backwards(rows):
    return rows[::-1]


class Team:
    """It keeps a test set."""

    traffic = "no"

    def __init__(self, evalbot, chance):
        self.evalbot = evalbot
        self.chance = chance
        self.cases = {case: int(case % 10 < 9) for case in range(120)}
        self.wobbles = chance.choice([0, 3])
        self.day = dt.date(2026, 1, 1)
        self.newest = {}

    def forms(self):
        """Those that are named as items must agree in every number."""
        return {
            "table": as_a_table,
            "run": as_a_run,
            "items": as_predictions,
            "items-weighted": partial(as_predictions, weight_of=lambda _: 2.5),
            "items-shuffled": partial(as_predictions, order=backwards),
        }

    def steps(self):
        changes = [self.cases_are_added, self.a_case_is_retired, self.a_decision]
        return [self.a_night, self.a_break, *changes, *[self.a_gate] * 3]

    def words(self, suite, night):
        form = self.forms()["items" if suite == "climbed" else suite]
        return f"{suite} {form(night, slice_of)} date={self.day} traffic={self.traffic}"

    def tonight(self, broken=()):
        flipped = self.chance.sample(range(20, 40), self.wobbles)
        return {
            case: 0 if case in broken else score ^ (case in flipped)
            for case, score in self.cases.items()
        }

    def record(self, night, worse=None, days_later=1):
        self.day += dt.timedelta(days=days_later)
        found = {suite: self.evalbot(self.words(suite, night)) for suite in self.forms()}
        self.newest = found | {"climbed": self.evalbot(self.words("climbed", worse or night))}
        drifts = [each["drift"] for each in found.values()]
        assert len({(each["state"], each["slice"]) for each in drifts}) == 1, f"law 9: {drifts}"
        for suite in [suite for suite in found if suite.startswith("items")]:
            for key in ("measures", "counts", "input"):
                assert found[suite][key] == pytest.approx(found["items"][key]), "law 9"
            assert found[suite]["slices"].keys() == found["items"]["slices"].keys(), "law 9"

    def begin(self):
        for _ in range(self.chance.choice([1, 4, 8])):
            night = self.tonight()
            self.record(night, worse=night | dict.fromkeys([*night][60:85], 0))
        self.a_night()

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
        gates = {}
        for suite in (*self.forms(), "climbed"):
            words = f"--json gate {self.words(suite, build)} tag=pr {limits}"
            gates[suite] = json.loads(self.evalbot.run(words))
        reasons = {suite: each["reasons"] for suite, each in gates.items()}
        assert len({gates[suite]["passed"] for suite in self.forms()}) == 1, f"law 9: {reasons}"
        assert gates["items"]["passed"] or not gates["climbed"]["passed"], f"law 10: {reasons}"


class Weighing(Team):
    """It also changes its cases' weights."""

    heavy = frozenset([0])

    def forms(self):
        weighted = {"weight_of": lambda case: 3 if case in self.heavy else 1}
        return {
            "table": partial(as_a_table, **weighted),
            "items": partial(as_predictions, **weighted),
            "items-shuffled": partial(as_predictions, order=backwards, **weighted),
        }

    def steps(self):
        return [*super().steps(), *[self.the_test_changes] * 3]

    def change_the_test(self):
        self.heavy = frozenset(self.chance.sample([*self.cases], 20))

    def the_test_changes(self):
        night = self.tonight()
        self.record(night)
        before = self.newest["items"]["id"]
        self.change_the_test()
        self.record(night)
        found = self.evalbot(f"compare {before} {self.newest['items']['id']}")
        assert found["measures"]["accuracy"]["system"] == pytest.approx(0), "law 5"


class Relabelling(Weighing):
    """It changes true labels instead, which only a classifier's items have."""

    relabelled = frozenset()

    def forms(self):
        items = partial(as_predictions, relabelled=self.relabelled)
        return {
            "items": items,
            "items-weighted": partial(items, weight_of=lambda _: 2.5),
            "items-shuffled": partial(items, order=backwards),
        }

    def change_the_test(self):
        self.relabelled ^= frozenset(self.chance.sample([*self.cases], 3))


class Sampling(Team):
    """It sends its last three days of traffic each night."""

    traffic = "yes"

    def forms(self):
        return {suite: form for suite, form in super().forms().items() if suite != "run"}

    def steps(self):
        return [self.a_night, self.a_break, self.a_day_is_sent_again, self.a_decision]

    def tonight(self, broken=()):
        first = max(self.cases) + 1
        new = {
            case: int(self.chance.random() < (0.5 if broken else 0.9))
            for case in range(first, first + 80)
        }
        self.cases = dict([*self.cases.items()][-160:]) | new
        return self.cases

    def a_day_is_sent_again(self):
        before = {suite: self.evalbot(f"show {each['id']}") for suite, each in self.newest.items()}
        self.record(self.cases, days_later=0)
        for suite in self.forms():
            assert self.newest[suite]["replaces"] == before[suite]["id"], "rule 1"
            assert self.newest[suite]["drift"]["state"] == before[suite]["drift"]["state"], "rule 1"


@pytest.mark.parametrize("seed", range(HISTORIES))
@pytest.mark.parametrize("kind", [Team, Weighing, Relabelling, Sampling])
def test_the_form_does_not_matter_and_a_gain_excuses_no_loss(evalbot, kind, seed):
    team = kind(evalbot, random.Random(seed))
    team.begin()
    for _ in range(STEPS):
        team.chance.choice(team.steps())()
