import time
from types import SimpleNamespace

import pytest

from tests.support.runs import files, judgments, run


def test_a_channels_own_suite_is_private_to_it(slack):
    slack.command("8 10 12")
    slack.command("suite=CMAIN 1 1 1", channel="COTHER")
    slack.command("8 10 12")
    assert "2 evaluations" in slack.command("history").text
    assert "no evaluation #1" in slack.command("show 1", channel="COTHER").text


@pytest.mark.parametrize(
    ("user", "channel"),
    [("UANN", "CSECRET"), ("UANN", "DUANN"), ("UANN", "CUNSEEN"), ("UGUEST", "CMAIN")],
)
def test_a_suite_made_in_private_stays_there_until_published(slack, user, channel):
    assert "publish plans" in slack.command("plans 8 10 12", user, channel).text
    for words in (
        "history plans",
        "show 1",
        "delete 1",
        "export plans",
        "publish plans",
        "share 1",
    ):
        assert "There is no" in slack.command(words, channel="COTHER").text
    assert not slack.command("history plan", channel="COTHER").message().buttons
    assert "No suites" in slack.command("suites", channel="COTHER").text

    published = slack.command("publish plans", "UBOB", channel)
    assert "1 evaluation" in slack.command("history plans", channel="COTHER").text
    published.click("Undo", user="UBOB").message()
    assert "There is no" in slack.command("history plans", channel="COTHER").text


def test_the_channels_suite_is_found_before_the_workspaces(database, slack, evalbot):
    slack.command("s 1 1 1", channel="CSECRET")
    slack.command("s 1 1 1", channel="DUANN")
    assert "CSECRET/s" in evalbot.refusal("history s")
    slack.command("s 9 1 1")
    assert "50.0%" in slack.command("history s", channel="CSECRET").text
    assert "already has" in slack.command("publish s", channel="CSECRET").text
    assert [evalbot(f"history {name}")["evaluations"][0]["id"] for name in ("CSECRET/s", "s")] == [
        1,
        3,
    ]


def test_a_guest_reaches_no_workspace_suite_by_typing_or_clicking(slack, evalbot):
    card = slack.command("s 8 10 12")
    assert "There is no" in slack.command("history s", user="UGUEST").text
    assert "There is no" in card.click("Delete", user="UGUEST").text
    slack.command("mine 1 1 1", user="UGUEST")
    assert "full member" in slack.command("publish mine", user="UGUEST").text
    assert evalbot("history s")["total"] == 1


def test_a_click_from_another_organisation_does_nothing(slack, evalbot):
    card = slack.command("s 8 10 12", channel="CSHARED")
    clicks = [card.click(label, user="UALIEN") for label in ("Delete", "Share", "Trend")]
    assert "1 evaluation" in slack.command("history s").text
    assert [click.messages for click in clicks] == [[], [], []]


def test_nothing_is_decided_or_denied_on_an_answer_that_never_came(slack, evalbot):
    evalbot("search 1 1 1")
    slack.faults["users.info"].extend([500] * 3)
    for words in ("history search", "suites"):
        assert "Slack did not answer" in slack.command(words).text
    assert "not saved" in slack.command("search 8 10 12").text
    slack.faults["conversations.info"].append(500)
    card = slack.command("fresh 1 1 1", channel="COTHER")
    assert "Slack did not answer" in card.text
    assert evalbot("suites")["total"] == 1
    card.click("Try again").message()
    assert [each["address"] for each in evalbot("suites")["suites"]] == ["fresh", "search"]


@pytest.mark.parametrize("channel", ["CMAIN", "CSECRET"])
@pytest.mark.parametrize("guests_words", [["search 1 1 1"], ["mine 1 1 1", "rename mine search"]])
def test_a_member_never_lands_in_a_guests_look_alike(slack, evalbot, channel, guests_words):
    evalbot("search 5 5 5")
    for words in guests_words:
        slack.command(words, "UGUEST", channel).message()
    assert "HERE/search" in slack.command("search 9 1 1", channel=channel).text
    for words in ("token search", "watch search"):
        slack.command(words, channel=channel).message()
    assert (evalbot("history search")["total"], len(evalbot("tokens search")["tokens"])) == (2, 1)
    assert "1 evaluation" in slack.command("history search", "UGUEST", channel).text
    assert "1 evaluation" in slack.command("history HERE/search", channel=channel).text
    evalbot("search 1 1 1")
    assert "no longer watches" in slack.command("unwatch search", channel=channel).text


