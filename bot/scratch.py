"""Temporary folders for people's files, which do not outlive the process that made them."""

import os
import re
import shutil
import socket
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from errno import EDQUOT, ENOSPC
from pathlib import Path

from bot.errors import Unavailable
from bot.translation import say


def _prefix() -> str:
    """Machines and containers may share the folder, and can't see each other's processes."""
    return f"evalbot-{zlib.crc32(socket.gethostname().encode()):08x}-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with when_full(), tempfile.TemporaryDirectory(prefix=f"{_prefix()}{os.getpid()}-") as folder:
        yield Path(folder)


def new_folder() -> Path:
    """The caller removes it."""
    with when_full():
        return Path(tempfile.mkdtemp(prefix=f"{_prefix()}{os.getpid()}-"))


@contextmanager
def when_full() -> Iterator[None]:
    """That is no fault of the input's, and may pass."""
    try:
        yield
    except OSError as error:
        if error.errno not in (ENOSPC, EDQUOT) and "No usable temporary" not in str(error):
            raise
        raise Unavailable(
            say("The temporary folder is full. Free some space, or set TMPDIR.")
        ) from None


def sweep(own_too: bool = False) -> None:
    """Removes the folders of processes that were killed. A container's restarts share one ID."""
    import psutil

    with suppress(OSError):
        for folder in Path(tempfile.gettempdir()).glob(f"{_prefix()}*"):
            owner = re.match(r"\d+", folder.name.removeprefix(_prefix()))
            if owner and (
                not psutil.pid_exists(int(owner[0])) or (own_too and int(owner[0]) == os.getpid())
            ):
                shutil.rmtree(folder, ignore_errors=True)
