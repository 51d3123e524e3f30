"""The card of `why`, of `status` and of an alert."""

from collections.abc import Iterator
from dataclasses import replace

from bot.analysis.why import Explanation
from bot.cards import dates, numbers
from bot.cards.card import (
    Bold,
    Button,
    Card,
    Figure,
    Fold,
    Line,
    Mark,
    Part,
    Row,
    as_line,
    button,
    details_button,
    headed,
    link_to,
    marked,
    next_step,
    section,
    share_button,
)
from bot.cards.cases import Leads, case_lines, ids_behind, worst_cases
from bot.cards.charts import recent_figure
from bot.cards.drift import (
    doubts,
    follow_button,
    gone_quiet,
    mark_of,
    method,
    news,
    trouble_with,
    under_floors,
)
from bot.cards.inputs import confusion_table
from bot.cards.naming import levels, quoted_note, variant_name, whose
from bot.cards.params import changed_line, changes_text, every_change
from bot.cards.slices import changes_table, where_lines
from bot.cards.turnover import overlap_lines, vanished_lines
from bot.commands.requests import Accept, Inspect, Judge, ListQueries, Trend
from bot.metrics.departure import NOISE_FLOOR
from bot.metrics.measures import measure
from bot.phrases import clipped, counted, counted_cases, listed, percent
from bot.translation import phrase, say
from bot.verbs.base.views import card_of

_QUERIES_SHOWN = 3
_OTHERS_SHOWN = 2
_QUERIES_IN_DETAIL = 10
_CONCENTRATED = 0.25
"""If the worst few queries hold less of the loss than this, it is spread out."""
_MEANINGS = {
    "nDCG": phrase("how near the top the relevant results are"),
    "ndcg_burges": phrase("how near the top the most relevant results are"),
    "AP": phrase("how many relevant results are found, and how early"),
    "RR": phrase("how soon the first relevant result comes"),
    "P": phrase("how many of the top results are relevant"),
    "R": phrase("how many of the relevant documents are in the top results"),
    "Rprec": phrase("how many of the top results are relevant"),
    "Bpref": phrase("how often relevant results come before irrelevant ones"),
    "Success": phrase("how often the top results hold anything relevant"),
}
_MISTAKES = {"fp": phrase("False positives"), "fn": phrase("Misses")}


@card_of.register
def explanation_card(found: Explanation) -> Card:
    if not _is_down(found):  # No case or mistake is to blame, so none is named.
        found = replace(found, queries=(), items=None, mistakes={})
    newest = found.newest
    mark = mark_of(newest, found.below)
    change = news(newest, found.below)
    title = newest.suite.title
    if newest.series.tag:
        title += f" ({newest.series.tag})"
    body: list[Part] = [*doubts(newest)]
    if newest.suite.scratch:
        body.append(
            (say("These may be unrelated sums. To follow them, name a suite or watch it."),)
        )
    episode, asked = found.drift.episode, found.request.measures
    if asked and change and episode and episode.measure not in asked:
        body.append((Bold(marked(mark, f"{numbers.sentence(change)}.")),))
        mark = change = None
    if newest.within and not change:
        title += f", {newest.within}"
        now = newest.scores.measures.get(found.measure)
        if found.usual is not None and now is not None:
            change = numbers.movement(found.measure, found.usual, now)
    newest = replace(newest, scores=replace(newest.scores, lead=asked or newest.scores.lead))
    if change:
        headline = f"{title}: {change}"
        if found.drift.alarming:
            body += [(f"{numbers.sentence(each)}.",) for each in under_floors(found.below)]
        if found.examined not in (None, newest.id):
            body.append(
                (say("This is how it stood at #{examined}, before that.", examined=found.examined),)
            )
        body += [*_in_plain_words(found), *_where(found), *vanished_lines(found.turnover)]
        body += [*_onset(found), *_labels(found), *_mistakes(found)]
        body += [*_of_the_suite(found), Fold(), *_worst(found), *_figure(found)]
    elif found.is_of_the_suite and (found.also_in_trouble or found.successor):
        headline, mark = say("{suite} needs attention", suite=newest.suite.title), Mark.BROKEN
        body += [*_elsewhere(found), (f"{variant_name(newest.series)}: {levels(newest.scores)}.",)]
        body += _of_the_suite(found)
    else:
        standing = say("{title} is steady", title=title) if mark else title
        headline = f"{standing}: {levels(newest.scores)}"
        body += [*vanished_lines(found.turnover), *_where(found), *_labels(found)]
        body += [changed_line(found.params), *_of_the_suite(found)]
    details = [
        *_noise(found),
        *every_change(found.params),
        *overlap_lines(found.turnover),
        *changes_table(found.causes),
        *(confusion_table(newest.scores) if found.examined == newest.id else ()),
        *_more_queries(found),
        ids_behind(found.queries[:_QUERIES_IN_DETAIL]),
        *method(newest),
    ]
    if found.onset:
        details.append(
            (say("It began with #{onset}, by ", onset=found.onset.id), found.onset.author, ".")
        )
    as_of = say("as of #{newest}, {day}", newest=newest.id, day=dates.day(newest.at))
    return Card(headline, body, [(as_of,), *whose(newest.suite)], [*_buttons(found)], mark, details)


