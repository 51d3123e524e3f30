"""The case that an ID or some words mean."""

import re
from collections.abc import Mapping

from bot.case_ids import handle_of
from bot.commands.requests import Inspect
from bot.commands.write import choice
from bot.errors import NotFound, Question
from bot.phrases import clipped, quoted
from bot.translation import say

_MOST_CHOICES = 10


def case_meant(request: Inspect, texts: Mapping[str, str]) -> str:
    """`texts` has each case's words, by its ID."""
    if request.query in texts:
        return request.query
    asked, wanted = request.query.casefold(), _words(request.query)
    handle = handle_of(request.query)
    named = [case for case in texts if case.casefold() == asked or handle_of(case) == handle]
    found = named or [case for case, text in texts.items() if _has_all(text, wanted)]
    found = [case for case in found if _words(texts[case]) == wanted] or found
    if len(found) == 1:
        return found[0]
    if not found:
        raise NotFound(
            say("No query has the ID or the words {query}.", query=quoted(request.query))
        )
    raise Question(
        say("{number:,} queries have those words. Which one?", number=len(found)),
        [choice(clipped(texts[case], 70), request, query=case) for case in found[:_MOST_CHOICES]],
    )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _has_all(text: str, words: list[str]) -> bool:
    return bool(words) and words[0] in text.casefold() and {*words} <= {*_words(text)}
