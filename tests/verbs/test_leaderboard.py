import csv
import io
from pathlib import Path

import pytest


@pytest.fixture
def sweep(evalbot):
    """The oldest variant is the best, and each later one finds one less."""
    evalbot("s tp=10 fp=90 fn=90 params=index:v2")
    for number in range(55):
        counts = f"tp={90 - number} fp={10 + number} fn={10 + number}"
        evalbot(f"s {counts} tag=v{number} params=index:v2,model:llama3:8b-instruct,top_k:{number}")


def test_every_variant_is_ranked_paged_and_exported(evalbot, sweep):
    first, second = evalbot("leaderboard s"), evalbot("leaderboard s page=2")
    tags = [f"v{number}" for number in range(55)]
    assert [row["tag"] for row in first["rows"] + second["rows"]] == [*tags, None]
    assert (second["rows"][0]["rank"], second["total"], second["pages"]) == (51, 56, 2)
    assert first["varying"] == ["model", "top_k"]
    assert "v0 leads" in evalbot.run("leaderboard s page=2")
    assert "last is page 2" in evalbot.refusal("leaderboard s page=3")

    rows = list(csv.DictReader(io.StringIO(evalbot.run("leaderboard s format=csv"))))
    assert [row["params.top_k"] for row in rows] == [*map(str, range(55)), ""]
    assert "params.index" not in rows[0]
    assert "| 55 | v54 |" in evalbot.run("leaderboard s format=markdown")


def test_in_slack_it_is_one_table_that_fits_a_phone(slack, sweep):
    card = slack.command("leaderboard s").message()
    [table] = [
        each["elements"][0]["text"]
        for block in card.blocks("rich_text")
        for each in block["elements"]
        if each["type"] == "rich_text_preformatted"
    ]
    assert max(map(len, table.splitlines())) <= 39
    assert "10. v9" in table
    assert "llama3:8b-instruct, 9" in table
    assert "Next page" in card.buttons


def test_a_variant_that_names_no_slices_is_ranked_on_the_slices_cases(evalbot):
    Path("a.csv").write_text("id,category,faithfulness\na,x,0.25\nb,x,0.25\nc,y,1\n")
    Path("b.csv").write_text("id,faithfulness\na,0.5\nb,1\nc,0\n")
    evalbot("s cases=a.csv")
    evalbot("s cases=b.csv tag=new")
    ranked = evalbot("leaderboard s slice=x")["rows"]
    assert [row["measures"]["faithfulness"] for row in ranked] == [0.75, 0.25]


def test_a_sweep_with_no_tags_is_told_so_and_a_nightly_change_is_not(evalbot):
    for size in range(3):
        evalbot(f"sweep 8 10 12 params=size:{size}")
        evalbot(f"nightly 8 10 12 params=size:{size} date=2026-03-0{size + 1}")
    [said] = evalbot("leaderboard sweep")["left_out"]
    assert said.startswith("2 evaluations with other params just before #5")
    assert evalbot("leaderboard nightly")["left_out"] == []


def test_the_level_before_a_drop_is_not_passed_off_as_the_current_one(evalbot):
    for counts in ["800 200 200"] * 8 + ["600 400 400"]:
        evalbot(f"s {counts}")
    assert "current #8 leads" in evalbot.run("leaderboard s")


@pytest.mark.parametrize(
    ("kind", "header", "right", "wrong", "evaded"),
    [
        ("cases", "id,accuracy", "1", "0", None),
        ("cases", "id,accuracy", "1", "0", "timeout"),
        ("predictions", "id,y_true,y_pred", "1,1", "1,0", None),
        ("predictions", "id,y_true,y_pred", "1,1", "1,0", "0,0"),
    ],
)
def test_no_variant_wins_by_evading_hard_cases(evalbot, kind, header, right, wrong, evaded):
    """Five are hard for all. The evader drops or relabels those, and fails two easy ones."""
    negative = "0,0" if kind == "predictions" else right
    for tag, hard, failed in (("", wrong, 4), ("tag=good", wrong, 0), ("tag=evader", evaded, 2)):
        cells = [hard] * 5 + [wrong] * failed + [right] * (45 - failed) + [negative] * 50
        rows = [f"c{n},{cell}" for n, cell in enumerate(cells) if cell]
        Path("t.csv").write_text("\n".join([header, *rows]))
        evalbot(f"s {kind}=t.csv {tag}")
    assert [each["id"] for each in evalbot("leaderboard s measures=accuracy")["rows"]] == [2, 3, 1]


def test_a_variant_that_lacks_many_cases_is_named_but_not_one_from_before_they_came(evalbot):
    for tag, size in (("", 20), ("tag=old", 20), ("traffic=no", 30), ("tag=crashed", 3)):
        Path("t.csv").write_text("id,accuracy\n" + "".join(f"c{n},1\n" for n in range(size)))
        evalbot(f"s cases=t.csv {tag}")
    card = evalbot.run("leaderboard s")
    assert ("#4, which lacks 27 cases of #3" in card, "the 20 cases" in card) == (True, True)
