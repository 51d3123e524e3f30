import subprocess

import pytest
import sqlalchemy as sa
from pytest_alembic.tests import (  # noqa: F401
    test_model_definitions_match_ddl,
    test_single_head_revision,
    test_up_down_consistency,
    test_upgrade,
)

from models.engine import create_engine
from tests.support.processes import EVALBOT, ROOT, environment

pytestmark = pytest.mark.unmigrated


@pytest.fixture
def alembic_engine(database):
    engine = create_engine(database)
    yield engine
    engine.dispose()


@pytest.fixture
def alembic_config():
    return {"script_location": str(ROOT / "migrations")}


def test_processes_may_start_together_on_an_empty_database(database, evalbot):
    env = environment(EVALBOT_DATABASE_URL=database)
    started = [
        subprocess.Popen([*EVALBOT, "s 1 2 3"], env=env, stdout=subprocess.DEVNULL)
        for _ in range(3)
    ]
    assert [process.wait() for process in started] == [0, 0, 0]
    assert evalbot("history s")["total"] == 3


def test_a_newer_database_is_refused(alembic_engine, evalbot):
    evalbot("migrate")
    with alembic_engine.begin() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    assert "newer than this evalbot" in evalbot("history", status=3)["message"]
