"""How an evaluation stands against those before it, in a few words."""

from collections.abc import Iterator

from bot.cards import dates, numbers
from bot.cards.card import Bold, Button, Line, Mark, Part, Row, Typed, button, next_step
from bot.cards.directions import direction_questions
from bot.cards.naming import variant_name
from bot.commands.requests import Configure
from bot.metrics.departure import OWN_HISTORY
from bot.metrics.drift_status import Episode, State
from bot.phrases import clipped, counted, listed
from bot.translation import phrase, retold, say
from bot.values.evaluation import Evaluation
from bot.values.limits import Below
from bot.values.scores import Scores
from bot.values.suites import Series, Suite

_MARKS = {
    State.DROPPED: Mark.BAD,
    State.BROKEN: Mark.BROKEN,
    State.STEADY: Mark.GOOD,
    State.IMPROVED: Mark.UP,
}


_VERDICTS = {
    State.DROPPED: phrase("dropped"),
    State.BROKEN: phrase("broken"),
    State.STEADY: phrase("steady"),
    State.IMPROVED: phrase("improved"),
}


def in_a_word(state: State) -> str:
    return retold(_VERDICTS.get(state, state))


def mark_of(evaluation: Evaluation, below: Below | None = None) -> Mark | None:
    """None while there is no verdict."""
    drift = evaluation.shown_drift
    if (below or evaluation.failed_its_gate) and not drift.alarming:
        return Mark.BAD
    if drift.unconfirmed:
        return None
    return _MARKS.get(drift.state)


def news(evaluation: Evaluation, below: Below | None = None) -> str | None:
    """What changed, from what to what, and when. None if nothing did."""
    drift = evaluation.shown_drift
    run = evaluation.scores.run
    when = dates.since(evaluation.since or evaluation.at, evaluation.at)
    if drift.state is State.BROKEN and run:
        if run.unanswered and not run.unmatched:
            queries = counted(run.queries, "query", "queries")
            return say(
                "no results for {unanswered:,} of {queries} {when}",
                unanswered=run.unanswered,
                queries=queries,
                when=when,
            )
        return say("the results match none of the judged documents {when}", when=when)
    is_past_a_limit = bool(below) or evaluation.failed_its_gate
    if drift.episode and (drift.alarming or not is_past_a_limit):
        episode = drift.episode
        if episode.slice and evaluation.within is None:
            return _of_a_slice(episode, evaluation.scores, when)
        return _episode(episode, evaluation.scores.measures.get(episode.measure), when)
    if evaluation.failed_its_gate and not below:
        return say("its newest evaluation failed its gate {when}", when=dates.on_day(evaluation.at))
    return "; ".join(under_floors(below or {})) or None


def _of_a_slice(episode: Episode, scores: Scores, when: str) -> str:
    name = episode.measure
    if episode.nights_back:
        change = say(
            "{name} looks back to normal. One or two more like this will end the drop", name=name
        )
    else:
        change = f"{numbers.movement(name, episode.usual, episode.usual + episode.change)} {when}"
    if scores.cases and episode.slice in scores.cases.labels:
        return say("{slice}'s {change}", slice=episode.slice, change=change)
    if scores.cases:
        return say("in {slice}, {change}", slice=episode.slice, change=change)
    return say("in {slice} queries, {change}", slice=episode.slice, change=change)


def _episode(episode: Episode, now: float | None, when: str) -> str:
    name = episode.measure
    usual = numbers.shown(name, episode.usual)
    if now is None:
        return say(
            "{name} fell from {usual} {when}, and has no value now",
            name=name,
            usual=usual,
            when=when,
        )
    if episode.nights_back:
        return say(
            "{name} is back at {shown}. One or two more like this will end the drop",
            name=name,
            shown=numbers.shown(name, now),
        )
    if episode.gradual:
        return say(
            "{name} has been sliding from {usual} to {shown} {when}",
            name=name,
            usual=usual,
            shown=numbers.shown(name, now),
            when=when,
        )
    return f"{numbers.movement(name, episode.usual, now)} {when}"


