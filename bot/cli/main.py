"""The `evalbot` command."""

import gc
import io
import sys


def main() -> None:
    # A command lives for a moment, and would spend a sixth of it collecting among its imports.
    gc.disable()
    from bot.cli.operator import operator
    from bot.cli.terminal import run_words

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    first = next((argument for argument in sys.argv[1:] if argument != "--json"), None)
    if first in operator.commands:
        gc.enable()
    try:
        (operator if first in operator.commands else run_words).main(prog_name="evalbot")
    finally:
        gc.freeze()