def test_a_token_for_a_suite_that_a_guest_named_is_asked_about(slack, evalbot):
    slack.command("search 1 1 1", "UGUEST")
    assert "named by a guest" in slack.command("search 1 1 1").text
    question = slack.command("token search")
    assert ("could read" in question.text, evalbot("tokens search")["tokens"]) == (True, [])
    assert "Copy it now" in question.click("Make a token").text


def test_a_member_is_told_when_their_own_private_suite_hides_the_workspaces(slack):
    slack.command("search 1 1 1", channel="CSECRET")
    slack.command("search 1 1 1")
    assert "hides the workspace's" in slack.command("search 1 1 1", channel="CSECRET").text


def test_a_channels_published_suite_is_never_forked(slack, evalbot):
    slack.command("8 10 12")
    slack.command("publish")
    slack.faults["users.info"].append(500)
    assert "not saved" in slack.command("8 10 12", "UBOB").text
    assert "guests can't reach it" in slack.command("8 10 12", "UGUEST").text
    assert [each["evaluations"] for each in evalbot("suites")["suites"]] == [1]


def test_unpublishing_revokes_and_names_the_tokens_made_meanwhile(database, slack, evalbot):
    for words in ("s 1 1 1", "token s", "publish s"):
        slack.command(words, channel="CSECRET").message()
    slack.command("token s", "UBOB").message()
    assert "came from" in slack.command("unpublish s").text
    assert not evalbot("suites")["suites"][0]["private"]
    assert "token 2" in slack.command("unpublish s", channel="CSECRET").text
    assert [each["state"] for each in evalbot("tokens s")["tokens"]] == ["revoked", "live"]


def test_a_token_is_revoked_only_by_a_member_who_can_reach_its_suite(slack, evalbot):
    slack.command("token s new=yes", channel="CSECRET").message()
    assert "no token 1" in slack.command("revoke 1").text
    assert "full member" in slack.command("revoke 1", "UGUEST", "CSECRET").text
    assert evalbot("tokens s")["tokens"][0]["state"] == "live"


def test_a_member_who_becomes_a_guest_loses_their_reach(slack, monkeypatch):
    slack.command("s 1 1 1")
    slack.users["UANN"]["is_restricted"] = True
    assert "1 evaluation" in slack.command("history s").text
    later = SimpleNamespace(monotonic=lambda: time.monotonic() + 61)
    monkeypatch.setattr("bot.slack.directory.time", later)
    assert "There is no" in slack.command("history s").text


def test_a_typed_nonce_holds_for_one_suite_and_one_request(slack, evalbot):
    first = slack.command("one 8 10 12 nonce=build-1").text
    assert "two" in slack.command("two 1 1 1 nonce=build-1", "UBOB").text
    assert "#1" in first
    assert "#1" in slack.command("one 8 10 12 nonce=build-1").text
    assert "different request" in slack.command("one 9 9 9 nonce=build-1", "UBOB").text
    assert [each["evaluations"] for each in evalbot("suites")["suites"]] == [1, 1]


def test_a_single_channel_guest_reaches_no_workspace_suite(slack, evalbot):
    slack.users["USINGLE"] = {"is_ultra_restricted": True}
    evalbot("s 8 10 12")
    assert "There is no" in slack.command("history s", user="USINGLE").text
    assert "full member" in slack.command("token mine", user="USINGLE").text


@pytest.mark.parametrize("person", [{"is_stranger": True}, {"team_id": "T2"}])
def test_someone_whom_slack_calls_an_outsider_records_nothing(slack, evalbot, person):
    slack.users["UOUT"] = person
    slack.command("s 8 10 12", user="UOUT")
    assert evalbot("suites")["total"] == 0


