"""What a message says beside its data: "save it as intent", "yesterday", "what is P@3?"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.commands import labels, language
from bot.commands.options import OPTIONS, SPELLINGS
from bot.commands.periods import periods_in
from bot.commands.text import QUOTED, Span, Text, fold, quote
from bot.metrics.measures import find_measure

_SAVE = "|".join(sorted(language.SAVING))
_IT = r"(?: (?:it|this|these|that|them|ini|hasilnya))?"
_NAME = r"\w(?:[\w./-]*\w)?"
_AN_OPTION = re.compile(
    rf"(?<![^\s,;])(?<!true )(?<!false )(?:(?:note|{'|'.join(SPELLINGS['note'])}|query) ?[=:] ?"
    rf"(?:{QUOTED}|[\s\S]+)|(?:(?:{'|'.join(OPTIONS)}) ?=|(?:suite|tag|date|save):) ?"
    rf"(?:{QUOTED}|\S+))"
)
_A_NOTE = re.compile(
    r"\b(?:(?:with|dengan|and) (?:the |a )?)?"
    rf"(?:noted?|{'|'.join(SPELLINGS['note'])})(?:nya)? (?P<value>{QUOTED})"
)
_A_LAST_NOTE = re.compile(r"(?<=[,;] )(?:note|catatan) (?!that\b|.*\b\d+\b)(?P<value>\w.*\w)")
"""It needs no quotes where it ends the message, and has no number that might be a count."""
_NOT_SAVING = re.compile(
    r"(?<![\w-])(?:(?:but|tapi) )?(?:(?:don['’]?t|do not|never|no need to|no|not|without|skip"
    rf"|jangan|tanpa|(?:tidak|tak|n?gg?ak?)(?: usah| perlu)?) (?:di ?)?(?:{_SAVE}|keep"
    rf"|saving|recording|storing|logging|menyimpan|mencatat){_IT}|dry[ -]run)\b"
)
_TAG = re.compile(
    rf"\b(?:(?:with|dengan|and) (?:the )?)?tag(?:ged)?{_IT}(?: as| with)? (?P<value>{_NAME})"
)
_SAVING = re.compile(
    r"(?<!\S)(?<!the )(?<!our )(?<!we )(?:(?:please|can you|could you|and|tolong|dan|lalu) )*"
    rf"(?P<verb>{_SAVE})(?![^\s:.!]){_IT}"
)
_TO = r"\b(?:as|in|into|to|for|under|ke|di|sebagai|untuk|dalam) +(?:the |my |our )?"
_NAMED_SUITE = re.compile(
    rf"{_TO}(?P<value>{_NAME}) suite\b"
    rf"|(?:{_TO}|^)(?:(?:a )?new )?suite (?:named |called )?(?P<after>{_NAME})"
)
_DESTINATION = re.compile(
    rf"{_TO}[\"“']?(?P<value>(?=[^\W\d]){_NAME})(?![\w/-])[\"”']?"
    rf"(?=\s*(?:$|[\d,.;:!?\n]|\w+ ?=|{_TO}|{labels.OUTCOME}"
    r"|(?:tp|fp|fn|true|with|please|thanks|dengan|ya|dong)\b))"
)
_LEADS_TO_A_DAY = ("on", "from", "for", "dated", "pada", "tanggal", "tgl", "untuk")
_LEADS_TO_A_NAME = ("as", "sebagai", "tag", "tagged")
_NO_DAY = re.compile(r"[\d ]+|all|may|q[1-4].*|\d+[dwmy]")
"""Alone, these are periods. Beside data they are rather a number, a word or a query's name."""
_ASKS_FOR_A_MEASURE = re.compile(
    r"(?<![\s,.])[\s,.]+(?:what(?:'s|’s| is)(?: the)?|berapa(?:kah)?(?: nilai)?"
    r"|hitung(?:lah)?|calculate|compute|find) "
    r"(?:(?:precision|presisi) (?:at|pada|di) (?:rank |peringkat |k ?= ?)?(?P<k>\d+)"
    r"(?: dokumen teratas)?|(?P<name>[a-z]+@\d+|ap|average[ _]precision|map|m?rr|ndcg|r-?prec\w*))"
    r"\s*[?.]?\s*$"
)
_A_LIST = rf"\b(?:{labels.pattern(labels.LISTS | labels.CLASSES)}) ?[=:]"
_LISTS = re.compile(rf"(?s){_A_LIST}(?P<ids>.*{_A_LIST}\s*[^\s,]+)")
"""Up to the last list's first ID, no word is an aside."""
_WORDS_SEARCHED = 60


