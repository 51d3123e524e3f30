"""The table that finds a result's JSON, and the objects that need nothing special."""

from functools import singledispatch
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]


@singledispatch
def json_for(result: object) -> Json:
    """Each kind of result registers its object here. Import it from `bot.contract.every`."""
    raise TypeError(f"No JSON object is registered for {type(result).__name__}")
