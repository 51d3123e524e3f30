"""Slips are easy to mend. tests/laws/test_undo.py holds the law behind these cases."""

import json
import re
from pathlib import Path

import pytest

from bot.commands.parse import parse
from bot.service import Service
from bot.settings import load_settings
from bot.values.people import Asker, Role
from tests.support.runs import QUERIES, files, judgments, run


def exported(evalbot):
    newest = evalbot("judgments s")["versions"][0]["version"]
    return evalbot(f"judgments s export={newest}")["content"].splitlines()


def test_undo_takes_back_one_action_after_another_and_names_each(database, evalbot):
    evalbot("s 8 10 12")
    evalbot("s 9 9 9")
    evalbot("rename s t")
    evalbot("configure t measures=F2")
    evalbot("configure t")
    assert evalbot("undo")["what"] == "set measures=F2"
    assert evalbot("configure t")["judged"] == ["precision", "recall"]
    assert evalbot("undo")["suite"] == "s"
    assert evalbot("undo")["id"] == 2
    history = evalbot("history s")
    assert ([each["id"] for each in history["evaluations"]], history["changes"]) == ([1], [])
    assert "which is gone too" in evalbot("undo")["message"]
    assert evalbot("suites")["total"] == 0
    assert "nothing" in evalbot.refusal("undo")


def test_undo_after_the_wrong_judgments_keeps_the_run(database, evalbot):
    evalbot(f"s {files(run=run())} judgments=none")
    evalbot(f"judgments s {files(file=judgments(extra='abc'))}")
    assert evalbot("show 1")["measures"]["recall"] == pytest.approx(3 / 7)
    assert "file.json" in evalbot("undo")["what"]
    assert evalbot("judgments s")["versions"] == []
    assert evalbot("show 1")["measures"]["recall"] is None
    evalbot(f"judgments s {files(file=judgments())}")
    assert evalbot("trend s")["points"][0]["measures"]["recall"] == 0.75


