"""What a classifier's build could do to its own file, to pass."""

import re
from pathlib import Path

import pytest

SOUND = [(n, int(n < 200), int(n < 180)) for n in range(400)]


def predictions(rows):
    Path("p.csv").write_text(
        "\n".join(["id,y_true,y_pred", *(f"t{n},{a},{p}" for n, a, p in rows)])
    )
    return "predictions=p.csv"


@pytest.fixture(autouse=True)
def _reference(evalbot):
    evalbot(f"s {predictions(SOUND)}")


@pytest.mark.parametrize("limits", ["", "max_drop=0.02", "min=recall:0.85"])
def test_relabelling_its_own_mistakes_passes_no_gate(evalbot, limits):
    hidden = [(n, 0, 0) if n < 20 else (n, actual, guess) for n, actual, guess in SOUND]
    failed = evalbot(f"gate s {predictions(hidden)} tag=pr-1 {limits}", status=1)
    assert re.search(r"(0\.8|80\.0%) \(on #1's cases and labels\)", " ".join(failed["reasons"]))


def test_mending_labels_alone_passes(evalbot):
    mended = [(n, guess if n < 190 else actual, guess) for n, actual, guess in SOUND]
    assert evalbot(f"gate s {predictions(mended)} tag=pr-1 max_drop=0.02")["passed"]


def test_a_repeated_id_does_not_stop_items_from_being_paired(evalbot):
    right = [row for row in SOUND if row[1] == row[2]]
    gate = evalbot(f"gate s {predictions([*right, right[0]])} tag=pr-1 min=recall:0.95", status=1)
    assert "recall is 0.9 " in gate["reasons"][0]
    evalbot(f"s {predictions(SOUND + right)} tag=twice")
    found = evalbot("compare 1 3")
    assert (found["paired"], found["verdict"] == "better") == (True, False)


def test_a_drop_is_never_from_over_100_percent(evalbot):
    broken = [(n, actual, guess and int(n >= 60)) for n, actual, guess in SOUND]
    evalbot(f"s {predictions(broken + [(n, 1, 1) for n in range(400, 1200)])}")
    found = evalbot("why s")
    assert (found["state"], found["usual"] <= 1) == ("dropped", True)


def test_the_order_of_rows_whose_ids_repeat_changes_nothing(evalbot):
    rows = [(n % 390, actual, guess) for n, actual, guess in SOUND]
    evalbot(f"r {predictions(rows)}")
    assert evalbot(f"gate r {predictions(rows[::-1])} tag=pr-1 max_drop=0")["passed"]


@pytest.mark.parametrize(("actual", "status"), [(1, 1), (0, 0)])
def test_a_slice_that_loses_its_precision_fails_if_it_lost_true_positives(evalbot, actual, status):
    def night(guess):
        rows = [f"t{n},{a},{p},rest" for n, a, p in SOUND]
        rows += [f"v{n},{actual},{guess},vip" for n in range(4)]
        Path("p.csv").write_text("\n".join(["id,y_true,y_pred,segment", *rows]))
        return "predictions=p.csv"

    evalbot(f"t {night(1)} measures=precision")
    gate = evalbot(f"gate t {night(0)} tag=pr-1", status=status)
    assert ("In vip (4 of 404), recall went from 100.0%" in str(gate["reasons"])) == bool(status)
