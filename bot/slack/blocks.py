"""A card as Block Kit, within Slack's limits whatever its size.

People's text goes only into plain-text and rich-text elements, where Slack parses nothing.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, TypeAlias

from bot.cards.card import (
    Bold,
    Button,
    Buttons,
    Card,
    Channel,
    Chart,
    Code,
    Figure,
    Fold,
    Line,
    Link,
    Mention,
    Moved,
    Part,
    Row,
    Span,
    Table,
    Typed,
    as_line,
    joined,
    marked,
)
from bot.cards.text import aligned, lines_of, words
from bot.phrases import clipped, shortened
from bot.translation import say
from bot.values.people import Author

Block: TypeAlias = dict[str, Any]

ValueOf: TypeAlias = Callable[[Button, int], str]
"""A button's value, within so many characters."""

MOST_BUTTONS, _MOST_IN_OVERFLOW, _MOST_OPTIONS = 4, 5, 100
LONGEST_VALUE, LONGEST_OPTION = 1_200, 148
"""Slack allows a button 2,000, but several must fit in one message. An option gets 150."""
REPLACING_OPTION = "! "
"""Starts the value of an option whose answer takes the card's place."""
MOST_BLOCKS = 50
MOST_CHARACTERS = 10_500
REPLACING = "replace"
_STYLES: dict[type, Block] = {Bold: {"style": {"bold": True}}, Typed: {"style": {"code": True}}}
_LONGEST_SPOKEN = 2_500
_LONGEST_BLOCK_ID = 250
_SQUEEZES = ((2_900, 80, 60), (1_200, 80, 60), (600, 40, 25), (250, 24, 12), (100, 14, 5))
"""The longest text, the longest cell and the most rows to try, until the message fits."""


def message(card: Card, command: str, value_of: ValueOf, rich: bool) -> Block:
    """`rich` allows Slack's own table and chart, which it may refuse in a private reply."""
    for squeeze in _SQUEEZES:
        blocks = list(_Drawing(command, value_of, rich, *squeeze).card(card))
        if _fits(blocks):
            break
    while not _fits(blocks):
        del blocks[max(1, len(blocks) - 3)]
    return {"text": _notification(_spoken(card, command)), "blocks": blocks}


def has_rich_blocks(payload: Block) -> bool:
    return any(block["type"] in ("table", "data_visualization") for block in payload["blocks"])


def plain(text: str, most: int = 2_900) -> Block:
    return {"type": "plain_text", "text": clipped(text, most) or " ", "emoji": False}


def _fits(blocks: list[Block]) -> bool:
    return (
        len(blocks) <= MOST_BLOCKS
        and len(json.dumps(blocks, ensure_ascii=False)) <= MOST_CHARACTERS
    )


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _spoken(card: Card, command: str) -> str:
    """The whole card in words, since a screen reader gets nothing else. It names nobody."""

    def said(span: Span) -> str:
        if isinstance(span, Mention) or (isinstance(span, Author) and span.in_slack):
            return say("someone")
        if isinstance(span, Channel):
            return say("a channel")
        return f"{command} {span.command}" if isinstance(span, Typed) else words(span)

    body = [part for part in card.body if not isinstance(part, Buttons)]
    small_print = [line for line in card.small_print if not isinstance(line[0], Author)]
    lines = lines_of(replace(card, body=body, small_print=small_print), with_hints=False)
    return "\n".join(clipped("".join(map(said, line)), 600) for line in lines if line)


def _notification(text: str) -> str:
    """Slack parses this field, so a word joiner goes after any @ that could start a mention."""
    return re.sub(r"@(?!\d)", "@\u2060", _escaped(text[:_LONGEST_SPOKEN]))


def _markup(text: str) -> Block:
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def _rich_text(kind: str, elements: list[Block]) -> Block:
    return {"type": "rich_text", "elements": [{"type": f"rich_text_{kind}", "elements": elements}]}


