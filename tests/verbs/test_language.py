"""Answers in another language."""

import json
import re
import string
from pathlib import Path

import pytest

from bot.commands.requests import VERBS
from bot.metrics.measures import examples
from bot.service import Service
from bot.settings import load_settings
from bot.translation import ENGLISH, LANGUAGES
from tests.support.catalogues import catalogue_of, messages

TESTS = Path(__file__).parents[1]
OTHERS = [language for language in LANGUAGES if language != ENGLISH]
ENGLISH_WORD = re.compile(
    r"(?i)(?<![\w=:,-])(?:the|is|are|was|were|and|of|with|has|have|not|from|that|which|each|its|or"
    r"|queries|evaluations?|today|since|missing|unknown|columns?|rows?)(?![\w=:-])"
)


def english_in(text, typed=""):
    """Commands stay as they are, and so does whatever the user wrote."""
    own = re.sub(r"“.*?”|(?:evalbot|/eval) .*|column \d|Contoh: .*|Selengkapnya: .*", "", text)
    return [word for word in ENGLISH_WORD.findall(own) if word.lower() not in typed.lower()]


def fields(text):
    return {(name, spec) for _, name, spec, _ in string.Formatter().parse(text) if name}


@pytest.mark.parametrize("language", OTHERS)
def test_every_message_has_a_translation_with_the_same_fields(language):
    translations = {each.id: each.string for each in catalogue_of(language) if each.id}
    assert sorted(translations, key=str) == sorted(messages(), key=str)
    for english, translated in translations.items():
        if isinstance(english, tuple):
            english, translated = english[-1], translated[-1]
        assert translated, english
        assert fields(translated) == fields(english), english


def samples(*names):
    lines = [line for name in names for line in (TESTS / name).read_text().splitlines()]
    return [json.loads(line) for line in lines]


def test_whatever_is_typed_gets_no_english(evalbot, monkeypatch):
    monkeypatch.setenv("EVALBOT_LANGUAGE", "id")
    typed = [
        each["text"] for each in samples("commands/typed-input.jsonl", "commands/typed-prose.jsonl")
    ]
    left = {}
    for text in typed:
        answer = evalbot.run(["--details", text])
        if english_in(answer, text):
            left[text] = answer
    assert left == {}


def test_whatever_file_is_brought_gets_no_english(evalbot, monkeypatch):
    monkeypatch.setenv("EVALBOT_LANGUAGE", "id")
    left = []
    for sample in samples("files/brought.jsonl", "files/tables.jsonl"):
        for name, content in sample.get("files", {}).items():
            Path(name).write_text(content)
        words = sample["words"]
        answer = evalbot.run(
            ["--details", *words] if isinstance(words, list) else f"--details {words}"
        )
        if english_in(answer, json.dumps(sample)):
            left.append((english_in(answer, json.dumps(sample)), answer))
    assert left == []


def test_help_has_no_english(evalbot):
    topics = ["", "words", "counts", "lists", "files", "options", "measures", "serve", "suite"]
    for topic in (*topics, *VERBS, *(name.partition("@")[0] for name in examples())):
        said = evalbot.run(f"help {topic} language=id")
        assert english_in(said, "queries evaluation rows") == [], said


def test_a_months_cards_have_no_english(evalbot, monkeypatch):
    for day in range(1, 29):
        counts = "800 100 200" if day < 25 else "500 100 500"
        evalbot(f"berita {counts} date=2026-02-{day:02}")
    evalbot("berita R N R R N total relevant 4 tag=latihan")
    evalbot("delete 3")
    monkeypatch.setenv("EVALBOT_LANGUAGE", "id")
    for words in (
        "history berita",
        "trend berita all",
        "trend berita all by=week",
        "show 28",
        "curve 29",
        "suites",
    ):
        said = evalbot.run(f"--details {words}")
        assert (evalbot.status, english_in(said)) == (0, []), said
    assert "recall turun dari 80,0% ke 50,0% sejak 25 Feb" in evalbot.run("trend berita all")
    assert "menghapus #3 hari ini" in evalbot.run("--details history berita")


