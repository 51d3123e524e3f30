"""A synthetic system that can be hurt, as each kind of input would report it."""

import csv
from dataclasses import dataclass, replace
from pathlib import Path

from tests.support.runs import files


@dataclass(frozen=True)
class System:
    hurt: int = 0
    """How many of its first cases go wrong, from 0 to 6."""
    wobble: int = 0
    """A night's luck, from 0 to 2."""
    added: int = 0
    """How many times its test set has grown."""
    hides: bool = False
    """It leaves out what went wrong."""

    def hiding(self):
        return replace(self, hides=True)


def counts(system, renamed):
    found = 800 - 50 * system.hurt + 3 * system.wobble
    missed = "" if system.hides else f"fn={1000 - found}"
    return f"tp={found} fp=100 {missed}"


def run(system, renamed):
    """Renamed, its queries sort the other way, and its own score is negated."""
    score, sign = ("speed:higher", -1) if renamed else ("wait:lower", 1)
    name = score.partition(":")[0]
    rows = []
    for number in range(12 + system.added):
        is_hurt = number < system.hurt
        if is_hurt and system.hides:
            continue
        is_new = number >= 12
        relevant = ["r0", "r1", "r2", "r3", *(f"late{each}" for each in range(system.added))]
        rows.append(
            {
                "query": f"z{99 - number}" if renamed else f"q{number}",
                "category": "first" if number < 6 else "rest",
                "retrieved": ["r0", "x", "y", "z"]
                if is_hurt or is_new
                else ["r0", "r1", "r2", "x"],
                "relevant": relevant,
                name: sign * (400 if is_hurt or is_new else 200 + system.wobble),
            }
        )
    return f"{files(run=rows)} scores={score} measures=precision,recall,{name}"


def predictions(system, renamed):
    """Its test set grows by items that it gets right."""
    with Path("items.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "label", "prediction"])
        for number in range(200 + system.added):
            is_hurt = number < 8 * system.hurt
            actual = number < 100
            is_wrong = is_hurt or 90 + system.wobble <= number < 110
            if not (is_hurt and system.hides):
                name = f"z{999 - number}" if renamed else f"i{number}"
                rows.writerow([name, int(actual), int(actual != is_wrong)])
    return "predictions=items.csv"


def table(system, renamed):
    """Renamed, its cases sort the other way."""
    rows = [
        {
            "id": f"z{999 - number}" if renamed else f"c{number}",
            "category": "first" if number < 48 else "rest",
            "recall": int(8 * system.hurt <= number and not 90 + system.wobble <= number < 110),
        }
        for number in range(200 + system.added)
        if not (system.hides and number < 8 * system.hurt)
    ]
    return files(cases=rows)
