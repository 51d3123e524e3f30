"""A card: what a reply says, apart from how any door draws it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import TypeAlias, TypeVar

from bot.commands.requests import Share
from bot.commands.verbs import Request
from bot.commands.write import write
from bot.translation import say
from bot.values.people import Author

Item = TypeVar("Item")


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
    label: str


@dataclass(frozen=True)
class Moved:
    """A change, which a door that has colours shows as good or bad."""

    text: str
    better: bool


@dataclass(frozen=True)
class Mention:
    """A person or a group that is meant to be notified."""

    id: str


@dataclass(frozen=True)
class Channel:
    """Slack shows its name."""

    id: str


class Quotation(str):
    """An item's own text, which may be a customer's message. See `unquoted`."""

    stand_in = ""


def quotation(text: str, may_be_quoted: bool, stand_in: str = "") -> str:
    """A span that only whoever asked will read, unless its suite has quote=yes."""
    if may_be_quoted:
        return text
    marked = Quotation(text)
    marked.stand_in = stand_in
    return marked


class Mark(StrEnum):
    """A verdict at a glance. The words beside it say the same, for those who see no colour."""

    BAD = "🔴"
    BROKEN = "🟠"
    GOOD = "🟢"
    UP = "🔼"


Span: TypeAlias = str | Bold | Typed | Link | Author | Moved | Mention | Channel
Line: TypeAlias = tuple[Span, ...]


class QuotedLine(tuple[Span, ...]):
    """A whole line, with its labels and links, that is left out where a `Quotation` would be."""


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
    primary: bool = False
    """It is the next step."""
    in_menu: bool = False
    picks_a_channel: bool = False
    shows_details: bool = False


@dataclass(frozen=True)
class Buttons:
    buttons: Sequence[Button]


@dataclass(frozen=True)
class Row:
    """One entry of a list, with the button that leads on from it."""

    text: str
    button: Button
    mark: Mark | None = None
    about: Line = ()
    """A second, smaller line."""


@dataclass(frozen=True)
class Fold:
    """Where a phone's first screen should end. Slack puts the card's buttons here, not last."""


Part: TypeAlias = Line | Row | Table | Code | Figure | Buttons | Fold


@dataclass(frozen=True)
class Card:
    """It leaves out each part that is empty, and its Details button if it has no details."""

    headline: str
    """It works alone, as a phone's notification."""
    body: Sequence[Part] = ()
    small_print: Sequence[Line] = ()
    buttons: Sequence[Button] = ()
    mark: Mark | None = None
    details: Sequence[Part] = ()
    """What the Details button adds: more measures, intervals and the method."""
    is_report: bool = False
    """It is read where no button can be pressed, so Markdown shows its details too."""
    is_secret: bool = False

    def __post_init__(self) -> None:
        for name in ("body", "small_print", "details"):
            parts = [part for part in getattr(self, name) if not _is_empty(part)]
            object.__setattr__(self, name, parts)
        buttons = [each for each in self.buttons if self.details or not each.shows_details]
        object.__setattr__(self, "buttons", buttons)

    @property
    def title(self) -> str:
        return marked(self.mark, self.headline)


def _is_empty(part: Part) -> bool:
    if isinstance(part, Table):
        return not part.rows
    if isinstance(part, Buttons):
        return not part.buttons
    return isinstance(part, tuple) and not any(part)


def marked(mark: Mark | None, text: str) -> str:
    return f"{mark} {text}" if mark else text


def as_line(*spans: Span | None) -> Line:
    """Without those that are empty."""
    return tuple(span for span in spans if span)


def headed(heading: Span, *content: Span | None, end: str = "") -> Line:
    """With no content it is empty, heading and all."""
    return as_line(heading, *content, end) if any(content) else ()


def section(heading: str, parts: Iterable[Part]) -> list[Part]:
    """With no parts it is empty, heading and all."""
    below = list(parts)
    return [(Bold(heading),), *below] if below else []


def capped(
    items: Sequence[Item], most: int, line_of: Callable[[Item], Line], rest: Callable[[int], str]
) -> Iterator[Line]:
    """A line for each of the first few, and one on how many more there are."""
    yield from map(line_of, items[:most])
    if len(items) > most:
        yield (rest(len(items) - most),)


def link_to(url: str | None, label: str) -> Link | None:
    return Link(url, label) if url else None


def joined(lines: Sequence[Line], separator: str) -> Line:
    """One line made of those that are not empty, as `str.join` makes one string."""
    return tuple(span for line in lines if line for span in (separator, *line))[1:]


def button(label: str, request: Request, **traits: bool) -> Button:
    once = Once.ITS_OWN if request.acts and not request.is_repeatable else Once.NO
    return Button(label, write(request), once, acts=request.acts, **traits)


def next_step(label: str, request: Request) -> Button:
    return button(label, request, primary=True, in_terminal=True)


def details_button(request: Request) -> Button:
    command = f"{write(request)} details=yes"
    return Button(
        say("Details"), command, replaces=True, in_terminal=True, acts=False, shows_details=True
    )


def in_detail(card: Card) -> Card:
    return replace(card, body=[*card.body, *card.details], details=())


def share_button(request: Request) -> Button:
    return button(say("Share"), Share(request))


def undo_buttons(undo: Request | None) -> list[Button]:
    return [button(say("Undo"), undo, replaces=True, in_terminal=True)] if undo else []


def read_only(card: Card, speaker: str | None = None) -> Card:
    """For a whole channel: only the buttons that show something, privately, to whoever clicks.

    To name a person there would notify them, so nobody but the `speaker` is named.
    """
    card = unquoted(card)

    def is_colleague(span: Span) -> bool:
        return isinstance(span, Author) and span.in_slack and span.name != speaker

    def unnamed(line: Line) -> Line:
        return tuple(say("a colleague") if is_colleague(span) else span for span in line)

    def without_names(part: Part) -> Part:
        if isinstance(part, Row):
            return replace(part, about=unnamed(part.about))
        return unnamed(part) if isinstance(part, tuple) else part

    return replace(
        card,
        body=[without_names(part) for part in card.body if not isinstance(part, Buttons)],
        small_print=[line for line in card.small_print if unnamed(line) == line],
        buttons=[replace(each, replaces=False) for each in card.buttons if not each.acts],
    )


def unquoted(card: Card) -> Card:
    """For anyone but whoever asked: the readers of a channel, or of a pull request."""

    def public(text: str) -> str:
        return text.stand_in if isinstance(text, Quotation) else text

    def public_span(span: Span) -> Span:
        return public(span) if isinstance(span, str) else span

    def without(part: Part) -> Part:
        match part:
            case tuple():
                return tuple(map(public_span, part))
            case Row():
                return replace(part, text=public(part.text))
            case Table():
                return replace(part, rows=[[*map(public, row)] for row in part.rows])
        return part

    def public_parts(parts: Sequence[Part]) -> list[Part]:
        return [without(part) for part in parts if not isinstance(part, QuotedLine)]

    return replace(
        card,
        body=public_parts(card.body),
        details=public_parts(card.details),
        buttons=[replace(each, label=public(each.label)) for each in card.buttons],
    )
