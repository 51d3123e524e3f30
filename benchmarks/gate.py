"""The default gate on synthetic pull requests, in each form of input, through the real commands."""

import argparse
import datetime as dt
import os
import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import partial
from itertools import chain
from statistics import fmean

from benchmarks.builds import SOUND, WORSE, slice_of
from benchmarks.report import Report
from bot.commands.parse import parse
from bot.service import Service
from bot.settings import load_settings
from bot.values.people import TERMINAL
from tests.support.forms import FORMS

FIRST_DAY = dt.date(2026, 1, 5)


def fails(scenario, form, seeds):
    """For each seed, in a database of their own."""
    os.environ["EVALBOT_DATABASE_URL"] = "sqlite:///gate.db"
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        Service(load_settings()) as service,
    ):

        def answer(words):
            return service.answer(parse(words, files=True).request, TERMINAL)

        service.database.migrate()
        found = []
        for seed in seeds:
            nights, build = (SOUND | WORSE)[scenario](random.Random(seed))
            for number, night in enumerate(nights):
                day = FIRST_DAY + dt.timedelta(days=number)
                answer(f"s{seed} {FORMS[form](night, slice_of)} date={day} new=yes")
            found.append(not answer(f"gate s{seed} {FORMS[form](build, slice_of)} tag=pr-1").passed)
        return found


def target(scenario):
    if scenario in SOUND:
        return {"at_most": 0 if scenario.startswith("the same answers") else 5}
    return {"at_least": 85 if "a tenth" in scenario else 99}


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--builds", type=int, default=200)
    options.add_argument("--first-seed", type=int, default=500_000, help="Tune on other seeds.")
    given, report = options.parse_args(), Report()
    seeds = range(given.first_seed, given.first_seed + given.builds)
    batches = [seeds[start : start + 25] for start in range(0, len(seeds), 25)]
    with ProcessPoolExecutor() as pool:
        for scenario, make in (SOUND | WORSE).items():
            print(scenario)
            nights, _ = make(random.Random(0))
            is_fixed = make(random.Random(0)) == make(random.Random(1))
            for form in FORMS:
                if form == "run" and len(nights[0][0]) > 1:  # A run has no trials.
                    continue
                wanted = [seeds[:1]] if is_fixed else batches
                failed = chain.from_iterable(pool.map(partial(fails, scenario, form), wanted))
                report.figure(f"  fails, as {form}", 100 * fmean(failed), "%", **target(scenario))
    report.exit()


if __name__ == "__main__":
    main()
