"""A result on its way to a whole channel."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.results.result import Result


@dataclass(frozen=True)
class Shared:
    """A result that is cleared to be posted. Give `receipt` back if the post fails."""

    result: "Result"
    receipt: str | None
