"""A fault drill: two replicas on one Postgres, on loopback, bounded in count and in time.

While commands, DMs, files and the client's posts arrive, it kills a replica, crashes Postgres,
drops the sockets, delivers payloads twice, and has Slack answer 429 and 500.
"""

import random
import re
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import httpx
import psutil
import psycopg
from evalbot_client import Client, Error
from websockets.exceptions import ConnectionClosed

from benchmarks.report import Report
from bot.commands.parse import parse
from bot.service import Service
from bot.settings import Settings
from bot.values.people import TERMINAL
from tests.support.fake_slack import Exchange, FakeSlack, text_of
from tests.support.postgres import Postgres, free_port
from tests.support.processes import Server

CLIENTS, LONGEST_SECONDS = 6, 900
MIX = {"record": 3_000, "dm": 600, "read": 600, "api": 1_000, "client": 200}
MIX |= {"upload": 40, "dropped_files": 40, "drop": 40}
RUN, QRELS = ("run", b"q Q0 a 1 2 t\nq Q0 b 2 1 t\n"), ("qrels", b"q 0 a 1\n")
UNANSWERED = (ConnectionClosed, TimeoutError, AssertionError)


class Drill:
    def __init__(self, slack, postgres, folder):
        self.slack, self.postgres, self.folder = slack, postgres, folder
        self.url, self.chance = postgres.new_database(), random.Random(0)
        self.saved_by_api, self.accepted_uploads, self.faults, self.memory = [], [], Counter(), []
        self.acknowledged = {}
        slack.ports, slack.patience = [free_port(), free_port()], 3
        self.replicas = [self.start(port) for port in slack.ports]
        self.deadline = time.monotonic() + LONGEST_SECONDS

    def start(self, port):
        settings = {"EVALBOT_PORT": port, "EVALBOT_LEASE_SECONDS": 5, "EVALBOT_API_RATE": 10**6}
        return Server(
            self.folder, EVALBOT_DATABASE_URL=self.url, **settings, **self.slack.environment
        )

    def prepare(self, drops):
        """A token for the posts, and for each drop a watched suite with a steady history."""
        with Service(Settings(database_url=self.url, _env_file=None)) as service:
            self.tokens = {
                name: service.answer(parse(f"token {name} new=yes").request, TERMINAL).secret
                for name in ("posted", *(f"watched{number}" for number in drops))
            }
            for number in drops:
                for _ in range(8):
                    service.answer(parse(f"watched{number} 80 20 20").request, TERMINAL)
                self.slack.command(f"watch watched{number}").message()

    def operate(self, number, kind):
        if time.monotonic() > self.deadline:
            raise TimeoutError("the drill ran out of time")
        try:
            getattr(self, kind)(number)
        except UNANSWERED:
            self.faults["payloads that got no ack"] += 1

    def record(self, number):
        payload = self.slack.command_payload(f"typed{number % 5} tp=80 fp=20 fn=20 note=op{number}")
        exchange = Exchange(self.slack, "slash_commands", payload, payload["response_url"])
        if number % 10 == 0:
            self.faults["commands delivered twice"] += 1
            self.slack.send(exchange.kind, payload)
        self.acknowledged[f"op{number}"] = self.slack.deliver(exchange)

    def dm(self, number):
        sent = self.slack.say(f"spoken tp=80 fp=20 fn=20 note=op{number}")
        self.acknowledged[f"op{number}"] = sent
        if number % 10 == 0:
            self.faults["events delivered twice"] += 1
            self.slack.redeliver(sent)

    def dropped_files(self, number):
        user = f"UFILES{number}"  # A refusal names no note, so each has a DM of its own.
        self.slack.users[user] = {}
        sent = self.slack.say(f"dropped note=op{number}", user, files=[RUN, QRELS])
        self.acknowledged[f"op{number}"] = sent

    def client(self, number):
        """It tries again by itself. If it gives up, the evaluation may be stored, but not twice."""
        client = Client(
            f"http://127.0.0.1:{self.chance.choice(self.slack.ports)}", self.tokens["posted"]
        )
        try:
            saved = client.record(
                run={"q": ["a", "b"]}, judgments={"q": {"a": 1}}, note=f"op{number}"
            )
        except Error:
            self.faults["calls that the client gave up"] += 1
        else:
            self.saved_by_api.append((saved["id"], f"op{number}"))

    def read(self, number):
        self.slack.command(
            f"{self.chance.choice(['history', 'trend', 'why', 'compare'])} typed{number % 5}"
        )

    def api(self, number, suite="posted", counts=(80, 20, 20)):
        """As CI would: the same key, on either replica, until it is taken."""
        body = {"counts": dict(zip(("tp", "fp", "fn"), counts, strict=True)), "note": f"op{number}"}
        headers = {"Authorization": f"Bearer {self.tokens[suite]}", "Idempotency-Key": str(number)}
        for _ in range(120):
            url = f"http://127.0.0.1:{self.chance.choice(self.slack.ports)}/api/v1/evaluations"
            with suppress(httpx.HTTPError):
                if (response := self.http.post(url, json=body, headers=headers)).is_success:
                    return self.saved_by_api.append((response.json()["id"], f"op{number}"))
                if response.status_code != 503:
                    raise RuntimeError(response.text)
            time.sleep(0.25)
        raise RuntimeError("no replica took a post for 30 s")

    def drop(self, number):
        self.api(number, f"watched{number}", (50, 20, 50))

    def upload(self, number):
        sent = self.slack.submit(
            self.slack.command("upload runs"), files=[RUN, QRELS], note=f"op{number}"
        )
        if sent.ack is None:
            self.accepted_uploads.append((f"op{number}", sent))

    def kill_a_replica(self):
        self.replicas[1].kill()
        self.replicas[1] = self.start(self.slack.ports[1])

    def crash_postgres(self):
        self.postgres.crash()
        time.sleep(1)
        self.postgres.start()

    def drop_the_sockets(self):
        for socket in list(self.slack.sockets):
            socket.close()

    def have_slack_fail(self):
        for method in ("chat.postMessage", "response_url", "files", "users.info"):
            self.slack.faults[method].extend([429, 500])

    def run(self, operations):
        troubles = [
            self.have_slack_fail,
            self.kill_a_replica,
            self.drop_the_sockets,
            self.crash_postgres,
        ] * 3
        steady = psutil.Process(self.replicas[0].process.pid)
        with httpx.Client(timeout=30) as self.http, ThreadPoolExecutor(CLIENTS) as clients:
            pending = [clients.submit(self.operate, *each) for each in enumerate(operations)]
            for place, trouble in enumerate(troubles, 1):
                pending[place * len(pending) // (len(troubles) + 1)].result()
                self.memory.append(steady.memory_info().rss / 2**20)
                self.faults[trouble.__name__.replace("_", " ")] += 1
                trouble()
            for each in pending:
                each.result()
        while (
            self.rows("SELECT 1 FROM jobs WHERE finished_at IS NULL")
            and time.monotonic() < self.deadline
        ):
            time.sleep(1)
        self.memory.append(steady.memory_info().rss / 2**20)

    def rows(self, query):
        with psycopg.connect(self.url) as connection:
            return connection.execute(query).fetchall()

    def told_not_saved(self):
        """The notes of those whose senders were told so, as when the database was down."""
        words = re.compile("not saved|could not be reached|went away")
        notes = set()
        for post in self.slack.posts:
            text = text_of(post.body)
            if words.search(text) and "will follow" not in text:
                notes.update(
                    re.findall(r"op\d+", f"{text} {post.channel.replace('DUFILES', 'op')}")
                )
        return notes

    def judge(self, report, drops):
        stored = set(self.rows("SELECT id, note FROM evaluations WHERE note IS NOT NULL"))
        cards = (
            re.search(r"#(\d+) · .*note: (op\d+)", text_of(post.body)) for post in self.slack.posts
        )
        told = {(int(card[1]), card[2]) for card in cards if card}
        notes, answered = Counter(note for _, note in stored), {note for _, note in told}
        accepted = [
            note
            for note, sent in self.accepted_uploads
            if any("Scoring your files" in each.text for each in sent.messages)
        ]
        alerts = Counter(
            name
            for each in self.slack.seen_in("CMAIN")
            for name in set(re.findall(r"watched\d+", each.text))
            if "I'm on it" in each.buttons
        )
        for name, times in sorted(self.faults.items()):
            report.figure(name, times)
        report.figure("reported saved", len(told) + len(self.saved_by_api), at_least=1)
        report.figure("  of which missing", len((told | {*self.saved_by_api}) - stored), at_most=0)
        report.figure("stored twice", sum(times > 1 for times in notes.values()), at_most=0)
        report.figure("uploads accepted", len(accepted), at_least=1)
        report.figure(
            "  of which never answered with a card", len({*accepted} - answered), at_most=0
        )
        refused = self.told_not_saved()
        report.figure("commands and messages acknowledged", len(self.acknowledged), at_least=1)
        report.figure("  of which told that it was not saved", len(refused))
        promised = self.acknowledged.keys() - refused
        report.figure("  of the rest, lost", len(promised - notes.keys()), at_most=0)
        report.figure(
            "  of the rest, never answered with a card", len(promised - answered), at_most=0
        )
        report.figure(
            "jobs left unfinished",
            len(self.rows("SELECT 1 FROM jobs WHERE finished_at IS NULL")),
            at_most=0,
        )
        report.figure(
            "alerts that never came", sum(not alerts[f"watched{n}"] for n in drops), at_most=0
        )
        report.figure("alerts that came twice", sum(alerts[f"watched{n}"] > 1 for n in drops))
        report.figure("messages that broke a Slack limit", len(self.slack.violations), at_most=0)
        bugs = [
            line for replica in self.replicas for line in replica.log if "Unexpected error" in line
        ]
        sys.stderr.writelines(bugs[:3])
        report.figure("unexpected errors in the logs", len(bugs), at_most=0)
        third = self.memory[len(self.memory) // 3]
        report.figure("memory of the replica never killed, a third of the way", third, "MiB")
        report.figure("  growth from there to the end", self.memory[-1] - third, "MiB", at_most=10)


def main():
    report, operations = Report(), [kind for kind, times in MIX.items() for _ in range(times)]
    random.Random(0).shuffle(operations)
    drops = [number for number, kind in enumerate(operations) if kind == "drop"]
    with ExitStack() as running:
        folder = running.enter_context(tempfile.TemporaryDirectory())
        postgres = running.enter_context(Postgres(durable=True))
        drill = Drill(running.enter_context(closing(FakeSlack())), postgres, folder)
        running.callback(lambda: [replica.kill() for replica in drill.replicas])
        drill.prepare(drops)
        drill.run(operations)
        drill.judge(report, drops)
    report.exit()


if __name__ == "__main__":
    main()
