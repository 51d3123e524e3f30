"""Holding a process to a cap on its memory, from outside it.

A limit on address space would stop polars, which reserves far more than it uses.
"""

from collections.abc import Callable
from contextlib import suppress

import psutil

from bot.errors import TooLarge

_EVERY_SECONDS = 0.02


def hold_to_cap(pid: int, most_bytes: int, has_ended: Callable[[float], bool]) -> None:
    """Returns when `has_ended`, which waits so many seconds, says so. Past the cap, it kills."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        while not has_ended(_EVERY_SECONDS):
            if process.memory_info().rss > most_bytes:
                process.kill()
                raise TooLarge(
                    f"That needs more memory than the limit of {most_bytes / 2**20:,.0f} MiB, so "
                    "it was stopped. Send less at once, or raise EVALBOT_MAX_MEMORY_BYTES. If it "
                    "was a recording, history shows whether it had been saved by then."
                )
