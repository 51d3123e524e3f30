import json
from pathlib import Path

import pytest

from bot.commands.inputs import Lists
from bot.commands.parse import parse
from bot.errors import Question, Refusal, TooLarge
from bot.metrics.counts import Counts

SAMPLES = Path(__file__).with_name("typed-input.jsonl")


def test_every_sample_of_typed_input_gets_its_outcome(slack, evalbot):
    slack.command("language en")
    for line in SAMPLES.read_text(encoding="utf-8").splitlines():
        sample = json.loads(line)
        card = slack.command(sample["text"]).message()
        if sample["outcome"] == "evaluation":
            assert f"TP {sample['counts']['tp']:,}" in card.text, sample
            assert "Share" in card.buttons, sample
        else:
            assert "Share" not in card.buttons, sample
            assert bool(card.buttons) == (sample["outcome"] == "question"), sample
        if sample.get("door") != "slack":
            answer = evalbot([sample["text"]], status=0 if "counts" in sample else 2)
            assert (answer["kind"], answer.get("counts")) == (
                sample["outcome"],
                sample.get("counts"),
            )


@pytest.mark.parametrize(
    "text",
    [
        "TP 8 FP 10 FN 12",
        "tp8 fp10 fn12",
        "8tp 10fp 12fn",
        "8 true positives, 10 false positives and 12 false negatives",
        "truePositives: 8 falsePositives: 10 falseNegatives: 12",
        "True-Positives=8 False-Positives=10 False-Negatives=12",
        "True Positives (TP): 8\nFalse Positives (FP): 10\nFalse Negatives (FN): 12",
        "- tp: 8\n- fp: 10\n- fn: 12",
        "TP - 8, FP - 10, FN - 12",
        "*TP:* 8 *FP:* 10 *FN:* 12",
        "*tp=8 fp=10 fn=12*",
        "tp=8/fp=10/fn=12",
        "tp=8&fp=10&fn=12",
        "tp=8 fp 10 fn 12",
        "--tp=8 --fp=10 --fn=12",
        "dict(tp=8, fp=10, fn=12)",
        "Counter({'fn': 12, 'fp': 10, 'tp': 8})",
        '{"tp": "8", "fp": "10", "fn": "12", "tn": null}',
        '```json\n{\n  "tp": 8,\n  "fp": 10,\n  "fn": 12\n}\n```',
        "{“tp”: 8, “fp”: 10, “fn”: 12}",
        "tp=tensor(8) fp=tensor(10.) fn=np.float64(12.0)",
        "tp=8.0e+00 fp=1e1 fn=12",
        "| TP | FP | FN |\n|---|---|---|\n| 8 | 10 | 12 |",
        "tp,fp,fn\r\n8,10,12",
        "tp/fp/fn = 8/10/12",
        "8,10,12",
        "   tp  fp  fn\n0   8  10  12",
        "tp     8\nfp    10\nfn    12\ndtype: int64",
        "(8, 10, 12)",
        "８ １０ １２",
        "tp 8 retrieved 18 relevant 20",
        'tp 8 fp 10 note="fn 3" fn 12',
        "Salah Negatif: 12, Benar Positif: 8, Salah Positif: 10",
    ],
)
@pytest.mark.parametrize("suite", ["", "search "])
def test_ways_to_write_counts(suite, text):
    request = parse(suite + text).request
    assert (request.suite, request.input) == (suite.strip() or "default", Counts(8, 10, 12))


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("100,200,300", Counts(100, 200, 300)),
        ("1,200 300 50", Counts(1200, 300, 50)),
        ("tp,fp,fn = 100,200,300", Counts(100, 200, 300)),
        ("tp=1,200,fp=3,000,fn=5", Counts(1200, 3000, 5)),
        ("tp=1.200 fp=8.000 fn=1_000", Counts(1200, 8000, 1000)),
        ("sklearn [[700,100],[120,800]]", Counts(800, 100, 120, 700)),
        ("tp=1000000000000000 fp=0", Counts(10**15, 0)),
    ],
)
def test_commas_and_dots_in_numbers(text, counts):
    assert parse(text).request.input == counts


@pytest.mark.parametrize(
    "text",
    [
        "retrieved: d1, d2\nrelevant: d1",
        "Retrieved = d1 d2 Ground truth = d1",
        "retrieved=d1,d2,relevant=d1",
        "retrieved:d1,d2 relevant:d1",
        "retrieved=`d1`, `d2` relevant=`d1`",
        "retrieved=d1\td2 relevant=d1",
        "retrieved=d1 | d2 relevant=d1",
        "retrieved=d1|d2 relevant=[b'd1']",
        "retrieved=d1 > d2 relevant=d1",
        "retrieved (2): d1, d2\nrelevant (1): d1",
        "retrieved:\n1 d1\n2 d2\nrelevant:\nd1",
        "Retrieved\tRelevant\nd1\td1\nd2\t",
        "retrieved＝d1，d2 relevant＝d1",
        "--retrieved d1,d2 --relevant d1",
        "retrieved [d1, d2] relevant [d1]",
        "retrieved=('d1', 'd2') relevant=('d1',)",
        "retrieved=[‘d1’, ‘d2’] relevant=[‘d1’]",
        "retrieved=[np.str_('d1'), np.str_('d2')] relevant=set(['d1'])",
        "retrieved=['d1'\n 'd2'] relevant=Index(['d1'], dtype='object')",
        "retrieved=[['d1', 'd2']] relevant=[['d1']]",
        'retrieved=[["d1", 0.9], ["d2", 0.1]] relevant={"d1":1}',
        'retrieved={"d1": 0.9, "d2": 0.1} relevant={d1: 1}',
        'retrieved=[{"id": "d1", "score": 2}, {"id": "d2", "score": 1}] relevant=d1',
        "retrieved:\nd1 0.9\nd2 0.7\nrelevant:\n• d1",
        "retrieved:\n0    d1\n1    d2\nName: id, dtype: object\nrelevant:\n1) d1",
        '{\n "retrieved": [\n  "d1",\n  "d2"\n ],\n "relevant": ["d1"]\n} note=x',
    ],
)
def test_ways_to_write_lists(text):
    assert parse(text).request.input == Lists(("d1", "d2"), (("d1", 1),))


