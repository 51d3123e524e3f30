"""Refusing options that would mean nothing for an input, whichever door it came through."""

from bot.commands.inputs import (
    Attached,
    CasesFile,
    Classes,
    File,
    Input,
    Lists,
    PastedTable,
    PredictionsFile,
    Queries,
    RunFiles,
)
from bot.commands.literals import EXAMPLE
from bot.commands.options import OPTIONS
from bot.commands.requests import UNTAGGED, Record
from bot.errors import Refusal
from bot.metrics.counts import Counts
from bot.metrics.measures import measure
from bot.phrases import one_of, quoted
from bot.translation import phrase, say

_INPUT_NAMES = {
    Counts: phrase("counts"),
    Lists: phrase("ID lists"),
    Classes: phrase("y_true and y_pred"),
    Queries: phrase("a run"),
    RunFiles: phrase("a run"),
    PredictionsFile: phrase("predictions"),
    CasesFile: phrase("cases"),
}


def checked_record(record: Record) -> Record:
    given = record.input
    if isinstance(given, Attached):  # It is checked once it is known what the files are.
        return record
    if isinstance(given, PastedTable):
        given = given.as_input(File("", ""))
    _check_options(record, given)
    _check_measures(record.measures or (), given)
    if isinstance(given, Lists) and given.relevant is None and record.query is None:
        raise Refusal(
            say("There is no relevant list, and no query= to look up in the suite's judgments."),
            EXAMPLE,
        )
    return record


def _check_options(record: Record, given: Input) -> None:
    for option in Record.option_names():
        inputs = OPTIONS[option].goes_with
        if inputs and getattr(record, option) not in (None, ()) and not isinstance(given, inputs):
            suits = one_of(dict.fromkeys(_INPUT_NAMES[kind] for kind in inputs))
            raise Refusal(
                say(
                    "{option}= goes with {suits}, not with {given}.",
                    option=option,
                    suits=suits,
                    given=_INPUT_NAMES[type(given)],
                )
            )
    has_judgments = isinstance(given, RunFiles) and given.judgments is not None
    if record.unjudged and (has_judgments or not isinstance(given, RunFiles | Queries)):
        raise Refusal(say("judgments=none goes with a run, and with no file of judgments."))
    if record.tag == UNTAGGED:
        raise Refusal(
            say(
                "tag={untagged} stands for no tag. Leave it out, or choose another.",
                untagged=UNTAGGED,
            )
        )


def _check_measures(names: tuple[str, ...], given: Input) -> None:
    if isinstance(given, Queries | RunFiles | CasesFile):  # These may have any.
        return
    ranked = [name for name in names if measure(name).family.ranked]
    if own := [name for name in ranked if measure(name).is_own]:
        raise Refusal(say("{own} is not a measure. help measures lists them.", own=quoted(own[0])))
    has_scores = isinstance(given, PredictionsFile) or (isinstance(given, Classes) and given.scores)
    if ranked and not (isinstance(given, Lists) or (has_scores and ranked == ["AP"])):
        raise Refusal(
            say("{ranked} needs a ranking: ID lists or a run.", ranked=ranked[0]), EXAMPLE
        )
