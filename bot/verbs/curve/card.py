"""The card of a curve."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from bot.cards import numbers
from bot.cards.card import Card, Chart, Figure, Part, Table, details_button, share_button
from bot.metrics.measures import OF_SCORES
from bot.metrics.spacing import evenly_spaced
from bot.phrases import all_of, percent
from bot.translation import figure, say
from bot.verbs.base.views import card_of
from bot.verbs.curve.result import CutOff, PrecisionRecall

_CHART_POINTS = 20
_THRESHOLDS_LISTED = 8
_EVERY_RANK_UP_TO = 20
_USUAL_RANKS = (1, 3, 5, 10, 20, 50, 100, 1_000)


def curve_headline(found: PrecisionRecall) -> str:
    wanted = all_of(f"{name} {percent(floor)}" for name, floor in found.request.min)
    if chosen := found.chosen:
        cut = (
            say("Keep the top {at:,.0f}", at=chosen.at)
            if found.by_rank
            else say("Cut at {at:g}", at=chosen.at)
        )
        return say(
            "{cut}: precision {precision}, recall {recall}",
            cut=cut,
            precision=percent(chosen.precision),
            recall=percent(chosen.recall or 0),
        )
    if wanted:
        return say("No cut-off reaches {wanted}", wanted=wanted)
    return (
        say("Precision and recall at each rank")
        if found.by_rank
        else say("Precision and recall at each threshold")
    )


@card_of.register
def curve_card(found: PrecisionRecall) -> Card:
    evaluation = found.evaluation
    cut_off = say("Rank") if found.by_rank else say("Threshold")
    body: list[Part] = []
    if found.chosen:
        body.append((say("It was chosen on this very data, so expect a little less on new data."),))
    body += [*_figure(found, cut_off), _table(found, cut_off)]
    buttons = [share_button(found.request), details_button(found.request)]
    details: list[Part] = []
    is_exercise = evaluation.scores.lists is not None
    if is_exercise:
        body += _interpolated(found)
    else:
        details += _interpolated(found)
    areas = [name for name in OF_SCORES if evaluation.scores.measures.get(name) is not None]
    small_print = [
        (f"{evaluation.suite.title} #{evaluation.id}",),
        (numbers.named(evaluation.scores.measures, areas),),
    ]
    return Card(curve_headline(found), body, small_print, buttons, details=details)


def _figure(found: PrecisionRecall, cut_off: str) -> Iterator[Figure]:
    drawn = _spread(found.points, _CHART_POINTS)
    labels = [figure(each.at, "g") for each in drawn]
    names = ("precision", "recall") if found.interpolated else ("precision",)
    lines = {name.capitalize(): [100 * getattr(each, name) for each in drawn] for name in names}
    labels_differ = len(set(labels)) == len(labels)
    if len(labels) > 1 and labels_differ:
        yield Figure([Chart(say("Precision and recall"), labels, lines, cut_off, "%")], "", [])


def _table(found: PrecisionRecall, cut_off: str) -> Table:
    rows = [
        (
            figure(each.at, "g"),
            percent(each.precision),
            numbers.shown("recall", each.recall, say("unknown")),
        )
        for each in _listed(found)
    ]
    return Table((cut_off, say("Precision"), say("Recall")), rows, small=True)


def _interpolated(found: PrecisionRecall) -> list[Part]:
    if not found.interpolated:
        return [
            (say("Recall needs the number that are relevant. Add it, as in: total relevant 8"),)
        ]
    rows = [(f"{level * 10}%", percent(value)) for level, value in enumerate(found.interpolated)]
    precisions = {say("Precision"): [100 * value for value in found.interpolated]}
    chart = Chart(
        say("Precision against recall"),
        [recall for recall, _ in rows],
        precisions,
        say("Recall"),
        "%",
    )
    return [
        (
            say(
                "Interpolated precision is the highest precision at that recall or any higher "
                "one. The mean of these 11 points is {mean}.",
                mean=percent(fmean(found.interpolated)),
            ),
        ),
        Figure([chart], "", []),
        Table((say("Recall"), say("Interpolated")), rows, small=True),
    ]


def _spread(points: Sequence[CutOff], most: int) -> list[CutOff]:
    return [points[place] for place in evenly_spaced(len(points), most)]


def _listed(found: PrecisionRecall) -> list[CutOff]:
    points = found.points
    if found.by_rank and len(points) <= _EVERY_RANK_UP_TO and found.evaluation.scores.lists:
        return list(points)
    if found.by_rank:
        usual = [each for each in points if each.at in _USUAL_RANKS]
    else:
        usual = _spread(points, _THRESHOLDS_LISTED)
    return [each for each in points if each in (*usual, found.chosen, points[-1])]
