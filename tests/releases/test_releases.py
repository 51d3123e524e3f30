import gzip
import json
import logging
import re
import shutil
from pathlib import Path

import psycopg
import pytest
import sqlalchemy as sa

from models.engine import create_engine
from tests.releases.record import send, write_files
from tests.support.runs import files, run

HERE = Path(__file__).parent
every_release = pytest.mark.parametrize("release", sorted(p.name for p in HERE.glob("0*")))

WORDING = {"message", "text", "reason", "reasons", "label", "warnings", "what"}
ACCIDENTS = {"at", "expires_at", "start", "token", "link", "rows", "manifest"}
"""Keys whose values depend on when or where a command ran, or may grow."""
CORRECTED = {"compare 1 10": {"judged", "needed"}, "show 23": {"precision", "warnings"}}
"""Results that were wrong: a run was not judged on its order, and macro precision left out a class
that was never predicted."""


OF_ITS_DROP = {"state", "onset", "onset_author", "noise"}
"""A second evaluation that `compare` calls worse is now a drop."""


def unpacked(release, name):
    return gzip.decompress((HERE / release / name).read_bytes())


def recorded(release):
    return json.loads(unpacked(release, "recorded.json.gz"))


def differences(found, expected, loose=frozenset(), place=""):
    """Later versions may add keys. Under a key in `loose`, only the type must stay."""
    if isinstance(expected, dict) and isinstance(found, dict):
        for key, value in expected.items():
            if key not in found or (key in loose and type(found[key]) is not type(value)):
                yield f"{place}.{key} is missing, or of another type"
            elif key not in loose:
                yield from differences(found[key], value, loose, f"{place}.{key}")
    elif isinstance(expected, list) and isinstance(found, list) and len(found) == len(expected):
        for index, pair in enumerate(zip(found, expected, strict=True)):
            yield from differences(*pair, loose, f"{place}[{index}]")
    elif found != (pytest.approx(expected) if isinstance(expected, float) else expected):
        yield f"{place} is {found!r}, and was {expected!r}"


@every_release
def test_every_kind_of_json_and_exit_status_stays(evalbot, release):
    write_files()
    changed = [
        difference
        for was in recorded(release)["commands"]
        for found in [evalbot(was["words"], was["status"])]
        for difference in differences(found, was["answer"], loose_in(was), was["words"])
    ]
    assert not changed, "\n".join(changed)


def loose_in(command):
    """Which documents `judge` offers first is its own choice. Their keys stay."""
    offers = (
        {"query", "document", "rank", "text", "title"}
        if command["words"].startswith(("judge", "grade"))
        else set()
    )
    return WORDING | ACCIDENTS | offers


@every_release
def test_every_route_stays(slack, evalbot, release):
    token, changed = evalbot("token s")["token"], []
    for was in recorded(release)["routes"]:
        response, path = send(slack.ports[0], token, *was["request"]), was["request"][1]
        assert response.status_code == was["status"], path
        expected = {key: each for key, each in was["answer"].items() if key not in OF_ITS_DROP}
        changed += differences(response.json(), expected, WORDING | ACCIDENTS | {"drift"}, path)
    assert not changed, "\n".join(changed)


@pytest.mark.parametrize("kept_as", ["sqlite file", "backup"])
def test_every_kind_of_evaluation_opens_whole(evalbot, request, monkeypatch, kept_as):
    if kept_as == "backup":
        monkeypatch.setenv(
            "EVALBOT_DATABASE_URL", request.getfixturevalue("postgres").new_database()
        )
        evalbot(["load", str(HERE / "0001/backup.gz")])
    else:
        shutil.copy(HERE / "0001/evalbot.db", "evalbot.db")
    for words, expected in json.loads((HERE / "0001/answers.json").read_text()).items():
        assert list(differences(evalbot(words), expected, CORRECTED.get(words, ()), words)) == []
    assert evalbot(f"s {files(run=run(hurt=2))}")["drift"]["state"] == "dropped"


@pytest.fixture(params=["sqlite", "postgres", "backup"])
def workspace(request, release, fake, evalbot, monkeypatch):
    """The database that a release left when it was killed, and what its Slack held."""
    was = recorded(release)["postgres" if request.param == "postgres" else "sqlite"]
    url = "sqlite:///evalbot.db"
    if request.param == "sqlite":
        Path("evalbot.db").write_bytes(unpacked(release, "workspace.db.gz"))
    else:
        url = request.getfixturevalue("postgres").new_database()
    monkeypatch.setenv("EVALBOT_DATABASE_URL", url)
    if request.param == "postgres":
        with psycopg.connect(url) as connection:
            connection.execute(unpacked(release, "workspace.sql.gz"))
    elif request.param == "backup":
        evalbot(["load", str(HERE / release / "workspace.backup.gz")])

    # The jobs name the port that the fake Slack had on that day.
    engine, jobs = (
        create_engine(url),
        sa.table("jobs", sa.column("id"), sa.column("payload", sa.JSON)),
    )
    with engine.begin() as connection:
        for number, payload in connection.execute(sa.select(jobs)).all():
            moved = json.loads(json.dumps(payload).replace(was["slack"], fake.url))
            connection.execute(jobs.update().where(jobs.c.id == number).values(payload=moved))
    engine.dispose()
    fake.files |= {number: content.encode() for number, content in was["files"].items()}
    monkeypatch.setattr("bot.jobs.clock.forget_finished", lambda database: None)
    monkeypatch.setenv("EVALBOT_DIGEST_DAY", "never")
    return was


@every_release
def test_queued_jobs_an_open_alert_and_a_token_carry_on(workspace, start_bot, evalbot):
    slack = start_bot()

    def in_the_thread():
        posts = slack.seen_in("CMAIN")
        return [
            each.text for each in posts if each.post.body.get("thread_ts") == workspace["thread"]
        ]

    slack.until(lambda: evalbot("history runs")["total"] == 2 and in_the_thread(), 60)
    uploaded = evalbot("history runs")["evaluations"][0]
    assert (uploaded["note"], uploaded["k"], uploaded["author"]) == ("queued", 2, "UANN")
    assert uploaded["measures"]["recall"] == 0.5
    for tp in (80, 81):
        evalbot(f"s {tp} 20 20")
    slack.until(lambda: any("Recovered" in text for text in in_the_thread()), 30)
    history = send(slack.ports[0], workspace["token"], "GET", "/api/v1/history", {})
    assert history.json()["total"] == 12


@every_release
@pytest.mark.parametrize("workspace", ["sqlite"], indirect=True)
def test_every_button_on_an_old_message_works(workspace, start_bot, evalbot, caplog):
    caplog.set_level(logging.INFO)
    slack = start_bot()
    # These come last, since other buttons need the evaluation and the watch.
    buttons = sorted(
        workspace["buttons"], key=lambda each: each["value"].startswith(("delete", "unwatch"))
    )
    answered = set()
    for button in buttons:
        upload = re.match(r"rerun id=\d+", button["value"])
        if upload and upload[0] in answered:  # A question takes one answer.
            continue
        answered.add(upload and upload[0])
        caplog.clear()
        slack.click(button, "UANN", "CMAIN", private=True)
        statuses = [record.status for record in caplog.records if record.message == "Answered"]
        assert statuses == [0], button["value"]

    slack.until(lambda: len(evalbot("suites")["suites"]) == 4, 60)
    assert evalbot("history spam")["evaluations"][0]["positive"] in ("ham", "spam")
    assert evalbot("show 9")["deleted"]
    assert evalbot("tokens s")["tokens"][0]["state"] == "revoked"
    assert evalbot("history other")["total"] == 1
