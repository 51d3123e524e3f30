"""The `evalbot` command, in this process."""

import json
import shlex
from dataclasses import dataclass

from click.testing import CliRunner

from bot.cli.operator import operator
from bot.cli.terminal import run_words


@dataclass
class Terminal:
    """Its words are split as a shell would split them."""

    status: int = 0

    def run(self, words, stdin=None):
        arguments = shlex.split(words) if isinstance(words, str) else words
        first = next((word for word in arguments if word != "--json"), None)
        command = operator if first in operator.commands else run_words
        result = CliRunner().invoke(command, arguments, input=stdin, catch_exceptions=False)
        self.status = result.exit_code
        return result.output

    def __call__(self, words, status=0, stdin=None):
        arguments = shlex.split(words) if isinstance(words, str) else words
        *logged, last = self.run(["--json", *arguments], stdin).splitlines()
        answer = json.loads(last)
        assert self.status != 70 or status == 70, logged[-7:]
        assert self.status == status, answer
        return answer

    def refusal(self, words):
        answer = self(words, status=2)
        assert answer["kind"] == "error", answer
        return answer["message"]
