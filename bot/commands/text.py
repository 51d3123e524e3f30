"""Typed text as the grammar sees it: folded for labels and numbers, untouched for IDs."""

import re
from dataclasses import dataclass
from itertools import accumulate, repeat

from bot.commands.limits import DEEPEST_NESTING, MOST_CHARACTERS
from bot.errors import Refusal, TooLarge
from bot.translation import say

QUOTED = (
    r'(?:"[^"\\]*+(?:\\[\s\S][^"\\]*+)*+"'
    r"|'[^'\\]*+(?:\\[\s\S][^'\\]*+)*+'(?!\w)"
    r'|[“”„][^“”„"]*+[“”"]|[‘’][^‘’]*+’(?!\w)|«[^«»]*+»)'
)
QUOTE_MARKS = "\"'“”„‘’«"

_QUOTED = re.compile(QUOTED)
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\([\\\"'/])")
_PLAIN = re.compile(r"\w[\w.@/+#-]*")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_FENCE = re.compile(r"```(?:python|py|json|text)\n")
_DEPTH = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)

_SPACES = "`\r\u00a0\u2007\u2009\u200b\u202f\u2060\u3000\ufeff"
_FOLD = {code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)}
_FOLD |= {code: chr(code).lower() for code in range(128)}
_FOLD |= {ord(space): " " for space in _SPACES} | {ord(dash): "-" for dash in "‐‑‒–—−"}
_FOLD |= {ord("、"): ",", ord("。"): ".", ord("＂"): "＂", ord("＇"): "＇", ord("＼"): "＼"}


@dataclass(frozen=True)
class Span:
    start: int
    end: int


@dataclass(frozen=True)
class Text:
    """`folded` has the same length as `typed`, so a place in one is that place in the other."""

    typed: str
    folded: str

    @classmethod
    def of(cls, typed: str) -> "Text":
        if len(typed) > MOST_CHARACTERS:
            raise TooLarge(
                say(
                    "That is {typed:,} characters, and a command holds at most "
                    "{most_characters:,}. Send long lists as a file.",
                    typed=len(typed),
                    most_characters=MOST_CHARACTERS,
                ),
                "upload search",
            )
        check_storable(typed)
        typed = _FENCE.sub("", typed).strip(_SPACES + " \t\n")
        if typed[:1] == typed[-1:] == "*" and typed.count("*") == 2:
            typed = typed[1:-1]
        return cls(typed, typed.translate(_FOLD))

    def __getitem__(self, span: Span) -> str:
        return self.typed[span.start : span.end]

    def trimmed(self, start: int, end: int, trailing: str = "") -> Span:
        piece = self.folded[start:end]
        start += len(piece) - len(piece.lstrip())
        return Span(start, start + len(piece.lstrip().rstrip(" \t\n" + trailing)))

    def only(self, spans: list[Span]) -> "Text":
        """The same text with everything outside the spans turned to spaces."""
        typed, folded, last = [], [], 0
        for span in sorted(spans, key=lambda span: span.start):
            typed += [" " * (span.start - last), self[span]]
            folded += [" " * (span.start - last), self.folded[span.start : span.end]]
            last = span.end
        return Text("".join(typed), "".join(folded))

    def without(self, span: Span) -> "Text":
        return self.only([Span(0, span.start), Span(span.end, len(self.typed))])


def fold(word: str) -> str:
    return word.translate(_FOLD)


def is_quoted(piece: str) -> bool:
    return piece[:1] in QUOTE_MARKS and _QUOTED.fullmatch(piece) is not None


def without_quoted(piece: str) -> str:
    return _QUOTED.sub("", piece)


def unquote(piece: str) -> str:
    """What stands between the quotes, if there are any."""
    if not is_quoted(piece):
        return piece
    if "\\" not in piece:
        return piece[1:-1]
    inner = _ESCAPE.sub(lambda escape: escape[1] or _code_points(escape[0]), piece[1:-1])
    check_storable(inner)
    return inner


def _code_points(escapes: str) -> str:
    return bytes.fromhex(escapes.replace("\\u", "")).decode("utf-16-be", "surrogatepass")


def quote(value: str, always: bool = False) -> str:
    """The inverse of `unquote`."""
    if not always and _PLAIN.fullmatch(value):
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("```", "\\u0060``") + '"'


def check_storable(value: str) -> None:
    if _UNSTORABLE.search(value):
        raise Refusal(
            say("That holds a NUL character or bytes that are not UTF-8. Paste it as text.")
        )


def check_nesting(piece: str) -> None:
    if sum(map(piece.count, "([{")) <= DEEPEST_NESTING:
        return
    steps = map(_DEPTH.get, without_quoted(piece), repeat(0))
    if max(accumulate(steps), default=0) > DEEPEST_NESTING:
        raise TooLarge(
            say(
                "Brackets may be nested at most {deepest_nesting} deep.",
                deepest_nesting=DEEPEST_NESTING,
            ),
            "retrieved=[d1, d2] relevant=[d1]",
        )
