"""Keeping secrets out of logs and replies, wherever they turn up."""

import re

TOKEN_PREFIX = "evb_"

_SECRET = re.compile(
    rf"\b(?:xox[a-z]|xapp)-[\w-]+|\b{TOKEN_PREFIX}[\w-]{{20,}}"
    r"|(?<=://)[^/\s:@]{0,64}:[^\s]{1,200}(?=@)"
    r"|(?<=password=)[^\s&]+|(?<=ticket=)[^\s&]+|(?<=hooks\.slack\.com/)\S+"
)
_NAME_OF_A_SECRET = re.compile(
    r"(?:(?:api|access|secret|private)[ _.-]?key|secret|password|passwd|credentials?|authorization"
    r"|(?:^|(?:api|access|auth|bearer|bot|hf|github|refresh|session)[ _.-]?)token)$",
    re.IGNORECASE,
)
_HIDDEN = "[hidden]"


def without_secrets(name: str, value: str) -> str:
    """A team that sends its whole configuration may send its keys with it."""
    return _HIDDEN if _NAME_OF_A_SECRET.search(name) else redacted(value)


def redacted(text: str) -> str:
    return _SECRET.sub(_HIDDEN, text)
