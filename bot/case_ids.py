"""A case's ID or answer may hold a customer's words, and then something must stand for it."""

import hashlib
import re
from collections.abc import Collection

from bot.phrases import clipped
from bot.translation import say

_SEVERAL_WORDS = re.compile(
    r"\s|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{4}"
)
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between their words."""
_WORDS_OF_A_SENTENCE = 5


def public_id(case: str) -> str:
    """For those who may not read a case's text, which is what an ID of several words is."""
    return say("a case") if _SEVERAL_WORDS.search(case) else clipped(case)


def handle_of(case: str) -> str:
    """What stands for an ID of several words: in a button's command, in pairing, after a purge."""
    if _SEVERAL_WORDS.search(case):
        return f"case-{hashlib.sha256(case.encode()).hexdigest()[:12]}"
    return case


def is_a_sentence(answer: str) -> bool:
    return len(answer.split()) >= _WORDS_OF_A_SENTENCE


def public_answer(answer: str, classes: Collection[str]) -> str:
    """A class is shown to all, however long its name."""
    return "(a sentence)" if is_a_sentence(answer) and answer not in classes else answer
