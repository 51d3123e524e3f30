"""A throwaway Postgres, from the system's binaries."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

import psutil
import psycopg

from tests.support.databases import migrated


def find_binaries():
    folders = sorted(
        Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name)
    )
    if on_path := shutil.which("initdb"):
        folders.insert(0, Path(on_path).resolve().parent)
    return next((folder for folder in reversed(folders) if (folder / "pg_ctl").exists()), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _signal_each(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):  # A backend may end at any moment.
            process.send_signal(number)


class Postgres:
    def __init__(self, durable=False):
        self.port, self._durable, self._names = free_port(), durable, itertools.count()
        self._binaries, self._folder = find_binaries(), Path(tempfile.mkdtemp(prefix="evalbot-pg-"))
        self._data = self._folder / "data"
        # Postgres refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)

    def __enter__(self):
        self._run("initdb", "-U", "evalbot", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        if (self._data / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder}" + (
            "" if self._durable else " -F"
        )
        self._run("pg_ctl", "start", "-w", "-o", options, "-l", self._folder / "log")

    def crash(self):
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    @contextmanager
    def frozen(self):
        main = psutil.Process(int((self._data / "postmaster.pid").read_text().split()[0]))
        main.send_signal(signal.SIGSTOP)
        processes = [main, *main.children()]
        try:
            _signal_each(processes, signal.SIGSTOP)
            yield
        finally:
            _signal_each(processes, signal.SIGCONT)

    def new_database(self, template="template1"):
        name, server = f"test{next(self._names)}", f"postgresql://evalbot@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"{server}/{name}"

    def migrated_database(self):
        return self.new_database(self._migrated_template)

    @cached_property
    def _migrated_template(self):
        return migrated(self.new_database()).rpartition("/")[2]

    def dump(self, url):
        """As plain SQL, without the lines that only psql reads."""
        command = [self._binaries / "pg_dump", "--inserts", "--no-owner", url]
        dumped = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        return "".join(line for line in dumped.splitlines(True) if line[:1] != "\\")

    def _run(self, program, *arguments):
        command = [self._binaries / program, "-D", self._data, *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, capture_output=True)
