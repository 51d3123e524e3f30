"""Every verb is complete, and every role meets its rule."""

import re
from contextlib import suppress
from typing import get_args

import pytest

from bot.actions.service import Service
from bot.actions.table import ACTIONS
from bot.cards.table import CARDS
from bot.commands.parse import parse
from bot.commands.requests import VERBS, OpenForm
from bot.commands.verbs import Request
from bot.contract.table import OBJECTS
from bot.errors import EvalbotError, Refusal
from bot.results.asker import Asker
from bot.results.result import Result
from bot.results.share import Shared
from bot.results.suites import Role
from bot.results.upload import UploadForm
from bot.results.variants import Variants
from bot.results.watch import Watching
from bot.settings import load_settings
from tests.support.runs import files, judgments, run

TOKENS_MAY = {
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
MEMBERS_ONLY = {"publish", "token", "revoke"}
FOR_ANY_PERSON = {
    *("suites", "export", "baseline", "delete", "restore", "rename", "configure", "judge"),
    *("grade", "relabel", "adopt", "tokens", "unpublish", "status", "note"),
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


def test_every_verb_has_an_action_and_is_placed_in_this_matrix():
    assert VERBS.keys() == TOKENS_MAY | NEEDS_SLACK | MEMBERS_ONLY | FOR_ANY_PERSON
    assert ACTIONS.keys() == set(Request.__subclasses__())


def test_every_result_has_a_card_and_json():
    results = set(get_args(Result))
    assert CARDS.keys() == results - DRAWN_BY_SLACK
    assert OBJECTS.keys() == results - DRAWN_BY_SLACK - {Watching, Variants}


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
