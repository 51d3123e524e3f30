from tests.support.runs import files, judgments, run


def test_it_sets_and_shows_and_records_nothing(database, evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    evalbot("configure s measures=AP,recall k=2 level=1")
    shown = evalbot("configure s")
    assert (shown["measures"], shown["k"], evalbot("history s")["total"]) == (
        ["AP", "recall"],
        2,
        1,
    )
    following = evalbot("s run=run.json")
    assert (following["k"], following["measures"]["recall"]) == (2, 0.5)
    assert evalbot("configure s")["series"] == following["series"]
    assert evalbot("configure s k=all measures=default")["k"] is None


def test_evaluations_from_before_are_judged_on_the_new_measures(evalbot):
    evalbot("s 80 20 20")
    evalbot("s 80 80 20")
    evalbot("gate s max_drop=0.02", status=1)
    evalbot("configure s measures=recall")
    assert evalbot("gate s max_drop=0.02")["passed"]


def test_a_measure_that_the_suite_cannot_have_is_refused(evalbot):
    evalbot("s 80 20 20")
    assert "needs a ranking" in evalbot.refusal("configure s measures=nDCG@10")
    assert "series 9" in evalbot.refusal("configure s series=9")


def test_what_a_suite_is_for_is_shown_with_its_status(evalbot):
    evalbot("s 8 2 2")
    assert evalbot('configure s about="Nightly. Ask the search team."')["about"].startswith("Night")
    for words in ("status s", "status", "configure s"):
        assert "Ask the search team." in evalbot.run(words)
    assert evalbot("configure s about=none")["about"] is None
