import gc
import logging
import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import hypothesis
import pytest

from bot.cli.serve import serving
from bot.network import tls
from bot.settings import load_settings
from tests.support.databases import migrated, share_compiled_statements, skip_syncing
from tests.support.fake_slack import FakeSlack
from tests.support.polling import poll_often
from tests.support.postgres import Postgres, find_binaries
from tests.support.terminal import Terminal

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
share_compiled_statements()
skip_syncing()

SHARED = Path(__file__).parents[2] / "shared"
REQUIRE_POSTGRES = bool(os.environ.get("REQUIRE_POSTGRES"))


def pytest_collection_finish():
    """What has been imported stays for good, so no garbage collection needs to walk it again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "evalbot.db"
    migrated(f"sqlite:///{path}")
    return path


@pytest.fixture(autouse=True)
def _isolated(request, monkeypatch, tmp_path, sqlite_template):
    """No test sees the developer's settings, .env or database."""
    for name in [name for name in os.environ if name.startswith(("EVALBOT_", "SLACK_"))]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("EVALBOT_DATABASE_URL", f"sqlite:///{tmp_path}/evalbot.db")
    if not request.node.get_closest_marker("unmigrated"):
        shutil.copy(sqlite_template, tmp_path / "evalbot.db")
    handlers = logging.root.handlers[:]
    yield
    logging.root.handlers[:] = handlers


def _new_postgres():
    if not find_binaries():
        (pytest.fail if REQUIRE_POSTGRES else pytest.skip)(
            "Postgres's initdb and pg_ctl are not installed"
        )
    return Postgres()


@pytest.fixture(scope="session")
def postgres():
    with _new_postgres() as server:
        yield server


@pytest.fixture
def own_postgres(monkeypatch):
    """One that a test may crash or freeze."""
    with _new_postgres() as server:
        monkeypatch.setenv("EVALBOT_DATABASE_URL", server.new_database())
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, monkeypatch):
    """Runs a test on both databases. Without it, a test gets SQLite."""
    if request.param == "postgres":
        server = request.getfixturevalue("postgres")
        if request.node.get_closest_marker("unmigrated"):
            url = server.new_database()
        else:
            url = server.migrated_database()
        monkeypatch.setenv("EVALBOT_DATABASE_URL", url)
    return os.environ["EVALBOT_DATABASE_URL"]


@pytest.fixture
def data():
    if not (SHARED / "data").is_dir():
        pytest.skip(f"the public test data is not in {SHARED / 'data'}")
    return SHARED / "data"


@pytest.fixture
def evalbot():
    return Terminal()


@pytest.fixture
def fake(monkeypatch, request):
    """A Slack with no bot yet. Any message that breaks one of its limits fails the test."""
    slack = FakeSlack(getattr(request, "param", "socket"))
    # However busy the machine is, an answer comes in its ack, unless a test shortens the wait.
    patient = {"EVALBOT_PORT": "0", "EVALBOT_ACK_SECONDS": "15"}
    for name, value in (slack.environment | patient).items():
        monkeypatch.setenv(name, value)
    tls.cache_clear()
    poll_often(monkeypatch)
    yield slack
    slack.close()
    assert slack.violations == []


@pytest.fixture
def start_bot(fake, monkeypatch):
    with ExitStack() as running:

        def start(**settings):
            for name, value in settings.items():
                monkeypatch.setenv(f"EVALBOT_{name.upper()}", str(value))
            fake.ports.append(running.enter_context(serving(load_settings())))
            return fake

        yield start


@pytest.fixture
def slack(request, start_bot):
    """A Slack with the bot running in it."""
    for chosen_first in ("database", "own_postgres"):
        if chosen_first in request.fixturenames:
            request.getfixturevalue(chosen_first)
    return start_bot()