def test_numbers_have_the_readers_marks(evalbot):
    said = evalbot.run("tp=8000 fp=10000 fn=12000 language=id")
    assert said.startswith("Precision 44,4%, recall 40,0%")
    assert "8.000 / (8.000 + 10.000)" in said


@pytest.mark.parametrize("language", LANGUAGES)
def test_its_own_table_can_be_pasted_back(evalbot, language):
    for counts in (
        {"tp": 8, "fp": 10, "fn": 12, "tn": None},
        {"tp": 8123, "fp": 1, "fn": 2, "tn": 70},
    ):
        typed = " ".join(f"{name}={count}" for name, count in counts.items() if count)
        table = evalbot.run(f"{typed} language={language}").split("\n\n")[1]
        assert evalbot([table])["counts"] == counts


def test_json_stays_english_and_a_stored_warning_is_retold(evalbot):
    evalbot.run("language id")
    assert "Berulang" in evalbot.run("retrieved=a,a,b relevant=a")
    assert evalbot("show 1")["warnings"][0].startswith("Repeated in retrieved")
    assert evalbot.refusal("tp=-1 fp=2").startswith("“-1” is negative")
    assert "Berulang" in evalbot.run("show 1")
    evalbot.run("language en")
    assert "Repeated" in evalbot.run("show 1")


@pytest.mark.parametrize(
    "text",
    [
        'tp=8 fp=10 fn=12 note="yang baru"',
        "retrieved=apa,yang relevant=apa",
        "soal-jawab tp=8 fp=10 fn=12",
    ],
)
def test_a_note_an_id_or_a_name_does_not_choose_the_language(evalbot, text):
    assert "How useful?" in evalbot.run([text])


def test_a_gates_reasons_are_translated_on_its_card_and_not_in_its_json(evalbot):
    evalbot("s 8 10 12")
    evalbot.run("language id")
    assert "recall bernilai 0,4, di bawah batas bawahnya, 0,5." in evalbot.run(
        "gate s min=recall:0.5"
    )
    answer = json.loads(evalbot.run("--json gate s min=recall:0.5"))
    assert answer["reasons"] == ["recall is 0.4, below its floor of 0.5."]


def test_a_choice_is_one_persons_and_outlasts_the_server(slack, database, start_bot):
    assert "Saya menjawab Anda dalam" in slack.command("bahasa indonesia").text
    for typed in ("tp=8 fp=10 fn=12", "help", "tp=x", "history", "trend"):
        assert english_in(slack.command(typed).text) == []
    assert "How useful?" in slack.command("tp=8 fp=10 fn=12", user="UBOB").text
    with Service(load_settings()) as another:
        another.languages.refresh()
        assert another.languages.of("UANN") == "id"
    slack.command("language en")
    assert "How useful?" in slack.command("hitung tp=8 fp=10 fn=12").text


def test_the_buttons_of_an_indonesian_message_go_on_in_indonesian(slack):
    question = slack.command("ditemukan: D1-D10 relevan: D1, D3, D5, D12")
    card = question.click("Rentang")
    assert "Seberapa berguna?" in card.text
    assert "Interval 95%" in card.click("Rincian").text
    card.click("Bagikan")
    slack.until(lambda: slack.seen_in("CMAIN"))
    assert "Dibagikan oleh" in slack.seen_in("CMAIN")[-1].text


def test_the_form_and_its_errors_are_in_the_default_language(start_bot):
    slack = start_bot(language="id")
    opened = slack.command("form")
    refused = slack.submit(opened, paste="tp=-1 fp=2")
    assert "Hitungan atau daftar ID" in json.dumps(slack.views[-1])
    assert "negatif" in refused.ack["errors"]["paste"]
