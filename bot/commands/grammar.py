"""The grammar of a command: its verb or suite, its bare words, and its options."""

import re
from collections.abc import Callable
from typing import Any

from bot.commands.bare_words import place_words
from bot.commands.fields import Fields
from bot.commands.inputs import Attached, FileKind, PastedTable
from bot.commands.lists import read_relevant
from bot.commands.option_readers import SUITE_NAME
from bot.commands.options import read_option
from bot.commands.questions import CHANNEL, about_the_bot, without_share
from bot.commands.record_grammar import is_reserved, read_record
from bot.commands.recording import data_text, stray
from bot.commands.requests import (
    GATE_LIMITS,
    VERBS,
    Ask,
    Command,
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
    Upload,
)
from bot.commands.sentences import rates_alone
from bot.commands.text import QUOTED, Span
from bot.commands.unread import FILE_OPTIONS, Unread
from bot.commands.verbs import Request, Verb, with_options
from bot.commands.vocabulary import is_known
from bot.errors import Refusal
from bot.phrases import quoted
from bot.translation import say

_THE_LAST_CARD = {"this", "that", "it", "ini", "itu"}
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
        self.unread.refuse_leftovers(say("a file"), "search k=10 tag=bm25", self.fields.data)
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
        self.unread.refuse_leftovers(what, "k=10 tag=bm25", self.fields.data)
        if (extra := stray(self.fields)) is not None:
            raise Refusal(say("{extra} is not an option.", extra=quoted(extra)), "k=10 tag=bm25")
        return values

    def _request(self, around: Callable[[Request], Request]) -> Request:
        """`around` puts a request back in its context, for the choices of a question."""
        word = self.unread.first_word()
        verb = VERBS.get(self.unread.folded(word)) if word else None
        if verb is None:
            return (
                self._bare_name()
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
        return self._in_doubt(self._verb(verb))

    def _in_doubt(self, request: Request) -> Request:
        """A bare word names a suite or a tag only if there is one. It may mean something else."""
        if request.acts or isinstance(request, Upload):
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

    def _bare_name(self) -> Request | None:
        """A suite's name by itself asks how it stands."""
        name = self.text.only(self.fields.loose).typed.strip(" ?")
        is_alone = not (self.table or self.fields.data or self.fields.options)
        is_a_name = is_alone and SUITE_NAME.fullmatch(name) and not is_reserved(name)
        if not is_a_name or self.unread.starts_with_data():
            return None
        return self._in_doubt(Status(str(read_option("suite", name))))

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
        place_words(verb, words, values)
        required = verb.request.required_options()
        if "suite" in required or (verb.request is Show and "id" not in values):
            values.setdefault("suite", self.default_suite)
        if lacking := [_lacking(name) for name in required if name not in values]:
            raise Refusal(
                say("{name} needs {lacking}.", name=verb.name, lacking=lacking[0]), verb.example
            )
        return verb.request(**values)

    def _rates(self) -> FromRates | None:
        return None if self.unread.has_labelled_input() else rates_alone(data_text(self.fields))


def check_is_shareable(request: Request) -> None:
    if not request.is_shareable:
        raise Refusal(
            say("The answer to {verb} can't be shared.", verb=request.verb_name()),
            VERBS["share"].example,
        )


def _lacking(name: str) -> str:
    return {"id": say("a number"), "name": say("a suite and its new name")}.get(name, f"{name}=")
