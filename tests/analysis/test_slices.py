import json
import random
from pathlib import Path

import pytest
from sklearn import metrics

from tests.support.alerts import posted
from tests.support.processes import ROOT
from tests.support.runs import files

QUERIES = [f"q{number}" for number in range(40)]


def night(evalbot, hurt=False, more=""):
    """The first 8 queries are about heat. When they lose a hit, 8 others gain one."""
    hits = [1 if hurt and n < 8 else 3 if hurt and n >= 32 else 2 for n in range(40)]
    rows = [
        {
            "query": q,
            "category": "heat" if n < 8 else f"other{n % 2}",
            "retrieved": [*"abcd"[: hits[n]], *"wxyz"[hits[n] :]],
            "relevant": [*"abcd"],
        }
        for n, q in enumerate(QUERIES)
    ]
    return evalbot(f"s {files(run=rows)} measures=recall {more}")


def test_a_slice_that_falls_while_the_mean_holds_alerts_and_recovers(database, slack, evalbot):
    slack.command("watch s new=yes")
    slack.command("watch s slice=other0", channel="COTHER")
    states = [night(evalbot, hurt)["drift"] for hurt in (0, 0, 1, 1, 0, 0)]
    assert [each["slice"] for each in states] == [None, None, "heat", "heat", "heat", None]
    alert, *thread = posted(slack)
    assert "in heat queries, recall fell from 50.0% to 25.0%" in alert.text
    assert "Recovered" in thread[-1].text
    assert posted(slack, "COTHER") == []


def test_a_slices_drop_can_be_accepted_or_deleted(evalbot):
    for hurt in (0, 1, 1):
        night(evalbot, hurt)
    assert not evalbot("gate s", status=1)["passed"]
    evalbot("delete 2")
    assert evalbot("why s")["onset"] == 3
    evalbot("baseline 3")
    assert night(evalbot, hurt=True)["drift"]["state"] != "dropped"


def test_a_watchs_floor_holds_for_its_slice(slack, evalbot):
    night(evalbot, hurt=True)
    slack.command("watch s slice=heat min=recall:0.4")
    night(evalbot, hurt=True)
    assert "recall in heat is 25.0%, under its floor" in posted(slack)[0].text


def classified(evalbot, wrong):
    actual = [name for name in ("refund", "billing", "login") for _ in range(100)]
    rows = [
        {"id": n, "y_true": name, "y_pred": "billing" if n < wrong else name}
        for n, name in enumerate(actual)
    ]
    return evalbot(f"c {files(predictions=rows)}")


def test_a_classifiers_classes_are_its_slices(evalbot):
    assert classified(evalbot, 6)["slices"]["refund"] == {
        "size": 100,
        "measures": {"precision": 1, "recall": 0.94, "f1": pytest.approx(188 / 194)},
    }
    classified(evalbot, 20)
    card = evalbot.run("compare c --details")
    assert "refund's recall fell from 94.0% to 80.0%, mostly to billing" in card
    assert evalbot("compare c")["slices"][0]["p"] == pytest.approx(3 * 2 / 2**14)
    assert evalbot("compare c slice=refund")["measures"]["recall"]["change"] == pytest.approx(-0.14)
    for command in ("show 2", "compare c", "why c"):
        assert "True ↓ Predicted →" in evalbot.run(f"{command} --details")
    assert classified(evalbot, 45)["drift"]["slice"] == "refund"


def timed(evalbot, latency, more="", status=0):
    rows = [
        {
            "query": q,
            "retrieved": ["a"],
            "relevant": ["a"],
            "latency_ms": latency + n % 3 * latency / 100,
            "faithfulness": None if n == 0 else 0.5,
        }
        for n, q in enumerate(QUERIES)
    ]
    return evalbot(f"{more or 's'} {files(run=rows)}", status)


