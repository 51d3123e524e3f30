"""Erasing for good."""

from pathlib import Path

from tests.support.runs import files, judgments, run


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


def test_purge_deleted_erases_deleted_suites_too(database, evalbot):
    for words in ("gone 1 1 1", "kept 1 1 1", "delete gone confirm=yes"):
        evalbot(words)
    assert evalbot("suites")["deleted"] == ["gone"]
    assert "gone" in evalbot.refusal("purge deleted")
    assert evalbot("purge deleted kept --yes")["evaluations"] == 0
    assert evalbot("purge deleted --yes")["evaluations"] == 1
    assert (evalbot("suites")["deleted"], evalbot("suites")["total"]) == ([], 1)


def test_nothing_that_was_purged_stays_in_the_files_of_a_running_server(slack, evalbot):
    def is_on_disk():
        return any(b"confidential" in path.read_bytes() for path in Path().glob("evalbot.db*"))

    for words in ("s 1 1 1", "s 1 1 1 note=confidential", "note 2 again", "delete 2"):
        evalbot(words)
    assert is_on_disk()
    evalbot("purge deleted --yes")
    assert not is_on_disk()
