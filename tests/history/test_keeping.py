import gzip
from pathlib import Path

import pytest

from tests.support.runs import files, judgments, run, usual_nights


def use(monkeypatch, url):
    monkeypatch.setenv("EVALBOT_DATABASE_URL", url)


def rows_of(path):
    return gzip.decompress(Path(path).read_bytes()).splitlines()[:-1]


def test_a_backup_moves_everything_to_postgres_and_back(evalbot, postgres, monkeypatch):
    usual_nights(evalbot)
    for words in (
        "s 1 2 3 note='né\n✓'",
        "token s",
        "baseline 2",
        "delete 3",
        "gone 1 1 1",
        "purge suite gone --yes",
    ):
        evalbot(words)
    before = [evalbot(words) for words in ("history s", "why s", "compare 1 2")]
    evalbot("backup first.gz")
    for url, source, copy in (
        (postgres.new_database(), "first.gz", "second.gz"),
        ("sqlite:///new.db", "second.gz", "third.gz"),
    ):
        use(monkeypatch, url)
        evalbot(f"load {source}")
        evalbot(f"backup {copy}")
        assert sorted(rows_of(copy)) == sorted(rows_of("first.gz"))
        assert [evalbot(words) for words in ("history s", "why s", "compare 1 2")] == before
        assert evalbot("s 1 1 1")["id"] == 11  # 10 was purged, and is not given again
        assert "empty database" in evalbot.refusal(f"load {source}")


@pytest.mark.parametrize("damage", ["cut", "row", "newer"])
def test_a_bad_backup_loads_nothing(evalbot, monkeypatch, damage):
    usual_nights(evalbot, 2)
    evalbot("backup b.gz")
    whole = Path("b.gz").read_bytes()
    lines = gzip.decompress(whole).splitlines(keepends=True)
    damaged = {
        "cut": whole[:-40],
        "row": gzip.compress(b"".join(lines[:-2] + lines[-1:])),
        "newer": gzip.compress(b"".join(lines).replace(b'"version": 1', b'"version": 99', 1)),
    }
    Path("b.gz").write_bytes(damaged[damage])
    use(monkeypatch, "sqlite:///new.db")
    assert ("newer" if damage == "newer" else "damaged") in evalbot.refusal("load b.gz")
    assert evalbot("suites")["total"] == 0


def test_a_backup_overwrites_only_a_backup(evalbot):
    evalbot("s 1 1 1")
    assert "left alone" in evalbot.refusal("backup evalbot.db")
    assert evalbot("backup b.gz") == evalbot("backup b.gz")


def test_old_history_loads_once(evalbot, database):
    rows = [f"2026-01-{day:02};80;20;20;" for day in range(1, 9)] + ["2026-01-09;60;20;40;'=x"] * 2
    Path("old.csv").write_text(
        "\r\n".join(["\ufeffOur numbers", "Date;TP;FP;FN;Note", *rows[::-1], ";;;;"])
    )
    assert evalbot("load old.csv --suite s")["added"] == 10
    assert evalbot("load old.csv --suite s")["added"] == 0
    found = evalbot("why s")
    assert (found["state"], found["onset_note"]) == ("dropped", "=x")


def test_an_export_loads_elsewhere_and_adds_nothing_here(evalbot, monkeypatch):
    evalbot("s retrieved=a,b relevant=b,c k=5 tag=t note=-x")
    Path("s.csv").write_text(evalbot.run("export s"))
    assert evalbot("load s.csv")["added"] == 0
    before = evalbot("show 1")
    use(monkeypatch, "sqlite:///new.db")
    evalbot("load s.csv")
    kept = ("suite", "at", "note", "tag", "k", "counts", "measures")
    assert [evalbot("show 1")[key] for key in kept] == [before[key] for key in kept]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("03/04/2026,1,1,1,", "year-month-day"),
        ("2026-01-02,x,1,1,", "“x”"),
        ("2026-01-02,1,1,1,0.9", "not those of its counts"),
    ],
)
def test_a_bad_row_loads_nothing(evalbot, row, said):
    Path("old.csv").write_text(f"date,tp,fp,fn,recall\n2026-01-01,1,1,1,0.5\n{row}\n")
    message = evalbot.refusal("load old.csv")
    assert ("line 3" in message, said in message, evalbot("suites")["total"]) == (True, True, 0)


def test_purge_erases_only_with_yes_and_only_what_was_named(evalbot, database):
    for suite in ("s", "other"):
        evalbot(f"{suite} {files(run=run(), judgments=judgments())}")
    evalbot("other retrieved=secret relevant=a")
    evalbot("delete 3")
    assert "would erase s and its 1 evaluation" in evalbot.refusal("purge suite s")
    evalbot("purge suite s --yes")
    assert evalbot("purge deleted --yes")["evaluations"] == 1
    assert "no evaluation #3" in evalbot.refusal("restore 3")
    assert evalbot("queries 2 measures=P@1")["total"] == 10
    assert evalbot("backup b.gz")["rows"]["blobs"] == 3


def test_purged_rankings_keep_their_scores_and_say_what_is_gone(evalbot, database):
    for hurt, date in ((0, "2020-01-01"), (1, "2020-01-02")):
        evalbot(f"s {files(run=run(hurt), judgments=judgments())} date={date}")
    assert evalbot("purge rankings s --older-than 1y --yes")["evaluations"] == 1
    assert evalbot("compare 1 2")["losers"][0]["lost"] == ["r1", "r2"]
    assert "were purged" in evalbot.refusal("compare 1 2 measures=P@3")
    evalbot(f"s run=run.json {files(judgments=judgments(['new']))}")
    assert evalbot("why s")["judgments_changed_at"] == [3]


def test_one_date_that_has_one_reading_settles_its_column(evalbot):
    Path("old.csv").write_text("date,tp,fp\n02/01/2026,1 200,1\n13/01/2026,1,1\n14 Jan 2026,1,1\n")
    evalbot("load old.csv")
    days = [each["at"][:10] for each in evalbot("history")["evaluations"]]
    assert days == ["2026-01-14", "2026-01-13", "2026-01-02"]
