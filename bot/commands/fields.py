"""The tokenizer: cuts a command at its labels, leaving quotes and brackets whole."""

import re
from dataclasses import dataclass, field

from bot.commands import labels
from bot.commands.literals import EXAMPLE
from bot.commands.options import OPTIONS, SPELLINGS, Extent
from bot.commands.text import QUOTE_MARKS, QUOTED, Span, Text, without_quoted
from bot.commands.typos import Typo, close_to
from bot.errors import Refusal
from bot.phrases import quoted
from bot.translation import say

NAMES = labels.index(labels.DATA | SPELLINGS) | labels.index(labels.ONLY_WITH_A_SIGN)
_SEQUENCES = {*labels.LISTS, *labels.CLASSES}
_RATES = labels.index(labels.RATES)
_ARRAY_DETAILS = {"dtype", "device", "shape"}
_NEGATED = re.compile(r"\b(?:not|non|no|tidak|tak|bukan)[ -]$")
_A_LIST = re.compile(r"\[|(?:np\.)?array\(")
_MOST_TYPO_CHECKS = 12
_SHORTEST_DOUBTFUL_TYPO = 6

_FIRST_WORDS = "|".join(
    {
        word.split()[0]
        for words in (*(labels.DATA | SPELLINGS).values(), *labels.ONLY_WITH_A_SIGN.values())
        for word in words
        if " " in word
    }
)
_NAME = rf"(?:(?:{_FIRST_WORDS}) )?[a-z][a-z0-9_-]{{0,30}}+"
_START = r"(?<![^\s,;{(•])"
_TOKEN = re.compile(
    rf"{_START}[-*_\"'“‘]{{0,3}}+(?P<bound>{_NAME})(?: ?\([\w ]{{1,20}}\))?[*\"'”’)]{{0,3}}+"
    r"[ \t]{0,40}+(?P<sign>[=:])[*]*(?<!\*(?=\S))"
    rf"|(?<!\S)--(?P<flag>[a-z][a-z_-]{{0,30}}+)(?!\S)"
    rf"|(?<![^\s,;=:\[{{(])(?:{QUOTED}(?!\s*:)[\s,]*+)+|(?<![^\s,;=:\[{{(]){QUOTED}"
)
_BARE = re.compile(
    rf"{_START}[-*]{{0,2}}(?P<bound>{labels.pattern(labels.LISTS | labels.CLASSES | labels.TOTAL)})"
    rf"\*?(?P<sign>)(?=[\s\[({{])|(?<![^\s,;\[{{(]){QUOTED}"
)
_VALUE = {
    Extent.WORD: re.compile(rf"{QUOTED}|\S+"),
    **dict.fromkeys(
        (Extent.LIST, Extent.PAIRS), re.compile(rf"{QUOTED}|\[[^\]]*\]|\S+(?:(?<=,)\s+\S+)*")
    ),
    Extent.NEXT_LABEL: re.compile(rf"{QUOTED}|[\s\S]+"),
}


@dataclass(frozen=True)
class Field:
    label: Span
    value: Span


@dataclass
class Fields:
    """A command's labelled values, and the stretches of text that no label claims."""

    text: Text
    data: dict[str, Field] = field(default_factory=dict)
    options: dict[str, Span] = field(default_factory=dict)
    loose: list[Span] = field(default_factory=list)


def split(text: Text, bare: bool = False) -> Fields:
    """With `bare`, the label of a list needs no = or : after it."""
    found = _Scan(text).labels(_BARE if bare else _TOKEN)
    edges = [span.start for _, span in found] + [len(text.typed)]
    fields = Fields(text, loose=[Span(0, edges[0])])
    lead = text.folded[: edges[0]].rstrip()
    closer = {"{": "}", "(": ")"}.get(lead[-1:])
    for (name, label), end in zip(found, edges[1:], strict=True):
        after = end
        if closer and (cut := _unopened(text.folded[label.end : end], lead[-1], closer)) >= 0:
            end, closer = label.end + cut, None
            fields.loose.append(Span(end + 1, after))
        value = text.trimmed(label.end, end, ",;•")
        if name == "predictions" and _A_LIST.match(text.folded, value.start, value.end):
            name = "y_pred"  # It is a variable in pasted code, and names no file.
        if name in labels.DATA:
            fields.data[name] = Field(label, value)
        else:
            fields.options[name] = taken = _option_value(text, name, value)
            fields.loose.append(Span(taken.end, value.end))
    return fields


def _unopened(piece: str, opener: str, closer: str) -> int:
    """Where the bracket around the whole command closes, if that is in this piece."""
    outside = without_quoted(piece)
    return piece.rfind(closer) if outside.count(closer) > outside.count(opener) else -1


def _option_value(text: Text, name: str, room: Span) -> Span:
    match = _VALUE[OPTIONS[name].extent].match(text.folded, room.start, room.end)
    if match is None:
        return Span(room.start, room.start)
    if match[0][0] in '"“' and (len(match[0]) == 1 or match[0][-1] not in QUOTE_MARKS):
        raise Refusal(
            say("The quote after {name}= is never closed.", name=name),
            'tp=8 fp=10 fn=12 note="bm25"',
        )
    return text.trimmed(room.start, match.end(), ",;")


