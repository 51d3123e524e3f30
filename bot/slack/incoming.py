"""Undoing what Slack does to typed text."""

import re

_LINK = re.compile(r"<((?:https?|mailto|tel):[^<>|\s]*)(?:\|([^<>]*))?>")
_MENTION = re.compile(r"<([@#])(\w+)(?:\|([^<>]*))?>")


def as_typed(text: str) -> str:
    text = _LINK.sub(
        lambda link: link[2] if link[2] and link[1].endswith(link[2]) else link[1], text
    )
    text = _MENTION.sub(lambda mention: mention[1] + (mention[3] or mention[2]), text)
    # Only these three, and & last: html.unescape would also damage ?a=1&copy=2.
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
