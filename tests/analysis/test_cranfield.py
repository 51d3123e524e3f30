"""From the alarm to the cause, on public data. Expected values are pytrec_eval's."""

import csv
from pathlib import Path

import pytest

from tests.support.alerts import posted


@pytest.fixture
def at(data):
    return data / "cranfield"


@pytest.fixture
def search(evalbot, at):
    evalbot(f"describe search queries={at}/queries.csv documents={at}/documents.csv")
    evalbot(f"search run={at}/base.run.gz judgments={at}/qrels.txt k=10")


@pytest.mark.usefixtures("search")
def test_the_alert_names_the_slice_the_queries_and_the_titles(slack, evalbot, at):
    slack.command("watch search")
    for day in range(1, 8):
        evalbot(f"search run={at}/base.run.gz date=2026-01-0{day}")
    evalbot(f"search run={at}/broken-heat.run.gz 'note=add category filter' commit=4be81c0")
    [alert] = posted(slack)
    for expected in (
        "recall fell from 39.3% to 36.0%",
        "Almost all of it is in heat queries (30 of 225): recall 36.2% → 11.9%. The others held.",
        "papers on internal /slip flow/ heat transfer studies .\n   100.0% → 0.0%",
        "lost “on heat transfer in slip flow .” and 2 more",
    ):
        assert expected in alert.text
    card = alert.click("Inspect").message()
    assert "Lost: " in card.text
    assert "unjudged" in card.click("Not relevant").text


@pytest.mark.usefixtures("search")
def test_every_verb_keeps_to_a_slice(evalbot, at):
    broken = evalbot(f"search run={at}/broken-heat.run.gz")
    recalls = pytest.approx([0.3619, 0.1190], abs=1e-4)
    assert (broken["slices"]["heat"]["size"], broken["drift"]["slice"]) == (30, "heat")
    assert [evalbot(f"show {n} slice=Heat")["measures"]["recall"] for n in (1, 2)] == recalls
    assert [
        each["measures"]["recall"] for each in evalbot("trend search slice=heat")["points"]
    ] == recalls
    recall = evalbot("compare search slice=heat")["measures"]["recall"]
    assert [recall["before"], recall["after"]] == recalls
    assert evalbot("why search slice=heat")["usual"] == pytest.approx(0.3619, abs=1e-4)
    listed = evalbot("queries 2 slice=heat sort=change measures=recall")
    assert (listed["total"], listed["queries"][0]["change"]) == (30, -1)
    assert {each["query"] for each in evalbot("judge search slice=heat")["documents"]} <= {
        each["query"] for each in listed["queries"]
    }
    assert evalbot("gate 2 min=recall:0.3")["passed"]
    assert not evalbot("gate 2 min=recall:0.3 slice=heat", status=1)["passed"]
    assert "There are " in evalbot.refusal("show 1 slice=hot")


@pytest.mark.usefixtures("search")
def test_a_slice_fails_a_gate_that_the_mean_would_pass(evalbot, at):
    failed = evalbot(f"gate search run={at}/broken-heat.run.gz tag=pr-1 max_drop=0.05", status=1)
    assert [each["name"] for each in failed["checks"] if not each["passed"]] == ["slice"]
    assert evalbot("gate 2 max_drop=0.3")["passed"]


def test_the_word_is_named_only_where_the_loss_is_not_spread(evalbot, at):
    with (at / "queries.csv").open() as file:
        Path("topics.tsv").write_text(
            "".join(f"{row['query_id']}\t{row['text']}\n" for row in csv.DictReader(file))
        )
    evalbot(f"s run={at}/base.run.gz judgments={at}/qrels.txt queries=topics.tsv k=10")
    words = []
    for number, name in enumerate(("broken-heat", "no-stemming", "titles-only", "lost-a-tenth"), 2):
        evalbot(f"s run={at}/{name}.run.gz tag={name}")
        words.append(evalbot(f"compare 1 {number}")["word"])
    assert ((words[0]["word"], words[0]["size"]), words[1:]) == (("heat", 17), [None] * 3)
    assert "Queries that mention ‘heat’" in evalbot.run("compare 1 2")


@pytest.mark.usefixtures("search")
def test_inspect_finds_a_query_by_its_words(evalbot, at):
    evalbot(f"search run={at}/broken-heat.run.gz")
    found = evalbot("inspect search internal slip flow")
    assert (found["query"], len(found["lost"]), len(found["after"])) == ("q9", 3, 10)
    assert (found["before"][1]["title"], found["before"][1]["grade"]) == (
        "on heat transfer in slip flow .",
        3,
    )
    assert [each["measures"]["recall"] for each in found["points"]] == [1, 0]
    assert evalbot("inspect search heat transfer", status=2)["kind"] == "question"


@pytest.mark.usefixtures("search")
def test_the_leaderboard_leaves_builds_out_and_corrects_its_tests(evalbot, at):
    for tag, name in {
        "boost": "title-boost",
        "titles": "titles-only",
        "=same": "base",
    }.items():
        evalbot(f"search run={at}/{name}.run.gz 'tag=\"{tag}\"'")
    evalbot(f"gate search run={at}/title-boost.run.gz tag=a-branch")
    rows = evalbot("leaderboard search")["rows"]
    assert [(each["tag"], each["verdict"]) for each in rows] == [
        ("boost", "better"),
        (None, "reference"),
        ("=same", "same"),
        ("titles", "worse"),
    ]
    assert [each["measures"]["nDCG@10"] for each in rows[:2]] == pytest.approx(
        [0.3743, 0.3597], abs=1e-4
    )
    assert rows[0]["p"] == pytest.approx(3 * evalbot("compare 1 2")["measures"]["nDCG@10"]["p"])
    assert "3,'=same," in evalbot.run("leaderboard search format=csv")
    assert "Compared with #1: nDCG@10 up from 0.360" in evalbot.run("show 2")


@pytest.mark.usefixtures("search")
def test_chunks_are_offered_scored_and_remembered(evalbot, at):
    assert "chunks=#" in evalbot(f"search run={at}/chunks.run.gz k=5 save=no")["warnings"][0]
    evalbot("configure search chunks=# k=5")
    assert evalbot(f"search run={at}/chunks.run.gz")["measures"]["recall"] == pytest.approx(
        0.2513, abs=1e-4
    )