def test_on_enterprise_grid_only_the_same_organisation_is_let_in(fake, start_bot, evalbot):
    identity = fake.auth_test({}) | {"enterprise_id": "E1"}
    fake.auth_test = lambda _: identity
    fake.users["UCOLLEAGUE"] = {"team_id": "T2", "enterprise_user": {"enterprise_id": "E1"}}
    fake.users["URIVAL"] = {"team_id": "T3", "enterprise_user": {"enterprise_id": "E2"}}
    slack = start_bot()
    slack.command("theirs 8 10 12", user="URIVAL")
    slack.command("ours 8 10 12", user="UCOLLEAGUE")
    assert [each["name"] for each in evalbot("suites")["suites"]] == ["ours"]


def test_a_suite_made_in_a_group_dm_is_private(slack):
    slack.channels["GTRIO"] = {"is_mpim": True, "is_member": True}
    assert "plans #1" in slack.command("plans 8 10 12", channel="GTRIO").text
    assert "There is no" in slack.command("history plans").text


def test_a_guest_reaches_no_other_channels_private_suite(slack):
    slack.command("plans 8 10 12", channel="CSECRET")
    assert "There is no" in slack.command("history plans", user="UGUEST").text
    assert "There is no" in slack.command("show 1", user="UGUEST").text


@pytest.mark.parametrize("fake", ["http"], indirect=True)
def test_while_slack_is_silent_a_member_is_trusted_for_an_hour_and_no_longer(slack, monkeypatch):
    slack.command("s 8 10 12")
    slack.faults["users.info"].extend([500] * 10)
    clock = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: clock() + 50 * 60)
    assert "1 evaluation" in slack.command("history s").text
    monkeypatch.setattr(time, "monotonic", lambda: clock() + 61 * 60)
    assert "Slack did not answer" in slack.command("history s").text


def test_a_suites_list_of_tokens_holds_no_other_suites(slack, evalbot):
    slack.command("token plans new=yes", channel="CSECRET").message()
    evalbot("token s")
    assert [each["id"] for each in evalbot("tokens s")["tokens"]] == [2]


def test_a_suite_that_was_never_private_cannot_be_unpublished(evalbot):
    evalbot("s 8 10 12")
    assert "always been the workspace's" in evalbot.refusal("unpublish s")


def test_unpublishing_leaves_other_suites_tokens_and_watches_alone(slack, evalbot):
    slack.command("plans 8 10 12", channel="CSECRET")
    slack.command("publish plans", channel="CSECRET")
    evalbot("token other")
    slack.command("watch other").message()
    assert "is private" in slack.command("unpublish plans", channel="CSECRET").text
    assert evalbot("tokens other")["tokens"][0]["state"] == "live"
    assert "no longer watches" in slack.command("unwatch other").text


def test_unpublishing_is_refused_where_the_name_has_since_been_taken(slack):
    slack.command("plans 8 10 12", channel="CSECRET")
    slack.command("publish plans", channel="CSECRET")
    slack.command("plans 1 1 1", "UGUEST", "CSECRET")
    assert "already has a suite" in slack.command("unpublish plans", channel="CSECRET").text


def test_inspect_reads_no_run_of_another_suite(slack, evalbot):
    sent = files(run=run(), judgments=judgments())
    slack.command("plans 8 10 12", channel="CSECRET")
    evalbot(f"plans {sent}")
    evalbot(f"s {sent}")
    assert "no evaluation #2" in slack.command("inspect s query=q0 after=2").text
    assert "no evaluation #2" in slack.command("inspect s query=q0 before=2").text
    assert "#2 has none of the queries or cases of s" in evalbot.refusal(
        "inspect s query=q0 before=2"
    )


def test_a_command_from_another_workspace_gets_no_answer_not_even_help(slack):
    slack.team = "T2"
    assert not slack.command("help", user="UALIEN").ack


def test_a_suite_named_after_a_channel_collects_none_of_its_evaluations(slack):
    assert "CMAIN #1" in slack.command("suite=CMAIN 1 1 1", "UBOB", "COTHER").text
    assert "#2" in slack.command("8 10 12", channel="CMAIN").text
    assert "no evaluation #2" in slack.command("show 2", "UBOB", "COTHER").text
