"""Exercises and word problems, in English and Indonesian."""

import json

import pytest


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
