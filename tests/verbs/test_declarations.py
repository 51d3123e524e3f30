"""Every verb is complete, and every role meets its rule."""

import importlib
import re
import subprocess
import sys
from contextlib import suppress
from typing import get_origin

import pytest

from bot.commands.parse import parse
from bot.commands.requests import REQUESTS, VERBS, OpenForm
from bot.errors import EvalbotError, Refusal
from bot.service import Service
from bot.settings import load_settings
from bot.values.people import Asker, Role
from bot.verbs.base.actions import action_for
from bot.verbs.base.families import every_module
from bot.verbs.base.views import card_of, json_of
from bot.verbs.share import Shared
from bot.verbs.upload.result import UploadForm, Variants
from bot.verbs.watch.result import Watching
from tests.support.processes import environment
from tests.support.runs import files, judgments, run

TOKENS_MAY = {
    "export",
    "inspect",
    "leaderboard",
    "curve",
    "describe",
    "show",
    "history",
    "queries",
    "trend",
    "compare",
    "why",
    "gate",
    "judgments",
    "help",
}
NEEDS_SLACK = {"share", "upload", "rerun", "watch", "unwatch", "mute", "take", "form"}
NEEDS_SLACK |= {"language"}  # A terminal answers that by itself.
MEMBERS_ONLY = {"publish", "token", "revoke"}
FOR_ANY_PERSON = {
    *(
        "suites",
        "accept",
        "baseline",
        "delete",
        "restore",
        "rename",
        "configure",
        "judge",
    ),
    *("grade", "relabel", "adopt", "tokens", "unpublish", "status", "note", "undo"),
}
REFUSED = {
    Role.MEMBER: set(),
    Role.GUEST: MEMBERS_ONLY,
    Role.UNVERIFIED: MEMBERS_ONLY,
    Role.TERMINAL: NEEDS_SLACK,
    Role.TOKEN: NEEDS_SLACK | MEMBERS_ONLY | FOR_ANY_PERSON,
}
BY_ROLE = re.compile("A token can't use|needs Slack|Only a full member")
DRAWN_BY_SLACK = {Shared, UploadForm, OpenForm}
ONLY_IN_SLACK = {Watching, Variants}


def test_every_verb_is_placed_in_this_matrix():
    assert VERBS.keys() == TOKENS_MAY | NEEDS_SLACK | MEMBERS_ONLY | FOR_ANY_PERSON


@pytest.mark.parametrize("kind", REQUESTS, ids=lambda kind: kind.__name__)
def test_every_result_has_a_card_and_json(kind):
    for module in every_module():
        importlib.import_module(module)
    results = {get_origin(each) or each for each in action_for(kind).results} - {object}
    assert results - DRAWN_BY_SLACK <= card_of.registry.keys()
    assert results - DRAWN_BY_SLACK - ONLY_IN_SLACK <= json_of.registry.keys()


def test_a_family_that_is_loaded_alone_can_show_its_results():
    """A terminal loads one family. Each is tried in a copy of a process that has loaded none."""
    program = """
import os, typing
from bot.commands.requests import REQUESTS
from bot.values.people import Role
from bot.verbs.base.actions import action_for
from bot.verbs.base.views import card_of, json_of
for kind in REQUESTS:
    if os.fork() == 0:
        action = action_for(kind)
        results = {typing.get_origin(each) or each for each in action.results} - {object}
        shown = card_of.registry.keys() & json_of.registry.keys()
        print(kind.__name__, Role.TERMINAL not in action.roles or results <= shown, flush=True)
        os._exit(0)
    os.wait()
"""
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment(), text=True)
    assert printed.splitlines() == [f"{kind.__name__} True" for kind in REQUESTS]


@pytest.mark.parametrize("verb", sorted(VERBS.keys() - {"gate", "share", "curve"}))
def test_a_verb_never_names_a_suite(evalbot, verb):
    assert f"suite={verb}" in evalbot.refusal(f"{verb} tp=8 fp=10 fn=12")
    evalbot("s 1 1 1")
    assert "can't name a suite" in evalbot.refusal(["rename", "s", f"name={verb}"])
    assert [each["name"] for each in evalbot("suites")["suites"]] == ["s"]


def test_curve_before_lists_draws_their_curve(evalbot):
    points = evalbot("curve retrieved=d3,d1 relevant=d3")["points"]
    assert [each["precision"] for each in points] == [1, 0.5]
    assert "no curve" in evalbot.refusal("curve tp=8 fp=10 fn=12")
    assert [(each["name"], each["evaluations"]) for each in evalbot("suites")["suites"]] == [
        ("default", 1)
    ]


@pytest.mark.parametrize("verb", VERBS)
def test_every_verb_has_help_whose_example_is_that_verb(evalbot, verb):
    assert VERBS[verb].summary in evalbot(f"help {verb}")["text"]
    assert parse(VERBS[verb].example, files=True).request.verb_name() == verb


@pytest.mark.parametrize("role", Role)
def test_each_role_is_refused_exactly_its_verbs(role):
    asker, refused = Asker(role, "UANN", "CMAIN", suite_id=1), set()
    with Service(load_settings()) as service:
        for name, verb in VERBS.items():
            try:
                service.answer(parse(verb.example, files=True).request, asker)
            except EvalbotError as error:
                refused |= {name} if BY_ROLE.search(str(error)) else set()
    assert refused == REFUSED[role]


@pytest.mark.parametrize("role", [role for role in Role if role is not Role.TERMINAL])
def test_no_verb_reaches_another_channels_private_suite(evalbot, role):
    owner = Asker(Role.MEMBER, "UBOB", "CSECRET", private_place=True)
    stranger = Asker(role, "UANN", "CMAIN", suite_id=2)
    run_files = files(run=run(), judgments=judgments())
    with Service(load_settings()) as service:
        for words in (f"search {run_files}", f"search {run_files}", "token search", "watch search"):
            service.answer(parse(words, files=True).request, owner)
        evalbot("other 1 1 1")
        before, answered = evalbot("history CSECRET/search"), set()
        for name, verb in VERBS.items():
            words = re.sub(r"(?<= )\d+\b", "1", verb.example).replace(
                " search", " CSECRET/search", 1
            )
            with suppress(Refusal):
                result = service.answer(parse(words, files=True).request, stranger)
                answered |= {name} if "search" in repr(result) else set()
    assert answered <= {"upload"}  # Its form only repeats the name that was typed.
    assert evalbot("history CSECRET/search") == before
