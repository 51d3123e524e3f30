"""A suite, a date, a tag or "don't save", said in words beside the data."""

import datetime as dt
import random

import pytest

from bot.commands.parse import parse
from bot.errors import Question, Refusal
from bot.metrics.counts import Counts

DATA = [
    "tp=8 fp=10 fn=12",
    "8 10 12",
    "TP is 8, FP is 10 and FN is 12",
    "we got 8 true positives, 10 false positives and 12 false negatives",
    "muncul dan sesuai 8, muncul tapi tidak sesuai 10, tidak muncul tapi sesuai 12",
    "A system shows 18 results, 8 of them relevant. In all 20 are relevant.",
    "R N R R N total relevant 4",
    "retrieved=d1,d2 relevant=d1",
    "y_true=[0,1,1] y_pred=[1,1,0]",
]
ASIDES = {
    "suite": (
        ["save it as {}", "record in {}", "simpan ke {}", "in the {} suite", "catat sebagai {}"],
        ["intent", "spam-v2", "checkout"],
    ),
    "date": (["{}", "on {}"], ["yesterday", "kemarin", "2026-12-01", "2026-11-30", "monday"]),
    "tag": (["tag {}", "tagged {}", "with tag {}"], ["v1", "v2", "splade"]),
    "save": (["{}"], ["don't save", "jangan disimpan", "without saving"]),
}


def offered(text):
    """The recording, or the one that its question offers first."""
    try:
        return parse(text).request
    except Question as question:
        return parse(question.choices[0].command).request


@pytest.mark.parametrize("seed", range(8))
def test_each_such_word_is_used_and_changes_nothing_else(seed):
    chance = random.Random(seed)
    for _ in range(40):
        data, names = chance.choice(DATA), chance.sample(sorted(ASIDES), chance.randint(1, 3))
        values = {name: chance.choice(ASIDES[name][1]) for name in names}
        said = [chance.choice(ASIDES[name][0]).format(values[name]) for name in names]
        cut = chance.randint(0, len(said))
        text = ", ".join([*said[:cut], " ".join([data, ", ".join(said[cut:])])]).strip()
        record = offered(text)
        assert (
            record.input,
            record.suite,
            record.date and str(record.date),
            record.tag,
            record.save,
        ) == (
            offered(data).input,
            values.get("suite", "default"),
            values.get("date"),
            values.get("tag"),
            "save" not in values,
        ), text


@pytest.mark.parametrize("verb", ["save", "record", "log", "store", "simpan", "catat"])
@pytest.mark.parametrize("to", ["as", "in", "to", "for", "under", "ke", "di", "sebagai"])
def test_a_recording_goes_where_its_words_say(verb, to):
    for text in (f"{verb} tp=95 fp=9 fn=15 {to} intent", f"{verb} {to} intent tp=95 fp=9 fn=15"):
        assert parse(text).request == parse("intent tp=95 fp=9 fn=15").request


def test_a_suite_named_save_keeps_its_nightly_command(evalbot):
    assert evalbot("catat tp 1 fp 1 fn 1")["suite"] == "default"
    evalbot("save tp=1 fp=1 fn=1 new=yes")
    assert evalbot("save tp=1 fp=1 fn=1")["suite"] == "save"
    assert evalbot("save tp=95 fp=9 fn=15 as intent")["suite"] == "intent"
    assert evalbot("history save")["total"] == 2


def test_yesterday_is_the_day_before_an_undated_recording(evalbot):
    now, before = (evalbot(f"s tp=1 fp=1 fn=1 {day}")["at"][:10] for day in ("today", "yesterday"))
    assert dt.date.fromisoformat(now) - dt.date.fromisoformat(before) == dt.timedelta(days=1)


def test_a_longer_period_is_refused_and_a_count_is_never_taken_for_a_day():
    with pytest.raises(Refusal, match="more than one day"):
        parse("tp=8 fp=10 fn=12 last week")
    with pytest.raises((Question, Refusal)):
        parse("tp 8 fp 10 fn 12 December 1")
    assert parse("tp 8 fp 10 fn 12 on 1 December").request.input == Counts(8, 10, 12)


def test_a_suite_that_is_only_mentioned_is_asked_about_and_other_words_are_named(evalbot):
    text = "tp=8 fp=10 fn=12 much like intent"
    assert "I did not use “much like intent”." in evalbot.run([text])
    evalbot("intent tp=1 fp=1 fn=1")
    choices = evalbot([text], status=2)["choices"]
    assert [evalbot([each["command"]])["suite"] for each in choices] == ["intent", "default"]
    assert evalbot("tp=8 fp=10 fn=12 for intent")["suite"] == "intent"


def test_words_that_end_a_list_are_asked_about_once():
    with pytest.raises(Question) as asked:
        parse("retrieved=d1,d2 relevant=d1 yesterday")
    dated, as_typed = (parse(each.command).request for each in asked.value.choices)
    assert (dated.date, dict(dated.input.relevant).keys()) == ("yesterday", {"d1"})
    assert (as_typed.date, dict(as_typed.input.relevant).keys()) == (None, {"d1", "yesterday"})
    assert parse("retrieved: monday, friday relevant: sunday").request.date is None
    asked = parse("retrieved: monday, log, tea relevant: tea what is P@1?").request
    assert (asked.input.retrieved, asked.lead) == (("monday", "log", "tea"), ("P@1",))


@pytest.mark.parametrize(
    "subject", ["our test suite got", "the suite has", "the tag classifier got"]
)
def test_a_sentences_subject_makes_no_suite_or_tag(subject):
    record = parse(f"{subject} tp 8, fp 10, fn 12").request
    assert (record.suite, record.tag) == ("default", None)


def test_two_destinations_are_refused_and_a_weekday_may_be_one():
    with pytest.raises(Refusal, match="twice"):
        parse("save tp=8 fp=10 fn=12 in intent as v2")
    record = parse("save tp=8 fp=10 fn=12 as monday").request
    assert (record.suite, record.date) == ("monday", None)


def test_a_word_problems_period_is_named_as_unused():
    record = offered("Last month a system showed 18 results, 8 of them relevant")
    assert (record.input, record.unused) == (Counts(8, 10), ("last", "month"))


def test_a_gate_takes_no_loose_words():
    with pytest.raises(Refusal):
        parse("gate s tp=8 fp=10 fn=12 yesterday")
