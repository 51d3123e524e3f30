"""The card of one evaluation."""

from collections.abc import Iterator
from dataclasses import replace

from bot.cards import dates, numbers
from bot.cards.card import (
    Bold,
    Button,
    Card,
    Line,
    Mark,
    Moved,
    Once,
    Part,
    Table,
    Typed,
    as_line,
    button,
    details_button,
    headed,
    joined,
    link_to,
    next_step,
    share_button,
)
from bot.cards.drift import doubts, in_a_word, mark_of, method, news
from bot.cards.inputs import input_details, input_parts, lacks_a_count
from bot.cards.naming import levels, quoted_note, shown_value, whose
from bot.cards.params import every_param, params_text
from bot.cards.readings import reading_lines
from bot.cards.slices import scores_table
from bot.commands.inputs import Classes, Lists, PastedTable, Queries
from bot.commands.requests import (
    DEFAULT_SUITE,
    Adopt,
    Compare,
    Configure,
    Curve,
    Delete,
    Judge,
    ListQueries,
    OpenForm,
    Restore,
    Show,
    Trend,
    Why,
)
from bot.commands.write import write
from bot.metrics.counts import Counts
from bot.metrics.measures import measure
from bot.phrases import clipped, counted
from bot.translation import phrase, retold, say
from bot.values.evaluation import Evaluation, Previous, Saving
from bot.values.scores import Scores
from bot.verbs.base.views import card_of, standalone_card_of

_MOST_STEPS_IN_MENU = 4
_UNSAVED = {
    Saving.NOT_WANTED: (phrase("not saved"), ""),
    Saving.DELETED: (phrase("deleted"), ""),
    Saving.PENDING: (phrase("not saved yet"), ""),
    Saving.FAILED: (phrase("not saved"), ""),
    Saving.IN_DOUBT: (
        phrase("perhaps not saved"),
        phrase("Look in history. Try again never stores it twice."),
    ),
}


@card_of.register
def evaluation_card(evaluation: Evaluation) -> Card:
    scores = evaluation.scores
    body: list[Part] = [
        *_other_levels(evaluation),
        *_unsaved(evaluation),
        *doubts(evaluation),
        _other_choices(scores),
        *input_parts(scores),
        *((retold(remark),) for remark in scores.remarks),
        *_before(evaluation),
        *_against_the_reference(evaluation),
        *_placement(evaluation),
        *((Bold(say("Warning: ")), retold(warning)) for warning in scores.warnings),
    ]
    details = [
        _every_measure(scores),
        *scores_table(evaluation),
        *input_details(scores),
        *method(evaluation),
        *every_param(evaluation.params),
        _record(evaluation),
    ]
    mark = mark_of(evaluation) if evaluation.saving is Saving.SAVED else None
    headline = _headline(evaluation, mark)
    if evaluation.within:
        headline = f"{evaluation.within}: {headline}"
    if scores.run and scores.run.unmatched and mark is not Mark.BROKEN:
        body.insert(0, (headline + ".",))
        headline, mark = say("The run and the judgments share no document"), Mark.BROKEN
    buttons = [*_buttons(evaluation)]
    return Card(headline, body, [*_small_print(evaluation)], buttons, mark, details)


@standalone_card_of.register
def standalone_card(evaluation: Evaluation) -> Card:
    """Its date is in full, since it may be read on another day."""
    card, suite = evaluation_card(evaluation), evaluation.suite
    name = "" if suite.own else suite.name
    author: Line = ()
    if evaluation.id:
        name, author = f"{name} #{evaluation.id}".strip(), (evaluation.author,)
    note, when = quoted_note(evaluation.note, 500), dates.full_date(evaluation.at)
    return replace(
        card,
        headline=" · ".join(filter(None, (name, evaluation.series.tag, card.headline))),
        body=[(", ".join(filter(None, (note, when))),), *card.body],
        small_print=[author, *_provenance(evaluation)],
    )


def _headline(evaluation: Evaluation, mark: Mark | None) -> str:
    scores = evaluation.scores
    drift = evaluation.shown_drift
    if scores.run and scores.run.is_unjudged:
        queries = counted(scores.run.queries, "query", "queries")
        return say("A run of {queries}, which nobody has judged yet", queries=queries)
    if evaluation.failed_its_gate and not drift.alarming:
        return say("Failed its gate: {levels}", levels=levels(scores))
    if mark is None:
        headline = numbers.sentence(levels(scores))
        if evaluation.saving in _UNSAVED:
            status, _ = _UNSAVED[evaluation.saving]
            headline += f" ({retold(status)})"
        return headline
    verdict = say("Recovered") if drift.recovered_from else in_a_word(drift.state).capitalize()
    if drift.alarming and drift.episode and drift.episode.nights_back:
        verdict = say("Recovering")
    return f"{verdict}: {news(evaluation) or levels(scores)}"


