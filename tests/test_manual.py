"""The manual says what the product does."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib
import pandas as pd
import pytest
from evalbot_client import Client

from tests.support.processes import ROOT, environment

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("[cde]*/*.md"))]


def undated(card):
    return re.sub(r"\b\d\d? [A-Z][a-z]{2}\b", "DAY", card).strip()


def plotted(page, **names):
    """The values that the page's lines for a notebook draw."""
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    [lines] = [each for each in blocks if ".plot" in each]
    matplotlib.use("agg")
    from matplotlib import pyplot

    exec(lines, names)
    axes = pyplot.gca()
    pyplot.close("all")
    bars = [bar.get_height() for bar in axes.patches]
    return bars + [value for line in axes.lines for value in line.get_ydata()]


def test_the_tutorial_quotes_each_answer_whole(evalbot, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "examples"))
    page = (ROOT / "docs/tutorial.md").read_text()
    steps = re.findall(r"^\$ evalbot (.*)\n((?:(?!```).*\n)+)", page, re.MULTILINE)
    assert len(steps) == page.count("\n$ ") > 10
    for words, shown in steps:
        assert undated(evalbot.run(words)) == undated(shown)
        assert evalbot.status == (1 if words.startswith("gate") else 0)

    [words] = re.findall(r"`evalbot (.*) > rows.csv`", page)
    Path("rows.csv").write_text(evalbot.run(words))
    nights = [pd.read_csv(f"rag/{model}.csv").sort_values("id") for model in ("large", "small")]
    assert plotted("docs/tutorial.md") == pd.concat(nights)["faithfulness"].tolist()


def test_the_clients_lines_for_a_notebook_plot_one_slice(slack, evalbot, monkeypatch):
    Path("t.csv").write_text("id,category,nDCG@10\na,heat,0.25\nb,heat,0.75\nc,cold,1\n")
    for day in (1, 2):
        evalbot(f"answers cases=t.csv date=2020-01-0{day}")
    monkeypatch.setenv("EVALBOT_TOKEN", evalbot("token answers")["token"])
    monkeypatch.setenv("EVALBOT_URL", f"http://127.0.0.1:{slack.ports[0]}")
    assert plotted("client/README.md", client=Client()) == [0.5, 0.5]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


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
