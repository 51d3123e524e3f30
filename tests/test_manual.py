"""The manual says what the product does."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from bot.files.columns import NAMES
from tests.support.processes import ROOT, environment

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("[cde]*/*.md"))]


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


def test_the_example_of_a_new_verb_works_as_its_page_says(tmp_path):
    for package in ("bot", "models", "migrations"):
        shutil.copytree(ROOT / package, tmp_path / package)
    page = (ROOT / "docs/contributing.md").read_text().partition("## A verb")[2]
    declaration, module = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    requests = tmp_path / "bot/commands/requests.py"
    requests.write_text(requests.read_text().replace("REQUESTS = ", f"{declaration}\nREQUESTS = "))
    (tmp_path / "bot/verbs/size.py").write_text(module)
    program = """
from fastapi.testclient import TestClient
from bot.api.app import api
from bot.commands.parse import parse
from bot.jobs.child import Children
from bot.jobs.scheduler import Scheduler
from bot.service import Service
from bot.settings import load_settings
from bot.values.people import TERMINAL
service = Service(load_settings())
service.answer(parse("s 8 10 12").request, TERMINAL)
secret = service.answer(parse("token s").request, TERMINAL).secret
web = api(service, Scheduler(Children(service.settings)), lambda _: False)
client = TestClient(web, headers={"Authorization": f"Bearer {secret}"})
print(client.get("/api/v1/size?text=yes").text)
assert "SizeJson" in client.get("/openapi.json").text
"""
    env = environment(PYTHONPATH=tmp_path, EVALBOT_DATABASE_URL="sqlite:///size.db")
    printed = subprocess.check_output([sys.executable, "-c", program], env=env)
    assert json.loads(printed) == {"kind": "size", "total": 1, "text": "Evaluations in s: 1"}
