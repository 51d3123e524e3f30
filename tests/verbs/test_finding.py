"""Finding, comparing and reporting by period. The data is synthetic, and ends well before today."""

import csv
import datetime as dt
import io
import random

import pytest
from sqlalchemy import Engine, event

from bot.commands.requests import Status
from bot.service import Service
from bot.settings import load_settings
from bot.values.people import TERMINAL
from tests.support.runs import files, judgments, run

FIRST = dt.date(2025, 11, 1)


def nights(evalbot, suite, recalls, first=FIRST, notes=()):
    """Each recall is in thousandths."""
    for number, tp in enumerate(recalls):
        note = f'note="{notes[number]}"' if number in notes else ""
        day = first + dt.timedelta(number)
        evalbot(f"{suite} tp={tp} fp=50 fn={1000 - tp} date={day} new=yes {note}")


def wobbling(level, days):
    return [level + (5, -5)[day % 2] for day in range(days)]


@pytest.fixture
def spam(evalbot):
    """Recall is 80% through 30 November, and 64% on the ten days after it."""
    nights(evalbot, "spam", wobbling(800, 30) + wobbling(640, 10), notes={30: "New Tokenizer"})


def test_every_verb_takes_the_same_days(database, evalbot, spam):
    days = "2025-11-29..2025-12-02"
    history, trend = evalbot(f"history spam {days}"), evalbot(f"trend spam {days}")
    exported = csv.DictReader(io.StringIO(evalbot.run(f"export spam {days}")))
    assert [each["id"] for each in history["evaluations"]] == [32, 31, 30, 29]
    assert [each["id"] for each in trend["points"]] == [29, 30, 31, 32]
    assert [each["id"] for each in exported] == ["29", "30", "31", "32"]
    assert evalbot(f"show spam {days}")["id"] == 32
    for found in (history, trend, evalbot(f"status {days}")):
        assert (found["since"], found["until"]) == ("2025-11-29", "2025-12-02")


def test_a_day_with_nothing_leads_to_the_last_before_it(evalbot, spam):
    assert "The last before that is #40" in evalbot.refusal("show spam 2025-12-20")


def test_history_is_narrowed_by_author_and_by_the_words_of_a_note(database, slack, evalbot, spam):
    slack.command('spam 8 1 2 note="100% new ranker"', user="UBOB").message()

    def ids(words):
        return [each["id"] for each in evalbot(f"history spam {words}")["evaluations"]]

    assert (ids("note=new"), ids('note="tokenizer new"'), ids("note=%")) == ([41, 31], [31], [41])
    assert (ids("author=@UBOB"), ids("author=me note=new")) == ([41], [31])
    card = slack.command("history spam author=<@UBOB|bob>").message()
    assert "1 evaluation" in card.text
    assert "<@UBOB>" in str(card.blocks("context"))
    assert "#41" in card.click("Open").text


def test_last_is_the_askers_own_here(slack):
    slack.command("a 8 1 2").message()
    slack.command("b 7 1 2", user="UBOB").message()
    slack.command("c 6 1 2", channel="COTHER").message()
    assert "#1" in slack.command("show last").text
    assert "#1" in slack.command("delete last").text
    assert "recorded nothing here" in slack.command("delete last").text
    assert "#1" in slack.command("restore last").text
    assert "needs a number" in slack.command("mute last").text


def test_a_suite_or_a_tag_may_be_named_like_a_period(evalbot):
    for words in ("q4 1 1 1", "q4 2 1 1 tag=2026-11", "q4 3 1 1 tag=2026-12"):
        evalbot(words)
    assert evalbot("history q4")["total"] == 3
    found = evalbot("compare q4 2026-11 2026-12")
    assert (found["before"], found["after"]) == (2, 3)


def test_two_periods_have_their_means_and_a_verdict(database, evalbot, spam):
    found = evalbot("compare spam 2025-12 2025-11")
    recall = found["measures"]["recall"]
    assert (found["verdict"], recall["before"], recall["after"]) == (
        "worse",
        pytest.approx(0.8),
        pytest.approx(0.64),
    )
    assert found["periods"] == [
        {"since": "2025-11-01", "until": "2025-11-30", "evaluations": 30},
        {"since": "2025-12-01", "until": "2025-12-31", "evaluations": 10},
    ]
    halves = evalbot("compare spam 2025-11-01..2025-11-14 2025-11-15..2025-11-28")
    assert halves["verdict"] == "same"


def test_a_card_with_no_details_does_not_offer_them(evalbot, spam):
    assert "Details" in evalbot.run("compare spam 2025-11 2025-12")
    card = evalbot.run("compare spam 2025-10 2025-12")
    assert "There are no evaluations in 1–31 Oct 2025." in card
    assert "Details" not in card


