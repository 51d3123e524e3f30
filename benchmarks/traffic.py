"""How often an unchanged classifier is in a drop, by how its traffic is sent. Real commands."""

import argparse
import datetime as dt
import os
import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from pathlib import Path
from statistics import fmean

from benchmarks.report import Report
from bot.commands.parse import parse
from bot.service import Service
from bot.settings import load_settings
from bot.values.people import TERMINAL

FIRST_DAY, DAYS, ITEMS = dt.date(2026, 1, 5), 60, 300


def a_day(day, chance):
    """A third of its items are positive, and 85% are called what they are."""
    truths = [int(chance.random() < 1 / 3) for _ in range(ITEMS)]
    return [
        (f"{day}-{at}", true, true ^ (chance.random() > 0.85)) for at, true in enumerate(truths)
    ]


def fresh(days, today, chance):
    yield today, days[today]


def last_week(days, today, chance):
    yield today, [item for day in days[max(0, today - 6) : today + 1] for item in day]


def labelled_late(days, today, chance):
    if today >= 3:
        yield today - 3, days[today - 3]
    items = days[today]
    yield (
        today,
        [(name, true if chance.random() < 0.4 else "pending", said) for name, true, said in items],
    )


WAYS = {
    "A fresh sample each day": fresh,
    "The last 7 days, each day": last_week,
    "40% labelled, and the rest three days later": labelled_late,
}


def share_in_a_drop(way, seed):
    os.environ["EVALBOT_DATABASE_URL"] = "sqlite:///traffic.db"
    chance = random.Random(seed)
    days, dropped = [a_day(day, chance) for day in range(DAYS)], []
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        Service(load_settings()) as service,
    ):
        service.database.migrate()
        for today in range(DAYS):
            for day, items in WAYS[way](days, today, chance):
                rows = [("id", "y_true", "y_pred"), *items]
                Path("day.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
                words = f"s predictions=day.csv traffic=yes date={FIRST_DAY + dt.timedelta(day)}"
                found = service.answer(parse(words, files=True).request, TERMINAL)
            dropped.append(found.drift.alarming)
    return fmean(dropped)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--histories", type=int, default=30)
    seeds, report = range(options.parse_args().histories), Report()
    with ProcessPoolExecutor() as pool:
        for way in WAYS:
            shares = pool.map(share_in_a_drop, [way] * len(seeds), seeds)
            report.figure(f"{way}: days in a drop", 100 * fmean(shares), "%", at_most=3)
    report.exit()


if __name__ == "__main__":
    main()
