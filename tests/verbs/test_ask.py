"""Sentences and exercises, in English and Indonesian."""

import json
from pathlib import Path

import pytest
from evalbot_client import Client, Refusal

SAMPLES = [
    json.loads(line)
    for name in ("asked.jsonl", "daily.jsonl")
    for line in (Path(__file__).parent / name).read_text().splitlines()
]


@pytest.fixture
def search(evalbot):
    for words in ("8 10 12", "9 9 11", "7 9 13 tag=bm25", "12 6 8 tag=splade"):
        evalbot(f"search {words}")


def answer(evalbot, text):
    return json.loads(evalbot.run(["--json", text]).splitlines()[-1])


def test_every_sample_gets_its_kind_of_answer(evalbot, search):
    wrong = []
    for sample in SAMPLES:
        found = [answer(evalbot, sample["text"])]
        if "counts" in sample and found[0]["kind"] == "question" and len(found[0]["choices"]) <= 4:
            found = [answer(evalbot, each["command"]) for each in found[0]["choices"]]
        if not any(is_right(each, sample) for each in found):
            wrong.append((sample["text"], found[0]["kind"], found[0].get("message")))
    assert wrong == []
    assert evalbot("history search")["total"] == 4


def is_right(found, sample):
    wanted = sample.get("measures", {})
    measures = {name: found.get("measures", {}).get(name) for name in wanted}
    has_the_counts = "counts" not in sample or found.get("counts") == sample["counts"]
    return (
        found["kind"] in sample["kinds"]
        and has_the_counts
        and measures == pytest.approx(wanted, abs=1e-5)
    )


@pytest.mark.parametrize(
    ("sentence", "command"),
    [
        ("has search improved over the last 3 weeks?", """'trend search period="last 3 weeks"'"""),
        ("kenapa search turun?", "why search"),
        (
            "does splade beat bm25 on recall?",
            "compare search measures=recall tag=splade against=bm25",
        ),
        ("what is the best model", "leaderboard search"),
        ("model mana yang terbaik?", "leaderboard search"),
        ("bm25 vs splade on search, who wins?", "compare search tag=bm25 against=splade"),
        ("jangan hapus search ya", "status search"),
        ("is everything ok today?", "suites"),
        ("plot recall for search by week", "trend search by=week measures=recall"),
        ("what is the recall of search?", "status search measures=recall"),
        ("what is precision in information retrieval?", "help topic=precision"),
        ("what's search's recall?", "status search measures=recall"),
        ("what is search doing?", "status search"),
    ],
)
def test_a_card_shows_the_command_that_a_sentence_stood_for(evalbot, search, sentence, command):
    assert f" evalbot {command}\n" in evalbot.run([sentence])


def test_a_sentence_changes_nothing_and_a_mistyped_gate_never_passes(evalbot, search):
    assert (
        answer(evalbot, "please remove the last one")["choices"][0]["command"] == "delete id=last"
    )
    assert answer(evalbot, "alert me if search drops")["kind"] == "question"
    assert answer(evalbot, "thanks!")["message"] == "You're welcome."
    for words in (
        "gate search for me?",
        "gaet search",
        "trend search 30x",
        "search 8 10 12 --dry-run",
    ):
        evalbot([words], status=2)
    assert evalbot("history search")["total"] == 4


def test_a_question_reaches_no_suite_that_the_asker_may_not_see(slack):
    slack.command("hidden tp=8 fp=10 fn=12", user="UGUEST", channel="GPRIVATE").message()
    assert (
        "hidden"
        in slack.command("which is best?", user="UGUEST", channel="GPRIVATE").message().text
    )
    assert "hidden" not in slack.command("which is best?").message().text


def test_a_suite_can_be_named_gold_and_gold_still_labels_a_list(evalbot):
    assert evalbot("gold tp=8 fp=10 fn=12")["suite"] == "gold"
    assert evalbot("gold retrieved=a,b relevant=a")["suite"] == "gold"
    assert evalbot("gold 8 10 12")["suite"] == "gold"
    assert evalbot("history gold")["total"] == 3
    assert evalbot("gold")["kind"] == "explanation"
    lists = evalbot(["gold d1,d2 got d1,d3,d4"])
    assert (lists["suite"], lists["missed"]) == ("default", ["d2"])


def test_an_asked_measure_leads_its_card_and_no_other(evalbot):
    assert evalbot.run(["kuis R N R R N total relevant 4 what is P@3?"]).startswith("P@3 0.667, ")
    assert evalbot.run("show 1").startswith("P@3 0.667, ")
    assert evalbot("configure kuis")["measures"] == []


def test_a_flag_after_a_list_is_no_id(evalbot):
    assert "--dry-run is not an option" in evalbot.refusal("retrieved=a,b relevant=a --dry-run")


def test_a_suites_settings_list_its_watches(slack):
    slack.command("search tp=8 fp=10 fn=12")
    slack.command("watch search min=recall:0.3").message()
    assert "Watched by: this channel, recall at least 0.3" in slack.command("configure search").text


