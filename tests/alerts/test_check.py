import datetime as dt

import pytest

from tests.support.alerts import posted
from tests.support.runs import QUERIES, files, judgments, run


def news(slack):
    return [each.text for each in posted(slack)]


def under_its_floor(slack, evalbot, tag=""):
    evalbot(f"s 80 20 20 {tag}")
    slack.command("watch s min=recall:0.7").message()
    evalbot(f"s 60 20 40 {tag}")
    [alert] = posted(slack)
    return alert


def test_a_stray_evaluation_is_no_recovery(database, slack, evalbot):
    under_its_floor(slack, evalbot, "tag=bm25")
    evalbot("s 9 1 1")
    evalbot("s 10 20 90 tag=bm25")
    assert [("Still down" in text, "to 33.3%" in text) for text in news(slack)[1:]] == [
        (True, True)
    ]


def test_an_open_alert_follows_its_series_when_another_becomes_the_main_one(slack, evalbot):
    under_its_floor(slack, evalbot, "tag=bm25")
    evalbot(f"configure s series={evalbot('s 9 1 1')['series']}")
    evalbot("s 10 20 90 tag=bm25")
    evalbot("s 80 20 20 tag=bm25")
    evalbot("s 80 20 20 tag=bm25")
    evalbot("s 10 20 90 tag=bm25")
    _, still, *_, recovered = news(slack)
    assert ("Still down" in still, "Recovered" in recovered) == (True, True)


@pytest.mark.parametrize("first", [[], ["s 80 20 20"]])
@pytest.mark.parametrize(
    "aside", ["s query=q retrieved=a relevant=b", "gate s 0 9 9 tag=my-branch min=recall:0"]
)
def test_a_spot_check_or_a_build_trips_no_floor(slack, evalbot, first, aside):
    slack.command("watch s min=recall:0.7").message()
    for words in (*first, aside, aside):
        evalbot(words)
    assert news(slack) == []


@pytest.mark.parametrize("change", ["delete 1", "baseline 2"])
def test_an_unrelated_change_keeps_a_floors_alert_and_its_mute(slack, evalbot, change):
    under_its_floor(slack, evalbot).click("Mute").message()
    evalbot(change)
    evalbot("s 60 20 40")
    assert len(news(slack)) == 1


def test_lowering_the_floor_ends_its_alert_so_that_the_next_is_told(slack, evalbot):
    under_its_floor(slack, evalbot)
    slack.command("watch s min=recall:0.5").message()
    evalbot("s 40 20 60")
    assert ["thread_ts" in each.post.body for each in posted(slack)] == [False, False]


def test_a_drop_whose_past_was_deleted_is_not_over(slack, evalbot):
    slack.command("watch s new=yes").message()
    for night in ["80 20 20"] * 8 + ["30 20 70"]:
        evalbot(f"s {night}")
    posted(slack)
    for number in range(1, 9):
        evalbot(f"delete {number}")
    evalbot("s 30 20 70")
    assert "Could not be checked" in news(slack)[1]


def test_a_drop_is_not_over_while_its_measure_has_no_value(slack, evalbot):
    slack.command("watch s new=yes").message()
    for night in ["80 20 20 measures=F2"] * 8 + ["30 20 70", "tp=60 fp=20", "tp=60 fp=20"]:
        evalbot(f"s {night}")
    assert ["Could not be checked" in text for text in news(slack)] == [False, True, True]


def test_mute_works_again_after_undo_and_only_in_the_alerts_channel(slack, evalbot):
    alert = under_its_floor(slack, evalbot)
    assert "no alert 1" in slack.command("mute 1", channel="COTHER").text
    alert.click("Mute").click("Undo").message()
    evalbot("s 60 20 40")
    assert len(news(slack)) == 2
    alert.click("Mute").message()
    evalbot("s 60 20 40")
    assert len(news(slack)) == 2


@pytest.mark.parametrize(("kept", "told"), [(9, False), (3, True)])
def test_watchers_hear_when_the_main_series_loses_many_queries(slack, evalbot, kept, told):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    slack.command("watch s").message()
    evalbot(f"s run=run.json {files(judgments=judgments(queries=QUERIES[:kept]))}")
    assert ["7 of" in text for text in news(slack)] == ([True] if told else [])


