"""Exercises and word problems, in English and Indonesian."""

import json
from itertools import cycle, permutations, product

import pytest

from bot.commands.parse import parse
from bot.errors import WordProblem
from bot.metrics.counts import Counts


def answer(evalbot, text):
    return json.loads(evalbot.run(["--json", text]).splitlines()[-1])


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
    "text",
    [
        "of the top 10, all are relevant except ranks 2 and 5",
        "Dari 10 dokumen, yang tak relevan ada di peringkat 2, 5 dan 7",
        "homework top 10, relevant at ranks 1, 3 and 6 save=no",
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


PROBLEM = "A system shows 18 results, 8 of them relevant. In all 20 are relevant."


def test_a_word_problem_offers_one_reading_that_keeps_its_options():
    with pytest.raises(WordProblem) as asked:
        parse(f"{PROBLEM} Don't save it. tag=quiz")
    (choice,) = asked.value.choices
    record = parse(choice.command).request
    assert choice.label == "8 right, 18 shown, 20 relevant: precision 44.4%, recall 40.0%"
    assert (record.input, record.save, record.tag) == (Counts(8, 10, 12), False, "quiz")


def test_with_no_support_in_the_words_no_reading_is_offered(evalbot):
    asked = answer(evalbot, "Ann has 18 apples, Bob has 8 pears and Cy has 20 plums")
    assert (asked["kind"], asked["choices"]) == ("question", [])
    assert "tp=6 fp=4 fn=9" in asked["message"]


def test_the_form_starts_with_the_likeliest_reading_and_its_card_shows_the_working(slack):
    opened = slack.command(PROBLEM).click("Say what each is")
    card = slack.submit(opened).text
    assert "FP = 18 shown − 8 right = 10" in card
    assert "FN = 20 relevant − 8 found = 12" in card


def test_the_form_takes_any_reading_and_says_what_is_wrong_with_one(slack, evalbot):
    opened = slack.command(
        "Out of 200 emails, the filter flagged 50, 40 were spam, and it missed 20. It took 3 "
        "seconds. Save it as mail"
    ).click("Say what each is")
    roles = {"number0": "total", "number1": "retrieved", "number3": "fn", "number4": "none"}
    assert list(slack.submit(opened, **roles, number2="retrieved").ack["errors"]) == ["number2"]
    assert "tp is missing" in slack.submit(opened, **roles, number2="none").ack["errors"]["number0"]
    assert "Precision 80.0%, recall 66.7%" in slack.submit(opened, **roles, number2="tp").text
    (stored,) = evalbot("history mail")["evaluations"]
    assert stored["counts"] == {"tp": 40, "fp": 10, "fn": 20, "tn": 130}


@pytest.mark.parametrize("shown", ["muncul", "tampil", "ditemukan", "ditampilkan", "terambil"])
@pytest.mark.parametrize("relevant", ["sesuai", "cocok", "relevan"])
def test_the_four_outcomes_are_labels_in_any_order(shown, relevant):
    outcomes = [
        (f"{shown} dan {relevant}", 40),
        (f"{shown} tapi tidak {relevant}", 10),
        (f"tidak {shown} tapi {relevant}", 20),
        (f"tidak {shown} dan tidak {relevant}", 30),
    ]
    forms = ["{0} {1}", "{1} {0}", "{0}: {1}", "{0} = {1}", "{1} data yang {0}", "yang {0} ada {1}"]
    frames = ["{}", "hasil pencarian {}", "Diketahui: {}. Berapa recall?", "{}."]
    layouts = cycle(product(forms, [", ", "\n"], frames))
    for order in [*permutations(outcomes)] * 2:
        form, between, frame = next(layouts)
        text = frame.format(between.join(form.format(*each) for each in order))
        record = parse(text).request
        assert (record.suite, record.input) == ("default", Counts(40, 10, 20, 30)), text
