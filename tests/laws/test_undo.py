"""Law 11, for two people. One world has an action and its undo. Its twin never had the action."""

import os
import random
from contextlib import suppress
from pathlib import Path

import pytest

from bot.commands.parse import parse
from bot.errors import EvalbotError
from bot.service import Service
from bot.settings import load_settings
from bot.values.people import Asker, Role
from bot.verbs.base.views import json_of
from tests.support.runs import QUERIES, files, judgments, run

HISTORIES = int(os.environ.get("LAW_HISTORIES", "2")) * 6
ANN, BOB = (Asker(Role.MEMBER, name, "CMAIN") for name in ("UANN", "UBOB"))
ACCIDENTS = {"at", "id", "onset", "reference", "previous", "series", "runs", "newest"}
ACCIDENTS |= {"judgments_changed_at"}
"""When a command ran, and numbers that are never given twice."""
ASKED = [
    *("history s", "why s", "trend s", "configure s", "leaderboard s", "suites", "tokens s"),
    *("judgments s", "judgments s test_set=yes", "judge s", "inspect s query=q0"),
    *(f"judgments s {how}={number}" for how in ("export", "diff") for number in range(1, 6)),
]


class World:
    def __init__(self, service):
        self.service = service
        self.numbers = {}
        """Each evaluation's ID, by the step that recorded it."""

    def answer(self, words, asker=ANN):
        result = self.service.answer(parse(words, files=True).request, asker)
        return json_of(result).as_sent() if type(result) in json_of.registry else {}

    def do(self, place, step, asker):
        """Whether it was accepted."""
        words, contents, target = step
        try:
            said = words.format(files=files(**contents), id=self.numbers.get(target, 999), n=place)
            answer = self.answer(said, asker)
        except EvalbotError:
            return False
        recorded = answer.get("evaluation", answer)
        if recorded.get("kind") == "evaluation":
            self.numbers[place] = recorded["id"]
        return True

    def answers(self):
        found = {}
        for words in ASKED:
            with suppress(EvalbotError):
                found[words] = self.without_accidents(self.answer(words))
        return found

    def without_accidents(self, value):
        if isinstance(value, dict):
            kept = {key: each for key, each in value.items() if key not in ACCIDENTS | {"what"}}
            return {key: self.without_accidents(each) for key, each in kept.items()}
        if isinstance(value, list):
            return [self.without_accidents(each) for each in value]
        return "a sentence" if isinstance(value, str) and "#" in value else value


def a_step(chance, place):
    query = chance.choice(["q0", "q1", "new"])
    document, grade = chance.choice(["r0", "x"]), chance.randrange(3)
    night = {"run": run(chance.choice([0, 0, 6])) | {"new": ["x"]}}
    filed = judgments(chance.choice([(), (), ["y"]]), QUERIES[chance.choice([0, 0, 1]) :])
    dated = "date=2026-02-{n:02}"
    words, contents = chance.choice(
        [
            (f"s {{files}} {dated}", night),
            (f"s {{files}} {dated}", night | {"judgments": filed}),
            (f"s {{files}} {dated} tag=idea", night),
            (f"gate s {{files}} {dated} tag=pr", night),
            (f"s tp={80 + grade} fp=20 fn=20 {dated}", {}),
            ("judgments s {files}", {"file": filed}),
            (f'judgments s query={query} text="text {place}" relevant={document}', {}),
            (f"judgments s query={query} slice=part{grade}", {}),
            (f"judgments s retire=q{2 + grade}", {}),
            (f"grade s query={query} document=x grade={grade}", {}),
            (f"grade s query=q2 document=r0 grade={grade}", {}),
            ("relabel s", {}),
            ("describe s {files}", {"queries": [{"id": "q0", "text": f"words {place}"}]}),
            ("describe s {files}", {"documents": [{"id": "x", "title": f"title {place}"}]}),
            *((f"{verb} {{id}}", {}) for verb in ("delete", "restore", "baseline")),
            ("note {id} words", {}),
            (f"configure s k={grade + 2}", {}),
            (f"configure s measures={['AP', 'recall', 'default'][grade]}", {}),
            ("configure s quote=yes", {}),
            (f"watch s min=recall:0.{grade + 5}", {}),
            ("unwatch s", {}),
            ("token s", {}),
        ]
    )
    return words, contents, chance.randint(1, 3)


@pytest.fixture
def worlds(monkeypatch):
    services = []
    for name in ("real", "twin"):
        monkeypatch.setenv("EVALBOT_DATABASE_URL", f"sqlite:///{Path.cwd()}/{name}.db")
        services.append(Service(load_settings()))
    with services[0], services[1]:
        yield [*map(World, services)]


@pytest.mark.parametrize("seed", range(HISTORIES))
def test_an_undo_leaves_every_answer_as_if_the_action_had_never_been(worlds, seed):
    real, twin = worlds
    chance = random.Random(seed)
    night = "s {files} date=2026-02-{n:02}", {"run": run(), "judgments": judgments()}, None
    for place in range(1, 4):
        for world in worlds:
            world.do(place, night, BOB)
    for place in range(4, 7):
        step, asker = a_step(chance, place), chance.choice([ANN, BOB])
        for world in worlds:
            world.do(place, step, asker)

    while not real.do(7, action := a_step(chance, 7), ANN):
        pass
    others = [a_step(chance, place) for place in range(8, 8 + chance.randrange(4))]
    for place, step in enumerate(others, 8):
        for world in worlds:
            world.do(place, step, BOB)

    before = real.answers()
    was_undone = real.do(0, ("undo", {}, None), ANN)
    assert was_undone or others, action
    found, expected = real.answers(), twin.answers() if was_undone else before
    for words in ASKED:
        assert found.get(words) == expected.get(words), (words, action, others)
