"""Cards for refusals, questions and faults."""

from bot.cards.card import Bold, Button, Card, Code, Once, Part, Table, Typed, button
from bot.commands.requests import OpenForm
from bot.errors import EvalbotError, NeedsCounts, Question, Refusal
from bot.phrases import clipped
from bot.redaction import redacted

PLAIN_COUNTS = {
    "tp": "Shown and relevant",
    "fp": "Shown, not relevant",
    "fn": "Relevant, not shown",
    "tn": "Neither",
}
_MOST_ECHOED = 2_500


def problem_card(error: EvalbotError, typed: str = "") -> Card:
    body: list[Part] = []
    if isinstance(error, NeedsCounts):
        body += [(Bold(f"{name}: "), words) for name, words in PLAIN_COUNTS.items()]
    if isinstance(error, Refusal) and error.example:
        body.append(("For example: ", Typed(error.example)))
    if isinstance(error, Question) and error.columns:
        body.append(
            Table(
                ("Column", "Holds"),
                [(name, ", ".join(values)) for name, values in error.columns.items()],
                small=True,
            )
        )
    if typed:
        body += [("You typed:",), Code(clipped(redacted(typed), _MOST_ECHOED))]
    buttons = [
        Button(choice.label, choice.command, Once.THE_COMMANDS, replaces=True, in_terminal=True)
        for choice in (error.choices if isinstance(error, Question) else ())
        if redacted(choice.command) == choice.command
    ]
    small_print = [("Nothing has been done yet.",)] if buttons else []
    if isinstance(error, NeedsCounts):
        buttons = [button("Fill them in", OpenForm(plain=True), primary=True)]
    return Card(redacted(str(error)), body, small_print, buttons)