def _other_levels(evaluation: Evaluation) -> Iterator[Line]:
    """Those that a headline about one measure's change leaves out."""
    episode = evaluation.shown_drift.episode
    if episode and not episode.slice and mark_of(evaluation):
        others = levels(evaluation.scores, without=episode.measure)
        if others:
            yield (f"{numbers.sentence(others)}.",)


def _unsaved(evaluation: Evaluation) -> Iterator[Line]:
    if evaluation.lost or evaluation.saving is Saving.PENDING:
        _, advice = _UNSAVED[evaluation.saving]
        sentences = [retold(each) for each in (evaluation.trouble, advice) if each]
        yield (" ".join(sentences),)


def _other_choices(scores: Scores) -> Line:
    own = [name for name in scores.measures if measure(name).is_own]
    more = [
        name
        for name in dict.fromkeys((*scores.conventions.measures, *own))
        if name not in scores.leading
    ]
    return (numbers.named(scores.measures, more),)


def _before(evaluation: Evaluation) -> Iterator[Line]:
    """How it moved since the one before, unless a verdict already says."""
    previous = evaluation.previous
    if previous is None or evaluation.suite.scratch:
        return
    moves = _moves(evaluation, previous)
    if moves and mark_of(evaluation) is None and not previous.relabelled:
        then = dates.on_day(previous.at.astimezone(evaluation.at.tzinfo))
        yield say("Since the last one, {then}: ", then=then), *moves, "."
    if previous.relabelled:
        yield (
            say("The judgments changed too, which moves scores by itself. Compare says how much."),
        )


def _moves(evaluation: Evaluation, other: Previous) -> Line:
    moves: list[Line] = []
    for name in evaluation.scores.leading:
        old, new = other.measures.get(name), evaluation.scores.measures.get(name)
        if old is None or new is None or numbers.shown(name, old) == numbers.shown(name, new):
            continue
        if numbers.is_visible(name, new - old):
            if new > old:
                said = say("{name} up from {old}", name=name, old=numbers.shown(name, old))
            else:
                said = say("{name} down from {old}", name=name, old=numbers.shown(name, old))
            direction = evaluation.scores.directions.of(name)
            moves.append((Moved(said, direction.gain(new - old) > 0) if direction else said,))
    return joined(moves, ", ")


def _against_the_reference(evaluation: Evaluation) -> Iterator[Line]:
    reference = evaluation.reference
    if reference and not reference.relabelled:
        moves = _moves(evaluation, reference) or (say("no change"),)
        yield say("Compared with #{id}: ", id=reference.id), *moves, "."


def _placement(evaluation: Evaluation) -> Iterator[Line]:
    if evaluation.replaces:
        yield (say("It replaces #{id}, an earlier copy of the same day.", id=evaluation.replaces),)
    is_named = not evaluation.suite.own and evaluation.suite.name != DEFAULT_SUITE
    if evaluation.begins_suite and is_named:
        yield (
            Bold(say("New suite: ")),
            say("this is the first evaluation in {name}.", name=evaluation.suite.name),
        )
    is_plain = not (evaluation.series.tag or evaluation.series.query or evaluation.suite.own)
    if evaluation.outside and is_plain:
        pin = Configure(evaluation.suite.address, series=evaluation.series.id)
        yield (
            say(
                "Kept apart from what {name} usually gets, so its trend and floors leave this "
                "out. To follow these instead: ",
                name=evaluation.suite.name,
            ),
            Typed(write(pin)),
        )


def _every_measure(scores: Scores) -> Table:
    rows = [
        (
            numbers.title(name),
            shown_value(scores, name, 4),
            numbers.interval(name, scores.intervals.get(name)),
        )
        for name in scores.measures
        if not lacks_a_count(scores, name)
    ]
    return Table((say("Measure"), say("Value"), say("95% interval")), rows, small=True)


def _record(evaluation: Evaluation) -> Line:
    said = say("Measured {at:%Y-%m-%d %H:%M %Z}", at=evaluation.at)
    if evaluation.judgments:
        said += say(", with version {judgments} of the judgments", judgments=evaluation.judgments)
    return (f"{said}.",)


