"""What a card may hold once others can read it, and when `share` asks first."""

from pathlib import Path

import pytest

from tests.support.alerts import posted

PASSED = "scores=passed:higher"


def tickets(header, row, wrong, size=40):
    """The first so many are got wrong, and only those mention a theft."""
    rows = [
        row.format(n=n, text=f"zz{n} was {'stolen' if n < 20 else 'late'}", right=int(n >= wrong))
        for n in range(size)
    ]
    Path("tickets.csv").write_text("\n".join([header, *rows]))
    return "tickets.csv"


def predictions(wrong, size=40):
    header, row = "id,text,label,prediction,score", "t{n},{text},1,{right},0.{right}5"
    name = tickets(header, row, wrong, size)
    Path(name).write_text(Path(name).read_text() + "\nx,hello,0,0,0.1")
    return f"predictions={name}"


def cases(wrong, size=40):
    return f"cases={tickets('id,text,passed', 't{n},{text},{right}', wrong, size)} {PASSED}"


def cases_without_ids(wrong, size=40):
    return f"cases={tickets('text,passed', '{text},{right}', wrong, size)} {PASSED}"


def cases_named_by_their_text(wrong, size=40):
    return f"cases={tickets('id,text,passed', '{text},{text}!,{right}', wrong, size)} {PASSED}"


def quotes(text):
    return "zz" in text or "stolen" in text


@pytest.mark.parametrize(
    "given", [predictions, cases, cases_without_ids, cases_named_by_their_text]
)
def test_no_card_that_others_read_quotes_items_until_the_suite_says_so(slack, evalbot, given):
    evalbot(f"s {given(0)}")
    slack.command("watch s every=yes").message()
    evalbot(f"s {given(20, size=39)}")
    posted(slack)
    private = slack.command("compare s").message()
    assert quotes(private.text)
    private.click("Share").message()
    shared = slack.seen_in("CMAIN")[-1]
    assert not quotes(shared.click("Details").text)
    for words in (
        "compare s details=yes",
        "why s details=yes",
        "2 details=yes",
        "trend s",
        "queries 2 details=yes",
        "judgments s test_set=yes",
    ):
        assert not slack.command(f"share {words}").message().post.private
    count = sum(post.channel == "CMAIN" for post in slack.posts)
    slack.say("compare s details=yes", channel="CMAIN")
    assert not slack.after(count + 1, "CMAIN").post.private
    slack.command("share compare s", channel="DUANN").message().pick("CMAIN").message()
    assert [each.text for each in slack.seen_in("CMAIN") if quotes(str(each.post.body))] == []
    assert not quotes(evalbot.run("--markdown gate s"))

    evalbot("configure s quote=yes")
    assert quotes(slack.command("share compare s").text)
    assert quotes(shared.click("Details").text)


def test_an_alert_leads_to_answers_that_only_whoever_clicks_reads(slack, evalbot):
    header, row = (
        "id,question,answer,trace,passed",
        "{text},zz,zz {right},https://zz.example,{right}",
    )
    row = row.replace("{text}", "c{n}")
    evalbot(f"s cases={tickets(header, row, 0, 40)} {PASSED}")
    slack.command("watch s").message()
    evalbot(f"s cases={tickets(header, row, 20, 40)}")
    posted(slack)
    case = slack.seen_in("CMAIN")[-1].click("Inspect").message()
    assert (case.post.private, "After: zz" in case.text) == (True, True)
    case.click("Share").message()
    count = sum(post.channel == "CMAIN" for post in slack.posts)
    slack.say("inspect s c1 details=yes", channel="CMAIN")
    assert not slack.after(count + 1, "CMAIN").post.private
    assert [each.text for each in slack.seen_in("CMAIN") if quotes(str(each.post.body))] == []
    assert "4 of the 20 that got worse" in case.click("Next").text


@pytest.mark.parametrize("words", ["s 8 10 12", "s tp=8 fp=10 fn=12 save=no"])
@pytest.mark.parametrize("channel", ["CUNSEEN", "CSHARED"])
def test_share_asks_once_unless_only_colleagues_will_read(slack, channel, words):
    question = slack.command(f"share {words}", channel=channel)
    assert ("Nothing has been posted" in question.text, slack.seen_in(channel)) == (True, [])
    question.click("Share it anyway").message()
    assert ["44.4%" in each.text for each in slack.seen_in(channel)] == [True]


def test_share_asks_when_slack_fails_to_describe_the_channel(slack):
    card = slack.command("s 8 10 12")
    slack.faults["conversations.info"].append(500)
    assert "won't tell me who reads" in card.click("Share").text
    assert slack.seen_in("CMAIN") == []


def test_a_picked_channel_that_the_bot_is_not_in_says_to_invite_it(slack):
    picker = slack.command("share s 8 10 12", channel="DUANN").message()
    assert "/invite @evalbot" in picker.pick("CUNSEEN").text
    slack.faults["chat.postMessage"].append("not_in_channel")
    again = picker.pick("COTHER").message()
    assert "/invite @evalbot" in again.text
    assert "It is shared" in again.pick("COTHER").text
