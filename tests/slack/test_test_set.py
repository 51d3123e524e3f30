"""Growing a test set in Slack, and who may."""

import pytest
from evalbot_client import Client, Error

from tests.support.runs import files, judgments, run

RUN = ("run", b"q Q0 a 1 2 t\nq Q0 b 2 1 t\n")


def test_a_query_from_the_form_reaches_the_nightly_job_and_can_be_undone(slack, evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    opened = slack.command("judgments s").click("Add a query")
    card = slack.submit(opened, text="red shoes", relevant="d1, d2", slice="shoes", note="a ticket")
    assert ("until a run has asked: red shoes" in card.text, "<@UANN>" in card.text) == (True, True)
    client = Client(f"http://127.0.0.1:{slack.ports[0]}", evalbot("token s")["token"])
    assert client.queries()[-1] == {"query": "red shoes", "text": "red shoes", "slices": ["shoes"]}
    card.click("Undo").message()
    assert len(client.queries()) == 10


@pytest.mark.parametrize("edit", ["query=new relevant=a", "retire=q0"])
def test_a_token_or_a_guest_cannot_edit(slack, evalbot, edit):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    client = Client(f"http://127.0.0.1:{slack.ports[0]}", evalbot("token s")["token"])
    with pytest.raises(Error, match="A token can't"):
        client.command("judgments", edit)
    slack.command(f"judgments s {edit}", user="UGUEST").message()
    assert len(evalbot("judgments suite=s")["versions"]) == 1


def test_a_dropped_run_with_no_judgments_can_be_kept(slack):
    slack.say("s", files=[RUN])
    slack.after(2).click("Keep it")
    assert (
        "nobody has judged yet"
        in slack.until(
            lambda: [each.text for each in slack.seen_in("DUANN") if "A run of" in each.text], 30
        )[0]
    )


def test_a_dropped_file_of_judgments_asks_whether_to_merge(slack, evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    slack.say("judgments s", files=[("qrels", b"new 0 a 1\n")])
    slack.after(2).click("Merge")
    slack.until(lambda: evalbot("judgments s")["versions"][0]["queries"] == 11, 30)


def test_adding_a_query_asks_before_it_makes_a_suite(slack, evalbot):
    question = slack.command("judgments shop query=q1 relevant=d1")
    assert ("There is no suite named" in question.text, evalbot("suites")["suites"]) == (True, [])
    question.click("Make a new suite").message()
    assert evalbot("judgments shop")["versions"][0]["queries"] == 1