def _small_print(evaluation: Evaluation) -> Iterator[Line]:
    suite = evaluation.suite
    if evaluation.id:
        yield (f"{suite.title} #{evaluation.id}",)
        yield (evaluation.author,)
    if dates.days_ago(evaluation.at) > 0:
        yield (dates.day(evaluation.at),)
    yield headed("tag: ", evaluation.series.tag)
    yield headed(f"{say('note')}: ", clipped(evaluation.note or "", 500))
    yield (params_text(evaluation.params),)
    yield from _provenance(evaluation)
    yield from whose(suite)
    if suite.private and not suite.own:
        yield say("private to its channel; open it with "), Typed(f"publish {suite.address}")


def _provenance(evaluation: Evaluation) -> Iterator[Line]:
    series = evaluation.series
    yield headed(f"{say('query')}: ", series.query)
    if series.level != 1:
        yield (f"level: {series.level:g}",)
    yield headed("commit: ", evaluation.commit)
    yield from reading_lines(evaluation.scores.readings)
    yield as_line(link_to(evaluation.link, "link"))


def _buttons(evaluation: Evaluation) -> Iterator[Button]:
    number = evaluation.id
    if number is None:
        yield from _unsaved_buttons(evaluation)
    elif evaluation.saving is Saving.DELETED:
        yield button(say("Restore"), Restore(number), replaces=True, in_terminal=True, primary=True)
    else:
        yield from _saved_buttons(evaluation, number)


def _saved_buttons(evaluation: Evaluation, number: int) -> Iterator[Button]:
    show = Show(number, evaluation.within)
    trend = button(say("Trend"), Trend(evaluation.suite.address, series=evaluation.series.id))
    steps = list(_next_steps(evaluation, number))
    first = next((each for each in steps if each.primary), trend)
    yield replace(share_button(show), primary=not first.primary)
    yield first
    yield details_button(show)

    add_note = replace(button(say("Add a note"), OpenForm(number)), acts=True)
    steps += [*_closer_looks(evaluation, number), trend, add_note]
    others = [each for each in steps if each is not first]
    delete = button(say("Delete"), Delete(number), replaces=True)
    for each in (*others[:_MOST_STEPS_IN_MENU], delete):
        yield replace(each, in_menu=True, primary=False)


def _next_steps(evaluation: Evaluation, number: int) -> Iterator[Button]:
    suite = evaluation.suite.address
    previous, reference = evaluation.previous, evaluation.reference
    run = evaluation.scores.run
    if run and run.is_unjudged:
        yield next_step(say("Judge it"), Judge(suite))
    if reference:
        yield next_step(say("Compare"), Compare(suite, reference.id, number))
    if evaluation.shown_drift.alarming:
        yield next_step(
            say("Why?"), Why(suite, series=evaluation.suite.number_of(evaluation.series.id))
        )
    if evaluation.own_judgments and not (run and run.working):
        yield button(say("Adopt these judgments"), Adopt(number), in_terminal=True)
    if previous and not reference:
        compare = Compare(suite, previous.id, number)
        yield button(
            say("Compare"), compare, primary=previous.relabelled, in_terminal=previous.relabelled
        )


def _closer_looks(evaluation: Evaluation, number: int) -> Iterator[Button]:
    scores = evaluation.scores
    if scores.has_cases and not scores.classes:
        queries = ListQueries(number, slice=evaluation.within)
        yield button(
            say("Cases, worst first") if scores.cases else say("Queries, worst first"),
            queries,
            in_terminal=True,
        )
    elif scores.lists or (scores.classes and scores.classes.best):
        is_exercise = bool(scores.lists and not scores.lists.missed and scores.counts.fn != 0)
        yield button(say("Curve"), Curve(number), primary=is_exercise, in_terminal=is_exercise)


def _unsaved_buttons(evaluation: Evaluation) -> Iterator[Button]:
    request = evaluation.request
    if request is None or not isinstance(
        request.input, Counts | Lists | Classes | Queries | PastedTable
    ):
        return
    if evaluation.saving is Saving.NOT_WANTED:
        yield share_button(request)
        yield button(say("Save"), replace(request, save=True), replaces=True, primary=True)
        yield replace(details_button(request), in_terminal=False)
    elif evaluation.lost:
        yield Button(
            say("Try again"), write(request), Once.THE_COMMANDS, replaces=True, primary=True
        )