def test_a_difference_within_the_noise_is_no_verdict(evalbot):
    nights(evalbot, "s", [800, 760, 840, 780, 830, 770, 820, 790, 810, 750, 830, 770])
    found = evalbot("compare s 2025-11-01..2025-11-09 2025-11-10..2025-11-12")
    assert (found["verdict"], found["measures"]["recall"]["system"]) == (
        "unclear",
        pytest.approx(2.35 / 3 - 0.8),
    )


def test_new_labels_move_neither_two_periods_nor_a_report(evalbot):
    for number in range(16):
        labels = judgments(extra=["r4", "r5"] if number >= 8 else ())
        evalbot(f"s {files(run=run(), judgments=labels)} date={FIRST + dt.timedelta(number)}")
    found = evalbot("compare s 2025-11-01..2025-11-08 2025-11-09..2025-11-16")
    recall = found["measures"]["recall"]
    assert (found["verdict"], recall["change"], recall["system"]) == ("same", -0.25, 0)
    [suite] = evalbot("status 2025-11")["suites"]
    assert suite["before"]["recall"] == suite["after"]["recall"] == 0.5


def test_a_trend_is_about_its_window_and_its_measure(evalbot, spam):
    headline, *_ = evalbot.run("trend spam 2025-11-01..2025-11-20 recall").splitlines()
    assert headline == "spam, 1–20 Nov 2025: recall fell from 80.5% to 79.5%"
    headline, drop, *rest = evalbot.run("trend spam precision 2025-12-03..today").splitlines()
    assert "recall" not in headline
    assert drop.startswith("🔴 Still down: recall fell from 80.0% to 63.5%")
    assert sum(line.startswith("Evaluation") for line in rest) == 1


def test_a_trend_draws_two_suites(evalbot):
    evalbot("one 8 2 2")
    evalbot("other 6 2 4")
    lines = evalbot("trend one,other")["lines"]
    assert [(each["suite"], each["points"][0]["measures"]["recall"]) for each in lines] == [
        ("one", 0.8),
        ("other", 0.6),
    ]


def test_a_channels_own_sums_are_never_called_a_drop(slack):
    for tp in (*wobbling(800, 9), 100):
        slack.command(f"tp={tp} fp=50 fn={1000 - tp}").message()
    for words in ("trend", "why", "history", "status", "status 30d"):
        text = slack.command(words).text.lower()
        assert not {"fell", "drop", "dropped", "🔴"} & {*text.replace(",", " ").split()}, words


def test_a_report_says_where_each_began_and_ended_worst_first(database, evalbot, spam):
    nights(evalbot, "ads", wobbling(700, 40))
    nights(evalbot, "mended", [*wobbling(700, 20), 300, 300, *wobbling(700, 18)])
    nights(evalbot, "later", [500], first=dt.date(2026, 2, 1))
    suites = evalbot("report 2025-11..2025-12")["suites"]
    assert [each["name"] for each in suites] == ["spam", "ads", "mended", "later"]
    worst, _, mended, later = suites
    assert (worst["before"]["recall"], worst["after"]["recall"]) == (0.805, 0.635)
    assert [(each["what"], each["note"]) for each in worst["events"]] == [
        ("dropped", "New Tokenizer")
    ]
    assert [each["what"] for each in mended["events"]] == ["dropped", "recovered"]
    assert (later["before"], later["after"], later["events"]) == ({}, {}, [])
    assert "1 of 4 suites ended lower" in evalbot.run("status 2025-11..2025-12")
    assert "none ended lower" in evalbot.run("status 2025-11")
    assert [each["name"] for each in evalbot("status *e* 2025")["suites"]] == ["mended", "later"]


def test_a_report_takes_as_many_statements_for_many_suites_as_for_few(evalbot):
    def statements_with(suites):
        for suite in suites:
            nights(evalbot, suite, [800, 801, 300, 300, 800, 801, 800, 801])
            evalbot(f"configure empty-{suite} k=5 new=yes")
        sent = []

        def count(*_):
            sent.append(1)

        with Service(load_settings()) as service:
            event.listen(Engine, "before_cursor_execute", count)
            service.answer(Status(period="2025"), TERMINAL)
            event.remove(Engine, "before_cursor_execute", count)
        return len(sent)

    assert statements_with(["s1"]) == statements_with(["s2", "s3", "s4"])


