"""Undoing what Slack does to typed text."""

import re

_LINK = re.compile(r"<((?:https?|mailto|tel):[^<>|\s]*)(?:\|([^<>]*))?>")
_MENTION = re.compile(r"<(@|#|!subteam\^|!)(\w+)(?:\|@?([^<>]*))?>")


def as_typed(text: str) -> str:
    text = _LINK.sub(
        lambda link: link[2] if link[2] and link[1].endswith(link[2]) else link[1], text
    )
    needs_ids = text.lstrip().lower().startswith("watch")  # Elsewhere a name is only words.

    def named(mention: re.Match[str]) -> str:
        sign, identifier, name = mention.groups()
        return ("#" if sign == "#" else "@") + (identifier if needs_ids or not name else str(name))

    text = _MENTION.sub(named, text)
    # Only these three, and & last: html.unescape would also damage ?a=1&copy=2.
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
