import pytest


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
    published.click("Undo").message()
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


def test_when_slack_cannot_say_less_is_reached_and_nothing_is_shadowed(slack, evalbot):
    evalbot("search 1 1 1")
    slack.faults["users.info"].extend([500, 500])
    assert "There is no" in slack.command("history search").text
    assert "not saved" in slack.command("search 8 10 12").text
    slack.faults["conversations.info"].append(500)
    slack.command("fresh 1 1 1", channel="COTHER")
    assert [each["address"] for each in evalbot("suites")["suites"]] == ["COTHER/fresh", "search"]


def test_a_member_is_told_when_a_private_suite_hides_the_workspaces(slack):
    slack.command("search 1 1 1")
    slack.command("watch search").message()
    assert "hides" not in slack.command("search 1 1 1", user="UGUEST").text
    assert "full member" in slack.command("token search", user="UGUEST").text
    assert "hides the workspace's" in slack.command("search 1 1 1").text
    assert "no longer watches" in slack.command("unwatch search").text
