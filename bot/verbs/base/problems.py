"""The cards and JSON of refusals, questions and faults."""

from collections.abc import Mapping, Sequence
from typing import Literal

from bot.cards.card import Bold, Button, Card, Code, Once, Part, Table, Typed, button
from bot.commands.requests import OpenForm
from bot.commands.write import typed_value
from bot.errors import EvalbotError, NeedsCounts, Question, Refusal, WordProblem
from bot.phrases import clipped
from bot.redaction import redacted
from bot.translation import phrase, retold, say
from bot.verbs.base.json import Answer, Json
from bot.verbs.base.views import card_of, json_of

PLAIN_COUNTS = {
    "tp": phrase("Shown and relevant"),
    "fp": phrase("Shown, not relevant"),
    "fn": phrase("Relevant, not shown"),
    "tn": phrase("Neither"),
}
_MOST_ECHOED = 2_500
_LONGEST_ON_A_PHONE = 40


@card_of.register
def problem_card(error: EvalbotError, typed: str = "") -> Card:
    body: list[Part] = []
    if isinstance(error, NeedsCounts):
        body += [(Bold(f"{name}: "), retold(words)) for name, words in PLAIN_COUNTS.items()]
    if isinstance(error, Refusal) and error.example:
        body.append((say("For example: "), Typed(error.example)))
    if isinstance(error, Question) and error.columns:
        rows = [(name, ", ".join(values)) for name, values in error.columns.items()]
        body.append(Table((say("Column"), say("Holds")), rows, small=True))
    if typed:
        body += [(say("You typed:"),), Code(clipped(redacted(typed), _MOST_ECHOED))]
    choices = error.choices if isinstance(error, Question) else ()
    labels = [retold(choice.label) for choice in choices]
    short = [label.partition(": ")[0] for label in labels]
    if max(map(len, labels), default=0) > _LONGEST_ON_A_PHONE and len({*short}) == len(short):
        body += [(f"• {label}",) for label in labels if ": " in label]
        labels = short
    buttons = [
        Button(label, choice.command, Once.THE_COMMANDS, replaces=True, in_terminal=True)
        for label, choice in zip(labels, choices, strict=True)
        if redacted(choice.command) == choice.command
    ]
    small_print = [(say("Nothing has been done yet."),)] if buttons else []
    if isinstance(error, NeedsCounts):
        buttons = [button(say("Fill them in"), OpenForm(plain=True), primary=True)]
    if isinstance(error, WordProblem):
        form = OpenForm(word_problem=redacted(error.typed))
        buttons.append(button(say("Say what each is"), form, primary=not buttons))
    return Card(redacted(retold(str(error))), body, small_print, buttons)


class ErrorJson(Answer):
    kind: Literal["error"]
    message: str


@json_of.register
def error_json(error: EvalbotError) -> ErrorJson:
    return ErrorJson(kind="error", message=with_its_example(error))


def with_its_example(error: Exception) -> str:
    """For where there is no room for a card."""
    message = redacted(retold(str(error)))
    if isinstance(error, Refusal) and error.example:
        message += say(" For example: {example}", example=error.example)
    return message


class ChoiceJson(Json):
    label: str
    command: str
    options: Mapping[str, str]


class QuestionJson(Answer):
    kind: Literal["question"]
    message: str
    choices: Sequence[ChoiceJson]
    columns: Mapping[str, Sequence[str]] | None = None


@json_of.register
def question_json(question: Question) -> QuestionJson:
    choices = [
        ChoiceJson(
            label=each.label,
            command=each.command,
            options={name: typed_value(name, value) for name, value in each.answers.items()},
        )
        for each in question.choices
    ]
    found = QuestionJson(kind="question", message=redacted(str(question)), choices=choices)
    if question.columns:
        found.columns = question.columns
    return found
