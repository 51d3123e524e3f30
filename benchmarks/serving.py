"""`evalbot serve` in Socket Mode against the fake Slack, beside a Bolt app that does nothing."""

import compileall
import json
import os
import random
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from statistics import median

import psutil
from sqlalchemy import event

from benchmarks.databases import each_database
from benchmarks.report import Report, timings
from bot.commands.parse import parse
from bot.commands.requests import History
from bot.service import Service
from bot.settings import Settings
from bot.store.receipts import Receipt
from bot.values.people import TERMINAL, Asker, Role
from tests.support.fake_slack import FakeSlack
from tests.support.processes import EVALBOT, Server, environment, locked

BURST = 2_000
chance = random.Random(0)


def send(slack):
    text = f"search tp={chance.randint(150, 170)} fp={chance.randint(40, 60)} fn=40"
    payload = slack.command_payload(text)
    return time.monotonic(), slack.send("slash_commands", payload)


def is_stored(card):
    return "search #" in json.dumps(card)


def acks(sent):
    """The seconds to each ack, and how many of them carried a stored evaluation."""
    answers = [(future.result(60), at) for at, future in sent]
    return [acked - at for (acked, _), at in answers], sum(
        is_stored(body) for (_, body), _ in answers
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

        cpu = psutil.Process(server.process.pid).cpu_times
        before = sum(cpu()[:2])
        one_by_one(slack, 200)
        report.figure(f"{name}:   its CPU", 1000 * (sum(cpu()[:2]) - before) / 200, "ms")
        report.figure(f"{name}:   its statements", statements(url), at_most=10)

        for words in ("history search", "show 1"):
            seconds = [slack.command(words).seconds for _ in range(50)]
            report.figure(f"{name}: {words}, median", 1000 * median(seconds), "ms")

        posts, started, sent = len(slack.posts), time.monotonic(), []
        for number in range(2_000):
            time.sleep(max(0, started + number / 100 - time.monotonic()))
            sent.append(send(slack))
        seconds, stored = acks(sent)
        report.figure(f"{name}: 100 a second for 20 s, stored by their ack", stored)
        report.figure(f"{name}:   the slowest ack", max(seconds), "s", at_most=3)
        slack.until(lambda: len(slack.posts) - posts >= 2_000 - stored, 300)
        later = sum(is_stored(post.body) for post in slack.posts[posts:])
        report.figure(f"{name}:   stored in the end", stored + later, at_least=2_000)

        with locked(url):
            seconds, settle = burst(slack, 200)
        settle()
        report.figure(
            f"{name}: a burst of 200 while locked, the last ack", max(seconds), "s", at_most=3
        )

        crowded(report, name, server, slack)


def killed(report, name, url, folder):
    """The server is killed as soon as it has acknowledged a burst, and another is started."""
    with closing(FakeSlack(strict=False)) as slack:
        settings = {"EVALBOT_DATABASE_URL": url, "EVALBOT_LEASE_SECONDS": 3, **slack.environment}
        with Server(folder, **settings):
            one_by_one(slack, 5)
            before = evaluations(url)
            seconds, _ = acks([send(slack) for _ in range(BURST)])
        report.figure(f"{name}: a burst of {BURST:,}, the last ack", max(seconds), "s", at_most=3)
        with Server(folder, **settings):
            deadline = time.monotonic() + 180
            while evaluations(url) < before + BURST and time.monotonic() < deadline:
                time.sleep(1)
            time.sleep(3)
        wrong = abs(before + BURST - evaluations(url))
        report.figure(f"{name}:   lost to a kill, or stored twice", wrong, at_most=0)


def evaluations(url):
    with Service(Settings(database_url=url, _env_file=None)) as service:
        return service.answer(History("search"), TERMINAL).page.total


def crowded(report, name, server, slack):
    """With the server on one core, which a busy process shares."""
    core = [psutil.Process().cpu_affinity()[-1]]
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            threads = psutil.Process(server.process.pid).threads()
            for number in (busy.pid, *(thread.id for thread in threads)):
                os.sched_setaffinity(number, core)
            seconds, settle = burst(slack, 500)
            settle()
        finally:
            busy.kill()
    report.figure(
        f"{name}: a burst of 500 on a shared core, the last ack", max(seconds), "s", at_most=3
    )


def statements(url):
    """How many a stored command sends, once its suite has a history."""
    with Service(Settings(database_url=url, _env_file=None)) as service:
        sent = []
        event.listen(service.database.engine, "before_cursor_execute", lambda *_: sent.append(1))
        for _ in range(2):
            sent.clear()
            asker = Asker(Role.MEMBER, "U1", "C1")
            service.answer(parse("search 160 50 40").request, asker, Receipt(f"{time.time()}"))
    return len(sent)


def starting(report, name, url):
    """As installed, with its bytecode compiled."""
    for package in ("bot", "models"):
        compileall.compile_dir(package, quiet=1)
    env = environment(EVALBOT_DATABASE_URL=url)
    commands = (
        [sys.executable, "-c", "import sqlalchemy.orm"],
        [*EVALBOT, "search 160 50 40"],
        [*EVALBOT, "help"],
    )
    rounds = [
        [
            timings(partial(subprocess.run, each, env=env, check=True, capture_output=True), 1)[0]
            for each in commands
        ]
        for _ in range(15)
    ]
    peer, recording, helping = map(median, zip(*rounds, strict=True))
    report.figure(f"{name}: import sqlalchemy.orm", peer, "ms")
    report.figure(f"{name}:   a terminal recording", recording / peer, "×")
    report.figure(f"{name}:   help", helping / peer, "×")


def main():
    report = Report()
    for name, url, folder in each_database():
        with (
            closing(FakeSlack(strict=False)) as slack,
            # The SDK's socket uses TLS only on port 443.
            closing(FakeSlack(strict=False, secure_socket=False)) as peer,
            Server(folder, [sys.executable, "-m", "benchmarks.idle_bolt"], **peer.environment),
        ):
            measure(report, name, url, folder, slack, peer)
        killed(report, name, url, folder)
        starting(report, name, url)
    report.exit()


if __name__ == "__main__":
    main()
