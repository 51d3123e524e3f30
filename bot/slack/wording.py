"""The words of a message, wherever Slack keeps them: in its text, its blocks or its attachments."""

import re
from collections.abc import Iterator
from typing import Any

_LINKED_NAME = r"<[^<>\n]+>"
_PLAIN_NAME = r"(?:@\w|[A-Z])[\w.-]*(?: [A-Za-z][\w.-]*){0,3}"
_WITH_A_NAME = rf"(?<![^\s`])[*_]*Sent\susing[*_:]*\s+[*_]*(?:{_LINKED_NAME}|{_PLAIN_NAME})[*_.]*"
_SET_APART = r"(?:\*Sent\susing:?\*|_Sent\susing:?_|(?<![^\n])Sent\susing\b)[^\n\"”=]{0,80}"
"""Bold, italics or a line of their own mark the words, so any name may follow them, or none."""
_SENT_USING = re.compile(rf"(?:{_WITH_A_NAME}|{_SET_APART})\s*\Z")
_KEYS_WITH_WORDS = ("text", "url", "value", "fallback", "timestamp")
_SIGNS = {"user_id": "@", "usergroup_id": "@", "range": "@", "channel_id": "#"}
_IN_ONE_LINE = ("rich_text_section", "rich_text_preformatted", "rich_text_quote")
_WITH_WORDS = ("header", "section", "context", "rich_text", "markdown")
"""The kinds of block. A table is read as a table, and buttons say nothing of a result."""


def without_signature(text: str) -> str:
    """An assistant that sends a message for someone ends it with "Sent using" and its own name."""
    return _SENT_USING.sub("", text).rstrip()


def passages_in(message: dict[str, Any]) -> Iterator[str]:
    """Of a message or an attachment, in reading order. Its text may repeat what its blocks say."""
    for key in ("pretext", "title", "text"):
        yield without_signature(message.get(key) or "")
    for field in message.get("fields") or ():
        yield f"{field.get('title') or ''}\n{field.get('value', '')}"
    for block in message.get("blocks") or ():
        if block.get("type") in _WITH_WORDS:
            for key in ("text", "fields", "elements"):
                yield without_signature(words_in(block.get(key)))
    for forwarded in message.get("message_blocks") or ():
        yield from passages_in(forwarded.get("message") or {})


def words_in(node: object) -> str:
    """Of a table's cell, or any part of a block."""
    match node:
        case None:
            return ""
        case list():
            return "\n".join(map(words_in, node))
        case {"type": kind, "elements": list(elements)} if kind in _IN_ONE_LINE:
            return "".join(map(words_in, elements))
        case {"elements": elements}:
            return words_in(elements)
        case {"type": "emoji", "unicode": str(codes)}:
            return "".join(chr(int(code, 16)) for code in codes.split("-"))
        case {"type": "emoji", "name": name}:
            return f":{name}:"
        case dict():
            said = [node[key] for key in _KEYS_WITH_WORDS if node.get(key) not in (None, "")]
            named = [sign + node[key] for key, sign in _SIGNS.items() if key in node]
            return words_in(next(iter([*said, *named]), None))
    return str(node)
