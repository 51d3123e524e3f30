import datetime as dt

import pytest

from tests.support.runs import files, judgments, run, usual_nights

GOOD, BAD, BETTER = "80 20 20", "60 20 40", "95 20 5"


def states(evalbot, *nights):
    return [evalbot(f"s {night}")["drift"]["state"] for night in nights]


def test_a_drop_stays_until_it_recovers_and_is_then_no_guide_to_the_usual(evalbot):
    assert states(evalbot, *[GOOD] * 8) == ["learning"] * 7 + ["steady"]
    assert set(states(evalbot, *[BAD] * 40)) == {"dropped"}
    assert evalbot("why s")["onset"] == 9
    assert states(evalbot, GOOD, GOOD, GOOD, BAD) == ["dropped", "steady", "steady", "dropped"]
    assert evalbot("why s")["onset"] == 52


def test_a_short_drop_does_not_hide_the_next(evalbot):
    found = states(evalbot, *[GOOD] * 8, BAD, BAD, GOOD, GOOD, "77 20 23")
    assert found[-5:] == ["dropped", "dropped", "dropped", "steady", "dropped"]


def test_a_baseline_accepts_a_drop_and_an_earlier_one_takes_that_back(evalbot, database):
    states(evalbot, *[GOOD] * 8, BAD, BAD)
    assert not evalbot("baseline 3")["accepted"]
    assert evalbot("baseline 9")["accepted"]
    assert states(evalbot, BAD, BAD) == ["steady", "steady"]
    evalbot("baseline 3")
    assert evalbot("why s")["state"] == "dropped"
    evalbot("baseline 12")
    assert states(evalbot, BAD, "40 20 60") == ["steady", "dropped"]


def test_a_lasting_improvement_becomes_the_level(evalbot):
    found = states(evalbot, *[GOOD] * 8, *[BETTER] * 5, GOOD)
    assert found[8:] == ["improved"] * 3 + ["steady"] * 2 + ["dropped"]


def test_one_lucky_night_does_not(evalbot):
    assert states(evalbot, *[GOOD] * 8, BETTER, GOOD, GOOD)[8:] == ["improved", "steady", "steady"]


def test_deleting_and_filling_in_bring_later_standings_up_to_date(evalbot, database):
    states(evalbot, BAD)
    states(evalbot, *[f"{GOOD} date=2026-01-{day:02}" for day in range(8, 0, -1)])
    assert evalbot("show 1")["drift"]["state"] == "dropped"
    states(evalbot, GOOD)
    evalbot("delete 1")
    assert evalbot("why s")["state"] == "steady"
    evalbot("restore 1")
    assert evalbot("why s")["state"] == "dropped"


def test_an_experiment_raises_no_alarm(evalbot):
    assert states(evalbot, *[GOOD] * 8, f"{BAD} tag=try", GOOD)[-2:] == ["learning", "steady"]


def test_why_tells_labels_from_the_system_and_names_the_queries(evalbot, database):
    usual_nights(evalbot)
    assert (
        states(evalbot, files(run=run(), judgments=judgments(["new"])), "run=run.json")
        == ["steady"] * 2
    )
    evalbot("configure s measures=recall")
    assert (
        states(evalbot, f"{files(run=run(hurt=2))} note=stemmer", "run=run.json") == ["dropped"] * 2
    )
    found = evalbot("why s")
    assert (found["state"], found["onset"], found["onset_note"]) == ("dropped", 11, "stemmer")
    assert (found["labels"], found["system"]) == pytest.approx((-0.15, -0.08))
    assert [(each["query"], each["lost"]) for each in found["queries"]] == [
        ("q0", ["r1", "r2"]),
        ("q1", ["r1", "r2"]),
    ]
    assert states(evalbot, f"run=run.json {files(judgments=judgments())}") == ["dropped"]


def test_why_says_what_counts_can(evalbot):
    states(evalbot, *[GOOD] * 8, BAD)
    text = evalbot.run("why s")
    assert "Misses grew from 20 to 40" in text
    assert "False positives" not in text


def test_many_unanswered_queries_are_broken_and_not_a_drop(evalbot):
    usual_nights(evalbot)
    assert states(evalbot, files(run=run(unanswered=4))) == ["broken"]
    assert "no results for 4 of 10 queries" in evalbot.run("why s")
    assert states(evalbot, files(run=run())) == ["steady"]


@pytest.mark.unmigrated
def test_the_demo_tells_the_story_and_leaves_nothing(evalbot, tmp_path):
    text = evalbot.run("demo")
    assert "🔴 search: recall fell from" in text
    assert "It began with “new synonym list”" in text
    assert "The judgments changed at #18" in text
    assert not list(tmp_path.iterdir())


def test_recall_bought_back_with_precision_is_no_recovery(evalbot):
    assert states(evalbot, *[GOOD] * 8, BAD, *["80 200 20"] * 3)[8:] == ["dropped"] * 4
    assert evalbot("why s")["measure"] == "precision"


def test_a_baseline_can_be_taken_back(evalbot):
    states(evalbot, *[GOOD] * 8, BAD)
    evalbot("baseline 9")
    evalbot("baseline 9 undo=yes")
    assert (evalbot("why s")["state"], evalbot("compare s")["against_baseline"]) == (
        "dropped",
        False,
    )


def test_a_fall_that_one_night_in_a_hundred_has_is_no_drop(evalbot):
    # F1 wobbles by 2 points. 73% is 3.1 deviations under 80%: p is 0.009 with 7 degrees.
    nights = [f"{tp} {100 - tp} {100 - tp} measures=f1" for tp in (*(78, 82) * 4, 73)]
    assert states(evalbot, *nights)[-1] == "steady"


def daily(*found):
    """Of 1,000 relevant items, so many were found each day."""
    start = dt.date(2026, 1, 5)
    return [
        f"tp={tp} fn={1000 - tp} measures=recall date={start + dt.timedelta(days=day)}"
        for day, tp in enumerate(found)
    ]


NOISY = (800, 812, 791, 805, 786, 809, 798, 815, 793, 802)


def test_running_the_same_thing_again_on_the_same_day_is_no_more_evidence(evalbot):
    *usual, low = daily(*NOISY, 775)
    assert set(states(evalbot, *usual, *[low] * 20)[7:]) == {"steady"}
    assert "dropped" in states(evalbot, *daily(*NOISY, *[775] * 8)[11:])


def test_a_slow_slide_is_caught_and_called_one(evalbot):
    sliding = [800 - 4 * day + (3 if day % 2 else -3) for day in range(20)]
    assert states(evalbot, *daily(*NOISY, *sliding))[-1] == "dropped"
    assert evalbot("why s")["gradual"]
    assert "sliding" in evalbot.run("why s")


def test_a_step_is_not_called_a_slide(evalbot):
    states(evalbot, *daily(*NOISY, *(tp - 100 for tp in NOISY)))
    assert (evalbot("why s")["onset"], evalbot("why s")["gradual"]) == (11, False)


def test_a_second_fluke_waits_for_the_next_evaluation_and_passes_no_gate(evalbot):
    *nights, next_one = daily(*NOISY, 700, 800, 805, 795, 705, 700)
    assert states(evalbot, *nights)[10:] == ["dropped", "dropped", "steady", "steady", "steady"]
    assert "may have dropped" in evalbot("gate s", status=1)["reasons"][0]
    assert evalbot(f"s {next_one}")["drift"]["onset"] == 15
