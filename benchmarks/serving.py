"""`evalbot serve` in Socket Mode against the fake Slack, beside a Bolt app that does nothing."""

import random
import subprocess
import sys
import time
from contextlib import closing
from statistics import median

import psutil

from benchmarks.databases import each_database
from benchmarks.report import Report, p95, timings
from tests.support.fake_slack import FakeSlack
from tests.support.processes import EVALBOT, Server, environment, locked

chance = random.Random(0)


def send(slack):
    text = f"search tp={chance.randint(150, 170)} fp={chance.randint(40, 60)} fn=40"
    payload = slack.command_payload(text)
    return time.monotonic(), slack.send("slash_commands", payload)


def acks(sent):
    """The seconds to each ack, and how many of them carried a stored evaluation."""
    answers = [(future.result(60), at) for at, future in sent]
    return [acked - at for (acked, _), at in answers], sum(
        "#" in body["text"] for (_, body), _ in answers
    )


def one_by_one(slack, times):
    return [1000 * acks([send(slack)])[0][0] for _ in range(times)]


def burst(slack, size):
    """Returns when every command that was not stored at once has had its outcome, too."""
    before = len(slack.posts)
    seconds, stored = acks([send(slack) for _ in range(size)])
    return seconds, lambda: slack.until(lambda: len(slack.posts) - before == size - stored, 120)


def measure(report, name, url, folder, slack, peer):
    with Server(folder, EVALBOT_DATABASE_URL=url, **slack.environment) as server:
        one_by_one(slack, 50)
        memory = psutil.Process(server.process.pid).memory_info().rss / 2**20
        report.figure(f"{name}: idle server", memory, "MiB", at_most=200)
        ours, theirs = [], []
        for _ in range(6):
            ours += one_by_one(slack, 50)
            theirs += one_by_one(peer, 50)
        report.figure(f"{name}: a stored command, median", median(ours), "ms")
        report.figure(f"{name}:   Bolt doing nothing", median(theirs), "ms")
        report.figure(f"{name}:   ratio", median(ours) / median(theirs), "×", at_most=1.5)

        started, sent = time.monotonic(), []
        for number in range(2_000):
            time.sleep(max(0, started + number / 100 - time.monotonic()))
            sent.append(send(slack))
        seconds, stored = acks(sent)
        report.figure(f"{name}: 100 a second for 20 s, stored by their ack", stored, at_least=2_000)
        report.figure(f"{name}:   p95", 1000 * p95(seconds), "ms")

        seconds, settle = burst(slack, 500)
        settle()
        report.figure(f"{name}: a burst of 500, the last ack", max(seconds), "s", at_most=3)
        with locked(url):
            seconds, settle = burst(slack, 200)
        settle()
        report.figure(
            f"{name}: a burst of 200 while locked, the last ack", max(seconds), "s", at_most=3
        )

    env = environment(EVALBOT_DATABASE_URL=url)
    terminal = timings(
        lambda: subprocess.run(
            [*EVALBOT, "search 160 50 40"], env=env, check=True, capture_output=True
        ),
        9,
    )
    report.figure(f"{name}: a terminal command, median", median(terminal) / 1000, "s", at_most=1)


def main():
    report = Report()
    for name, url, folder in each_database():
        with (
            closing(FakeSlack(strict=False)) as slack,
            closing(FakeSlack(strict=False)) as peer,
            Server(folder, [sys.executable, "-m", "benchmarks.idle_bolt"], **peer.environment),
        ):
            measure(report, name, url, folder, slack, peer)
    report.exit()


if __name__ == "__main__":
    main()
