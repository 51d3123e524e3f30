"""Progress on standard error, for work that turns out to be long."""

import sys
import time

import click

from bot.cards.text import printable

_QUIET_SECONDS = 0.5
_LOGGED_STEP = 0.25


class Progress:
    """A terminal gets one line that is rewritten. A log gets a line for each quarter."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._shown: dict[str, float] = {}

    def __call__(self, name: str, share: float) -> None:
        if time.monotonic() - self._started < _QUIET_SECONDS:
            return
        line = f"Reading {printable(name)}: {share:.0%}"
        if sys.stderr.isatty():
            click.echo(f"\r\x1b[K{line if share < 1 else ''}", nl=False, err=True)
        elif share < 1 and share - self._shown.get(name, -1) >= _LOGGED_STEP:
            self._shown[name] = share
            click.echo(line, err=True)
