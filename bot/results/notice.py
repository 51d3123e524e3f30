"""Results that need no card of their own."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.commands.verbs import Request
from bot.files.hints import Reading


@dataclass(frozen=True)
class Notice:
    """Something was done. `kind` and `facts` are its JSON."""

    kind: str
    message: str
    facts: Mapping[str, object] = field(default_factory=dict)
    undo: Request | None = None
    readings: tuple[Reading, ...] = ()


@dataclass(frozen=True)
class Download:
    kind: str
    filename: str
    summary: str
    content: str