def test_a_teams_own_scores_are_kept_and_decide_only_if_chosen(evalbot):
    first = timed(evalbot, 100, "s scores=latency_ms,faithfulness")["measures"]
    assert (first["latency_ms"], first["faithfulness"]) == (pytest.approx(100.975), 0.5)
    timed(evalbot, 900)
    found = evalbot("compare s")
    assert (found["verdict"], found["measures"]["latency_ms"]["p"] < 0.001) == ("unclear", True)
    assert found["measures"]["latency_ms"]["interval"][0] > 800
    assert evalbot("compare s measures=latency_ms")["verdict"] == "worse"
    assert evalbot("trend s measures=latency_ms")["points"][1]["measures"][
        "latency_ms"
    ] == pytest.approx(908.775)
    assert evalbot("gate s min=faithfulness:0.4")["passed"]
    assert "above its ceiling" in evalbot("gate s max=latency_ms:800", status=1)["reasons"][0]
    assert "not a measure" in evalbot.refusal("gate s max=banana:3")
    assert evalbot("--per-query show 1")["per_query"]["q0"]["faithfulness"] is None


def test_a_chosen_latency_drops_when_it_rises(slack, evalbot):
    timed(evalbot, 100, "s scores=latency_ms measures=latency_ms")
    slack.command("watch s")
    assert timed(evalbot, 900)["drift"]["state"] == "dropped"
    assert "latency_ms rose from 101 to 909" in posted(slack)[0].text


def test_text_beside_a_run_is_kept_backed_up_and_purged(database, evalbot, monkeypatch):
    Path("run.csv").write_text(
        "qid,query,doc_id,title,url,score\n1,red hat,a,<!channel> "
        "Cap,https://example.com/a,2.5\n1,red hat,b,Shoe,javascript:x,1.5\n"
    )
    evalbot(f"s run=run.csv {files(judgments={'1': ['z', 'b']})}")
    [offered] = evalbot("judge s")["documents"]
    assert (offered["text"], offered["title"], offered["link"]) == (
        "red hat",
        "<!channel> Cap",
        "https://example.com/a",
    )
    assert evalbot("inspect s query=1")["after"][1]["link"] is None
    assert evalbot("backup one.gz")["rows"]["document_texts"] == 2
    evalbot("purge suite s --yes")
    assert "document_texts" not in evalbot("backup two.gz")["rows"]


@pytest.mark.parametrize(
    "content",
    [
        '{"_id": "q0", "text": "red \\"hat", "metadata": {}}\n{"_id": "q1", "text": "b"}\n',
        'q0\tred "hat\nq1\tb\n',
        '{"q0": "red \\"hat", "q1": "b"}',
        'qid;Question;Kategori\nq0;"red ""hat";a|b\n',
    ],
)
def test_queries_come_in_any_table(evalbot, content):
    night(evalbot)
    Path("queries").write_text(content)
    evalbot("describe s queries=queries")
    assert evalbot("inspect s query=q0")["text"] == 'red "hat'


def test_a_bad_file_of_documents_keeps_nothing(evalbot):
    Path("queries").write_text("id,text\nq0,a b\n")
    Path("documents").write_text("doc_id,title\na,A\n,B\n")
    assert "line 3" in evalbot.refusal("describe s queries=queries documents=documents")
    assert evalbot("suites")["total"] == 0


def test_dropped_text_is_told_from_a_run(slack, evalbot):
    night(evalbot)
    slack.say(
        "s",
        channel="CMAIN",
        files=[("a.csv", b"query_id,text\nq0,red hat\n"), ("b.csv", b"doc_id,title\na,Cap\n")],
    )
    assert "1 query and 1 document" in slack.after(2, "CMAIN").text
    assert evalbot("inspect s red hat")["after"][0]["title"] == "Cap"


def test_the_curve_of_a_list_is_the_textbooks(evalbot):
    hits = (1, 2, 9, 11, 15, 20)  # Manning, Raghavan and Schütze, exercise 8.9
    evalbot(
        f"retrieved={','.join(f'd{n}' for n in range(1, 21))} "
        f"relevant={','.join(f'd{n}' for n in (*hits, 30, 31))}"
    )
    found = evalbot("curve 1 min=recall:0.3")
    assert found["interpolated"][2:4] == pytest.approx([1, 4 / 11])
    assert found["chosen"] == {"k": 11, "precision": pytest.approx(4 / 11), "recall": 0.5}
    assert "No cut-off reaches" in evalbot.run("curve 1 min=recall:0.9 --chart curve.png")


