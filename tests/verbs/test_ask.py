"""Sentences and exercises, in English and Indonesian."""

import json
from pathlib import Path

import pytest
from evalbot_client import Client, Refusal

SAMPLES = [
    json.loads(line) for line in (Path(__file__).parent / "asked.jsonl").read_text().splitlines()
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
        ("has search improved over the last 3 weeks?", "trend search window=21d"),
        ("kenapa search turun?", "why search"),
        (
            "does splade beat bm25 on recall?",
            "compare search measures=recall tag=splade against=bm25",
        ),
        ("what is the best model", "leaderboard search"),
        ("model mana yang terbaik?", "leaderboard search"),
        ("bm25 vs splade on search, who wins?", "compare search tag=bm25 against=splade"),
        ("search was at 75% last week and is at 56% now, should I be worried?", "why search"),
        ("jangan hapus search ya", "status search"),
        ("is everything ok today?", "suites"),
        ("plot recall for search by week", "trend search by=week measures=recall"),
        ("what is the recall of search?", "status search"),
        ("what is precision in information retrieval?", "help topic=precision"),
        ("what's search's recall?", "status search"),
        ("what is search doing?", "status search"),
    ],
)
def test_a_card_shows_the_command_that_a_sentence_stood_for(evalbot, search, sentence, command):
    assert f" evalbot {command}\n" in evalbot.run([sentence])


def test_a_sentence_changes_nothing_and_a_mistyped_gate_never_passes(evalbot, search):
    assert answer(evalbot, "please remove the last one")["choices"][0]["command"] == "delete id=4"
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
    ("exercise", "counts"),
    [
        (
            "Exercise 8.1: A system returns 8 relevant documents, and 10 nonrelevant ones. There "
            "are a total of 20 relevant documents in the collection.",
            (8, 10, 12, None),
        ),
        (
            "Sistem menemukan 8 dokumen relevan dan 10 dokumen tidak relevan. Ada 20 dokumen "
            "relevan di koleksi.",
            (8, 10, 12, None),
        ),
        (
            "Dari 100 dokumen terdapat 25 dokumen relevan. Mesin menampilkan 20 dokumen dan 15 "
            "di antaranya relevan.",
            (15, 5, 10, 70),
        ),
        ("Dari 10 hasil pencarian, 7 relevan. Berapa precision?", (7, 3, None, None)),
        ("Latihan 4.2 halaman 87: TP=9, FP=1, FN=3", (9, 1, 3, None)),
        ("a) true positive 40\nb) false positive 10\nc) false negative 20", (40, 10, 20, None)),
        (
            "sistem mengembalikan dokumen A, B, C, D. Dokumen yang relevan adalah A, C, E.",
            (2, 2, 1, None),
        ),
        ("the system returned documents A B C D and the relevant ones are A C E", (2, 2, 1, None)),
        (
            "sistem menampilkan dokumen apel, jeruk. Dokumen yang relevan adalah apel, salak",
            (1, 1, 1, None),
        ),
        (
            "Dari 50 hasil, 10 tidak relevan. Ada 20 dokumen relevan yang tidak ditemukan.",
            (40, 10, 20, None),
        ),
        (
            "dokumen terambil: 25\ndokumen relevan terambil: 20\ndokumen relevan tidak terambil: "
            "30",
            (20, 5, 30, None),
        ),
        (
            "1. d3 (relevan)\n2. d7 (tidak relevan)\n3. d1 (relevan)\nTotal dokumen relevan 6",
            (2, 1, 4, None),
        ),
        ("no 4) TP=7 FP=3 FN=2", (7, 3, 2, None)),
        ("terambil: D1 s.d. D5, relevan: D3 s.d. D8", (3, 2, 3, None)),
        ("1. relevan\n2. tidak relevan\n3. relevan\n4. relevan\ntotal relevan 6", (3, 1, 3, None)),
        (
            "Dari 10 dokumen teratas, yang relevan di peringkat 1, 3, 6 dan 10. Total relevan 5. "
            "Hitung P@5",
            (4, 6, 1, None),
        ),
        ("aktual: 1,0,1,1,0,1 prediksi: 1,1,1,0,0,1", (3, 1, 1, 1)),
    ],
)
def test_an_exercise_is_read_or_its_right_reading_is_offered_first(evalbot, exercise, counts):
    found = answer(evalbot, exercise)
    if found["kind"] == "question":
        assert evalbot("suites")["total"] == 0
        found = answer(evalbot, found["choices"][0]["command"])
    assert (found.get("suite"), tuple(found.get("counts", {}).values())) == ("default", counts), (
        found
    )


@pytest.mark.parametrize(
    ("sentence", "offered"),
    [
        ("can you remove evaluation 2? it was a mistake", "delete 2"),
        ("let me know if search drops again", "watch suite=search"),
        ("stop alerting me about search", "unwatch search"),
        ("ganti nama search jadi pencarian", "rename search name=pencarian"),
    ],
)
def test_a_wish_to_change_something_gets_its_button(evalbot, search, sentence, offered):
    assert [each["command"] for each in answer(evalbot, sentence)["choices"]] == [offered]
    assert evalbot("history search")["total"] == 4


@pytest.mark.parametrize(
    "text",
    [
        "of the top 10, all are relevant except ranks 2 and 5",
        "Dari 10 dokumen, yang tak relevan ada di peringkat 2, 5 dan 7",
        "homework top 10, relevant at ranks 1, 3 and 6 save=no",
        "a system shows 18 results, 8 of them relevant, of 20 relevant in all save=no",
        "\trelevant\tnot relevant\nretrieved\t80%\t10%\nnot retrieved\t20%\t90%",
    ],
)
def test_an_exercise_is_not_rewritten_if_words_that_matter_would_be_lost(evalbot, text):
    assert all(
        "tp=" not in each["command"] for each in evalbot([text], status=2).get("choices", ())
    )


def test_a_command_is_no_exercise(evalbot):
    assert evalbot("tugas1 tp=8 fp=10 fn=12")["suite"] == "tugas1"
    assert evalbot(["note 1 linear interpolation for scores"])["kind"] == "noted"
    offered = evalbot(["remove the last 2 runs of tugas1"], status=2)["choices"]
    assert "delete 2" not in [each["command"] for each in offered]


def test_a_word_problems_card_shows_its_working(evalbot):
    asked = answer(
        evalbot, "A search shows 18 results, 8 of them relevant. In all 20 are relevant."
    )
    card = evalbot.run([asked["choices"][0]["command"]])
    assert "FP = 18 shown − 8 right = 10\nFN = 20 relevant − 8 found = 12" in card
