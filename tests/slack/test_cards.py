"""What a person sees of a card: its order, its language, and no channel's ID."""

import json
from pathlib import Path

from tests.support.alerts import posted


def night(evalbot, is_broken):
    """Of 60 queries, the 30 on heat lose two of their four documents when it is broken."""
    rows = [
        {
            "query": f"q{number}",
            "category": "heat" if number < 30 else "flow",
            "retrieved": ["a", "b", "x", "y"] if is_broken and number < 30 else list("abcd"),
            "relevant": list("abcd"),
        }
        for number in range(60)
    ]
    Path("run.json").write_text(json.dumps(rows))
    evalbot("s run=run.json measures=recall")


def test_an_alert_blames_one_slice_and_has_its_buttons_before_its_queries(slack, evalbot):
    slack.command("watch s new=yes <@UBOB|bob>").message()
    for is_broken in [False] * 8 + [True]:
        night(evalbot, is_broken)
    [alert] = posted(slack)
    places = [alert.text.index(each) for each in ("heat", "<@UBOB>", "I'm on it", "q0\n")]
    assert places == sorted(places)
    assert "spread out" not in alert.text
    assert "q0\n   100.0% → 50.0%\n   lost c, d" in alert.text


def test_an_alert_and_its_thread_are_in_the_language_of_the_settings(start_bot, evalbot):
    slack = start_bot(language="id")
    slack.command("watch s new=yes").message()
    for counts in ["80 20 20"] * 8 + ["60 20 40"]:
        evalbot(f"s {counts}")
    alert = posted(slack)[-1]
    assert "recall turun dari 80,0% ke 60,0%" in alert.text
    alert.click("Saya tangani").message()
    assert "<@UANN> menangani peringatan ini." in posted(slack)[-1].text


def test_a_shared_evaluation_starts_with_its_suite_its_note_and_its_date(slack, evalbot):
    evalbot('search 8 10 12 note="new ranker" date=2026-03-04')
    slack.command("share 1")
    [shared] = slack.until(lambda: slack.seen_in("CMAIN"))
    first, second, *_ = shared.text.splitlines()
    assert first == "search #1 · Precision 44.4%, recall 40.0%"
    assert second == "“new ranker”, 4 Mar 2026"
    assert shared.text.count("new ranker") == 1


def test_no_card_of_a_channels_own_suite_shows_its_id(slack):
    for typed in (
        "tp=8 fp=10 fn=12",
        "tp=9 fp=9 fn=11",
        "70 10 12 8",
        "history",
        "suites",
        "why",
        "configure",
        "token",
        "tokens",
        "judgments",
        "judge",
        "relabel",
        "compare",
    ):
        reply = slack.command(typed).message()
        assert "CMAIN" not in reply.text + reply.post.body["text"], typed


def test_a_hint_that_needs_the_channels_id_can_be_typed_without_it(slack):
    slack.command("tp=8 fp=10 fn=12").message()
    question = slack.command("delete HERE/HERE")
    assert "Hide all of this channel's suite" in question.text
    question.click("Delete this channel's suite").message()
    assert "/eval restore HERE/HERE" in slack.command("history").text
    assert "is restored" in slack.command("restore HERE/HERE").text


def test_here_reaches_only_the_askers_own_channel(slack):
    slack.command("plans 8 10 12", channel="CSECRET").message()
    assert "1 evaluation" in slack.command("history HERE/plans", channel="CSECRET").text
    assert "no suite named" in slack.command("history HERE/plans").text
