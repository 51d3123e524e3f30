"""The forms to paste into and to add a note, and the parts that the upload form shares."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from bot.commands.lists import read_relevant
from bot.commands.numbers import read_count
from bot.commands.options import read_option
from bot.commands.prose import prose_in, with_working
from bot.commands.requests import EditJudgments
from bot.commands.text import Text, quote
from bot.commands.word_problems import ROLES, numbers_in, worked_out
from bot.errors import EvalbotError, Refusal
from bot.phrases import clipped
from bot.slack.blocks import Block, plain
from bot.slack.origin import Origin, short_key
from bot.translation import ENGLISH, phrase, retold, say
from bot.verbs.base.problems import PLAIN_COUNTS

PASTE_FORM, COUNTS_FORM, NOTE_FORM, QUERY_FORM = "paste", "counts", "note", "query"
NUMBERS_FORM = "numbers"
_VALUE, _NO_ROLE = "value", "none"
_LONGEST_CLAUSE = 150


class FieldError(Exception):
    def __init__(self, block: str, error: Exception) -> None:
        self.block, self.error = block, error


def text_field(name: str, label: str, hint: str, initial: str = "", *, long: bool = False) -> Block:
    element = {"type": "plain_text_input", "multiline": long}
    return field(
        name, label, hint, element | ({"initial_value": initial} if initial else {}), not long
    )


def field(name: str, label: str, hint: str, element: Block, optional: bool = True) -> Block:
    return {
        "type": "input",
        "block_id": name,
        "label": plain(label),
        "hint": plain(hint),
        "optional": optional,
        "element": element | {"action_id": _VALUE},
    }


def suite_field(initial: str = "") -> Block:
    hint = say("A name for its history, such as search. Leave it empty for this channel's own.")
    return text_field("suite", say("Suite"), hint, initial)


def note_field() -> Block:
    return text_field("note", say("Note"), say("What changed?"))


def form(
    name: str,
    title: str,
    origin: Origin,
    blocks: list[Block],
    submit: str = phrase("Evaluate"),
    **more: object,
) -> Block:
    carried = {
        "channel": origin.channel,
        "url": origin.response_url,
        "thread": origin.thread,
        "language": origin.language,
    }
    return {
        "type": "modal",
        "callback_id": name,
        "title": plain(title),
        "submit": plain(retold(submit)),
        "close": plain(say("Cancel")),
        "private_metadata": json.dumps(carried | more, ensure_ascii=False),
        "blocks": blocks,
    }


def paste_form(origin: Origin) -> Block:
    hint = say(
        "Counts, such as tp=8 fp=10 fn=12, or lists, such as retrieved=d1,d2,d3 "
        "relevant=d1,d4. For more than 3,000 characters, use upload."
    )
    paste = text_field("paste", say("Counts or ID lists"), hint, long=True)
    return form(
        PASTE_FORM, say("Precision and recall"), origin, [suite_field(), paste, note_field()]
    )


def counts_form(origin: Origin) -> Block:
    element = {"type": "plain_text_input"}
    fields = [
        field(
            name,
            retold(words),
            say("A whole number. It is called {name}.", name=name.upper()),
            element,
            optional=name != "tp",
        )
        for name, words in PLAIN_COUNTS.items()
    ]
    return form(COUNTS_FORM, say("Precision and recall"), origin, [*fields, suite_field()])


def pasted_command(body: dict[str, Any]) -> str:
    """Of the form to paste into, or the one for counts."""
    options = [f"{name}={quote(value)}" for name, value in suite_and_note(body).items()]
    return "\n".join([text_of(body, "paste") or _counts_of(body), *options])


def _counts_of(body: dict[str, Any]) -> str:
    """As they would be typed."""
    counts = _filled_in(body, dict.fromkeys(PLAIN_COUNTS, read_count))
    return " ".join(f"{name}={count}" for name, count in counts.items())


def numbers_form(origin: Origin, typed: str) -> Block:
    """Asks what each number of a word problem is, with the likeliest answer chosen."""
    prose = prose_in(Text.of(typed))
    numbers = numbers_in(prose.data.typed) if prose else []
    if not (prose and numbers):
        return counts_form(origin)
    meanings = {
        "tp": say("Right: shown and relevant"),
        "fp": say("Wrong: shown, not relevant"),
        "fn": say("Missed: relevant, not shown"),
        "retrieved": say("Shown, right or wrong"),
        "relevant": say("Relevant, shown or not"),
        "total": say("In all: the whole collection"),
        _NO_ROLE: say("None of these"),
    }
    options = {role: {"text": plain(words), "value": role} for role, words in meanings.items()}
    select = {"type": "static_select", "options": [*options.values()]}
    fields = [
        field(
            f"number{place}",
            say("What is {number:,}?", number=number.value),
            clipped(number.clause, _LONGEST_CLAUSE),
            select | {"initial_option": options[number.role or _NO_ROLE]},
            optional=False,
        )
        for place, number in enumerate(numbers)
    ]
    values = [number.value for number in numbers]
    rest = prose.answered("").removeprefix(prose.verb)
    title = say("Precision and recall")
    return form(NUMBERS_FORM, title, origin, fields, numbers=values, verb=prose.verb, options=rest)


def numbers_of(body: dict[str, Any]) -> str:
    """The recording command that the answers amount to."""
    carried = carried_by(body)
    given: dict[str, int] = {}
    for place, value in enumerate(carried["numbers"]):
        role = state_of(body, f"number{place}")["selected_option"]["value"]
        if role in ROLES and given.setdefault(role, value) != value:
            said = say(
                "{number:,} is that already. Choose another for one of them.", number=given[role]
            )
            raise FieldError(f"number{place}", Refusal(said))
    with blaming("number0"):
        counts = with_working(worked_out(given), [*given])
    return f"{carried['verb']} {counts} {carried['options']}"


def note_form(origin: Origin, evaluation: int) -> Block:
    note = text_field("note", say("Note"), say("What changed, or what did you find?"), long=True)
    title = say("A note on #{evaluation}", evaluation=evaluation)
    return form(NOTE_FORM, title, origin, [note], say("Save"), evaluation=evaluation)


def note_command(body: dict[str, Any]) -> str:
    return f"note id={carried_by(body)['evaluation']} note={quote(text_of(body, 'note'))}"


def query_form(origin: Origin, suite: str) -> Block:
    words = {"type": "plain_text_input"}
    fields = [
        suite_field("" if suite == origin.channel else suite),
        field("text", say("Query"), say("What the customer searched for."), words, optional=False),
        text_field("relevant", say("What it should find"), say("Document IDs, such as d1,d2.")),
        text_field("query", say("Its ID"), say("Leave it empty to know it by its words.")),
        text_field("slice", say("Slice"), say("A category, such as garden.")),
        text_field("note", say("Reason"), say("Who reported it, and what went wrong?")),
        text_field("link", say("Link"), say("The ticket or the message.")),
    ]
    return form(QUERY_FORM, say("Add a query"), origin, fields, say("Save"))


def added_query(body: dict[str, Any], channel: str) -> EditJudgments:
    readers = _as_options("suite", "text", "query", "slice", "note", "link")
    given = _filled_in(body, readers | {"relevant": read_relevant})
    return EditJudgments(given.pop("suite", channel), **given)


def carried_by(body: dict[str, Any]) -> dict[str, Any]:
    carried: dict[str, Any] = json.loads(body["view"]["private_metadata"])
    return carried


def origin_of(body: dict[str, Any]) -> Origin:
    carried, receipt = carried_by(body), short_key(body["view"]["id"])
    from_home = carried["url"] is None
    return Origin(
        body["user"]["id"],
        carried["channel"],
        receipt,
        carried["url"],
        direct=from_home,
        on_home=from_home,
        thread=carried.get("thread"),
        language=carried.get("language", ENGLISH),
    )


def state_of(body: dict[str, Any], name: str) -> dict[str, Any]:
    state: dict[str, Any] = next(iter(body["view"]["state"]["values"].get(name, {}).values()), {})
    return state


def text_of(body: dict[str, Any], name: str) -> str:
    return str(state_of(body, name).get("value") or "").strip()


def suite_and_note(body: dict[str, Any]) -> dict[str, Any]:
    return _filled_in(body, _as_options("suite", "note"))


def _as_options(*names: str) -> dict[str, Callable[[str], object]]:
    return {name: partial(read_option, name) for name in names}


def _filled_in(
    body: dict[str, Any], readers: Mapping[str, Callable[[str], object]]
) -> dict[str, Any]:
    """The value of each of these fields that is not empty."""
    values = {}
    for name, read in readers.items():
        if typed := text_of(body, name):
            with blaming(name):
                values[name] = read(typed)
    return values


@contextmanager
def blaming(block: str) -> Iterator[None]:
    """An error in here is shown beside that field."""
    try:
        yield
    except EvalbotError as error:
        raise FieldError(block, error) from None
