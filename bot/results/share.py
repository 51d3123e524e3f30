"""A result on its way to a whole channel."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shared:
    """A result that is cleared to be posted. Give `receipt` back if the post fails."""

    result: object
    receipt: str | None
