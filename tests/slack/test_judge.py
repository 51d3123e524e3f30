from concurrent.futures import ThreadPoolExecutor

from tests.support.runs import files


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