def _no_option(flag: str) -> Refusal:
    said = say("{flag} is not an option. To store nothing, add save=no.", flag="--" + flag)
    return Refusal(said, "help options")


def _param_or_option(word: str) -> Refusal:
    said = say(
        "If {word} is a param, put a comma before it and a colon after. If not, put a space "
        "before it and = after.",
        word=quoted(word),
    )
    return Refusal(said, "tp=8 fp=10 fn=12 params=model:small,top_k:5")


class _Scan:
    """Decides which things that look like labels are labels, from the field that they fall in."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.found: dict[str, Span] = {}
        self.current = ""
        self.depth = 0
        self.typo_checks = 0

    def labels(self, tokens: re.Pattern[str]) -> list[tuple[str, Span]]:
        folded, last = self.text.folded, 0
        if tokens is _TOKEN and not re.search("[=:]|--", folded):
            return []
        for token in tokens.finditer(folded):
            if self.current in _SEQUENCES and last < token.start():
                gap = folded[last : token.start()]
                self.depth += gap.count("[") + gap.count("{") - gap.count("]") - gap.count("}")
            last = token.end()
            if token.lastgroup and self.depth <= 0:
                self._consider(token)
        return list(self.found.items())

    def _consider(self, token: re.Match[str]) -> None:
        group = "bound" if token["bound"] else "flag"
        word, start = token[group], token.start()
        in_pairs = self.current in OPTIONS and OPTIONS[self.current].extent is Extent.PAIRS
        if (
            in_pairs
            and token["sign"] == ":"
            and self.text.folded[max(0, start - 3) : start].rstrip().endswith(",")
        ):
            return
        if self.current == "params" and (
            token["sign"] == ":" or self.text.folded[start - 1] == ","
        ):
            raise _param_or_option(word)
        name = NAMES.get(labels.key(word))
        if name is None and " " in word:
            word = word.rpartition(" ")[2]
            name, start = NAMES.get(labels.key(word)), token.end(group) - len(word)
        if name is None and labels.key(word) in _RATES and self.current not in _SEQUENCES:
            return  # It stays among the counts, which it is checked against.
        if name is None and group == "flag" and not self._meant(word) and not self._in_free_text():
            raise _no_option(word)
        if name is None:
            self._unknown(word, token.end(group), token["sign"] != ":")
        elif not self._is_content(name, token):
            self._add(name, Span(start, token.end()))

    def _add(self, name: str, label: Span) -> None:
        before = self.text.folded[max(0, label.start - 7) : label.start]
        if name in labels.LISTS and _NEGATED.search(before):
            raise Refusal(
                say("There is no label “not {name}”. List only what is {name}.", name=name), EXAMPLE
            )
        if name in self.found:
            raise Refusal(
                say(
                    "{name} is given twice. If one is part of a note or an ID, quote that.",
                    name=name,
                ),
                'tp=8 fp=10 fn=12 note="was fp=3"',
            )
        self.found[name] = label
        self.current, self.depth = name, 0

    def _is_content(self, name: str, token: re.Match[str]) -> bool:
        """Whether a label's word is only part of a value, as in `retrieved=tag:1,tag:2`."""
        if name == "name" and self.current in labels.DATA:  # as pandas prints a column
            return True
        if token["sign"] != ":" or not self.current:
            return False
        label = self.found[self.current]
        if self._in_free_text():
            return self.text.folded[label.end - 1] == "="
        glued = self.text.folded[token.end() : token.end() + 1].isalnum()
        before = self.text.folded[max(label.end, token.start() - 3) : token.start()].strip()
        if not glued or self.current not in _SEQUENCES:
            return False
        return (
            before.endswith((",", ";")) and name in OPTIONS
            if before
            else token.start() - label.end < 3
        )

    def _unknown(self, word: str, end: int, has_an_equals_sign: bool) -> None:
        """After a colon it may be no label, since many IDs have one: doi:10.1/x."""
        start = end - len(word)
        in_list = self.current in _SEQUENCES
        is_inside_an_id = in_list and not self.text.folded[start - 1].isspace()
        certain = has_an_equals_sign and not (is_inside_an_id or word in _ARRAY_DETAILS)
        may_be_a_typo = certain or len(word) >= _SHORTEST_DOUBTFUL_TYPO
        if may_be_a_typo and self.typo_checks < _MOST_TYPO_CHECKS:
            self.typo_checks += 1
            if meant := self._meant(word):
                raise Typo(start, end, meant)
        if certain and not self._in_free_text():
            raise Refusal(
                say(
                    "{word} is not a label or an option. If it is part of an ID or a note, put "
                    "that in quotes.",
                    word=quoted(self.text.typed[start:end]),
                ),
                'tp=8 fp=10 fn=12 note="lr=0.1"',
            )

    def _meant(self, word: str) -> list[str]:
        close = close_to(labels.key(word), (key for key in NAMES if len(key) > 1))
        names = list(dict.fromkeys(NAMES[key] for key in close))
        later = self.text.folded
        return [
            name
            for name in names
            if name not in self.found and not re.search(rf"\b{name} ?[=:]", later)
        ]

    def _in_free_text(self) -> bool:
        if self.current not in OPTIONS or OPTIONS[self.current].extent is not Extent.NEXT_LABEL:
            return False
        start = self.found[self.current].end
        return self.text.folded[start : start + 8].lstrip()[:1] not in QUOTE_MARKS
