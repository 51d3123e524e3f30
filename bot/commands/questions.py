"""Telling a question from a command with a mistake in it, and from something to score."""

import re

from bot.commands import language
from bot.commands.fields import split
from bot.commands.meaning import Meaning, meaning_of, words_in
from bot.commands.options import read_option
from bot.commands.requests import VERBS, Ask, Help, Language, Share
from bot.commands.text import Text
from bot.commands.typos import Typo, close_to
from bot.commands.verbs import Request
from bot.commands.vocabulary import CHANGES, FILLING, VERSUS, Wish, wish_of
from bot.errors import Refusal

CHANNEL = re.compile(r"(?<!\S)(?:(?:to|in|with|ke|di) )?(?P<channel>#[^\W\d][\w-]*)(?!\S)")
_OF_SHARE = re.compile(rf"(?i:^share\s+)|\s+(?:confirm|channel|nonce)=\S+|{CHANNEL.pattern}")
_LONGEST = 500
_MOST_NAMES = 3
_GRAMMAR = language.ASKING | language.IN_QUESTIONS
_TOPIC = r"[a-z][a-z ,&@-]{0,50}?(?:(?<=[f@])\d+[a-z -]*?)?"
_ASKS_FOR_HELP = re.compile(
    rf"(?:tolong |please )?(?:{language.HELP}|maksud(?:nya)?|arti(?:nya)?)(?: ({_TOPIC}))?"
    r"(?: (?:mean|itu|apa|dong|ya|sih|kak|please))*"
)
_OF_A_SUITE = frozenset(("of", "on", "for", "in", "our", "my", "di", "pada", "dalam"))


def question_in(text: Text, suite: str, may_be_a_typo: bool) -> Request | None:
    """For a message that is no command. None if it is no question either."""
    if len(text.typed) > _LONGEST or re.search(r"[\[{]|(?<!\S)--", text.typed):
        return None
    try:
        fields = split(text)
    except (Refusal, Typo):
        return None
    words = text.only(fields.loose).typed
    if fields.data or not words_in(words):
        return None
    meaning = meaning_of(words)
    if text.folded.startswith("share "):
        return _shared(text, suite, may_be_a_typo)
    if _is_a_question(words, meaning, may_be_a_typo or bool(fields.options)):
        return Ask(suite, text.typed)
    return None


def without_share(typed: str) -> str:
    """What is to be shared, without where."""
    return _OF_SHARE.sub("", typed).strip()


def _shared(text: Text, suite: str, may_be_a_typo: bool) -> Share | None:
    """ "Share that" is the last card."""
    rest = without_share(text.typed)
    where = CHANNEL.search(text.typed)
    channel = str(read_option("channel", where["channel"])) if where else None
    if {*rest.casefold().split()} <= FILLING:
        return Share(channel=channel)
    asked = question_in(Text.of(rest), suite, may_be_a_typo)
    return Share(asked, channel=channel) if isinstance(asked, Ask) else None


def _is_a_question(typed: str, meaning: Meaning, may_be_a_slip: bool) -> bool:
    first = meaning.words[0]
    numbers = [word for word in meaning.rest if word[0].isdecimal()]
    if "?" in typed:
        numbers = [word for word in numbers if not word.endswith("%")]
    if len(numbers) > 1 or re.search(r"\b[RN] [RN] [RN]\b", typed):
        return False
    verb = VERBS.get(first)
    if verb and verb.acts and wish_of(first) not in CHANGES:
        return False
    has_grammar = typed.rstrip().endswith("?") or meaning.says(*_GRAMMAR)
    if meaning.says(*VERSUS) and not has_grammar:  # Or it is two lists of IDs.
        are_names = len({*meaning.rest}) == len(meaning.rest) <= _MOST_NAMES
        return are_names and ("," not in typed or len(meaning.rest) == 2)
    has_a_detail = bool(meaning.periods or meaning.measures or meaning.unit or meaning.limits)
    if verb:
        others = meaning.words[1:]
        return has_grammar or has_a_detail or any(wish_of(it) or it in FILLING for it in others)
    if may_be_a_slip:
        is_all_known = bool(meaning.wishes) and not meaning.rest
        is_all_known = is_all_known or (bool(wish_of(first)) and not numbers)
        is_dated = bool(meaning.periods) and not close_to(first, VERBS)
        return (has_grammar or is_all_known or is_dated) and not numbers
    return has_grammar or has_a_detail or bool(meaning.wishes or meaning.ids)


def about_the_bot(text: Text) -> Help | Language | None:
    """These need no database, so they are answered in an outage too."""
    asked = text.folded.strip(" ?!.")[:100]
    if asked in language.GREETINGS:
        return Help()
    if found := re.fullmatch(r"(?:(?:pakai|gunakan|ganti|dalam|in) )?bahasa(?: (\w+))?", asked):
        return Language(str(read_option("language", found[1])) if found[1] else None)
    found = _ASKS_FOR_HELP.fullmatch(asked)
    return _help_with(found[1] or "") if found else None


def _help_with(words: str) -> Help | None:
    topic = meaning_of(words)
    if _is_about_a_suite(topic):
        return None
    if topic.measures and len(topic.words) > 1:
        return Help("_and_".join(topic.measures))
    topics = re.sub(r"(?<=\b[tf][pn])[ ,]+(?=[tf][pn]\b)", " and ", words)
    return Help(re.sub(r"[ ,]+", "_", topics) or None)


def _is_about_a_suite(topic: Meaning) -> bool:
    """As "what is the best model?" and "what is spam recall?" are."""
    has_a_wish = bool({*topic.wishes} - {Wish.HELP, Wish.COMPARE})
    names_something = bool(topic.measures and topic.rest) or bool(topic.periods)
    has_an_owner = topic.says(*_OF_A_SUITE)
    return len(topic.words) > 1 and (has_a_wish or names_something or has_an_owner)
