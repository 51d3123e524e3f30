"""The `evalbot` command."""

import io
import sys

from bot.cli.operator import operator
from bot.cli.talk import talk


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    first = next((argument for argument in sys.argv[1:] if argument != "--json"), None)
    command = operator if first in operator.commands else talk
    command.main(prog_name="evalbot")