def test_undo_of_a_recording_takes_back_what_it_taught_and_can_be_restored(evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    evalbot(f"s {files(run=run(), judgments=judgments(extra='abc'))} measures=AP")
    evalbot("undo")
    assert [each["version"] for each in evalbot("judgments s")["versions"]] == [1]
    assert evalbot("configure s")["measures"] == []
    evalbot("restore 2")
    assert evalbot("queries 2")["queries"][0]["missed"] == ["a", "b", "c", "r3"]


def test_undo_never_reaches_past_what_it_cannot_take_back(evalbot):
    evalbot("s 8 10 12")
    Path("old.csv").write_text("date,tp,fp,fn\n2025-01-01,8,10,12\n")
    evalbot("load old.csv --suite s")
    assert "loaded a file" in evalbot.refusal("undo")
    assert evalbot("history s")["total"] == 2


def test_undo_of_a_language_leaves_the_recording(slack, evalbot):
    for words in ("s tp=8 fp=10 fn=12", "language id", "language en"):
        slack.command(words).message()
    assert "you chose the language en" in slack.command("undo").text
    assert "evaluasi" in slack.command("history s").text
    assert evalbot("history s")["total"] == 1


def test_undo_waits_for_an_upload_and_then_takes_it_back(slack, evalbot):
    slack.command("s tp=8 fp=10 fn=12").message()
    slack.faults["files"].append(500)
    upload = slack.submit(
        slack.command("upload s"), files=[("wrong.json", json.dumps(judgments()).encode())]
    )
    assert "still being scored" in slack.command("undo").text
    upload.message(2)
    assert "wrong.json" in slack.command("undo").text
    assert (evalbot("history s")["total"], evalbot("judgments s")["versions"]) == (1, [])


def test_undo_of_an_added_query_keeps_a_colleagues_grades(database, slack, evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    slack.command('judgments s query=new text="red shoes" relevant=mine').message()
    for document in "abc":
        slack.command(f"grade s query=new document={document} grade=1", user="UBOB").message()
    slack.command("relabel s", user="UBOB").message()
    assert "you added new" in slack.command("undo").text
    assert [line for line in exported(evalbot) if "new" in line] == [f"new 0 {d} 1" for d in "abc"]
    assert [each["version"] for each in evalbot("judgments s")["versions"]] == [2, 1]


def test_undo_brings_back_text_and_slices(evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    evalbot(f"describe s {files(queries=[{'id': 'q0', 'text': 'boots', 'category': 'shoes'}])}")
    before = evalbot("judgments s test_set=yes")
    evalbot('judgments s query=q0 text="hats" slice=heads')
    assert evalbot("judgments s test_set=yes") != before
    evalbot("undo")
    assert evalbot("judgments s test_set=yes") == before


@pytest.mark.parametrize(
    ("mine", "theirs", "reason"),
    [
        ("rename s t", "rename t u", "renamed it from t"),
        ("delete 1", "delete 1", "deleted #1"),
        ("s tp=1 fp=1 fn=1", "note 2 odd", "added a note"),
        ("configure s measures=F2", "s tp=1 fp=1 fn=1", "#2 has since been scored"),
        ("baseline 1", "gate s tp=1 fp=1 fn=1 tag=pr", "gate of #2"),
        ("rename s t", "s tp=1 fp=1 fn=1 new=yes", "taken since"),
    ],
)
def test_what_others_have_built_on_is_left_alone(slack, evalbot, mine, theirs, reason):
    evalbot("s 8 10 12")
    slack.command(mine).message()
    slack.command(theirs, user="UBOB").message()
    before = evalbot("suites")
    refusal = slack.command("undo").text
    assert "nothing was changed" in refusal
    assert reason in refusal
    assert evalbot("suites") == before


def test_judgments_that_a_night_was_scored_with_are_undone_once_it_is_deleted(evalbot, slack):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    card = slack.command(f"judgments s retire={QUERIES[0]}").message()
    evalbot("s run=run.json")
    assert "#2 has since been scored" in card.click("Undo").text
    evalbot("delete 2")
    assert "you retired q0" in card.click("Undo").text
    assert evalbot("s run=run.json")["queries"] == 10


def test_an_undo_button_is_of_its_own_action_and_its_own_author(slack, evalbot):
    evalbot("s 8 10 12")
    renamed = slack.command("rename s t").message()
    slack.command("t tp=1 fp=1 fn=1").message()
    assert "someone else's" in renamed.click("Undo", user="UBOB").text
    assert "you renamed it from s" in renamed.click("Undo").text
    assert evalbot("history s")["total"] == 2


def test_undo_reaches_no_suite_that_has_become_private(slack, evalbot):
    for words in ("s tp=1 fp=1 fn=1", "publish s"):
        slack.command(words, user="UBOB", channel="CSECRET").message()
    slack.command("s tp=2 fp=2 fn=2").message()
    assert "nothing was changed" in slack.command("undo", user="UBOB", channel="CSECRET").text
    slack.command("unpublish s", user="UBOB", channel="CSECRET").message()
    assert "no longer reach" in slack.command("undo").text
    assert evalbot("history CSECRET/s")["total"] == 2


def test_unpublish_tells_other_channels_and_its_undo_restores_them(database, slack, evalbot):
    for words in ("s tp=80 fp=20 fn=20", "publish s"):
        slack.command(words, channel="CSECRET").message()
    for words in ("watch s min=recall:0.7", "token s"):
        slack.command(words, user="UBOB").message()

    def told(words):
        return slack.until(lambda: [m for m in slack.seen_in("CMAIN") if words in m.text], 30)

    card = slack.command("unpublish s", channel="CSECRET").message()
    assert told("no longer watches")
    card.click("Undo").message()
    assert told("watches s again")
    assert evalbot("tokens s")["tokens"][0]["state"] == "live"
    evalbot("s 50 20 50")
    assert told("50")


def published(slack):
    for words in ("s tp=80 fp=20 fn=20", "publish s"):
        slack.command(words, channel="CSECRET").message()


def test_undo_of_unpublish_opens_nothing_that_was_recorded_in_private(slack):
    published(slack)
    card = slack.command("unpublish s", channel="CSECRET").message()
    slack.command("s tp=1 fp=1 fn=1 note=secret", user="UBOB", channel="CSECRET").message()
    refusal = card.click("Undo").text
    assert "someone recorded #2" in refusal
    assert "/eval publish" in refusal
    assert "no suite named" in slack.command("history s").text
    slack.command("undo", user="UBOB", channel="CSECRET").message()
    assert "workspace can reach it again" in card.click("Undo").text


def test_undo_revives_no_outsiders_token_of_a_suite_that_has_become_private(slack, evalbot):
    published(slack)
    slack.command("token s", user="UBOB").message()
    evalbot("revoke 1")
    slack.command("unpublish s", channel="CSECRET").message()
    assert "someone made it private" in evalbot.refusal("undo")
    assert "live" not in [each["state"] for each in evalbot("tokens s")["tokens"]]


def test_undo_revives_no_outside_watch_of_a_suite_that_has_become_private(slack):
    published(slack)
    slack.command("watch s").message()
    card = slack.command("unwatch s").message()
    slack.command("unpublish s", channel="CSECRET").message()
    assert "Since then, you made it private" in card.click("Undo", channel="CSECRET").text


@pytest.mark.parametrize(
    ("mine", "theirs", "reason"),
    [
        ("query=new relevant=a", "retire=new", "retired new"),
        ("retire=q1", "retire=q1 undo=yes", "brought back q1"),
        ("retire=q0 undo=yes", "query=q0 relevant=a", "added to q0"),
    ],
)
def test_an_edit_that_another_needed_is_left_alone(slack, evalbot, mine, theirs, reason):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    evalbot("judgments s retire=q0")
    evalbot(f"judgments s {mine}")
    slack.command(f"judgments s {theirs}", user="UBOB").message()
    before = exported(evalbot)
    refusal = evalbot.refusal("undo")
    assert f"someone {reason}" in refusal
    assert "end the edit" not in refusal or "query=new" in mine
    assert exported(evalbot) == before


@pytest.mark.parametrize(
    "edit",
    [
        "judgments s retire=q1",
        "judgments s query=new relevant=a,b",
        "grade s query=q1 document=r0 grade=0",
    ],
)
def test_a_refusal_gives_the_command_that_ends_the_edit(evalbot, edit):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    before = exported(evalbot)
    evalbot(edit)
    with Service(load_settings()) as service:
        night = parse("s run=run.json", files=True).request
        service.answer(night, Asker(Role.MEMBER, "UBOB", "CMAIN"))
    [command] = re.findall(r"evalbot (.+)", evalbot.run("undo"))
    assert exported(evalbot) != before
    evalbot(command)
    assert exported(evalbot) == before


def test_undo_is_of_the_askers_own_change(slack, evalbot):
    slack.command("s tp=8 fp=10 fn=12").message()
    assert "nothing of yours" in slack.command("undo", user="UBOB").message().text
    assert "you recorded #1" in slack.command("undo").message().text


def test_a_deleted_suite_is_hidden_whole_until_it_is_restored(evalbot):
    evalbot("s 8 10 12")
    [choice] = evalbot("delete s", status=2)["choices"]
    assert evalbot("suites")["total"] == 1
    evalbot([choice["command"]])
    assert evalbot("suites")["total"] == 0
    assert evalbot.refusal("show 1")
    assert "restore s" in evalbot.refusal("s 9 9 9")
    evalbot("undo")
    assert evalbot("history s")["total"] == 1


def test_a_deleted_private_suite_can_be_restored_only_in_its_channel(slack):
    slack.command("plans tp=8 fp=10 fn=12", channel="CSECRET").message()
    slack.command("delete plans confirm=yes", channel="CSECRET").message()
    assert "no deleted suite" in slack.command("restore plans").message().text
    assert "is restored" in slack.command("restore plans", channel="CSECRET").message().text


def test_a_deleted_private_suites_name_reaches_no_other_suite(slack, evalbot):
    slack.command("plans tp=8 fp=10 fn=12", channel="CSECRET").message()
    slack.command("plans tp=1 fp=1 fn=1").message()
    slack.command("delete plans confirm=yes", channel="CSECRET").message()
    assert "was deleted" in slack.command("plans tp=9 fp=9 fn=9", channel="CSECRET").text
    assert evalbot("history plans")["total"] == 1
    assert "plans" in slack.command("suites", channel="CSECRET").text.split("Deleted")[1]
    assert "Deleted" not in slack.command("suites").text


@pytest.mark.parametrize("words", ["watch shop", "token shop", "configure shop k=5"])
def test_a_verb_that_brings_no_data_asks_before_it_makes_a_suite(slack, evalbot, words):
    question = slack.command(words).message()
    assert "publish it there first" in question.text
    assert evalbot("suites")["total"] == 0
    question.click("Make a new suite").message()
    assert evalbot("suites")["total"] == 1


def test_a_deleted_suites_queued_alert_waits_until_it_is_restored(fake, start_bot, evalbot):
    evalbot("s 80 20 20")
    with Service(load_settings()) as service:
        for words in ("watch s min=recall:0.7", "watch other min=recall:0.7 new=yes"):
            service.answer(parse(words).request, Asker(Role.MEMBER, "UANN", "CMAIN"))
    for words in ("s 51 20 49", "delete s confirm=yes", "other 62 20 38"):
        evalbot(words)
    slack = start_bot()
    assert "other" in slack.after(1, "CMAIN").text  # A channel's posts go in order.
    evalbot("restore s")
    assert "51" in slack.after(2, "CMAIN").text
