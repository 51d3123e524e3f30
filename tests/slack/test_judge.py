import re
from concurrent.futures import ThreadPoolExecutor

from tests.support.runs import files, judgments, run


def two_runs(evalbot):
    evalbot(f"s {files(run={'q': ['a', 'old']}, judgments={'q': ['a']})}")
    evalbot(f"s {files(run={'q': ['new', 'a']})}")


def test_both_runs_are_pooled_and_it_ends_with_the_new_scores(slack, evalbot):
    two_runs(evalbot)
    assert [each["document"] for each in evalbot("judge s")["documents"]] == ["new", "old"]
    assert "evalbot grade suite=s query=q document=new grade=1" in evalbot.run("judge s")
    card = slack.command("judge s").click("Not relevant").message()
    assert "1 unjudged" in card.text
    end = card.click("Relevant", user="UBOB").message()
    assert "version 2" in end.text
    assert "#2 | Precision | 50.0% → 100.0%" in end.text
    assert "1 grade by <@UBOB>" in end.text


def test_grades_outlast_the_same_old_file_from_ci(evalbot):
    two_runs(evalbot)
    evalbot("grade s query=q document=new grade=1")
    found = evalbot("s run=run.json judgments=judgments.json")
    assert (found["judgments"], found["measures"]["precision"]) == (2, 1)
    assert "1 grade by the team" in found["warnings"][0]
    assert evalbot("s run=run.json judgments=judgments.json")["judgments"] == 2


def test_a_skip_is_one_persons(slack, evalbot):
    two_runs(evalbot)
    assert "1 unjudged" in slack.command("judge s").click("Skip").text
    assert "2 unjudged" in slack.command("judge s", user="UBOB").text


def test_two_people_at_once_lose_nothing(database, slack, evalbot):
    evalbot(f"s {files(run={'q': list('abcdefghij')}, judgments={'q': ['z']})}")

    def judge(user, documents):
        for name in documents:
            slack.command(f"grade s query=q document={name} grade=1", user).message()
            slack.command("relabel s", user).message()

    with ThreadPoolExecutor() as pool:
        list(pool.map(judge, ["UANN", "UBOB"], ["abcd", "efgh"]))
    assert evalbot("judgments s")["versions"][0]["grades"] == 9


def test_analyses_can_be_shared(slack, evalbot):
    two_runs(evalbot)
    for words in ("compare s", "compare 1 2", "why s", "judge s", "judgments s"):
        shared = slack.command(f"share {words}").message()
        assert not shared.post.private
        assert not any("nonce" in str(each) for each in shared.buttons.values())


def unjudged(evalbot):
    results = {f"q{query}": [f"d{query}{rank}" for rank in range(4)] for query in range(3)}
    evalbot(f"s {files(run=results)} judgments=none")


def test_from_nothing_one_query_is_finished_before_the_next_and_only_that_is_scored(slack, evalbot):
    unjudged(evalbot)
    card = slack.command("judge s").message()
    [query] = re.findall(r"For (“q\d)", card.text)
    assert card.text.count("relevant?") == 4
    card = card.click("Relevant").message()
    assert "No query is finished" in slack.command("relabel s").text
    for label in ("Not relevant", "Skip", "Not relevant"):
        assert f"For {query}" in card.text
        card = card.click(label).message()
    assert f"For {query}" not in card.text
    finished = card.click("Not relevant").click("Finish and show the scores")
    assert "1 of the run's 3 queries" in finished.text
    assert evalbot("show 1")["measures"]["precision"] == 0.25


def test_the_first_scores_of_a_deep_run_are_of_what_was_graded(evalbot):
    evalbot(f"s {files(run={'q': [f'd{rank}' for rank in range(30)]})} judgments=none")
    for rank in range(10):
        card = evalbot.run(f"grade s query=q document=d{rank} grade={int(rank < 3)}")
    assert re.search(r"P@10 +– → (0\.300|30\.0%)", card)
    assert "Recall" not in card
    assert "k=10" in card


def test_one_persons_grade_replaces_anothers_only_once_they_say_so(slack, evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    slack.command("grade s query=q0 document=x grade=1", user="UBOB").message()
    slack.command("relabel s").message()
    asked = slack.command("grade s query=q0 document=x grade=0")
    assert "Someone else graded" in asked.text
    assert len(evalbot("judgments s")["versions"]) == 2
    asked.click("Replace it").message()
    assert len(evalbot("judgments s")["versions"]) == 3


def test_a_comparison_says_when_much_of_the_top_is_unjudged(evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    evalbot(f"s {files(run=run())} tag=same")
    evalbot(f"s {files(run=run(hurt=10))} tag=new")
    assert "unjudged" not in evalbot.run("compare s same")
    assert "75% of the top 10 has no grade" in evalbot.run("compare s new")


def test_a_correction_says_what_it_did(evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    assert "You graded r0 for q0." in evalbot.run("grade s query=q0 document=r0 grade=0")


def test_compare_uses_the_grades_that_were_given_after_both_runs(evalbot):
    evalbot(f"s {files(run=run(), judgments=judgments())}")
    evalbot(f"s {files(run=run(hurt=1))} tag=new")
    for document in "yz":
        evalbot(f"grade s query=q0 document={document} grade=1")
    assert "q0" in str(evalbot("compare 1 2 measures=recall")["losers"])
    evalbot("relabel s")
    assert evalbot("compare 1 2 measures=recall")["losers"] == []
    assert "judgments have changed" in evalbot.run("compare 1 2")
    evalbot("judgments s query=q99 relevant=r0")
    assert "q99" not in evalbot.run("compare 1 2")
