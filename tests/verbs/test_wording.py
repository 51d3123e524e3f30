"""No card has wording that is outside the catalogue."""

import ast
import gettext
import re
from pathlib import Path

from babel import Locale

import bot
from bot.cli import demo, samples
from bot.commands.requests import VERBS
from bot.metrics.measures import examples
from bot.settings import load_settings
from tests.support.block_limits import walk
from tests.support.catalogues import WORDING

ROOT = Path(bot.__file__).parent
ERRORS = {"Refusal", "Question", "TooLarge", "NotFound", "Forbidden", "refusal", "doubt"}
PROSE = re.compile(r"(?i)(?:^| )(?:the|is|are|was|and|of|with|has|have|not|no|that|its?|this) ")
ONLY_FOR_OPERATORS = {
    "store/database.py",
    "store/workspace.py",
    "slack/app.py",
    "slack/client.py",
    "slack/manifest.py",
    "slack/open_socket.py",
}


ONLY_IN_JSON_OR_FILES = {
    "verbs/language.py",
    "verbs/record/json.py",
}
NAMES = "tp fp fn tn csv markdown utc eval series english indonesia scikit learn run"
HELP_TOPICS = "words counts classifiers files options verbs"
GIVEN_BY_THE_SAMPLES = "spam sample many is_archived It is too long"


def name_of(call):
    return ast.unparse(call.func).split(".")[-1]


def sources(*packages):
    for package in packages:
        for path in sorted((ROOT / package).rglob("*.py")):
            name = path.relative_to(ROOT).as_posix()
            if name not in ONLY_FOR_OPERATORS:
                yield name, ast.parse(path.read_text())


def strings_outside_the_catalogue(node):
    is_a_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_for_programmers = isinstance(node, ast.Call) and name_of(node) in ("Field", "TypeError")
    if is_a_docstring or is_for_programmers:
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Call):
        messages = [node.args[place] for place in WORDING.get(getattr(node.func, "id", ""), ())]
        children = [each for each in children if each not in messages]
    for child in children:
        yield from strings_outside_the_catalogue(child)


def test_no_error_is_left_out_of_the_catalogue():
    packages = ("commands", "files", "scoring", "store", "analysis", "alerts", "verbs", "slack")
    unmarked = [
        f"{name}:{node.lineno}"
        for name, tree in sources(*packages)
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and name_of(node) in ERRORS and node.args
        if isinstance(node.args[0], ast.Constant | ast.JoinedStr)
    ]
    assert unmarked == []


def test_no_sentence_of_a_card_is_left_out_of_the_catalogue():
    """This sees the branches that no sample takes."""
    unmarked = [
        f"{name}:{node.lineno}"
        for name, tree in sources("cards", "verbs", "alerts")
        for node in strings_outside_the_catalogue(tree)
        if PROSE.search(node.value) and name not in ONLY_IN_JSON_OR_FILES
    ]
    assert unmarked == []


class Blanked(gettext.NullTranslations):
    """A language in which every letter of every message is a dot."""

    def gettext(self, message):
        return re.sub(r"(\{[^{}]*\})|[A-Za-z]", lambda found: found[1] or "·", message)

    def ngettext(self, one, many, number):
        return self.gettext(many)


def words_in(text):
    return set(re.findall(r"[a-z]{2,}", text.lower()))


def words_shown(payload):
    """Commands are the same in every language."""
    for element in walk(payload["blocks"]):
        is_a_command = element.get("style") == {"code": True}
        for key in ("text", "title", "x_label", "y_label"):
            text = element.get(key)
            if isinstance(text, str) and not is_a_command and not text.startswith(("curl", "evb")):
                yield from words_in(re.sub(r"<[^<>]*>", "", text))


def test_each_kind_of_card_has_only_data_left_in_a_language_with_no_letters(monkeypatch):
    monkeypatch.setattr(
        "bot.translation._catalogue",
        lambda language: Blanked() if language == "id" else gettext.NullTranslations(),
    )
    drawn = samples.draw_samples(load_settings().model_copy(update={"language": "id"}))

    indonesian = Locale("id")
    dates = [*indonesian.days["format"]["wide"].values()]
    dates += indonesian.months["format"]["abbreviated"].values()
    month = repr(list(demo.synthetic_month(load_settings().now().date())))
    given = [month, GIVEN_BY_THE_SAMPLES, NAMES, HELP_TOPICS]
    data = words_in(" ".join([*dates, *given, *examples(), *VERBS]))
    left = {
        name: unknown
        for name, payload in (drawn.messages | drawn.views).items()
        if (unknown := set(words_shown(payload)) - data)
    }
    assert left == {}
