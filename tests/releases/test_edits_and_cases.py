"""What 0.3.0 stored of a team's edits, tables of cases and baselines opens whole, and goes on."""

import gzip
import json
from pathlib import Path

import pytest
from sqlalchemy import select

from bot.service import Service
from bot.settings import load_settings
from models import JudgmentsRow, SuiteRow
from tests.releases.edits_and_cases import TABLES, nightly_run, table
from tests.releases.test_releases import differences

HERE = Path(__file__).parent / "0013"


@pytest.fixture(params=["sqlite file", "backup in postgres"], autouse=True)
def _history(request, evalbot, monkeypatch):
    if request.param == "sqlite file":
        Path("evalbot.db").write_bytes(gzip.decompress((HERE / "history.db.gz").read_bytes()))
    else:
        url = request.getfixturevalue("postgres").new_database()
        monkeypatch.setenv("EVALBOT_DATABASE_URL", url)
        evalbot(["load", str(HERE / "history.backup.gz")])


def corrected_in(answer):
    """Every rate now has the same test, and weighted items are predictions like any others."""
    of_tests = {"p", "interval", "by", "needed", "losers"}
    of_items = {"per_query", "queries", "input", "measures"}
    of_each_suite = {
        **dict.fromkeys(("tagger", "labeller", "spam", "sorter"), of_tests),
        "weighted": of_tests
        | (of_items if answer["kind"] == "comparison" else of_items - {"measures"}),
    }
    return of_each_suite.get(answer.get("suite"), set())


def test_every_answer_stays(evalbot):
    answers = json.loads(gzip.decompress((HERE / "history.json.gz").read_bytes()))
    changed = [
        difference
        for words, expected in answers.items()
        for difference in differences(evalbot(words), expected, corrected_in(expected), words)
    ]
    assert not changed, "\n".join(changed)


def test_the_edits_outlast_the_next_night_and_can_still_be_ended(evalbot):
    def grades():
        newest = evalbot("judgments edited")["versions"][0]["version"]
        return set(evalbot(f"judgments edited export={newest}")["content"].splitlines())

    before = grades()
    assert {"q77 0 d1 1", "q0 0 r0 2", "q1 0 r0 1", "q8 0 r0 1"} <= before
    evalbot(nightly_run())
    assert grades() ^ before == {"q2 0 x 1"}  # It was waiting for Finish.
    evalbot("grade edited query=q0 document=r0 undo=yes")
    evalbot("judgments edited retire=q7 undo=yes")
    assert {"q0 0 r0 0", "q7 0 r0 1"} <= grades()


@pytest.mark.parametrize("suite", TABLES)
def test_tonights_table_is_paired_with_those_that_were_stored(evalbot, suite):
    assert evalbot(f"gate {table(suite)} tag=pr-2")["passed"]
    failed = evalbot(f"gate {table(suite, hurt=True)} tag=pr-2", status=1)
    assert failed["losers"]
    assert "missing" not in str(failed["checks"])
    series = evalbot(f"configure {suite}")["series"]
    nights = [evalbot(f"{table(suite)} date=2026-01-{day}") for day in (11, 12, 13)]
    assert [each["series"] for each in nights] == [series] * 3
    assert nights[-1]["drift"]["state"] == "steady"


def test_no_table_is_left_posing_as_judgments(evalbot):
    evalbot("suites")
    with Service(load_settings()) as service, service.database.reading() as session:
        owners = session.scalars(select(SuiteRow.name).join(JudgmentsRow).distinct()).all()
    assert owners == ["edited"]
