"""The manual says what the product does."""

import re
import shutil

import pytest

from bot.files.columns import NAMES
from tests.support.processes import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("[cde]*/*.md"))]


def test_every_command_of_the_tutorial_prints_what_it_shows(evalbot, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "examples"))
    page = (ROOT / "docs/tutorial.md").read_text()
    steps = re.findall(r"^\$ evalbot (.*)\n((?:(?!\$ |```).*\n)+)", page, re.MULTILINE)
    assert len(steps) == page.count("\n$ ") > 10
    for words, shown in steps:
        printed = evalbot.run(words)
        assert evalbot.status == (1 if words.startswith("gate") else 0), printed
        for line in shown.splitlines():
            assert line.removesuffix("…") in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_every_name_of_a_column_is_listed():
    rows = re.findall(r"^\| `(\w+)` \|.*\| (.*) \|$", (ROOT / "docs/files.md").read_text(), re.M)
    assert {role: names.split(", ") for role, names in rows} == {
        role: list(names) for role, names in NAMES.items()
    }
