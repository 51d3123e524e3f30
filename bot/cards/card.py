"""A card: what a reply says, apart from how any door draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TypeAlias

from bot.commands.requests import Share
from bot.commands.verbs import Request
from bot.commands.write import write
from bot.results.suites import Author


@dataclass(frozen=True)
class Bold:
    text: str


@dataclass(frozen=True)
class Typed:
    """A command, which each door shows as it would be typed there."""

    command: str


@dataclass(frozen=True)
class Link:
    url: str


Span: TypeAlias = str | Bold | Typed | Link | Author
Line: TypeAlias = tuple[Span, ...]


@dataclass(frozen=True)
class Fact:
    name: str
    value: str
    interval: str = ""
    change: str = ""
    meaning: str = ""


@dataclass(frozen=True)
class Facts:
    facts: Sequence[Fact]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    small: bool = False
    """It is narrow enough to read as fixed-width text on a phone."""


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Chart:
    """Lines with a value for every category."""

    title: str
    categories: Sequence[str]
    lines: Mapping[str, Sequence[float]]
    x_label: str
    y_label: str


@dataclass(frozen=True)
class Figure:
    """Charts where a door can draw them, and `otherwise` where it can't."""

    charts: Sequence[Chart]
    caption: str
    otherwise: Sequence[Line | Table]


class Once(Enum):
    """Which nonce a button carries."""

    NO = auto()
    ITS_OWN = auto()
    THE_COMMANDS = auto()
    """It finishes the command that the card answers, so only one such button can take effect."""


@dataclass(frozen=True)
class Button:
    label: str
    command: str
    once: Once = Once.NO
    replaces: bool = False
    """Its answer takes the place of a private card."""
    in_terminal: bool = False
    acts: bool = True


@dataclass(frozen=True)
class Buttons:
    buttons: Sequence[Button]


Part: TypeAlias = Line | Facts | Table | Code | Figure | Buttons


@dataclass(frozen=True)
class Card:
    headline: str
    """It works alone, as a phone's notification."""
    body: Sequence[Part] = ()
    small_print: Sequence[Line] = ()
    buttons: Sequence[Button] = ()


def button(
    label: str, request: Request, *, replaces: bool = False, in_terminal: bool = False
) -> Button:
    once = Once.ITS_OWN if request.acts and not request.is_repeatable else Once.NO
    return Button(label, write(request), once, replaces, in_terminal, request.acts)


def share_button(request: Request) -> Button:
    return button("Share", Share(request))


def read_only(card: Card) -> Card:
    """For a whole channel: only the buttons that show something, privately, to whoever clicks."""
    body = [part for part in card.body if not isinstance(part, Buttons)]
    buttons = [replace(each, replaces=False) for each in card.buttons if not each.acts]
    return replace(card, body=body, buttons=buttons)
