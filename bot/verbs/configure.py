"""`configure`: showing and setting what a suite remembers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy.orm import Session

from bot.alerts.decide import close_if_fine, reconsider
from bot.analysis.floors import watches_of
from bot.cards.card import Bold, Button, Card, Part, button
from bot.cards.naming import variant_name
from bot.commands.requests import (
    AUTOMATIC,
    NO_CHUNKS,
    WHOLE_LIST,
    Configure,
    declared_in,
    score_names,
)
from bot.commands.write import option_values
from bot.errors import Refusal
from bot.metrics.direction import Direction, Directions
from bot.metrics.measures import measure
from bot.phrases import clipped, counted, listed
from bot.store.access import described, find_suite, open_suite
from bot.store.context import Context
from bot.store.conventions import deciding_measures, declare_directions, remember, remembered
from bot.store.drift import reassess_those_judged_on, say_if_traffic
from bot.store.journal import note_change
from bot.store.main_series import choose, main_series
from bot.store.rows import directions_of, scores_of
from bot.store.series import largest_first, newest_counted, newest_of, open_series, series_of
from bot.translation import phrase, retold, say, together
from bot.values.scores import HEADLINE_MEASURES, Conventions, Kind
from bot.values.suites import Series, Suite
from bot.verbs.base.actions import PEOPLE, action
from bot.verbs.base.json import Answer
from bot.verbs.base.keys import SizedSeriesJson, sized_series_json
from bot.verbs.base.views import card_of, json_of
from models import SuiteRow, WatchRow


@dataclass(frozen=True)
class Configuration:
    suite: Suite
    conventions: Conventions
    """For the kind of input that its main series has."""
    deciding: tuple[str, ...]
    main: Series | None
    pinned: bool
    others: tuple[Series, ...]
    changed: bool
    directions: Directions
    quotes: bool
    traffic: bool | None
    no_longer_judged: tuple[str, ...] = ()
    watches: tuple[str, ...] = ()
    """Each in words. Other channels are not named, since they may be private."""


@action(Configure, PEOPLE)
def configure(request: Configure, context: Context) -> Configuration:
    settings = [
        f"{name}={value}"
        for name, value in option_values(request).items()
        if name not in ("suite", "new")
    ]
    if not settings:
        with context.database.reading() as session:
            suite = find_suite(session, context.asker, request)
            return _configuration(session, context, suite, changed=False)
    with context.changing() as session:
        suite = open_suite(session, context.asker, request)
        judged = _configuration(session, context, suite, changed=False).deciding
        if request.scores is not None:
            _set_scores(session, context, suite, request.scores)
        _set_what_cards_say(suite, request)
        if request.traffic is not None:
            for newest in say_if_traffic(session, context, suite, request.traffic):
                reconsider(session, context, newest)
        if request.threshold is not None:
            _set_threshold(suite, request.threshold)
        if request.measures is not None:
            _set_measures(session, suite, request.measures)
            suite.configured_at = context.now
        if request.k is not None or request.level is not None:
            _set_depth(session, suite, request)
        if request.chunks:
            _set_chunks(suite, request.chunks)
        if request.series == AUTOMATIC:
            suite.main_series_id, suite.pinned = None, False
        elif request.series:
            suite.main_series_id = choose(session, suite, number=request.series).id
            suite.next_series_id, suite.pinned = None, True
        note_change(session, suite, say("set {settings}", settings=" ".join(settings)))
        return _configuration(session, context, suite, changed=True, judged_before=judged)


def _set_what_cards_say(suite: SuiteRow, request: Configure) -> None:
    if request.about is not None:
        suite.about = None if request.about == "none" else request.about
    if request.quote is not None:
        suite.quotes = request.quote


def _set_scores(
    session: Session, context: Context, suite: SuiteRow, scores: tuple[str, ...]
) -> None:
    """They join those that it keeps, unless none is named."""
    kind = (
        Kind.CASES
        if (main := main_series(session, suite)) and main.kind == Kind.CASES
        else Kind.RUN
    )
    usual = remembered(suite).get(kind, Conventions())
    kept = (*usual.own_scores, *score_names(scores)) if scores else ()
    remember(suite, kind, replace(usual, own_scores=tuple(dict.fromkeys(kept))))
    turned = declare_directions(suite, declared_in(scores))
    reassess_those_judged_on(session, context, suite, turned)
    close_if_fine(session, context, suite)


def _set_threshold(suite: SuiteRow, threshold: float) -> None:
    for kind in (Kind.PREDICTIONS, Kind.TYPED, Kind.CASES):
        usual = remembered(suite).get(kind, Conventions())
        remember(suite, kind, replace(usual, threshold=threshold))


def _set_chunks(suite: SuiteRow, separator: str) -> None:
    usual = remembered(suite).get(Kind.RUN, Conventions())
    remember(suite, Kind.RUN, replace(usual, chunks=None if separator == NO_CHUNKS else separator))


def _set_measures(session: Session, suite: SuiteRow, names: tuple[str, ...]) -> None:
    """Each kind of input takes those that it can have. The main series must be able to have all."""
    if main := main_series(session, suite):
        newest = newest_of(session, main.id)
        scores = scores_of(session, newest)
        unfit = [name for name in names if not (_fits(name, scores.kind) and scores.can_have(name))]
        if unfit:
            lacking = say("true negatives") if measure(unfit[0]).needs_tn else say("a ranking")
            raise Refusal(
                say(
                    "{unfit} needs {lacking}, which the evaluations of {suite} do not have.",
                    unfit=unfit[0],
                    lacking=lacking,
                    suite=suite.name,
                ),
                "help measures",
            )
    for kind in Kind:
        usual = remembered(suite).get(kind, Conventions())
        fitting = tuple(name for name in names if _fits(name, kind))
        remember(suite, kind, replace(usual, measures=fitting))


def _fits(name: str, kind: Kind) -> bool:
    if kind is Kind.CASES:
        return True
    if kind is Kind.RUN:
        return not measure(name).needs_tn
    if measure(name).is_own:
        return False
    return kind is Kind.TYPED or name == "AP" or not measure(name).family.ranked


def _set_depth(session: Session, suite: SuiteRow, request: Configure) -> None:
    """Later runs fall in another series, which becomes the main one as soon as it has any."""
    usual = remembered(suite).get(Kind.RUN, Conventions())
    k = usual.k
    if request.k is not None:
        k = None if request.k == WHOLE_LIST else request.k
    level = request.level or usual.level
    remember(suite, Kind.RUN, replace(usual, k=k, level=level))
    if (main := main_series(session, suite)) and main.kind == Kind.RUN:
        following = replace(series_of(main), k=k, level=level)
        series = open_series(session, suite, following)
        if newest_counted(session, series.id):
            suite.main_series_id, suite.next_series_id = series.id, None
        else:
            suite.next_series_id = series.id


def _configuration(
    session: Session,
    context: Context,
    suite: SuiteRow,
    changed: bool,
    judged_before: Sequence[str] = (),
) -> Configuration:
    main, usual = main_series(session, suite), remembered(suite)
    of_runs = usual.get(Kind.RUN, Conventions())
    chosen = usual.get(Kind(main.kind), Conventions()) if main else usual.get(Kind.TYPED, of_runs)
    deciding = chosen.measures or HEADLINE_MEASURES
    if main and not chosen.measures:
        deciding = deciding_measures(session, newest_of(session, main.id))
    return Configuration(
        described(suite, context.asker),
        replace(
            of_runs,
            measures=chosen.measures,
            threshold=chosen.threshold,
            classes=chosen.classes,
            positive=chosen.positive,
        ),
        deciding,
        series_of(main) if main else None,
        suite.pinned,
        tuple(series_of(each) for each in largest_first(session, suite) if each is not main),
        changed,
        directions_of(suite),
        suite.quotes,
        suite.traffic,
        tuple(name for name in judged_before if main and name not in deciding),
        tuple(_watch(each, context) for each in watches_of(session, [suite.id])[suite.id]),
    )


def _watch(watch: WatchRow, context: Context) -> str:
    facts = [
        say("this channel") if watch.channel == context.asker.channel else say("another channel")
    ]
    if watch.tag:
        facts.append(say("for {tag}", tag=watch.tag))
    facts += [
        say("{name} at least {limit:g}", name=name, limit=limit)
        for name, limit in watch.floors.items()
    ]
    facts += [
        say("{name} at most {limit:g}", name=name, limit=limit)
        for name, limit in (watch.ceilings or {}).items()
    ]
    if watch.paused:
        facts.append(say("paused"))
    return together(facts)


_OTHERS_SHOWN = 3
_WATCHES_SHOWN = 8
_WHICH_WAY = {
    Direction.HIGHER: phrase("higher is better."),
    Direction.LOWER: phrase("lower is better."),
    None: phrase("nobody has said which way is better."),
}


@card_of.register
def configuration_card(found: Configuration) -> Card:
    conventions = found.conventions
    depth = (
        say("the top {k} results", k=conventions.k) if conventions.k else say("all their results")
    )
    runs = say(
        "scored on {depth}; a grade of {level:g} or more is relevant.",
        depth=depth,
        level=conventions.level,
    )
    body: list[Part] = [(Bold(say("Runs: ")), runs)]
    if found.suite.about:
        body.insert(0, (found.suite.about,))
    if found.no_longer_judged:
        body.insert(
            0, (Bold(say("No longer judged on: ")), f"{listed(found.no_longer_judged, 12)}.")
        )
    if conventions.threshold is not None:
        body.append(
            (
                Bold(say("Threshold: ")),
                say(
                    "a score of {threshold:g} or more is positive.", threshold=conventions.threshold
                ),
            )
        )
    if found.traffic is not None:
        holds = say("traffic, so each case counts once") if found.traffic else say("a test set")
        body.append((Bold(say("It holds: ")), f"{holds}."))
    if conventions.classes:
        positive = conventions.positive
        which = (
            say("; {positive} is the positive one", positive=positive)
            if positive in conventions.classes
            else ""
        )
        body.append((Bold(say("Classes: ")), f"{listed(conventions.classes, 12)}{which}."))
    if found.quotes:
        body.append((Bold(say("Quoting: ")), say("alerts and reports give items' text.")))
    for name in conventions.own_scores:
        body.append((Bold(f"{name}: "), retold(_WHICH_WAY[found.directions.of(name)])))
    if conventions.chunks:
        chunks = say(
            "a document is its chunk's ID up to the last {chunks}", chunks=conventions.chunks
        )
        body.append((Bold(say("Chunks: ")), chunks))
    if found.main:
        how = say("pinned") if found.pinned else say("its first")
        body.append((Bold(say("It follows: ")), f"{_described(found.main)}; {how}."))
    body += [(Bold(say("Also: ")), _described(each)) for each in found.others[:_OTHERS_SHOWN]]
    if len(found.others) > _OTHERS_SHOWN:
        body.append((say("And {number:,} smaller.", number=len(found.others) - _OTHERS_SHOWN),))
    body += [(Bold(say("Watched by: ")), retold(each)) for each in found.watches[:_WATCHES_SHOWN]]
    if len(found.watches) > _WATCHES_SHOWN:
        body.append((say("And by {number:,} more.", number=len(found.watches) - _WATCHES_SHOWN),))
    saved = say("Saved. ") if found.changed else ""
    headline = say(
        "{saved}{suite} is judged on {deciding}",
        saved=saved,
        suite=found.suite.title,
        deciding=listed(found.deciding, 12),
    )
    return Card(headline, body, buttons=[*_buttons(found)])


def _buttons(found: Configuration) -> Iterator[Button]:
    suite = found.suite.address
    for each in found.others[:_OTHERS_SHOWN]:
        label = say("Follow {variant}", variant=clipped(variant_name(each), 40))
        yield button(label, Configure(suite, series=each.id), replaces=True, in_terminal=True)
    if found.pinned:
        yield button(
            say("Unpin"), Configure(suite, series=AUTOMATIC), replaces=True, in_terminal=True
        )


def _described(series: Series) -> str:
    return (
        f"{clipped(variant_name(series))}, {counted(series.size, 'evaluation', 'evaluations')} "
        f"(series={series.id})"
    )


class ConfigurationJson(Answer):
    kind: Literal["configuration"]
    suite: str
    measures: Sequence[str]
    judged: Sequence[str]
    k: int | None
    level: float
    chunks: str | None
    scores: Sequence[str]
    directions: Mapping[str, Direction | None]
    threshold: float | None
    no_longer_judged: Sequence[str]
    about: str | None
    quote: bool
    traffic: bool | None
    classes: Sequence[str]
    series: int | None
    pinned: bool
    all_series: Sequence[SizedSeriesJson]


@json_of.register
def configuration_json(found: Configuration) -> ConfigurationJson:
    every = [found.main, *found.others] if found.main else []
    return ConfigurationJson(
        kind="configuration",
        suite=found.suite.name,
        measures=found.conventions.measures,
        judged=found.deciding,
        k=found.conventions.k,
        level=found.conventions.level,
        chunks=found.conventions.chunks,
        scores=found.conventions.own_scores,
        directions={name: found.directions.of(name) for name in found.conventions.own_scores},
        threshold=found.conventions.threshold,
        no_longer_judged=found.no_longer_judged,
        about=found.suite.about,
        quote=found.quotes,
        traffic=found.traffic,
        classes=found.conventions.classes,
        series=found.main.id if found.main else None,
        pinned=found.pinned,
        all_series=[sized_series_json(each) for each in every],
    )
