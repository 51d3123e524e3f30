import os
import pty
import re
import subprocess
import sys

import pytest
from rich.cells import cell_len

from bot.cards.text import aligned


def on_a_terminal(words, **environment):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "", "COLUMNS": "50"} | environment
    subprocess.run(
        [sys.executable, "-m", "bot", words], stdout=theirs, env=environment, check=False
    )
    os.close(theirs)
    with os.fdopen(ours, "rb", buffering=0) as screen:
        return screen.read(65_536).decode()


@pytest.fixture
def _fallen(evalbot):
    evalbot("s 9 1 1")
    evalbot("s 1 1 9 note='[red]検索の品質[/red] and a note that runs on well past the edge'")


@pytest.mark.usefixtures("_fallen")
def test_a_terminal_gets_colour_and_wrapping_and_markup_stays_text():
    text = on_a_terminal("show 2")
    assert "\x1b[1;31m🔴" in text
    plain = re.sub(r"\x1b\[[\d;]*m", "", text)
    assert "[red]検索の品質[/red]" in plain
    assert max(map(cell_len, plain.splitlines())) <= 50


@pytest.mark.usefixtures("_fallen")
def test_no_color_and_a_pipe_get_none(evalbot):
    assert "\x1b" not in on_a_terminal("show 2", NO_COLOR="1")
    assert "\x1b" not in evalbot.run("show 2")


def test_a_verb_has_its_own_help(evalbot):
    assert "evalbot trend search 30d" in evalbot.run("trend --help")


def test_columns_line_up_in_a_wide_script():
    assert list(aligned([("検索", "a"), ("abc", "b")])) == ["検索  a", "abc   b"]
