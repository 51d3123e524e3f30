"""The terminal's cap on memory. The command goes on in a child, which this process watches."""

import os
import select
import signal
import threading

from bot.errors import StoppedShort
from bot.memory import hold_to_cap
from bot.scratch import sweep


def continue_under_cap(most_bytes: int) -> None:
    """Returns in the child. The parent exits as the child does, or raises if it was stopped."""
    if not hasattr(os, "fork"):
        return
    sweep()
    # Each closes when the process that holds its writing end does.
    (child_ended, child_lives), (parent_ended, parent_lives) = os.pipe(), os.pipe()
    if (child := os.fork()) == 0:
        os.close(parent_lives)
        threading.Thread(target=_end_with, args=(parent_ended,), daemon=True).start()
        return
    os.close(child_lives)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The child gets it too.
    try:
        hold_to_cap(
            child,
            most_bytes,
            lambda seconds: bool(select.select([child_ended], [], [], seconds)[0]),
        )
    finally:
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) < 0:
            sweep()
    if status < 0:
        raise StoppedShort
    os._exit(status)


def _end_with(parent_ended: int) -> None:
    os.read(parent_ended, 1)
    os._exit(1)
