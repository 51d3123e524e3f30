"""The grammar of a command: its verb or suite, its bare words, and its options."""

import dataclasses
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bot.commands.fields import Fields
from bot.commands.inputs import Attached, FileKind, PastedTable
from bot.commands.lists import read_relevant
from bot.commands.option_readers import SUITE_NAME
from bot.commands.options import read_option
from bot.commands.periods import ALL_TIME, periods_in
from bot.commands.questions import CHANNEL, about_the_bot, without_share
from bot.commands.record_grammar import is_reserved, read_record
from bot.commands.recording import (
    data_text,
    stray,
)
from bot.commands.requests import (
    GATE_LIMITS,
    VERBS,
    Ask,
    Command,
    Compare,
    Curve,
    EditJudgments,
    FromRates,
    Gate,
    Help,
    ListJudgments,
    Record,
    ScoreAttached,
    Share,
    Show,
    Status,
    SubmitUpload,
    Trend,
    Upload,
)
from bot.commands.sentences import (
    rates_alone,
)
from bot.commands.text import QUOTED, Span, unquote
from bot.commands.unread import FILE_OPTIONS, Unread
from bot.commands.verbs import Request, Verb, with_options
from bot.commands.vocabulary import VERSUS, is_known
from bot.errors import Refusal
from bot.phrases import quoted
from bot.translation import say

_THE_LAST_CARD = {"this", "that", "it", "ini", "itu"}
_BETWEEN = VERSUS | {"and", "with", "to", "dan", "dengan"}
_MOST_BARE_WORDS = 30
_NO_NAME = re.compile(r".* .*|.*\.\..*|\d+[dwmy]|\d+-\d.*")
_WORD = re.compile(rf"{QUOTED}|\S+")


