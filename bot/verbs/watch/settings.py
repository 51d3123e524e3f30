"""Between what `watch` was told and the columns that keep it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.commands.requests import Watch
from bot.store.context import Context


def settings_of(request: Watch, context: Context) -> dict[str, Any]:
    return {
        "author": context.asker.name,
        "tag": request.tag or "",
        "every": request.every,
        "floors": dict(request.min),
        "ceilings": dict(request.max),
        "mentions": list(request.mention),
        "slice": request.slice,
        "report": request.report or "weekly",
        "allows_outsiders": context.asker.external_place,
        "paused": False,
    }


def as_a_request(name: str, settings: Mapping[str, Any]) -> Watch:
    return Watch(
        name,
        every=settings["every"],
        min=tuple(settings["floors"].items()),
        max=tuple((settings["ceilings"] or {}).items()),
        mention=tuple(settings["mentions"] or ()),
        slice=settings["slice"],
        tag=settings["tag"] or None,
        report=settings["report"],
    )


def merged(request: Watch, earlier: Watch | None) -> Watch:
    """A watch replaces the earlier one, but how often the report comes is set by itself."""
    if earlier is None:
        return request
    alone = Watch(request.suite, tag=request.tag, confirm=request.confirm, report=request.report)
    if request.report and request == alone:
        return replace(earlier, report=request.report)
    return replace(request, report=request.report or earlier.report)
