"""A request as the text that asks for it. Buttons and a question's choices are made of this."""

import dataclasses
import datetime as dt
import re
from collections.abc import Iterator, Sequence
from typing import Any

from bot.commands.inputs import Attached, Classes, File, Graded, Input, Lists, PastedTable, Queries
from bot.commands.options import OPTIONS, Extent, typed_name
from bot.commands.params import written_params
from bot.commands.requests import Ask, FromRates, Record
from bot.commands.text import quote
from bot.commands.verbs import Request
from bot.errors import Choice
from bot.metrics.counts import Counts

_PLAIN_LIST = re.compile(r"\w[\w./#-]*+(?:\n\w[\w./#-]*+)++")
_IN_WORDS = {
    (name, value): word
    for name, option in OPTIONS.items()
    for word, value in reversed([*option.words.items()])
}


def write(request: Request) -> str:
    """Text that `parse` reads back as the same request. The suite is always spelt out."""
    return " ".join(_words(request))


def as_people_type(request: Request) -> str:
    """The same, for a card to show."""
    return write(request).replace(" suite=", " ", 1)


def choice(label: str, request: Any, **answers: object) -> Choice:
    """The answer to a question that is the same request with some of its options set."""
    return Choice(label, write(dataclasses.replace(request, **answers)), answers)


def option_values(request: Request) -> dict[str, str]:
    """The options that differ from their defaults, each as it would be typed, without quotes."""
    options = request.option_names()
    return {
        typed_name(field.name): typed_value(field.name, value)
        for field in sorted(dataclasses.fields(request), key=lambda each: each.name != "suite")
        if field.name in options and (value := getattr(request, field.name)) != field.default
    }


def _words(request: Request) -> Iterator[str]:
    if isinstance(request, Ask):
        yield request.text
        return
    if isinstance(request, FromRates):
        yield f"precision={request.precision} recall={request.recall}"
        return
    if request.verb:
        yield request.verb.name
    inner = next((value for value in vars(request).values() if isinstance(value, Request)), None)
    options = [f"{name}={_quoted(name, value)}" for name, value in option_values(request).items()]
    if inner and inner.verb:
        yield from (*_words(inner), *options)
    elif inner:
        yield from (option for option in options if not option.startswith("suite="))
        yield from _words(inner)
    elif isinstance(request, Record):
        yield from (options[0], *_input(request.input), *options[1:])
    else:
        yield from options


def _quoted(name: str, value: str) -> str:
    if name == "relevant":
        return value
    takes_a_list = OPTIONS[name].extent in (Extent.LIST, Extent.PAIRS)
    return value if takes_a_list and re.fullmatch(r"\w[\w@.,:-]*", value) else quote(value)


def typed_value(name: str, value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return _IN_WORDS.get((name, value)) or _number(value)
        case dt.date():
            return value.isoformat()
        case File():
            return value.name
        case tuple() if name == "relevant":
            return _graded(value)
        case tuple() if name == "params":
            return written_params(value)
        case tuple():
            return ",".join(map(_item, value)) or "default"
    return str(value)


def _item(item: object) -> str:
    if isinstance(item, tuple):
        word, value = item
        return f"{word}:{typed_value('', value)}"
    return str(item)


def _number(value: float) -> str:
    return repr(value).removesuffix(".0")


def _input(given: Input) -> Iterator[str]:
    match given:
        case Counts():
            cells = dataclasses.asdict(given).items()
            yield from (f"{name}={count}" for name, count in cells if count is not None)
        case Lists() if given.unlisted != 0:
            yield from _marks(given)
        case Queries(typed=True):
            for query, lists in given.lists:
                yield from (f"query={quote(query)}", *_input(lists))
        case Lists():
            yield f"retrieved={_ids(given.retrieved, quoted=_may_be_read_otherwise(given))}"
            if given.relevant is not None:
                yield f"relevant={_graded(given.relevant)}"
            if given.total is not None:
                yield f"total={given.total}"
        case Classes():
            yield from _classes(given)
        case PastedTable():
            yield f"\n{given.text}\n"
        case Queries() | Attached():
            yield "run=FILE"
        case _:
            yield from (f"{name}={quote(file.name)}" for name, file in vars(given).items() if file)


def _classes(given: Classes) -> Iterator[str]:
    yield f"y_true={_ids(given.actual)}"
    if given.predicted:
        yield f"y_pred={_ids(given.predicted)}"
    if given.scores:
        yield f"y_score=[{','.join(map(repr, given.scores))}]"
    if given.times:
        yield f"times={','.join(map(str, given.times))}"


def _marks(given: Lists) -> Iterator[str]:
    ids, hits = given.retrieved, dict(given.relevant or ())
    if ids == tuple(map(str, range(1, len(ids) + 1))):
        yield from ("R" if name in hits else "N" for name in ids)
    else:
        yield from (f"{name}*" if name in hits else name for name in ids)
    if given.unlisted:
        yield f"total relevant {len(hits) + given.unlisted}"


def _may_be_read_otherwise(given: Lists) -> bool:
    """Unquoted, a range or a change of case would be asked about again."""
    relevant = [name for name, _ in given.relevant or ()]
    names = {*given.retrieved, *relevant}
    differ_in_case = len({name.casefold() for name in names}) < len(names)
    return differ_in_case or any(re.search(r"\d(?:-|\.\.)\D*\d", name) for name in names)


def _ids(ids: Sequence[str], quoted: bool = False) -> str:
    if not quoted and _PLAIN_LIST.fullmatch("\n".join(ids)) and not {*ids} <= {"0", "1"}:
        return ",".join(ids)
    return "[" + quote("\n".join(ids), always=True).replace("\n", '","') + "]" if ids else "[]"


def _graded(graded: Graded) -> str:
    if all(grade == 1 for _, grade in graded):
        return _ids([name for name, _ in graded])
    entries = (f"{quote(name, always=True)}: {_number(grade)}" for name, grade in graded)
    return "{" + ", ".join(entries) + "}"