class Parser:
    def __init__(
        self, fields: Fields, suite: str, files: bool, table: PastedTable | None = None
    ) -> None:
        self.unread = Unread(fields, suite, files, table)
        self.fields, self.text, self.table, self.default_suite = fields, fields.text, table, suite

    def command(self) -> Command:
        if not (self.text.typed or self.table):
            return Command(Help())
        if greeting := about_the_bot(self.text):
            return Command(greeting)
        if not self.unread.take_verb("share"):
            return Command(self._request(lambda record: record), **self.unread.general)
        # With data, confirm= is the recording's.
        options = self.unread.options(["channel"] if self.fields.data else ["channel", "confirm"])
        options |= self._take_channel()
        rest = self.text.only(self.fields.loose).folded.strip()
        request: Request | None = None
        if not self.fields.data and re.fullmatch(r"#?\d+|last", rest):
            request = self._verb(VERBS["show"])
        elif (
            {*rest.split()} - _THE_LAST_CARD
            or self.fields.data
            or self.fields.options
            or self.table
        ):
            request = self._request(lambda inner: Share(inner, **options))
            check_is_shareable(request)
        return Command(Share(request, **options), **self.unread.general)

    def _take_channel(self) -> dict[str, Any]:
        found = CHANNEL.search(self.text.only(self.fields.loose).typed)
        if found is None:
            return {}
        self.unread.take_out(Span(*found.span()))
        return {"channel": read_option("channel", found["channel"])}

    def attached(self, files: Attached) -> Command:
        self.unread.take_verb("upload")
        kinds = (FileKind.JUDGMENTS,) if self.unread.take_verb("judgments") else ()
        values = self.unread.options(Record.option_names())
        self.unread.refuse_leftovers(say("a file"), "search k=10 tag=bm25", list(self.fields.data))
        words = self.text.only(self.fields.loose).typed.split()
        if words and words[0].lower() in ("gate", "share"):
            raise Refusal(
                say("Send the file by itself, then {words} its evaluation.", words=words[0]),
                "gate 57",
            )
        if len(words) == 1 and "suite" not in values and SUITE_NAME.fullmatch(words[0]):
            values["suite"] = read_option("suite", words[0])
        elif words:
            values["note"] = " ".join([*words, values.get("note", "")]).strip()
        values.setdefault("suite", self.default_suite)
        return Command(SubmitUpload(ScoreAttached(Record(input=files, **values), kinds)))

    def only_options(self, names: list[str], what: str) -> dict[str, Any]:
        values = self.unread.options(names)
        self.unread.refuse_leftovers(what, "k=10 tag=bm25", list(self.fields.data))
        if (extra := stray(self.fields)) is not None:
            raise Refusal(say("{extra} is not an option.", extra=quoted(extra)), "k=10 tag=bm25")
        return values

    def _request(self, around: Callable[[Request], Request]) -> Request:
        """`around` puts a request back in its context, for the choices of a question."""
        word = self.unread.first_word()
        verb = VERBS.get(self.unread.folded(word)) if word else None
        if verb is None:
            return (
                self._in_doubt(self._bare_name())
                or self._rates()
                or read_record(self.unread, around, in_words=True)
            )
        self.unread.take_verb(verb.name)
        if verb.request is Share:
            raise Refusal(say("share is given twice."), verb.example)
        if verb.request is Gate and self._records():
            limits = self.unread.options(GATE_LIMITS)
            record = read_record(self.unread, lambda r: around(Gate(r.suite, record=r, **limits)))
            return Gate(record.suite, record=record, **limits)
        if verb.request is Curve and (
            self.unread.has_labelled_input() or self.unread.starts_with_data()
        ):
            floors = self.unread.options(["min"])
            return Curve(
                record=read_record(self.unread, lambda r: around(Curve(record=r, **floors))),
                **floors,
            )
        names_a_query = self.fields.options.keys() & {"query", "text", "retire"}
        if verb.request is ListJudgments and names_a_query:
            return self._edit_of_judgments()
        request = self._verb(verb)
        return self._in_doubt(request) or request

    def _in_doubt(self, request: Request | None) -> Request | None:
        """A bare word names a suite or a tag only if there is one. It may mean something else."""
        if request is None or request.acts or isinstance(request, Upload):
            return request
        bare = self.text.only(self.fields.loose).typed.split()
        suite, *tags = (getattr(request, field, None) for field in ("suite", "tag", "against"))
        if (suite and suite in bare and is_known(suite)) or any(tag in bare for tag in tags):
            return Ask(self.default_suite, without_share(self.text.typed), request)
        return request

    def _edit_of_judgments(self) -> Request:
        assert EditJudgments.verb is not None
        relevant = self.fields.data.pop("relevant", None)
        request = self._verb(EditJudgments.verb)
        if relevant is None:
            return request
        return with_options(request, {"relevant": read_relevant(self.text[relevant.value])})

    def _bare_name(self) -> Status | None:
        name = self.text.only(self.fields.loose).typed.strip(" ?")
        if self.table or self.fields.data or self.fields.options or not SUITE_NAME.fullmatch(name):
            return None
        return (
            None
            if is_reserved(name) or self.unread.starts_with_data()
            else Status(str(read_option("suite", name)))
        )

    def _records(self) -> bool:
        words = _WORD.findall(self.text.only(self.fields.loose).folded[:400])
        files = self.fields.options.keys() & FILE_OPTIONS
        return bool(self.fields.data or files or self.table or len(words) > 1)

    def _verb(self, verb: Verb) -> Request:
        if self.unread.has_labelled_input():
            raise Refusal(
                say(
                    "{name} is a verb, and takes nothing to evaluate. To record in an older "
                    "suite of this name, start with suite={name}.",
                    name=verb.name,
                ),
                verb.example,
            )
        wanted = verb.request.option_names()
        if "tags" in wanted and "tag" in self.fields.options:
            self.fields.options["tags"] = self.fields.options.pop("tag")
        values = self.unread.options(wanted)
        self.unread.refuse_leftovers(verb.name, verb.example)
        loose = self.text.only(self.fields.loose)
        words = [word[0] for word in _WORD.finditer(loose.typed.replace("`", " ").rstrip("?! "))]
        if verb.request is Help and words:
            words = ["_".join(words)[:60]]
        if "beside" in wanted and words and "," in words[0].strip(","):
            words[0], _, others = words[0].partition(",")
            values["beside"] = read_option("beside", others)
        words = _without_periods(verb, words, values)
        is_named = "against" in values or "tag" in values
        self._place_words(verb, words, values)
        if verb.request is Compare and not is_named and "against" in values and "tag" not in values:
            values["tag"] = values.pop("against")  # A lone tag is the one that is judged.
        if verb.request is Show and "id" not in values:
            values.setdefault("suite", self.default_suite)
        for field in dataclasses.fields(verb.request):
            if field.name in values or field.default is not dataclasses.MISSING:
                continue
            if field.name != "suite":
                raise Refusal(
                    say("{name} needs {lacking}.", name=verb.name, lacking=_lacking(field.name)),
                    verb.example,
                )
            values["suite"] = self.default_suite
        return verb.request(**values)

    def _place_words(self, verb: Verb, words: list[str], values: dict[str, Any]) -> None:
        """A field that takes a sentence, or several names, gets all the words that are left."""
        open_fields = [name for name in verb.words if name not in values]
        for place, word in enumerate(words):
            is_sentence = open_fields in (["note"], ["query"])
            if is_sentence or (word.startswith("@") and "mention" in open_fields):
                name = open_fields[-1]
                values[name] = read_option(name, unquote(" ".join(words[place:])))
                return
            if not self._place(unquote(word), open_fields, values):
                raise Refusal(
                    say("{word} has no place in {name}.", word=quoted(word), name=verb.name),
                    verb.example,
                )
            if (
                verb.request is Compare and "after" in values and place + 1 < len(words)
            ):  # Two evaluations leave no more to say.
                raise Refusal(
                    say(
                        "{words} has no place in {name}.",
                        words=quoted(words[place + 1]),
                        name=verb.name,
                    ),
                    verb.example,
                )

    @staticmethod
    def _place(word: str, open_fields: list[str], values: dict[str, Any]) -> bool:
        """Gives a bare word to the first field that can read it."""
        for name in open_fields:
            if (name == "suite" and word.isdecimal()) or (name == "author" and word[:1] != "@"):
                continue
            if name == "id" and "suite" in values and "period" in open_fields:  # It is a year.
                continue
            with suppress(Refusal):
                values[name] = read_option(name, word)
                open_fields.remove(name)
                return True
        return False

    def _rates(self) -> FromRates | None:
        rates = None if self.unread.has_labelled_input() else rates_alone(data_text(self.fields))
        return FromRates(*rates) if rates else None