SHAPES = (
    "what was {suite} {measure} on {day}?",
    "how has {suite} {measure} moved since {day}",
    "why did {suite} {measure} drop on {day}?",
    "show me what {person} recorded in {suite} since {day}",
    "tell me if {suite} {measure} goes below {limit}",
    "is {suite} {measure} above {limit}?",
    "which is best in {suite} by {measure} as of {day}, {person}?",
    "compare {suite} {measure} with {day}",
    "export {suite} {measure} for {day}",
    "berapa {measure} {suite} tanggal {day}?",
    "riwayat {suite} oleh {person} sejak {day}",
    "stop telling {person} about {suite} after {day}",
    "any problems with {measure} under {limit} on {day}?",
)
WORDS = {
    "suite": ["spam", "ads"],
    "measure": ["precision", "recall", "f1"],
    "day": ["2025-11-03", "4 November 2025", "Nov 5, 2025"],
    "limit": ["70%", "0.95"],
    "person": ["@UANN", "@UBOB"],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_changing_a_word_that_matters_changes_the_answer(evalbot, shape):
    nights(evalbot, "spam", range(800, 807))
    nights(evalbot, "ads", range(700, 707))
    chance = random.Random(shape)
    words = {slot: chance.sample(choices, 2) for slot, choices in WORDS.items()}
    first = {slot: pair[0] for slot, pair in words.items()}
    answer = evalbot.run([shape.format(**first)])
    assert evalbot.status != 70
    for slot in (slot for slot in WORDS if f"{{{slot}}}" in shape):
        assert evalbot.run([shape.format(**first | {slot: words[slot][1]})]) != answer, slot


@pytest.mark.parametrize(
    ("sentence", "word"),
    [
        ("how is checkout doing?", "checkout"),
        ("how is spam doing in Germany?", "Germany"),
        ("what did ann record in spam?", "ann"),
        ("trend spam 30d banana", "banana"),
        ("show every suite except spam", "except"),
        ("tell me if spam drops by more than five points", "five"),
    ],
)
def test_a_word_that_could_change_the_answer_is_asked_about(evalbot, sentence, word):
    evalbot("spam 8 1 2")
    assert f"“{word}”" in evalbot([sentence], status=2)["message"]


def test_a_sentence_reads_a_day_a_measure_and_a_limit(evalbot, spam):
    assert evalbot(["What was spam recall on December 1, 2025?"])["id"] == 31
    assert evalbot(["the last 3 results of spam"])["total"] == 3
    [offer] = evalbot(["Tell me if spam precision goes below 90%"], status=2)["choices"]
    assert offer["command"] == "watch suite=spam min=precision:0.9"


@pytest.mark.parametrize(
    ("sentence", "command"),
    [
        ("compare 2025-11 to 2025-12 for spam", "compare suite=spam periods=2025-11,2025-12"),
        ("did the tokenizer hurt us?", "why suite=spam period=2025-12-01"),
        ("has spam recovered since the tokenizer", 'trend period="since 2025-12-01"'),
        ("chart spam from 2025-12-01", 'trend period="from 2025-12-01"'),
        ("the worst spam run of November 2025 by recall", "show id=30 measures=recall"),
        ("which runs mention tokenizer", "history all note=tokenizer"),
        ("send me a report on spam every Monday", "watch suite=spam report=weekly"),
        ("please remove the spam entry from 2025-12-01", "delete id=31"),
        ("can we call the spam suite junk instead?", "rename suite=spam name=junk"),
        ("spam before and after 2025-12-01", 'periods="before 2025-12-01,since 2025-12-01"'),
        ("are we above 80% recall on spam?", "gate min=recall:0.8"),
        ("what alerts are set up for spam?", "evalbot configure"),
        ("spam precison trend", "trend measures=precision"),
        ("watch spam precision >= 0.9", "watch min=precision:0.9"),
        ("tell me when spam recall is above 90%", "watch max=recall:0.9"),
        ("is spam getting better or worse?", "evalbot trend"),
        ("compare spam with ads", "trend beside=ads"),
        ("compare spam ads", "trend beside=ads"),
        ("cari yang catatannya tokenizer", "history"),
        ("oops undo that", "undo"),
    ],
)
def test_a_sentence_stands_for_its_command(evalbot, spam, sentence, command):
    evalbot("ads 1 1 1")
    said = " ".join(evalbot.run([sentence]).replace(" spam", "").replace(" suite=spam", "").split())
    assert command.replace(" suite=spam", "") in said


def test_a_recording_in_words_keeps_its_note_and_its_tag(evalbot):
    evalbot("search 1 1 1 tag=splade")
    found = evalbot(['log search splade: TP 140 FP 35 FN 42, note "new index"'])
    assert (found["suite"], found["tag"], found["note"]) == ("search", "splade", "new index")


def test_no_suite_takes_the_name_that_stands_for_all(evalbot):
    evalbot("s 8 10 12")
    assert "every suite" in evalbot.refusal("All tp=1 fp=1 fn=1")
    assert "every suite" in evalbot.refusal("rename s all")
