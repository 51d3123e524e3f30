"""Undoing what Slack does to typed text."""

import re

_LINK = re.compile(r"<((?:https?|mailto|tel):[^<>|\s]*)(?:\|([^<>]*))?>")
_MENTION = re.compile(r"<(@|#|!subteam\^|!)(\w+)(?:\|@?([^<>]*))?>")
_FREE_TEXT = re.compile(
    r"(?i)^\s*note\s|\b(?:notes?|comment|text|query|about|retrieved|relevant)\s*[=:]"
)
_BEFORE_AN_ID = re.compile(r"(?i)\b(?:author|channel|mention)=$")
_BEFORE_AN_ADDRESS = re.compile(r"(?i)\blink\s*[=:]\s*[\"“']?$")


def as_typed(text: str, with_ids: bool = False) -> str:
    """`with_ids`, a person or a channel comes as its ID, except in a note or other free text."""
    text = _LINK.sub(_unlinked, text)
    free_text = _FREE_TEXT.search(text)

    def needs_its_id(mention: re.Match[str]) -> bool:
        start = mention.start()
        is_where_to_share = (
            mention[1] == "#" and text.startswith("share") and mention.end() == len(text)
        )
        is_an_option = _BEFORE_AN_ID.search(text, max(0, start - 9), start) is not None
        return free_text is None or start < free_text.start() or is_an_option or is_where_to_share

    def named(mention: re.Match[str]) -> str:
        sign, identifier, name = mention.groups()
        is_an_id = not name or (with_ids and needs_its_id(mention))
        return ("#" if sign == "#" else "@") + (identifier if is_an_id else str(name))

    text = _MENTION.sub(named, text)
    # Only these three, and & last: html.unescape would also damage ?a=1&copy=2.
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _unlinked(link: re.Match[str]) -> str:
    """Slack makes a link of report.md or of an ID's digits, and the label is what was typed."""
    address, label = link.groups()
    before = link.string[max(0, link.start() - 12) : link.start()]
    if not label or _BEFORE_AN_ADDRESS.search(before):
        return address
    was_made_by_slack = address.startswith("tel:") or address in (
        f"http://{label}",
        f"mailto:{label}",
    )
    return label if was_made_by_slack else address