def _of_the_suite(found: Explanation) -> Iterator[Line]:
    yield as_line(found.newest.suite.about)
    if found.baseline:
        days = dates.days_ago(found.baseline.at)
        age = (
            say("{days} old", days=counted(days, "day", "days")) if days > 0 else say("from today")
        )
        yield (
            say(
                "Gates must also meet its baseline, #{baseline}, which is {age}.",
                baseline=found.baseline.id,
                age=age,
            ),
        )


def _in_plain_words(found: Explanation) -> Iterator[Line]:
    """Anyone can read recall. Where that held, a ranking measure is explained."""
    family = measure(found.measure).family
    if not _is_down(found) or family.name not in _MEANINGS:
        return
    if found.recall_fell:
        before, after = map(percent, found.recall_fell)
        yield (
            say(
                "Less is found: recall fell too, from {before} to {after}.",
                before=before,
                after=after,
            ),
        )
    else:
        yield (say("That measures {meaning}.", meaning=_MEANINGS[family.name]),)


def _elsewhere(found: Explanation) -> Iterator[Row]:
    for each in found.also_in_trouble[:_OTHERS_SHOWN]:
        series = each.newest.series
        said = f"{variant_name(series)}: {trouble_with(each.newest, each.below)}"
        yield Row(said, next_step(say("Why?"), replace(found.request, series=series.id)))
    if found.successor:
        said = numbers.sentence(gone_quiet(found.newest, found.successor))
        yield Row(said, follow_button(found.newest.suite, found.successor))


def _dropped_slice(found: Explanation) -> str | None:
    episode = found.drift.episode
    return episode.slice if episode else None


def _where(found: Explanation) -> Iterator[Line]:
    return where_lines(found.causes, said=_dropped_slice(found))


def _leads(found: Explanation) -> Leads:
    """Its items are listed as `compare` lists them, and other cases as `queries` does."""
    suite, by, within = found.request.suite, (found.measure,), found.listed_within
    sort = None if found.items else "change"
    return lambda query: Inspect(suite, query, found.sound, found.examined, by, within, sort)


def _onset(found: Explanation) -> Iterator[Line]:
    onset = found.onset or found.newest
    has_held = found.request.slice and not numbers.is_visible(found.measure, found.system or 0)
    if has_held or not (found.params or onset.note or onset.commit or onset.link):
        return
    note = quoted_note(onset.note, 200)
    what = ", ".join(filter(None, (changes_text(found.params), note))) or f"#{onset.id}"
    commit = say(", commit {commit}", commit=onset.commit) if onset.commit else ""
    link = headed(" (", link_to(onset.link, say("CI run ↗")), end=")")
    opening = (
        say("It began with {what}", what=what)
        if found.onset
        else say("It came with {what}", what=what)
    )
    yield opening + commit, *link, "."


def _labels(found: Explanation) -> Iterator[Line]:
    if not found.relabelled_at:
        return
    evaluations = listed([f"#{number}" for number in found.relabelled_at])
    where = say("The judgments changed at {evaluations}", evaluations=evaluations)
    if found.from_judgments is None:
        yield (
            say(
                "{where}. By how much is unknown: no query is shared, or rankings were purged.",
                where=where,
            ),
        )
        return
    part = found.from_judgments[found.measure]
    if numbers.is_visible(found.measure, part):
        name, size = found.measure, numbers.size(found.measure, part)
        moved = (
            say("raised {name} by {size}", name=name, size=size)
            if part > 0
            else say("lowered {name} by {size}", name=name, size=size)
        )
        yield (
            say(
                "{where}, which {moved}. That is not counted against the system.",
                where=where,
                moved=moved,
            ),
        )


