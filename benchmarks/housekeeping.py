"""Loading and exporting 200,000 evaluations, erasing beside them, and recording among many tags.

Also exporting each query's scores over a year. With `nights`, it does only that.
"""

import datetime as dt
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.databases import each_database
from benchmarks.report import Report, measured, timings
from bot.admin.purge import purge_suite
from bot.commands.parse import parse
from bot.service import Service
from bot.settings import Settings
from bot.values.people import TERMINAL
from tests.support.fake_slack import FakeSlack
from tests.support.processes import EVALBOT, Server, environment

ROWS = 200_000


def write_history(path, rows):
    chance, first = random.Random(0), dt.datetime(2020, 1, 1, tzinfo=dt.UTC)
    with path.open("w") as file:
        file.write("date,tp,fp,fn\n")
        for number in range(rows):
            tp, at = chance.randint(760, 840), first + dt.timedelta(minutes=10 * number)
            file.write(f"{at:%Y-%m-%dT%H:%M},{tp},{chance.randint(150, 250)},{1000 - tp}\n")


def record(service, words):
    service.answer(parse(words).request, TERMINAL)


def tag(service, suite, numbers):
    for number in numbers:
        record(service, f"{suite} 8 10 12 tag=pr-{number}")


def erasing(service):
    tag(service, "doomed", range(300))
    started = time.perf_counter()
    purge_suite(service.context(TERMINAL), "doomed", really=True)
    return time.perf_counter() - started


def record_nights(service, folder, nights):
    """Runs of 1,000 queries in 10 slices, a tenth of whose results change each night."""
    path = Path(folder) / "night.jsonl"
    for night in nights:
        chance = random.Random(night)
        with path.open("w") as file:
            for query in range(1_000):
                order = chance if chance.random() < 0.1 else random.Random(query)
                row = {
                    "query_id": f"q{query}",
                    "category": f"c{query % 10}",
                    "retrieved": [f"d{each}" for each in order.sample(range(30), 10)],
                    "relevant": ["d1", "d2", "d3"],
                }
                file.write(json.dumps(row) + "\n")
        day = dt.date(2024, 1, 1) + dt.timedelta(days=night)
        service.answer(parse(f"nightly run={path} date={day}", files=True).request, TERMINAL)


def exporting_nights(report, name, url):
    command = [*EVALBOT, "export", "nightly", "per_query=yes"]
    with (
        tempfile.TemporaryDirectory() as folder,
        Service(Settings(database_url=url, _env_file=None)) as service,
    ):
        here = environment(EVALBOT_DATABASE_URL=url)
        for first, last in ((0, 36), (36, 365)):
            record_nights(service, folder, range(first, last))
            seconds, memory = measured(command, here)
            report.figure(
                f"{name}: {last} runs by query ({seconds:.1f} s)", memory, "MiB", at_most=200
            )
            made = subprocess.check_output([*EVALBOT, "--json", "token", "nightly"], env=here)
            with (
                closing(FakeSlack("socket")) as slack,
                Server(folder, EVALBOT_DATABASE_URL=url, **slack.environment) as server,
            ):
                remote = environment(
                    EVALBOT_URL=f"http://127.0.0.1:{server.port}",
                    EVALBOT_TOKEN=json.loads(made)["token"],
                )
                seconds, memory = measured(command, remote, beside=server.process.pid)
            report.figure(f"  through a server ({seconds:.1f} s)", memory, "MiB", at_most=200)


def main():
    report = Report()
    for name, url, _ in each_database():
        exporting_nights(report, name, url)
    for name, url, _ in () if "nights" in sys.argv else each_database():
        env = environment(EVALBOT_DATABASE_URL=url)
        with (
            tempfile.TemporaryDirectory() as folder,
            Service(Settings(database_url=url, _env_file=None)) as service,
        ):
            path = Path(folder) / "history.csv"
            write_history(path, 2_000)
            subprocess.run(
                [*EVALBOT, "load", path, "--suite", "small"],
                env=env,
                check=True,
                capture_output=True,
            )
            beside_few = erasing(service)
            write_history(path, ROWS)
            waits = []
            seconds, memory = measured(
                [*EVALBOT, "load", path, "--suite", "big"],
                env,
                meanwhile=lambda waits=waits, service=service: waits.extend(
                    timings(partial(record, service, "big 800 200 200 tag=live"), 1)
                ),
            )
            report.figure(f"{name}: load of {ROWS:,} rows", seconds, "s")
            report.figure("  its memory", memory, "MiB", at_most=300)
            report.figure(
                "  the longest that a recording waited meanwhile", max(waits), "ms", at_most=3_000
            )
            seconds, memory = measured([*EVALBOT, "export", "big"], env)
            report.figure(f"{name}: export ({seconds:.1f} s)", memory, "MiB", at_most=200)
            report.figure(f"{name}: purge beside 2,000 others", beside_few, "s")
            report.figure(f"{name}: purge beside {ROWS:,}", erasing(service), "s")
            record(service, "tags 8 10 12")
            costs = []
            for first, last in ((0, 300), (300, 3_000)):
                tag(service, "tags", range(first, last))
                costs.append(median(timings(partial(tag, service, "tags", [last]), 40)))
            report.figure(
                f"{name}: a tagged recording, at 3,000 tags against 300",
                costs[1] / costs[0],
                "×",
                at_most=1.3,
            )
    report.exit()


if __name__ == "__main__":
    main()
