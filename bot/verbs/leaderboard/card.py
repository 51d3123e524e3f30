"""The card of a leaderboard."""

from collections.abc import Iterator
from dataclasses import replace

from bot.cards import numbers
from bot.cards.card import (
    Bold,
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
from bot.cards.params import params_text
from bot.commands.requests import Compare
from bot.metrics.significance import ALPHA, Verdict
from bot.phrases import clipped, listed, some_of
from bot.translation import phrase, retold, say
from bot.verbs.base.paging import page_buttons, page_number
from bot.verbs.base.views import card_of
from bot.verbs.leaderboard.result import REFERENCE, RankedVariant, RankedVariants

_TELLING = (Verdict.BETTER, Verdict.WORSE, Verdict.MIXED)
_FORMATS = ("CSV", "Markdown")
_AGAINST = {
    "better": ("▲", phrase("better")),
    "worse": ("▼", phrase("worse")),
    "mixed": ("▲▼", phrase("better and worse")),
    "same": ("=", phrase("the same")),
    "unclear": ("?", phrase("unclear")),
    REFERENCE: ("●", phrase("reference")),
}
_LIKE_THE_BEST = "≈"
_BY_ANOTHER_MEASURE = "*"
_PARAMS_IN_TABLE = 3
_LONGEST_VALUE = 20
_LEFT_OUT_SHOWN = 3
_GAP = 2
"""Between the columns of a table in fixed-width text."""


@card_of.register
def leaderboard_card(found: RankedVariants) -> Card:
    by, best = found.measures[0], found.rows[0]
    headline = say(
        "{title}: {name} leads, with {by} {score}",
        title=", ".join(filter(None, (found.suite.title, found.request.slice))),
        name=_name(best, found),
        by=by,
        score=numbers.shown(by, best.measures[by]),
    )
    body: list[Part] = [*_lead(found), _ranking(found), *_not_ranked(found)]
    small_print = [*_legend(found), *page_number(found.page)]
    return Card(headline, body, small_print, [*_buttons(found)], details=[*_details(found)])


def _lead(found: RankedVariants) -> Iterator[Line]:
    """What the best variant was made with, and how clear its lead is."""
    best, *others = found.rows
    yield (params_text(found.params_of(best)),)
    if not others:
        yield (
            say(
                "There is nothing else to rank. To add a variant, record it with a tag, "
                "such as tag=splade."
            ),
        )
    elif close := [_name(each, found) for each in others if each.like_the_best]:
        yield (say("{close} can't be told from it (≈).", close=listed(close, 2)),)
    else:
        yield (say("It is clearly ahead of all the others."),)
    yield from _luck([best], found)


def _ranking(found: RankedVariants) -> Table:
    """The params are a third column, or where that is too wide, a line under each variant."""
    by, names = found.measures[0], found.params[:_PARAMS_IN_TABLE]
    lines = [(say("Variant"), numbers.title(by), ", ".join(names))]
    for each in found.on_its_page:
        values = (each.evaluation.params.get(name, "–") for name in names)
        lines.append(
            (
                f"{each.rank}. {_name(each, found)}",
                f"{numbers.shown(by, each.measures[by])} {_marks(each)}",
                ", ".join(clipped(value, _LONGEST_VALUE) for value in values),
            )
        )
    widths = [max(map(len, column)) + _GAP for column in zip(*lines, strict=True)]
    room = found.request.display.width
    if names and sum(widths) - _GAP <= room:
        return Table(lines[0], lines[1:], small=True)
    rows = []
    for variant, score, params in lines:
        rows.append((variant, score))
        if names:
            rows.append((clipped(f"↳ {params}", max(widths[0], room - widths[1])), ""))
    return Table(rows[0], rows[1:], small=True)


def _marks(each: RankedVariant) -> str:
    marks, _ = _AGAINST[each.verdict]
    if _rests_on_another_measure(each):
        marks += _BY_ANOTHER_MEASURE
    if each.like_the_best and each.rank > 1:
        marks += _LIKE_THE_BEST
    return marks


def _rests_on_another_measure(each: RankedVariant) -> bool:
    return each.verdict in _TELLING and (each.p is None or each.p > ALPHA)


def _legend(found: RankedVariants) -> Iterator[Line]:
    """Only the marks that are on this page."""
    by, reference = found.measures[0], found.reference
    shown = {each.verdict for each in found.on_its_page} - {REFERENCE}
    marks = [
        f"{mark} {retold(word)}" for verdict, (mark, word) in _AGAINST.items() if verdict in shown
    ]
    if any(map(_rests_on_another_measure, found.on_its_page)):
        marks.append(f"{_BY_ANOTHER_MEASURE} {say('by another measure')}")
    yield (
        say(
            "{mark} {name} is the reference, with {score}",
            mark=_AGAINST[REFERENCE][0],
            name=_name(reference, found),
            score=numbers.shown(by, reference.measures[by]),
        ),
    )
    if marks:
        yield (say("against it: {marks}", marks=", ".join(marks)),)
    if (hidden := len(found.params) - _PARAMS_IN_TABLE) > 0:
        yield (say("params that vary too, in Details: {number}", number=hidden),)


def _luck(variants: list[RankedVariant], found: RankedVariants) -> Iterator[Line]:
    names = [
        _name(each, found)
        for each in variants
        if each.verdict is Verdict.UNCLEAR and each.alone in _TELLING
    ]
    if names:
        yield (
            say(
                "By itself, {name} would differ from the reference. With {number} "
                "variants tried, that could be luck.",
                name=listed(names),
                number=len(found.rows) - 1,
            ),
        )


def _not_ranked(found: RankedVariants) -> Iterator[Line]:
    if found.shared:
        yield (say("The scores are of the {queries} that all were asked.", queries=found.shared),)
    if found.left_out:
        left_out = some_of(found.left_out[:_LEFT_OUT_SHOWN], len(found.left_out), "; ")
        yield (say("Left out: {left_out}.", left_out=left_out),)


def _details(found: RankedVariants) -> Iterator[Part]:
    by, *more = found.measures
    for each in found.on_its_page:
        facts = [f"{name} {numbers.shown(name, each.measures[name])}" for name in more]
        if each.p is not None:
            facts.append(f"p {numbers.p_value(each.p)}")
        facts += [f"{name}: {value}" for name, value in found.params_of(each).items()]
        yield Bold(f"{each.rank}. {_tag(each)} #{each.evaluation.id} "), ", ".join(facts)
    yield from _luck([each for each in found.on_its_page if each.rank > 1], found)
    yield (
        say(
            "Each is its variant's newest, under the newest judgments. Tests are of "
            "{by}, with Holm's correction over the variants.",
            by=by,
        ),
    )


def _buttons(found: RankedVariants) -> Iterator[Button]:
    request, reference = found.request, found.reference
    rival = next((each for each in found.rows if each is not reference), None)
    if rival:
        compare = Compare(
            request.suite,
            reference.evaluation.id,
            rival.evaluation.id,
            request.measures,
            slice=request.slice,
        )
        yield next_step(say("Compare {name}", name=clipped(_name(rival, found), 30)), compare)
    yield from page_buttons(found.page, lambda number: replace(request, page=number))
    yield replace(share_button(request), in_menu=found.page.last > 1)
    yield details_button(request)
    for label in _FORMATS:
        export = replace(request, format=label.lower(), page=1)
        yield button(say("Export as {label}", label=label), export, in_menu=True)


def _name(each: RankedVariant, found: RankedVariants) -> str:
    """The reference may be an older evaluation of a variant that is ranked too."""
    tag = each.evaluation.series.tag
    if sum(other.evaluation.series.tag == tag for other in found.rows) > 1:
        return f"{_tag(each)} #{each.evaluation.id}"
    return _tag(each)


def _tag(each: RankedVariant) -> str:
    """What is recorded with no tag is the system as it runs."""
    return each.evaluation.series.tag or say("current")
