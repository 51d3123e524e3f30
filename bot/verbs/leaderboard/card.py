"""The card of a leaderboard."""

from collections.abc import Iterator
from dataclasses import replace

from bot.cards import numbers
from bot.cards.card import (
    Button,
    Card,
    Line,
    Part,
    Table,
    button,
    details_button,
    next_step,
    share_button,
)
from bot.commands.requests import Compare
from bot.metrics.measures import measure
from bot.metrics.significance import ALPHA, Verdict
from bot.phrases import clipped, counted, listed
from bot.translation import phrase, retold, say, together
from bot.verbs.base.views import card_of
from bot.verbs.leaderboard.result import REFERENCE, RankedVariant, RankedVariants

_TELLING: dict[str | None, str] = {
    Verdict.BETTER: phrase("better"),
    Verdict.WORSE: phrase("worse"),
    Verdict.MIXED: phrase("mixed"),
}
_FORMATS = ("CSV", "Markdown")
_AGAINST = {
    "better": phrase("▲ better"),
    "worse": phrase("▼ worse"),
    "mixed": phrase("better and worse"),
    "same": phrase("the same"),
    "unclear": phrase("unclear"),
    REFERENCE: phrase("reference"),
}


@card_of.register
def leaderboard_card(found: RankedVariants) -> Card:
    by = found.measures[0]
    best = found.rows[0]
    reference = next(each for each in found.rows if each.verdict == REFERENCE)
    score = numbers.shown(by, best.measures[by])
    title = ", ".join(filter(None, (found.suite.title, found.request.slice)))
    headline = say(
        "{title}: {name} leads, with {by} {score}",
        title=title,
        name=_name(best),
        by=by,
        score=score,
    )
    body: list[Part] = [
        (_lead(found),),
        _ranking(found, reference),
        *_own_scores(found),
        *_caveats(found),
    ]
    return Card(headline, body, [], _buttons(found, reference), details=_details(found))


def _lead(found: RankedVariants) -> str:
    """How clear the best variant's lead is."""
    others = found.rows[1:]
    if not others:
        return say(
            "There is nothing else to rank. To add a variant, record it with a tag, "
            "such as tag=splade."
        )
    close = [_name(each) for each in others if each.like_the_best]
    if close:
        return say("{close} can't be told from it (≈).", close=listed(close, 4))
    return say("It is clearly ahead of all the others.")


def _ranking(found: RankedVariants, reference: RankedVariant) -> Table:
    by = found.measures[0]
    best = found.rows[0]
    rows = []
    for each in found.rows:
        name = _name(each)
        if each is not reference and name == _name(reference):
            name += f" #{each.evaluation.id}"
        if each.like_the_best and each is not best:
            name += " ≈"
        rows.append((name, numbers.shown(by, each.measures[by]), retold(_AGAINST[each.verdict])))
    header = (
        say("Variant"),
        numbers.title(by),
        say("Against {name}", name=clipped(_name(reference), 12)),
    )
    return Table(header, rows, small=True)


def _own_scores(found: RankedVariants) -> Iterator[Table]:
    """Two to a table, which a phone can show."""
    names = [name for name in found.measures[1:] if measure(name).is_own]
    for first in range(0, len(names), 2):
        two = names[first : first + 2]
        rows = [
            (_name(each), *(numbers.shown(name, each.measures[name]) for name in two))
            for each in found.rows
        ]
        yield Table((say("Variant"), *two), rows, small=True)


def _caveats(found: RankedVariants) -> Iterator[Line]:
    by = found.measures[0]
    for each in found.rows:
        if each.verdict is Verdict.UNCLEAR and each.alone in _TELLING:
            yield (
                say(
                    "By itself, {name} would differ from the reference. With {number} "
                    "variants tried, that could be luck.",
                    name=_name(each),
                    number=len(found.rows) - 1,
                ),
            )
        elif each.verdict in _TELLING and (each.p is None or each.p > ALPHA):
            verdict = _TELLING[each.verdict]
            yield (
                say(
                    "{name} is {verdict} by another measure than {by}.",
                    name=_name(each),
                    verdict=verdict,
                    by=by,
                ),
            )
    if found.queries:
        queries = counted(found.queries, "query", "queries")
        yield (say("The scores are of the {queries} that all were asked.", queries=queries),)
    if found.left_out:
        yield (say("Left out: {left_out}.", left_out=together(found.left_out[:4], "; ")),)


def _details(found: RankedVariants) -> list[Part]:
    by, *more = found.measures
    header = (say("Variant"), " / ".join(map(numbers.title, more)), "p")
    rows = []
    for each in found.rows:
        scores = " / ".join(numbers.shown(name, each.measures[name]) for name in more)
        rows.append((f"{_name(each)} #{each.evaluation.id}", scores, numbers.p_value(each.p)))
    method = say(
        "Each is its variant's newest, under the newest judgments. Tests are of "
        "{by}, with Holm's correction over the variants.",
        by=by,
    )
    return [Table(header, rows), (method,)]


def _buttons(found: RankedVariants, reference: RankedVariant) -> list[Button]:
    request = found.request
    buttons = []
    rival = next((each for each in found.rows if each is not reference), None)
    if rival:
        compare = Compare(
            request.suite,
            reference.evaluation.id,
            rival.evaluation.id,
            request.measures,
            slice=request.slice,
        )
        buttons.append(next_step(say("Compare {name}", name=clipped(_name(rival), 30)), compare))
    buttons += [share_button(request), details_button(request)]
    for label in _FORMATS:
        export = replace(request, format=label.lower())
        buttons.append(button(say("Export as {label}", label=label), export, in_menu=True))
    return buttons


def _name(each: RankedVariant) -> str:
    """What is recorded with no tag is the system as it runs."""
    return each.evaluation.series.tag or say("current")
