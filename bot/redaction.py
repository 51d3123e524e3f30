"""Keeping secrets out of logs and replies, wherever they turn up."""

import re

TOKEN_PREFIX = "evb_"

_SECRET = re.compile(
    rf"\b(?:xox[a-z]|xapp)-[\w-]+|\b{TOKEN_PREFIX}[\w-]{{20,}}"
    r"|(?<=://)[^/\s:@]{0,64}:[^\s]{1,200}(?=@)"
    r"|(?<=password=)[^\s&]+|(?<=ticket=)[^\s&]+|(?<=hooks\.slack\.com/)\S+"
)


def redacted(text: str) -> str:
    return _SECRET.sub("[hidden]", text)
