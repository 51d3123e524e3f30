"""What every request has, and how a verb is declared. The declarations are in `requests.py`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields, is_dataclass, replace
from typing import Any, ClassVar, TypeVar, dataclass_transform

from bot.errors import Refusal
from bot.translation import say

T = TypeVar("T")
Part = TypeVar("Part")

_NOT_OPTIONS = ("display", "request", "record", "input", "command")


@dataclass(frozen=True)
class Display:
    """How much an answer may hold. The door sets it, and nobody types it."""

    page_size: int = 50
    most_points: int = 1_000
    width: int = 80
    """How many fixed-width characters fit on a line."""
    per_query: bool = False
    worst_first: bool = False
    """For people. A script gets suites by name, so that its pages hold still."""
    is_for_elsewhere: bool = False
    """It will be posted in another channel, so a list leaves out private suites."""


@dataclass(frozen=True)
class Verb:
    name: str
    request: "type[Request]"
    words: tuple[str, ...]
    """The fields that may be given as bare words."""
    example: str
    summary: str
    acts: bool = False
    """It changes or posts something."""
    repeatable: bool = False
    """It sets a state, so doing it twice is harmless, and its button must work again after Undo."""
    private: bool = False
    """Its answer is a file or a form, which can't be shared."""
    of_evaluations: bool = True
    """Its IDs are those of evaluations, so `last` serves as one."""
    slow: bool = False
    """It may score runs again or wait on Slack, so it is kept from holding up quick commands."""
    instant: bool = False
    """It needs neither the database nor to know who is asking."""
    subscribes: bool = False
    """It decides what a channel is shown from now on, so Slack is asked afresh who is in it."""


@dataclass(frozen=True, eq=False, repr=False)
class Request:
    """Something that can be asked."""

    verb: ClassVar[Verb | None] = None
    """None for a recording command, which has no verb."""
    family: ClassVar[str]
    """The module or package in `bot/verbs` that answers it."""
    display: Display = field(default=Display(), kw_only=True, compare=False, repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Request) and self._asked() == other._asked()

    def __hash__(self) -> int:
        return hash(self._asked())

    def __repr__(self) -> str:
        return repr(self._asked())

    def _asked(self) -> tuple[object, ...]:
        return type(self).__name__, *(getattr(self, f.name) for f in fields(self) if f.compare)

    @classmethod
    def option_names(cls) -> list[str]:
        return [each.name for each in fields(cls) if each.name not in _NOT_OPTIONS]

    @classmethod
    def required_options(cls) -> list[str]:
        return [each.name for each in fields(cls) if each.default is MISSING]

    @classmethod
    def verb_name(cls) -> str:
        return cls.verb.name if cls.verb else cls.__name__.lower()

    @property
    def acts(self) -> bool:
        return self.verb is None or self.verb.acts

    @property
    def is_repeatable(self) -> bool:
        return self.verb is not None and self.verb.repeatable

    @property
    def is_shareable(self) -> bool:
        return not (self.verb is None or self.verb.acts or self.verb.private)

    @property
    def is_slow(self) -> bool:
        return self.verb is not None and self.verb.slow

    @property
    def is_instant(self) -> bool:
        return self.verb is not None and self.verb.instant

    @property
    def subject(self) -> "Request":
        """The request itself, or the one whose answer it passes on."""
        return self


Declared = TypeVar("Declared", bound=Request)


@dataclass_transform(frozen_default=True)
def verb(
    example: str, *words: str, family: str | None = None, **traits: bool
) -> Callable[[type[Declared]], type[Declared]]:
    """Declares the verb that `example` starts with. The class's docstring is its help.

    It is answered in `bot/verbs`, under its own name unless it has a `family`.
    """

    def declare(request: type[Declared]) -> type[Declared]:
        name = example.split()[0]
        summary = " ".join((request.__doc__ or "").split())
        request.verb = Verb(name, request, words, example, summary, **traits)
        request.family = family or name
        # Request has these. To generate them for each verb would make `help` a tenth slower.
        return dataclass(frozen=True, eq=False, repr=False)(request)

    return declare


def with_each(value: T, kind: type[Part], change: Callable[[Part], Part]) -> T:
    """A copy of a request in which every part of one kind is changed, however deep it lies."""
    whole: Any = value
    if isinstance(value, kind):
        whole = change(value)
    elif isinstance(whole, tuple) and whole and isinstance(whole[0], kind):
        whole = tuple(map(change, whole))
    elif is_dataclass(whole) and not isinstance(whole, type):
        parts = {name: with_each(part, kind, change) for name, part in vars(whole).items()}
        whole = replace(whole, **parts)
    changed: T = whole
    return changed


def each_part(value: object, kind: type[Part]) -> Iterator[Part]:
    if isinstance(value, kind):
        yield value
    elif isinstance(value, tuple) or is_dataclass(value):
        for part in value if isinstance(value, tuple) else vars(value).values():
            yield from each_part(part, kind)


def with_options(request: Declared, options: Mapping[str, Any]) -> Declared:
    """Sets each option on the request, or on the one inside it, that has such an option."""
    own = {name: value for name, value in options.items() if name in request.option_names()}
    rest = {name: value for name, value in options.items() if name not in own}
    for name, inner in vars(request).items():
        if isinstance(inner, Request):
            own[name], rest = with_options(inner, rest), {}
    if rest:
        raise Refusal(
            say(
                "{rest}= has no place in {verb}.",
                rest=min(rest),
                verb=request.verb_name(),
            )
        )
    return replace(request, **own)


def shown_on(display: Display, request: Declared) -> Declared:
    return with_each(request, Display, lambda _: display)