def test_a_threshold_and_roc_auc_agree_with_scikit_learn(evalbot):
    chance = random.Random(0)
    actual = [chance.randint(0, 1) for _ in range(200)]
    scores = [round((label + 2 * chance.random()) / 3, 2) for label in actual]
    found = evalbot(files(predictions={"y_true": actual, "score": scores}))
    assert found["measures"]["roc_auc"] == pytest.approx(metrics.roc_auc_score(actual, scores))
    points = zip(*metrics.precision_recall_curve(actual, scores), strict=False)
    recall, _, threshold = max((r, p, t) for p, r, t in points if p >= 0.9)
    chosen = evalbot("curve 1 min=precision:0.9")["chosen"]
    assert (chosen["threshold"], chosen["recall"]) == pytest.approx((threshold, recall))
    assert "this very data" in evalbot.run("curve 1 min=precision:0.9")


def test_a_pull_request_does_not_slice_the_suite_anew(evalbot):
    night(evalbot)
    Path("queries").write_text("id,category\nq0,other0\n")
    assert night(evalbot, more="tag=pr-1 queries=queries")["slices"]["heat"]["size"] == 8


def test_a_drop_starts_where_the_slice_fell_and_outlasts_its_name(evalbot):
    for day in range(1, 6):
        night(evalbot, more=f"date=2026-01-0{day}")
    assert night(evalbot, hurt=True)["drift"]["onset"] == 6
    Path("queries").write_text("id,category\n" + "".join(f"q{n},thermal\n" for n in range(8)))
    evalbot("describe s queries=queries")
    lists = {row["query"]: row["retrieved"] for row in json.loads(Path("run.json").read_text())}
    assert evalbot(f"s {files(run=lists)}")["drift"]["state"] == "dropped"


def test_what_cannot_be_checked_fails_a_gate(evalbot):
    rows = [
        {
            "query": q,
            "category": "vip" if n < 2 else "rest",
            "retrieved": ["a"],
            "relevant": ["a"],
            "cost": 1,
        }
        for n, q in enumerate(QUERIES)
    ]
    evalbot(f"s {files(run=rows)} scores=cost")
    rows[0] |= {"retrieved": ["x"], "cost": None}
    reasons = evalbot(f"gate s {files(run=rows)} tag=pr-1 max_drop=0.1 max=cost:5", status=1)[
        "reasons"
    ]
    assert "1 query had cost in #1 and now lack it" in reasons[0]


def test_a_drop_that_is_mending_is_explained_by_its_bad_run(evalbot):
    shop = ROOT / "examples/search"
    for name in ("bm25", "broken", "bm25"):
        evalbot(f"s run={shop}/{name}.run judgments={shop}/qrels.txt queries={shop}/queries.csv")
    assert evalbot("why s")["queries"][0]["change"] == -0.5
    assert "before=1 after=2" in evalbot.run("why s")


def test_a_latency_that_is_mending_is_explained_by_its_bad_run(evalbot):
    for latency in (100, 101, 100, 300, 100):
        timed(evalbot, latency, "s scores=latency_ms measures=latency_ms")
    assert "how it stood at #4" in evalbot.run("why s")


def test_of_two_latencies_that_rose_the_larger_comes_first(evalbot):
    for suite, worst in (("a-little", 200), ("much", 900)):
        for latency in (100, 101, 100, worst):
            timed(evalbot, latency, f"{suite} scores=latency_ms measures=latency_ms")
    card = evalbot.run("status")
    assert card.index("much:") < card.index("a-little:")


def test_a_class_that_clearly_got_better_is_not_called_worse(evalbot):
    classified(evalbot, 20)
    classified(evalbot, 6)
    assert [each["worse"] for each in evalbot("compare c")["slices"]] == [False, False, False]


def test_the_others_are_not_said_to_have_held_when_they_moved(evalbot):
    night(evalbot)
    night(evalbot, hurt=True)
    card = evalbot.run("compare s --details")
    assert "heat" in card
    assert "The others held" not in card  # 8 of the other 32 gained a quarter.