@pytest.mark.parametrize(
    ("typed", "ids"),
    [
        ("tag:1,tag:2,k:3", ("tag:1", "tag:2", "k:3")),
        ("a=1,b=2", ("a=1", "b=2")),
        ("report (1).pdf, o'neil", ("report (1).pdf", "o'neil")),
        ("*a*,_b_,ＡＢ", ("*a*", "_b_", "ＡＢ")),
        ('{"k": 2, "note": 1}', ("k", "note")),
        ('"a, b", "tp=3"', ("a, b", "tp=3")),
        ('["caf\\u00e9", "a\\/b"]', ("café", "a/b")),
    ],
)
def test_ids_stay_as_they_are(typed, ids):
    assert parse(f"retrieved={typed} relevant=zz").request.input.retrieved == ids


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("histroy search", "history search"),
        ("trnd search 30d", "trend search 30d"),
        ("confusion matrix: [[7 1] [2 8]]", "suite=default tp=8 fp=1 fn=2 tn=7"),
        ("retrieved=[1,0,1,1] relevant=[1,1,0,0]", "suite=default tp=1 fp=2 fn=1 tn=0"),
        ("trend by=wek", "trend by=week"),
        ("retreived=a relevant=a", "retrieved=a relevant=a"),
        ("retrieved: a relevent: a", "retrieved: a relevant: a"),
        ("tp 8 fo 10 fn 12", "tp 8 fp 10 fn 12"),
        ("8 10 12 measures=f1,recal", "8 10 12 measures=f1,recall"),
        ("8 10 12 noet=x", "8 10 12 note=x"),
        ('retrieved="a,b" relevant=a', 'suite=default retrieved=a,b relevant=["a"]'),
        ("retrieved=a:0.9,b:0.1 relevant=a", 'suite=default retrieved=a,b relevant=["a"]'),
        ('retrieved={"a": 0.1, "b": 0.9} relevant=a,b', "suite=default retrieved=b,a relevant=a,b"),
        ('share s 1 2 3 4 note="a b"', 'share suite=s tp=4 fp=2 fn=3 tn=1 note="a b"'),
        ("gate s 1 2 3 4 min=f1:0.5", "gate min=f1:0.5 suite=s tp=1 fp=2 fn=3 tn=4"),
    ],
)
def test_doubts_are_asked_about(text, choice):
    with pytest.raises(Question) as asked:
        parse(text)
    assert choice in [each.command for each in asked.value.choices]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("tp=8 fp=10 fn=12 banana=3", "banana"),
        ("tp=8 fp=10 fn=12 banana2", "banana2"),
        ("tp=1 200 fp=10", "tp has 2 numbers"),
        ("tp=0,8 fp=10", "tp has 2 numbers"),
        ("tp=1.2k fp=10", "1.2k"),
        ("tp=8+1 fp=10", "+"),
        ("tp=−8 fp=10", "negative"),
        ("tp=8", "fp"),
        ("tp=1,200 fp=1,5 fn=12", "fp has 2 numbers"),
        ("retrieved: a, b\nnot relevant: b", "not relevant"),
        ("retrieved: a\nrelevant: a\nskipped: b", "skipped:"),
        ("retrieved=range(10) relevant=3", "range(10)"),
        ("retrieved=a relevant=None", "[]"),
        ("1 2 3 tag=none", "no tag"),
        ("hits=8 retrieved=5 relevant=20", "retrieved=5"),
        ("1 2 3 4 5 6 7 8 9", "9 numbers"),
        ('8 10 12 note="open', "never closed"),
        ("8 10 12 k=3", "k="),
        ("8 10 12 measures=AP", "AP"),
        ("8 10 12 link=javascript:alert(1)", "link"),
        ("retrieved=[a, b relevant=a", "never closed"),
        ("retrieved= relevant=a", "[]"),
        ("retrieved=[[a, b], [c, d]] relevant=a", "several queries"),
        ("retrieved=a k=3 b relevant=a", "“b”"),
        ("tp=__import__('os').getpid() fp=1", "import"),
        ("run=/etc/passwd", "terminal"),
        ("share token search", "can't be shared"),
        ("show 99999999999", "99999999999"),
        ("tp=8\0", "NUL"),
    ],
)
def test_a_refusal_names_what_is_wrong(text, named):
    with pytest.raises(Refusal) as refused:
        parse(text)
    assert named in str(refused.value)


@pytest.mark.parametrize(
    "text",
    ["a" * 40_001, "tp=1000000000000001 fp=1", f"retrieved={'[' * 11}a{']' * 11} relevant=a"],
)
def test_limits(text):
    with pytest.raises(TooLarge):
        parse(text)


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("note=new ranker", "new ranker"),
        ("note=it's lr=0.1, see tag: x", "it's lr=0.1, see tag: x"),
        ('note="say \\"hi\\" C:\\new"', 'say "hi" C:\\new'),
        ("note==1+1", "=1+1"),
        ('--note "a b"', "a b"),
    ],
)
def test_notes(typed, note):
    assert parse(f"tp=8 fp=10 {typed} fn=12").request.note == note