def test_a_deleted_suites_token_does_nothing_until_it_is_restored(slack, evalbot):
    client = Client(f"http://127.0.0.1:{slack.ports[0]}", evalbot("token s")["token"])
    evalbot("delete s confirm=yes")
    with pytest.raises(Refusal):
        client.record(tp=1, fp=1, fn=1)
    evalbot("restore s")
    assert client.record(tp=1, fp=1, fn=1)["id"] == 1


@pytest.mark.parametrize(
    ("broken", "said"),
    [
        (["x1", "x2", "x3", "a"], "That measures how near the top the relevant results are."),
        (["x1", "x2", "x3"], "Less is found: recall fell too, from 100.0% to 0.0%."),
    ],
)
def test_a_drop_in_ndcg_is_put_in_plain_words(evalbot, broken, said):
    queries = [f"q{number}" for number in range(40)]
    Path("qrels.json").write_text(json.dumps({query: {"a": 1} for query in queries}))
    for results in (["a", "x1", "x2", "x3"], ["a", "x1", "x2", "x3"], broken):
        Path("run.json").write_text(json.dumps(dict.fromkeys(queries, results)))
        evalbot("s run=run.json judgments=qrels.json measures=nDCG@10")
    card = evalbot.run("why s")
    assert said in card
    assert "The loss is spread out" in card


@pytest.mark.parametrize(
    ("sentence", "offered"),
    [
        ("can you remove evaluation 2? it was a mistake", "delete id=2"),
        ("let me know if search drops again", "watch suite=search"),
        ("stop alerting me about search", "unwatch suite=search"),
        ("ganti nama search jadi pencarian", "rename suite=search name=pencarian"),
    ],
)
def test_a_wish_to_change_something_gets_its_button(evalbot, search, sentence, offered):
    assert [each["command"] for each in answer(evalbot, sentence)["choices"]] == [offered]
    assert evalbot("history search")["total"] == 4


def test_a_misspelt_measure_after_a_period_is_asked_about(evalbot, search):
    [choice] = answer(evalbot, "trend search 30d measures=recal")["choices"]
    assert choice["command"] == "trend search 30d measures=recall"


def test_the_worst_of_a_pattern_lists_the_suites_that_fit(evalbot, search):
    found = answer(evalbot, "the worst run of sea*")
    assert [each["name"] for each in found["suites"]] == ["search"]


@pytest.mark.parametrize(
    ("sentence", "offered"),
    [
        ("warn me when f1 on search is less than .7", "watch suite=search min=f1:0.7"),
        ("take back my last entry", "undo"),
        ("any search runs with recall under 0.7?", "history suite=search"),
    ],
)
def test_what_is_offered_is_what_was_said(evalbot, search, sentence, offered):
    assert [each["command"] for each in answer(evalbot, sentence)["choices"]] == [offered]


def test_a_new_suite_and_a_count_of_none_can_be_said_in_words(evalbot):
    assert answer(evalbot, "new suite fraud: tp 19 fp 4 fn 7")["suite"] == "fraud"
    found = answer(evalbot, "I got 18 true positives, 2 false positives and no false negatives")
    assert found["counts"]["fn"] == 0


def test_a_word_problem_with_two_readings_as_likely_offers_neither(evalbot):
    problem = "out of 1000 people 50 are sick. it finds 45 of them and wrongly flags 95"
    assert answer(evalbot, problem)["choices"] == []


def test_the_worst_day_is_by_both_measures_and_a_notes_effect_is_before_against_after(evalbot):
    for day, counts in enumerate(("8 2 2", "8 3 2", "9 1 9 note=tokenizer", "9 1 8"), 1):
        evalbot(f"spam {counts} date=2020-01-0{day}")
    assert answer(evalbot, "what was the worst day for spam?")["id"] == 3
    periods = answer(evalbot, "did the tokenizer help spam?")["periods"]
    assert [each["evaluations"] for each in periods] == [2, 2]


def test_a_last_note_needs_no_quotes_and_takes_no_count(evalbot):
    found = answer(evalbot, "save to hw: tp 18 fp 2 fn 7, note naive bayes baseline")
    assert (found["suite"], found["note"]) == ("hw", "naive bayes baseline")
    assert not answer(evalbot, "tp 18 fp 2 fn 7, note naive bayes, don't save")["saved"]
    assert answer(evalbot, "save to hw: tp 18 fp 2, note fn 7").get("note") is None


def test_of_which_belongs_to_the_number_after_it(evalbot):
    problem = "it retrieves 20 documents of which 8 are irrelevant. it fails to retrieve 18 others"
    [choice] = answer(evalbot, problem)["choices"]
    assert answer(evalbot, choice["command"])["measures"]["recall"] == 0.4


@pytest.mark.parametrize(
    ("sentence", "word"),
    [
        ("what was the first ever result for search", "first"),
        ("what is the average recall of search since 2020-01-01?", "average"),
    ],
)
def test_what_no_card_answers_is_named(evalbot, search, sentence, word):
    assert f"could not use “{word}”" in answer(evalbot, sentence)["message"]


def test_two_suites_and_a_period_after_a_comma_are_no_lists(evalbot, search):
    evalbot("spam 8 2 2")
    assert answer(evalbot, "search vs spam on recall, last 14 days")["kind"] == "trend"