@dataclass
class _Drawing:
    command: str
    value_of: ValueOf
    rich: bool
    longest_text: int
    longest_cell: int
    most_rows: int
    has_table: bool = False

    def card(self, card: Card) -> Iterator[Block]:
        yield self._lines([(Bold(card.title),)])
        if Fold() in card.body:
            fold = card.body.index(Fold())
            yield from self._parts(card.body[:fold])
            yield from self._buttons(card.buttons)
            yield from self._parts(card.body[fold + 1 :])
            yield from self._small_print(card.small_print)
        else:
            yield from self._parts(card.body)
            yield from self._small_print(card.small_print)
            yield from self._buttons(card.buttons)

    def _parts(self, parts: Sequence[Part]) -> Iterator[Block]:
        for are_lines, group in groupby(parts, lambda part: isinstance(part, tuple)):
            if are_lines:
                yield self._lines([part for part in group if isinstance(part, tuple)])
            else:
                yield from (block for part in group for block in self._part(part))

    def _part(self, part: Part) -> Iterator[Block]:
        match part:
            case Row(text, button, mark, about):
                said = plain(marked(mark, text), self.longest_text)
                yield {"type": "section", "text": said, "accessory": self._button(button, 0)}
                yield from self._small_print([about])
            case Table():
                yield from self._table(part)
            case Code(text):
                yield self._code(clipped(text, self.longest_text))
            case Buttons(buttons):
                yield {
                    "type": "actions",
                    "elements": [self._button(each, place) for place, each in enumerate(buttons)],
                }
            case Figure(charts, caption) if self.rich and charts:
                yield from map(self._chart, charts)
                yield from self._small_print([as_line(caption)])
            case Figure():
                yield from self._parts(part.otherwise)

    def _lines(self, lines: Sequence[Line]) -> Block:
        return _rich_text("section", [*map(self._span, as_line(*joined(lines, "\n")))])

    def _span(self, span: Span) -> Block:
        match span:
            case Author(name) if span.in_slack:
                return {"type": "user", "user_id": name}
            case Mention(group) if group.startswith("S"):
                return {"type": "usergroup", "usergroup_id": group}
            case Mention(person):
                return {"type": "user", "user_id": person}
            case Channel(channel):
                return {"type": "channel", "channel_id": channel}
            case Link(url, label):
                return {"type": "link", "url": url, "text": label}
        return {"type": "text", "text": self._words(span)} | _STYLES.get(type(span), {})

    def _words(self, span: Span) -> str:
        match span:
            case (
                Bold(text) | Author(text) | Link(text) | Moved(text) | Mention(text) | Channel(text)
            ):
                return clipped(text, self.longest_text)
            case Typed(command):
                return clipped(f"{self.command} {command}", self.longest_text)
        return shortened(span, self.longest_text)

    @staticmethod
    def _code(text: str) -> Block:
        return _rich_text("preformatted", [{"type": "text", "text": text or " "}])

    def _table(self, table: Table) -> Iterator[Block]:
        kept = [table.header, *table.rows[: self.most_rows]]
        longest = max(self.longest_cell, 24) if table.small else self.longest_cell
        rows = [[clipped(cell, longest) for cell in row] for row in kept]
        if self.rich and not table.small and not self.has_table:
            self.has_table = True
            used = [
                place for place in range(len(table.header)) if any(row[place] for row in rows[1:])
            ]
            cells = [
                [{"type": "raw_text", "text": row[i].strip() or "–"} for i in used] for row in rows
            ]
            yield {"type": "table", "rows": cells}
        else:
            yield self._code("\n".join(aligned(rows)))
        if (hidden := len(table.rows) - self.most_rows) > 0:
            yield from self._small_print(
                [(say("{hidden:,} more rows do not fit here.", hidden=hidden),)]
            )

    @staticmethod
    def _chart(chart: Chart) -> Block:
        categories = [clipped(category, 20) for category in chart.categories]
        names = [clipped(name, 20) for name in chart.lines]
        if len(set(names)) < len(names):
            names = [clipped(f"{place} {name}", 20) for place, name in enumerate(names, 1)]
        series = [
            {
                "name": name,
                "data": [
                    {"label": c, "value": round(v, 4)}
                    for c, v in zip(categories, values, strict=True)
                ],
            }
            for name, values in zip(names, chart.lines.values(), strict=True)
        ]
        axes = {"categories": categories, "x_label": chart.x_label, "y_label": chart.y_label}
        return {
            "type": "data_visualization",
            "title": clipped(chart.title, 50),
            "chart": {"type": "line", "series": series, "axis_config": axes},
        }

    def _small_print(self, lines: Sequence[Line]) -> Iterator[Block]:
        elements: list[Block] = []
        for span in joined(lines, " · "):
            if isinstance(span, Author) and span.in_slack:
                elements.append(_markup(f"<@{span.name}>"))
            elif isinstance(span, Link):
                label = say("link")
                linked = f"<{_escaped(span.url)}|{label}>"
                elements.append(_markup(linked if len(span.url) < 500 else label))
            elif elements and elements[-1]["type"] == "plain_text":
                elements[-1] = plain(elements[-1]["text"] + self._words(span))
            else:
                elements.append(plain(self._words(span)))
        for first in range(0, len(elements), 10):
            yield {"type": "context", "elements": elements[first : first + 10]}

    def _buttons(self, buttons: Sequence[Button]) -> Iterator[Block]:
        """Past four, the rest go in a menu."""
        yield from (self._channel_picker(each) for each in buttons if each.picks_a_channel)
        buttons = [each for each in buttons if not each.picks_a_channel]
        shown = [each for each in buttons if not each.in_menu]
        if len(shown) < len(buttons) or len(shown) > MOST_BUTTONS:
            shown = shown[: MOST_BUTTONS - 1]
        elements = [self._button(each, place) for place, each in enumerate(shown)]
        rest = [each for each in buttons if each not in shown][
            : min(_MOST_OPTIONS, self.most_rows * 2)
        ]
        if rest:
            menu: Block = {"type": "overflow"}
            if len(rest) > _MOST_IN_OVERFLOW:
                menu = {"type": "static_select", "placeholder": plain(say("More…"))}
            options = [self._option(each) for each in rest]
            elements.append(menu | {"action_id": f"reply:{MOST_BUTTONS}", "options": options})
        if elements:
            yield {"type": "actions", "elements": elements}

    def _channel_picker(self, button: Button) -> Block:
        """It has no value of its own, so its block's ID carries the command."""
        picker = {
            "type": "conversations_select",
            "action_id": "reply:0",
            "placeholder": plain(button.label),
            "filter": {"include": ["public", "private"], "exclude_external_shared_channels": True},
        }
        command = self.value_of(button, _LONGEST_BLOCK_ID)
        return {"type": "actions", "block_id": command, "elements": [picker]}

    def _button(self, button: Button, place: int) -> Block:
        return {
            "type": "button",
            "text": plain(button.label, 75),
            "action_id": f"{REPLACING if button.replaces else 'reply'}:{place}",
            "value": self.value_of(button, LONGEST_VALUE),
        } | ({"style": "primary"} if button.primary else {})

    def _option(self, button: Button) -> Block:
        prefix = REPLACING_OPTION if button.replaces else ""
        return {
            "text": plain(button.label, 75),
            "value": prefix + self.value_of(button, LONGEST_OPTION),
        }