def check_is_shareable(request: Request) -> None:
    if not request.is_shareable:
        raise Refusal(
            say("The answer to {verb} can't be shared.", verb=request.verb_name()),
            VERBS["share"].example,
        )


def _without_periods(verb: Verb, words: list[str], values: dict[str, Any]) -> list[str]:
    """Moves to `values` those that can be nothing else. One word may be a name or a number."""
    field = next((name for name in verb.request.option_names() if name.startswith("period")), None)
    if field is None or field in values or len(words) > _MOST_BARE_WORDS:
        return words
    spans = list(periods_in([unquote(word) for word in words]))
    texts = [unquote(" ".join(words[start:end])) for start, end in spans]
    if field == "periods":
        is_sure = len(spans) == 2 and any(" " in text for text in texts)
    else:
        is_sure = len(spans) == 1 and _NO_NAME.fullmatch(texts[0]) is not None
        is_sure = is_sure or (verb.request is Trend and texts == [ALL_TIME])
    if not is_sure:
        return words
    values[field] = tuple(texts) if field == "periods" else texts[0]
    taken = {place for start, end in spans for place in range(start, end)}
    return [word for place, word in enumerate(words) if place not in taken and word not in _BETWEEN]


def _lacking(name: str) -> str:
    return {"id": say("a number"), "name": say("a suite and its new name")}.get(name, f"{name}=")
