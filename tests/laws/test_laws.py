"""The laws of verdicts, over generated sequences of commands.

Suite `whole` gets everything. Suite `twin` gets the same under other names, and never keeps a build
or a failed gate. At the end, suite `shuffled` gets the nights in another order.
"""

import datetime as dt
import json
import os
import random
from dataclasses import replace
from pathlib import Path

import pytest

from tests.laws import systems
from tests.laws.systems import System

HISTORIES = int(os.environ.get("LAW_HISTORIES", "2"))
STEPS = 12
HURT = [0, 0, 1, 3, 6]
LIMITS = ["", "max_drop=0.02", "max_drop=recall:0.1"]


class Team:
    def __init__(self, evalbot, words_for, chance):
        self.evalbot = evalbot
        self.words_for = words_for
        self.chance = chance
        self.system = System()
        self.day = dt.date(2026, 1, 1)
        self.nights = []
        self.newest = None

    def words(self, suite, system, day=None):
        return f"{suite} {self.words_for(system, suite == 'twin')} date={day or self.day}"

    def gate(self, words):
        return json.loads(self.evalbot.run(f"--json gate {words}"))

    def record(self, system):
        self.day += dt.timedelta(days=1)
        whole = self.evalbot(self.words("whole", system))
        twin = self.evalbot(self.words("twin", system))
        assert whole["drift"]["state"] == twin["drift"]["state"], "laws 2 and 6"
        assert whole["measures"]["recall"] == pytest.approx(twin["measures"]["recall"]), "law 2"
        self.keep(system, whole)
        return whole

    def keep(self, system, evaluation):
        self.system = system
        self.newest = evaluation
        self.nights.append((self.day, system))

    def begin(self):
        for night in range(self.chance.choice([1, 9])):
            self.record(System(wobble=night % 3))

    def step(self):
        steps = [self.a_night, self.a_night, self.a_gate, self.a_gate, self.an_experiment]
        if self.words_for is not systems.counts:
            steps.append(self.the_test_set_grows)
        if self.system.hurt >= 3 and self.newest["drift"]["state"] == "dropped":
            steps.append(self.time_passes_in_a_drop)
        self.chance.choice(steps)()

    def a_night(self):
        self.record(
            replace(self.system, hurt=self.chance.choice(HURT), wobble=self.chance.randrange(3))
        )

    def time_passes_in_a_drop(self):
        for wobble in (2, 0, 1):
            night = self.record(replace(self.system, wobble=wobble))
            assert night["drift"]["state"] == "dropped", "law 4"

    def the_test_set_grows(self):
        before = self.newest
        after = self.record(replace(self.system, added=self.system.added + 1))
        found = self.evalbot(f"compare {before['id']} {after['id']}")
        for name in found["judged"]:
            assert found["measures"][name]["system"] == pytest.approx(0), "law 5"
        assert found["verdict"] in ("same", "unclear"), "law 5"

    def a_gate(self):
        hurt, limits = self.chance.choice(HURT), self.chance.choice(LIMITS)
        is_a_build, adds = self.chance.choices([True, False], k=2)
        self.day += dt.timedelta(days=1)
        system = replace(self.system, hurt=hurt, added=self.system.added + adds)
        words = self.words("whole", system) + (" tag=pr-7" if is_a_build else "")
        gated = self.gate(f"{words} {limits}")
        self.tells_one_story(gated)

        words_of_twin = self.words("twin", system) + (" tag=release" if is_a_build else "")
        of_twin = self.gate(f"{words_of_twin} {limits}")
        assert of_twin["passed"] == gated["passed"], "laws 2 and 6"
        if gated["passed"] and not is_a_build:
            self.keep(system, gated["evaluation"])
        else:
            self.evalbot(f"delete {of_twin['evaluation']['id']}")
        if not gated["passed"]:
            self.fails_again(system, "tag=pr-7" if is_a_build else "", limits)

    def fails_again(self, system, tag, limits):
        for _ in range(2):
            assert not self.gate(f"{self.words('whole', system)} {tag} {limits}")["passed"], "law 1"
        hiding = self.words("whole", system.hiding())
        assert not self.gate(f"{hiding} {tag} {limits}")["passed"], "law 3"

    def tells_one_story(self, gated):
        number = gated["evaluation"]["id"]
        found = self.evalbot(f"compare {number}")
        assert found["before"] == gated["reference"], "law 7"
        for name, limit in gated["limits"].items() if gated["passed"] else ():
            fall = -found["measures"][name]["system"] * (-1 if name == "wait" else 1)
            assert fall <= limit + 1e-9, "law 7"

    def an_experiment(self):
        system = replace(self.system, hurt=self.chance.choice(HURT))
        tried = self.evalbot(self.words("whole", system) + " tag=idea")
        found = self.evalbot("compare whole tag=idea")
        board = self.evalbot("leaderboard whole")
        rows = {row["id"]: row for row in board["rows"]}
        assert rows[found["before"]]["verdict"] == "reference", "law 7"
        assert {rows[tried["id"]]["verdict"], found["verdict"]} != {"better", "worse"}, "law 7"
        if len(rows) == 2:
            assert rows[tried["id"]]["verdict"] == found["verdict"], "law 7"

    def states(self, suite):
        stored = self.evalbot(f"history {suite}")["evaluations"]
        return [each["drift"]["state"] for each in stored]

    def bring_it_in_other_ways(self):
        first, *others = self.nights
        self.chance.shuffle(others)
        for day, system in (first, *others):
            self.evalbot(self.words("shuffled", system, day))
        assert self.states("shuffled") == self.states("twin"), "law 8"
        if self.words_for is systems.counts:
            Path("nights.csv").write_text(self.evalbot.run("export twin"))
            self.evalbot("load nights.csv --suite loaded")
            assert self.states("loaded") == self.states("twin"), "law 8"


@pytest.mark.parametrize("seed", range(HISTORIES))
@pytest.mark.parametrize(
    "words_for", [systems.counts, systems.run, systems.predictions, systems.table]
)
def test_the_laws_hold(evalbot, words_for, seed):
    team = Team(evalbot, words_for, random.Random(seed))
    team.begin()
    for _ in range(STEPS):
        team.step()
    team.bring_it_in_other_ways()