@pytest.mark.parametrize(("kept", "label", "then"), [(3, "Adopt, and drop 7", 3), (8, "Bring", 10)])
def test_an_alert_of_lost_queries_offers_the_judgments_that_the_suite_does_not_have(
    slack, evalbot, kept, label, then
):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    slack.command("watch s").message()
    evalbot(f"s run=run.json {files(judgments=judgments(queries=QUERIES[:kept]))}")
    [alert] = posted(slack)
    assert evalbot("judgments s")["versions"][0]["queries"] != then
    alert.click(label).message()
    assert evalbot("judgments s")["versions"][0]["queries"] == then


def test_a_crash_in_the_first_week_alerts(slack, evalbot):
    slack.command("watch s new=yes").message()
    for tp in (90, 91, 90, 30):
        evalbot(f"s {tp} 10 {100 - tp}")
    [alert] = news(slack)
    assert "recall fell from 90.3% to 30.0%" in alert


def test_a_channels_own_suite_is_a_scratch_pad_until_it_is_watched(slack):
    for _ in range(8):
        slack.command("80 20 20").message()
    assert "dropped" not in slack.command("10 20 90").message().text.lower()
    slack.command("watch").message()
    assert "dropped" in slack.command("11 20 89").message().text.lower()


def test_a_ceiling_alerts_above_it_and_not_at_it(slack, evalbot):
    slack.command("watch s new=yes max=recall:0.8").message()
    evalbot("s 80 20 20")
    assert news(slack) == []
    evalbot("s 81 20 19")
    [alert] = news(slack)
    assert "recall is 81.0%" in alert


@pytest.mark.parametrize(("nights", "alerts"), [(6, 0), (7, 1)])
def test_a_variants_drop_is_told_from_its_eighth_evaluation(slack, evalbot, nights, alerts):
    evalbot(f"configure s series={evalbot('s 80 20 20')['series']}")
    slack.command("watch s").message()
    for _ in range(nights):
        evalbot("s 80 20 20 tag=splade")
    assert evalbot("s 20 20 80 tag=splade")["drift"]["state"] == "dropped"
    assert len(news(slack)) == alerts


def test_a_fall_that_may_be_a_fluke_is_no_recovery(slack, evalbot):
    nights = [800, 810, 790, 805, 795, 800, 810, 790, 805, 795, 700, 800, 805]
    for ago, tp in zip(range(len(nights), 0, -1), nights, strict=True):
        day = dt.datetime.now(dt.UTC).date() - dt.timedelta(days=ago)
        evalbot(f"s {tp} 200 {1000 - tp} date={day}")
    slack.command("watch s max=recall:0.75").message()
    evalbot("s 795 200 205")
    posted(slack)
    evalbot("s 705 200 295")  # Under the ceiling again, by a fall like the earlier fluke.
    _, follow_up = news(slack)
    assert "Could not be checked" in follow_up


def days_ago(number):
    return f"date={dt.datetime.now(dt.UTC).date() - dt.timedelta(days=number)}"


def test_a_series_whose_labels_come_late_alerts(slack, evalbot):
    slack.command("watch s new=yes").message()
    for number in range(16, 7, -1):
        evalbot(f"s 800 100 200 {days_ago(number)}")
    evalbot(f"s 400 100 600 {days_ago(7)}")
    assert ["recall fell" in text for text in news(slack)] == [True]


def test_a_back_fill_posts_nothing_of_a_drop_that_is_over(slack, evalbot):
    slack.command("watch s").message()
    for place, found in enumerate([800] * 9 + [400] * 2 + [800] * 3):
        evalbot(f"s {found} 100 {1000 - found} {days_ago(30 - place)}")
    assert news(slack) == []


def test_a_watch_on_a_tag_holds_its_floor_to_that_series(slack, evalbot):
    evalbot("s 90 10 10 tag=staging")
    evalbot("s 90 10 10 tag=prod")
    slack.command("watch s tag=prod min=recall:0.7").message()
    evalbot("s 40 10 60 tag=staging")
    assert news(slack) == []
    evalbot("s 40 10 60 tag=prod")
    assert ["(prod)" in text for text in news(slack)] == [True]


def test_a_watch_that_replaces_another_says_which_floor_it_removed(slack):
    slack.command("watch s new=yes min=recall:0.7,precision:0.5").message()
    said = slack.command("watch s min=precision:0.5").message().text
    assert "Removed" in said
    assert "recall" in said.partition("Removed")[2]
