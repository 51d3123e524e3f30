"""A card as Markdown, for a pull request or a notebook."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from bot.cards.card import (
    Bold,
    Buttons,
    Card,
    Code,
    Figure,
    Line,
    Link,
    Part,
    Row,
    Span,
    Table,
    Typed,
    joined,
    marked,
    unquoted,
)
from bot.cards.text import harmless_in_ci, printable, words
from bot.markdown import escaped, markdown_table
from bot.translation import say


def as_markdown(card: Card) -> str:
    card = unquoted(card)
    blocks = [f"### {escaped(printable(card.title))}", *_blocks(card.body)]
    if card.details and card.is_report:
        blocks += _blocks(card.details)
    elif card.details:
        summary = f"<details><summary>{say('Details')}</summary>"
        blocks += [summary, *_blocks(card.details), "</details>"]
    if card.small_print:
        blocks.append(" · ".join(map(_line, card.small_print)))
    steps = [each for each in card.buttons if each.in_terminal and not each.shows_details]
    blocks += _blocks([Buttons(steps)])
    return harmless_in_ci(_with_tight_lists("\n\n".join(blocks)))


def _with_tight_lists(markdown: str) -> str:
    """Without the blank line between one item of a list and the next."""
    return re.sub(r"(?m)^(- .*)\n\n(?=- )", "\\1\n", markdown)


def _blocks(parts: Sequence[Part]) -> Iterator[str]:
    for part in parts:
        match part:
            case Table(header, rows):
                yield markdown_table(
                    [*map(printable, header)], [[*map(printable, row)] for row in rows]
                )
            case Code(text):
                fence = _backticks(text, fewest=3)
                yield f"{fence}\n{printable(text)}\n{fence}"
            case Figure():
                yield from _blocks(part.otherwise)
            case Row(text, _, mark, about):
                yield "- " + _line(joined([(marked(mark, text),), about], " · "))
            case Buttons(buttons):
                for each in buttons:
                    yield "- " + _line((f"{each.label}: ", Typed(each.command)))
            case tuple():
                yield re.sub("^• ", "- ", _line(part))


def _line(line: Line) -> str:
    return "".join(map(_span, line)).strip()


def _span(span: Span) -> str:
    text = words(span)
    match span:
        case Link(url, label):
            return f"[{escaped(label)}]({quote(url, safe=':/?#&=%+@;,')})"
        case Typed():
            ticks = _backticks(text, fewest=1)
            return f"{ticks} {' '.join(text.splitlines())} {ticks}"
        case Bold() if text.strip():
            space = " " if text.endswith(" ") else ""
            return f"**{escaped(text.strip())}**{space}"
    return escaped(text)


def _backticks(text: str, fewest: int) -> str:
    """More than the text has in a row, so that it can't close them."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])