@dataclass(frozen=True)
class Asides:
    rest: Text
    """The message, with spaces where they stood."""
    options: list[str]
    """Those that were typed, and those that its words stand for."""
    spoken: list[Span]
    """Where those words are."""
    saving: str | None
    """Such as "save", if it has no "as NAME", and so may itself be a suite's name."""


def asides_in(text: Text) -> Asides:
    lists = _LISTS.search(text.folded)
    start, end = lists.span("ids") if lists else (0, 0)
    unread = Text(text.typed, text.folded[:start] + "#" * (end - start) + text.folded[end:])
    options, spoken = [], []
    for find in (_lead, _typed_options, _notes, _not_saving, _days, _tags, _suites, _a_last_note):
        for span, option in list(find(unread)):
            unread = unread.without(span)
            options.append(option or text[span])
            spoken += [span] if option else []
    verb = None
    if saving := _SAVING.search(unread.folded):
        unread = unread.without(Span(*saving.span()))
        verb = None if any(option.startswith("suite") for option in options) else saving["verb"]
    return Asides(Text(unread.typed, fold(unread.typed)), options, spoken, verb)


def last_words(text: Text) -> str | None:
    """The asides that end a list, unless they are surely an ID: one by itself, or in both lists."""
    asides = asides_in(text)
    end = len(asides.rest.folded.rstrip(" \n.,!?"))
    last = sorted((span for span in asides.spoken if span.start >= end), key=lambda s: s.start)
    words = " ".join(text[span].strip(" \n.,") for span in last)
    follows_an_id = re.search(r"[^\s,:=] +$", text.folded[: last[0].start] if last else "")
    return words if (follows_an_id or " " in words) and text.typed.count(words) < 2 else None


Found = Iterator[tuple[Span, str | None]]


def _lead(text: Text) -> Found:
    asked = _ASKS_FOR_A_MEASURE.search(text.folded)
    is_in_a_note = re.search(r"\b(?:note|text|query) ?=", text.folded)
    if asked and not is_in_a_note:
        measure = find_measure((asked["name"] or f"P@{asked['k']}").replace(" ", "_"))
        yield from [(Span(*asked.span()), f"lead={measure.name}")] if measure else []


def _typed_options(text: Text) -> Found:
    return ((Span(*each.span()), None) for each in _AN_OPTION.finditer(text.folded))


def _notes(text: Text) -> Found:
    for each in _A_NOTE.finditer(text.folded):
        yield Span(*each.span()), f"note={text[Span(*each.span('value'))]}"


def _a_last_note(text: Text) -> Found:
    for each in _A_LAST_NOTE.finditer(text.folded):
        yield Span(*each.span()), f"note={quote(text[Span(*each.span('value'))])}"


def _not_saving(text: Text) -> Found:
    return ((Span(*each.span()), "save=no") for each in _NOT_SAVING.finditer(text.folded))


def _tags(text: Text) -> Found:
    for each in _TAG.finditer(text.folded):
        # In "the tag classifier got 8 tp", it is part of the subject.
        if not re.fullmatch(r"\D*[^\W\d] ", text.folded[: each.start()]):
            yield Span(*each.span()), f"tag={text[Span(*each.span('value'))]}"


def _suites(text: Text) -> Found:
    found = list(_NAMED_SUITE.finditer(text.folded))
    if not found and _SAVING.search(text.folded):
        found = list(_DESTINATION.finditer(text.folded))
    for each in found:
        name = text[Span(*each.span(each.lastgroup or 0))]
        if name.casefold() not in language.NO_DESTINATION:
            yield Span(*each.span()), f"suite={name}"


def _days(text: Text) -> Found:
    """A longer period is found too, so that it is refused by name and not dropped."""
    found = list(re.finditer(r"[^\s(]*[^\s,.;:!?()]", text.folded))[:_WORDS_SEARCHED]
    words = [re.sub(r"['’]s$", "", each[0]) for each in found]
    words = ["on" if word in ("from", "dari") else word for word in words]  # not "since"
    for start, end in periods_in(words):
        period, before = " ".join(words[start:end]), words[start - 1] if start else ""
        # In "fn 12 December 1", the 12 is a count.
        may_take_a_count = words[start].isdecimal() and before not in ("", *_LEADS_TO_A_DAY)
        is_no_day = _NO_DAY.fullmatch(period) or before in _LEADS_TO_A_NAME
        if not (is_no_day or (may_take_a_count and "=" not in before)):
            first = found[start - 1 if before in _LEADS_TO_A_DAY else start]
            yield Span(first.start(), found[end - 1].end()), f"date={quote(period)}"