def _is_down(found: Explanation) -> bool:
    is_past_a_limit = bool(found.below) or found.newest.failed_its_gate
    return found.drift.alarming or is_past_a_limit or found.request.slice is not None


def _worst(found: Explanation) -> Iterator[Part]:
    if found.items:
        yield from worst_cases(found.items, _leads(found), _QUERIES_SHOWN)
    elif worst := found.queries[:_QUERIES_SHOWN]:
        share = sum(each.change for each in worst) / found.total_loss
        cases = counted_cases(len(worst), found.newest.scores.unit)
        if _has_a_culprit(found):
            yield (Bold(say("The worst:")),)
        elif share < _CONCENTRATED:
            yield (Bold(say("The loss is spread out. The worst:")),)
        else:
            yield (Bold(say("{share:.0%} of the loss is in {cases}", share=share, cases=cases)),)
        yield from case_lines(worst, found.measure, _leads(found))


def _has_a_culprit(found: Explanation) -> bool:
    """The card has already said where the loss is."""
    causes, is_of_a_slice = found.causes, bool(found.request.slice or _dropped_slice(found))
    return is_of_a_slice or bool(causes.worse or causes.word or found.turnover.vanished)


def _mistakes(found: Explanation) -> Iterator[Line]:
    if found.items:
        return
    for cell, each in found.mistakes.items():
        if each.grew:
            yield (
                say(
                    "{mistakes} grew from {before:,.0f} to {since:,.0f} in each evaluation.",
                    mistakes=_MISTAKES[cell],
                    before=each.before,
                    since=each.since,
                ),
            )


def _figure(found: Explanation) -> Iterator[Figure]:
    if len(found.recent) > 1:
        yield recent_figure(found.measure, found.recent, found.onset.id if found.onset else None)


def _noise(found: Explanation) -> Iterator[Line]:
    name = found.measure
    if found.system is None or found.noise is None:
        return
    change = say("The change is {size} on average", size=numbers.size(name, found.system))
    if found.noise <= NOISE_FLOOR:
        yield (
            Bold(say("Noise: ")),
            say("{name} hardly varied before. {change}.", name=name, change=change),
        )
    else:
        times = say("{number:.1f} times that", number=abs(found.system) / found.noise)
        yield (
            Bold(say("Noise: ")),
            say(
                "{name} usually varies by {size}. {change}, {times}.",
                name=name,
                size=numbers.size(name, found.noise),
                change=change,
                times=times,
            ),
        )


def _more_queries(found: Explanation) -> list[Part]:
    rest = found.queries[_QUERIES_SHOWN:_QUERIES_IN_DETAIL]
    return section(say("The next worst queries"), case_lines(rest, found.measure, _leads(found)))


def _buttons(found: Explanation) -> Iterator[Button]:
    newest = found.newest
    request = replace(found.request, series=newest.suite.number_of(found.request.series))
    within = request.slice or _dropped_slice(found)
    sees_queries = _is_down(found) and newest.scores.has_cases and not newest.scores.classes
    if sees_queries:
        queries = ListQueries(
            found.examined or newest.stored_id,
            measures=(found.measure,),
            slice=within,
            sort="change" if found.sound else None,
        )
        yield next_step(
            say("See the queries") if newest.scores.run else say("See the cases"), queries
        )
    yield button(
        say("Trend"),
        Trend(request.suite, series=request.series, slice=within),
        primary=not sees_queries,
    )
    yield details_button(request)
    yield replace(share_button(request), in_menu=sees_queries)
    if found.drift.alarming:
        yield button(
            say("Accept as the new level"), Accept(newest.stored_id), in_terminal=True, in_menu=True
        )
    if newest.scores.run:
        yield button(say("Judge"), Judge(request.suite, within), in_menu=True)
    for each in found.also_in_trouble[:_OTHERS_SHOWN]:
        series = each.newest.series
        label = say("Also down: {variant_name}", variant_name=clipped(variant_name(series), 40))
        yield button(label, replace(request, series=series.id), in_terminal=True, in_menu=True)
