"""What 0.3.0 stored of a team's edits, tables of cases and baselines opens whole, and goes on."""

import gzip
import json
from pathlib import Path

import pytest

from tests.releases.edits_and_cases import nightly_run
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


def test_every_answer_stays(evalbot):
    answers = json.loads(gzip.decompress((HERE / "history.json.gz").read_bytes()))
    changed = [
        difference
        for words, expected in answers.items()
        for difference in differences(evalbot(words), expected, place=words)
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
