"""The conventions that a recording is scored under."""

from dataclasses import replace
from typing import Any

from bot.commands.requests import NO_CHUNKS, Record, score_names
from bot.values.scores import Conventions


def in_force(request: Record, usual: Conventions) -> Conventions:
    """What the request says, and for the rest, what its suite remembers."""
    said: dict[str, Any] = {
        "k": request.k,
        "level": request.level,
        "chunks": request.chunks or None,
        "own_scores": request.scores and score_names(request.scores),
        "threshold": request.threshold,
        "unlabelled": request.unlabelled,
    }
    found = replace(usual, **{name: value for name, value in said.items() if value is not None})
    chunks = None if found.chunks == NO_CHUNKS else found.chunks
    return replace(found, k=found.k or None, chunks=chunks)
