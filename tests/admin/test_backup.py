import gzip
from pathlib import Path

import pytest

from tests.support.runs import usual_nights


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
