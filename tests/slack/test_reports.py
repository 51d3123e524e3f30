"""Watching a pattern, reports by the calendar, and sharing what was last seen."""

import datetime as dt

import pytest

from bot.alerts.reports import last_due, queue_reports
from bot.service import Service
from bot.settings import Settings, load_settings
from tests.support.alerts import posted


def drop(slack, suite, **where):
    for counts in ("800 50 200", "801 50 199", "300 50 700"):
        slack.command(f"{suite} {counts} new=yes confirm=yes", **where).message()


def alerts(slack):
    return [each.text.partition(":")[0] for each in posted(slack) if "fell" in each.text]


def report(slack, frequency):
    earlier = len(posted(slack))
    with Service(load_settings()) as service:
        queue_reports(service.database, frequency, service.settings.now())
    return "".join(each.text for each in posted(slack)[earlier:])


def test_a_pattern_has_suites_to_come_but_no_other_channels_private_ones(database, slack, evalbot):
    evalbot("shop-en 800 50 200")
    assert "shop-*, new suites too (shop-en)" in slack.command("watch shop-*").text
    for suite, channel in (("shop-de", "COTHER"), ("shop-fr", "CSECRET"), ("mail", "COTHER")):
        drop(slack, suite, channel=channel)
    assert alerts(slack) == ["🔴 shop-de"]
    text = report(slack, "weekly")
    assert ("shop-en" in text, "shop-de" in text, "shop-fr" in text) == (True, True, False)


def test_a_pattern_follows_a_suite_that_is_renamed_or_published(slack):
    def is_watched(suite):
        return "Watched by" in slack.command(f"configure {suite}", channel="CSECRET").text

    slack.command("watch shop-*").message()
    slack.command("shop-fr 1 1 1", channel="CSECRET").message()
    slack.command("publish shop-fr", channel="CSECRET").message()
    assert is_watched("shop-fr")
    slack.command("rename shop-fr mail").message()
    assert not is_watched("mail")
    slack.command("undo").message()
    assert is_watched("shop-fr")


def test_all_makes_no_suite_and_can_be_ended_and_undone(slack, evalbot):
    evalbot("mail 1 1 1")
    assert "full member" in slack.command("watch all", user="UGUEST").text
    slack.command("watch all").message()
    assert [each["name"] for each in evalbot("suites")["suites"]] == ["mail"]
    watched = []
    for words in ("unwatch all", "undo", "undo"):
        slack.command(words).message()
        watched.append("Watched by" in slack.command("configure mail").text)
    assert watched == [False, True, False]


def test_how_often_is_chosen_without_losing_a_floor(slack, evalbot):
    evalbot("mail 8 1 1")
    slack.command("watch mail min=recall:0.5").message()
    slack.command("watch mail report=daily").message()
    assert "recall at least 0.5" in slack.command("configure mail").text
    assert (report(slack, "weekly"), report(slack, "monthly")) == ("", "")
    assert "mail: precision 88.9%" in report(slack, "daily")
    assert report(slack, "daily") == ""


def test_a_monthly_report_is_due_on_the_first():
    due = last_due(Settings(digest_hour=9), dt.datetime(2027, 1, 1, 8, tzinfo=dt.UTC))
    assert [f"{due[each]:%F %H}" for each in ("daily", "monthly")] == [
        "2026-12-31 09",
        "2026-12-01 09",
    ]


def shared(slack, words, channel="CMAIN", **who):
    before = len(slack.seen_in(channel))
    slack.command(words, **who)
    slack.until(lambda: len(slack.seen_in(channel)) > before)
    return slack.seen_in(channel)[-1].text


def test_a_bare_share_posts_the_askers_last_card(database, slack):
    assert "no card here" in slack.command("share").text
    slack.command("mail 8 2 2").message()
    slack.command("ads 6 2 4", user="UBOB").message()
    assert "recall 80.0%" in shared(slack, "share").lower()
    slack.command("how has ads moved today?").message()
    assert "recall is 60.0%" in shared(slack, "share")
    slack.command("9 1 1 save=no").message()
    assert "recall 90.0%" in shared(slack, "share").lower()
    slack.command("token mail").message()
    assert "can't be shared" in slack.command("share").text


@pytest.mark.parametrize(
    "words", ["status", "report 30d", "suites", "history mail", "gate 1 min=f1:0.1"]
)
def test_any_card_that_only_reads_can_be_shared(slack, words):
    slack.command("mail 8 2 2").message()
    assert "mail" in shared(slack, f"share {words}")


def test_a_report_for_another_channel_leaves_out_private_suites(slack):
    slack.command("mail 8 2 2").message()
    slack.command("layoffs 8 2 2", channel="CSECRET").message()
    before = len(slack.seen_in("CMAIN"))
    told = slack.command("share status <#CMAIN|main>", channel="CSECRET")
    assert "It is shared." in told.text
    slack.until(lambda: len(slack.seen_in("CMAIN")) > before)
    text = slack.seen_in("CMAIN")[-1].text
    assert ("mail" in text, "layoffs" in text) == (True, False)


@pytest.mark.parametrize(
    ("user", "channel", "said"),
    [
        ("UANN", "CSECRET", "that you are in that channel"),
        ("UGUEST", "COTHER", "that you are in that channel"),
        ("UANN", "CSHARED", "another organisation"),
    ],
)
def test_nothing_is_shared_where_the_asker_may_not_post(slack, user, channel, said):
    slack.command("mine 8 2 2", user=user).message()
    assert said in slack.command(f"share <#{channel}|there>", user=user).text
    assert slack.seen_in(channel) == []


def test_a_member_of_a_private_channel_can_share_there(slack):
    slack.command("mail 8 2 2", user="UBOB").message()
    assert "mail" in shared(slack, "share last to <#CSECRET|secret>", "CSECRET", user="UBOB")