def under_floors(below: Below) -> list[str]:
    said = []
    for what, (value, limit) in below.items():
        name, _, within = what.partition(" in ")
        side = say("under its floor") if value < limit else say("over its ceiling")
        said.append(
            say(
                "{what} is {shown}, {side} of {limit}",
                what=say("{name} in {slice}", name=name, slice=within) if within else name,
                shown=numbers.shown(name, value),
                side=side,
                limit=numbers.shown(name, limit),
            )
        )
    return said


def doubts(evaluation: Evaluation) -> Iterator[Part]:
    drift = evaluation.shown_drift
    if evaluation.id:
        yield from direction_questions(evaluation, evaluation.scores.deciding)
    lacking = drift.lacking
    vanished = [name for name in lacking if evaluation.scores.measures.get(name) is None]
    if vanished:
        yield (
            Bold(say("Not checked: ")),
            say("{vanished} used to have a value, and has none now.", vanished=listed(vanished)),
        )
    elif lacking and evaluation.id:
        yield (
            Bold(say("Not checked: ")),
            say(
                "many of the cases behind {lacking} are missing. If that is meant: ",
                lacking=listed(lacking),
            ),
            Typed(f"accept {evaluation.id}"),
        )
    if drift.asks_traffic:
        yield from traffic_question(evaluation)
    if drift.unconfirmed:
        fall = drift.unconfirmed
        yield (
            Bold(say("Not known yet: ")),
            say(
                "{measure} is usually {shown}. This may be one bad night, so the next evaluation "
                "will tell.",
                measure=fall.measure,
                shown=numbers.shown(fall.measure, fall.usual),
            ),
        )


def traffic_question(evaluation: Evaluation) -> Iterator[Part]:
    yield (
        Bold(say("Not known yet: ")),
        say(
            "its new cases score lower than usual, and the old ones held. Is this a test set that "
            "got harder, or a sample of traffic, which has dropped?"
        ),
    )
    answers = (
        (say("The same cases come every time."), say("It is a test set"), False),
        (say("Each day brings its own cases."), say("It is traffic"), True),
    )
    for meaning, label, traffic in answers:
        answer = Configure(evaluation.suite.address, traffic=traffic)
        yield Row(meaning, button(label, answer, in_terminal=True))


def method(evaluation: Evaluation) -> Iterator[Line]:
    """For Details."""
    drift = evaluation.drift
    if drift is None or evaluation.suite.scratch:
        return
    if drift.state is State.LEARNING and not drift.unchecked:
        yield (
            say(
                "Still learning: seeing a small drop takes {enough} earlier evaluations.",
                enough=OWN_HISTORY,
            ),
        )
    elif drift.recovered_from:
        yield (
            say(
                "It has recovered from the drop that began with #{recovered_from}.",
                recovered_from=drift.recovered_from,
            ),
        )
    elif drift.new_level_from:
        yield (
            say(
                "The level since #{new_level_from} is now the usual one.",
                new_level_from=drift.new_level_from,
            ),
        )
    yield (
        say(
            "Judged on {deciding}. Series: {title}.",
            deciding=listed(evaluation.scores.deciding, 12),
            title=clipped(variant_name(evaluation.series)),
        ),
    )


def trouble_with(evaluation: Evaluation, below: Below) -> str:
    """Why a series needs attention."""
    drift = evaluation.shown_drift
    if drift.unconfirmed and not below:
        return say("{measure} may have dropped", measure=drift.unconfirmed.measure)
    if drift.asks_traffic and not below:
        return say("it has dropped if its cases are traffic, and nobody has said")
    unchecked = listed(drift.unchecked)
    return news(evaluation, below) or say("{unchecked} can't be checked", unchecked=unchecked)


def gone_quiet(newest: Evaluation, successor: Series) -> str:
    return say(
        "its usual evaluations stopped on {day}, while {variant} carries on",
        day=dates.day(newest.at),
        variant=variant_name(successor),
    )


def follow_button(suite: Suite, series: Series) -> Button:
    label = say("Follow {variant}", variant=clipped(variant_name(series), 40))
    return next_step(label, Configure(suite.address, series=series.id))
