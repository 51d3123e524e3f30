"""The product as a process of its own, and a database held locked from outside."""

import json
import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg

EVALBOT = [sys.executable, "-m", "bot"]
ROOT = Path(__file__).parents[2]


def environment(**settings):
    """None of the developer's own settings get through."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("EVALBOT_", "SLACK_"))}
    return kept | {
        "PYTHONPATH": str(ROOT),
        "PYTHONDONTWRITEBYTECODE": "",  # An installed copy is compiled, and starts far sooner.
        **{name: str(value) for name, value in settings.items()},
    }


class Server:
    """`evalbot serve`, or another program that logs its port the same way."""

    def __init__(self, folder, command=(*EVALBOT, "serve"), **settings):
        self.log, self.port, listening = [], None, threading.Event()
        env = environment(**{"EVALBOT_PORT": 0, **settings})
        self.process = subprocess.Popen(
            command, env=env, cwd=folder, stderr=subprocess.PIPE, text=True
        )

        def read_log():
            with self.process.stderr as lines:
                for line in lines:
                    self.log.append(line)
                    if '"Listening"' in line:
                        self.port = json.loads(line)["port"]
                        listening.set()
            listening.set()

        threading.Thread(target=read_log, daemon=True).start()
        listening.wait(60)
        if not self.port:
            self.kill()
            raise RuntimeError("".join(self.log))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def locked(url):
    """No evaluation can be written meanwhile."""
    if url.startswith("sqlite"):
        with closing(
            sqlite3.connect(url.removeprefix("sqlite:///"), isolation_level=None)
        ) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield
    else:
        with psycopg.connect(url) as connection:
            connection.execute("LOCK TABLE evaluations IN EXCLUSIVE MODE")
            yield
