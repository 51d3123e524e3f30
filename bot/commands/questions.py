"""What a sentence asks for, by the English and Indonesian words in it that evalbot knows."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from bot.commands import language
from bot.commands.options import read_option
from bot.commands.periods import CalendarUnit
from bot.commands.requests import VERBS, Ask, Help, Language
from bot.commands.text import Text
from bot.commands.verbs import Request
from bot.metrics.measures import find_measure


class Wish(Enum):
    """The earlier wins, where a sentence has words of several."""

    DELETE = auto()
    RENAME = auto()
    UNWATCH = auto()
    WATCH = auto()
    EXPORT = auto()
    LEADERBOARD = auto()
    WHY = auto()
    HISTORY = auto()
    COMPARE = auto()
    TREND = auto()
    SUITES = auto()
    HELP = auto()
    STATUS = auto()
    THANKS = auto()


_WORDS = {
    Wish.DELETE: "delete remove erase discard rid hapus hapuskan menghapus buang",
    Wish.RENAME: "rename ganti",
    Wish.UNWATCH: "stop unwatch mute silence berhenti hentikan matikan",
    Wish.WATCH: "watch alert notify warn monitor pantau awasi beritahu kabari",
    Wish.EXPORT: "export csv download spreadsheet ekspor unduh",
    Wish.LEADERBOARD: (
        "leaderboard best winner winning wins rank ranking ship deploy choose pick variants "
        "terbaik bagus unggul sebaiknya pilih varian"
    ),
    Wish.WHY: (
        "why drop dropped drops fell fall broke broken wrong happened cause caused regression "
        "worst worried jelek terburuk regressed failing kenapa mengapa turun menurun anjlok "
        "rusak penyebab"
    ),
    Wish.HISTORY: (
        "history previous earlier past log evaluations runs ran recorded riwayat histori "
        "sebelumnya evaluasi"
    ),
    Wish.COMPARE: (
        "compare comparison better worse vs versus than beat beats difference bandingkan "
        "perbandingan dibanding dibandingkan daripada"
    ),
    Wish.TREND: (
        "changed since sejak trend trends trending chart graph plot progress improving improved "
        "time lately tren "
        "grafik perkembangan membaik"
    ),
    Wish.SUITES: "suites suite list tracking tracked everything anything attention daftar semua",
    Wish.HELP: "help can use works work mean means calculate formula bisa cara pakai menghitung",
    Wish.STATUS: (
        "status doing going ok okay fine healthy good latest current now score scores kabar "
        "problem problems issue issues masalah aman kapan kondisi keadaan gimana terbaru "
        "sekarang skor"
    ),
    Wish.THANKS: "thanks thank thx cheers great nice cool makasih terima mantap sip",
}
_WISHES = {word: wish for wish, words in _WORDS.items() for word in words.split()}
_GRAMMAR = language.ASKING | language.IN_QUESTIONS
_DAYS_IN = {
    **dict.fromkeys(("day", "days", "hari", "today", "yesterday", "kemarin"), 1),
    **dict.fromkeys(("week", "weeks", "minggu", "pekan", "seminggu"), 7),
    **dict.fromkeys(("month", "months", "bulan", "sebulan"), 30),
    **dict.fromkeys(("quarter", "quarters", "kuartal", "triwulan"), 90),
    **dict.fromkeys(("year", "years", "tahun", "setahun"), 365),
}
_NUMBERS = {"two": 2, "three": 3, "six": 6, "dua": 2, "tiga": 3, "enam": 6}
_MEASURES = {"presisi": "precision", "akurasi": "accuracy", "ndcg": "nDCG@10"}
_IDIOMS = {
    "notify": r"(?:let \w+ know|(?:tell|ping) \w+) (?:if|when)|keep an eye|(?:kasih|beri) tahu",
    "evaluations": r"last \d+ (?:results|evals)",
}
_PERIODS: dict[int, CalendarUnit] = {1: "day", 7: "week", 30: "month", 90: "quarter", 365: "year"}
_EACH = ("by", "per", "each", "every", "tiap", "setiap")
_LONGEST = 500


def words_in(sentence: str) -> list[str]:
    plain = re.sub(r"['’]s\b", "", sentence.casefold())
    for word, idiom in _IDIOMS.items():
        plain = re.sub(idiom, word, plain)
    return [word.rstrip("./-") for word in re.findall(r"[\w@][\w@./+-]*", plain)]


def is_a_sentence(typed: str, may_be_a_typo: bool) -> bool:
    """As against a command with a mistake in it, or numbers that were meant to be scored."""
    words = words_in(typed)
    if not words or len(typed) > _LONGEST or re.search(r"[=\[{]|(?<!\S)--", typed):
        return False
    without_shares = re.sub(r"\d+(?:[.,]\d+)?%(?=.*\?)", "", typed)
    if sum(word[:1].isdecimal() for word in words_in(without_shares)) > 1:
        return False
    verb = VERBS.get(words[0])
    if verb and verb.acts and wishes_in(words[:1]) not in ([Wish.DELETE], [Wish.WATCH]):
        return False
    has_grammar = typed.rstrip().endswith("?") or not _GRAMMAR.isdisjoint(words)
    if verb or may_be_a_typo:
        return has_grammar or window_in(words) is not None
    is_a_ranking = re.search(r"\b[RN] [RN] [RN]\b", typed) is not None
    if is_a_ranking:
        return False
    return has_grammar or bool(wishes_in(words)) or window_in(words) is not None


def wishes_in(words: Sequence[str]) -> list[Wish]:
    found = {_WISHES.get(word) or _WISHES.get(word.removesuffix("nya")) for word in words}
    return [wish for wish in Wish if wish in found]


def window_in(words: Sequence[str]) -> str | None:
    """Such as 14d, for "the last two weeks"."""
    for before, word in zip(["", *words], words, strict=False):
        if word in _DAYS_IN and before not in _EACH:
            times = int(before[:3]) if before.isdecimal() else _NUMBERS.get(before, 1)
            return f"{max(2, times * _DAYS_IN[word])}d"
    return None


def period_in(words: Sequence[str]) -> CalendarUnit | None:
    """Such as week, for "by week"."""
    for before, word in pairwise(words):
        if word in _DAYS_IN and before in _EACH:
            return _PERIODS[_DAYS_IN[word]]
    return None


def measures_in(words: Sequence[str]) -> tuple[str, ...]:
    found = (find_measure(_MEASURES.get(word, word)) for word in words if len(word) > 1)
    return tuple(dict.fromkeys(each.name for each in found if each))


_OF_A_SUITE = frozenset(("of", "on", "for", "in", "our", "my", "current", "di", "pada", "dalam"))
_TOPIC = r"[a-z][a-z ,&@-]{0,50}?(?:(?<=[f@])\d+[a-z -]*)?"


def question_in(text: Text, suite: str, may_be_a_typo: bool) -> Request | None:
    """For a message that is no command. None if it is rather a command with a mistake in it."""
    if request := about_the_bot(text):
        return request
    return Ask(suite, text.typed) if is_a_sentence(text.typed, may_be_a_typo) else None


def about_the_bot(text: Text) -> Help | Language | None:
    asked = text.folded.strip(" ?!.")[:100]
    if asked in language.GREETINGS:
        return Help()
    if found := re.fullmatch(r"(?:(?:pakai|gunakan|ganti|dalam|in) )?bahasa(?: (\w+))?", asked):
        return Language(str(read_option("language", found[1])) if found[1] else None)
    if found := re.fullmatch(rf"(?:{language.HELP})(?: ({_TOPIC}))?(?: mean| itu)?", asked):
        words = words_in(found[1] or "")
        has_a_wish = {*wishes_in(words)} - {Wish.HELP} and not measures_in(words)
        if len(words) > 1 and (has_a_wish or not _OF_A_SUITE.isdisjoint(words)):
            return None  # As in "what is the best model?" or "what is our recall?"
        return Help(found[1] and re.sub(r"[ ,]+", "_", found[1]))
    return None
