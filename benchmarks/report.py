"""Printing figures beside their targets."""

import statistics
import subprocess
import sys
import time
from contextlib import suppress

import psutil


class Report:
    def __init__(self):
        self.missed = 0

    def figure(self, name, value, unit="", at_most=None, at_least=None):
        met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
        self.missed += not met
        target = (
            f"≤ {at_most:g}"
            if at_most is not None
            else ""
            if at_least is None
            else f"≥ {at_least:g}"
        )
        verdict = "" if not target else "met" if met else "MISSED"
        number = f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
        print(f"{name:<62}{number:>10} {unit:<4}{target:>9}  {verdict}", flush=True)

    def exit(self):
        sys.exit(bool(self.missed))


def timings(work, times):
    """Milliseconds."""
    found = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        found.append(1000 * (time.perf_counter() - started))
    return found


def p95(values):
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def measured(command, env, meanwhile=None, beside=None):
    """The seconds and the peak MiB of a program, by its largest process or that of `beside`."""
    started, peak, called = time.perf_counter(), 0, 0.0
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                for parent in map(psutil.Process, filter(None, (process.pid, beside))):
                    family = (parent, *parent.children(recursive=True))
                    peak = max(peak, *(each.memory_info().rss for each in family))
            if meanwhile and time.perf_counter() - called > 1:
                meanwhile()
                called = time.perf_counter()
            time.sleep(0.02)
    assert process.returncode == 0, command
    return time.perf_counter() - started, peak / 2**20
