"""Reading what a suite remembers, before and after any change."""

from dataclasses import replace

from sqlalchemy.orm import Session

from bot.analysis.floors import watches_of
from bot.commands.requests import Configure
from bot.commands.write import option_values
from bot.store.access import described, find_suite, open_suite
from bot.store.context import Context
from bot.store.conventions import deciding_measures, remembered
from bot.store.journal import note_change
from bot.store.main_series import main_series
from bot.store.rows import directions_of
from bot.store.series import largest_first, newest_of, series_of
from bot.translation import say, together
from bot.values.scores import HEADLINE_MEASURES, Conventions, Kind
from bot.verbs.base.actions import PEOPLE, action
from bot.verbs.configure.result import Configuration
from bot.verbs.configure.settings import Setter
from models import SuiteRow, WatchRow


@action(Configure, PEOPLE)
def configure(request: Configure, context: Context) -> Configuration:
    given = [
        f"{name}={value}"
        for name, value in option_values(request).items()
        if name not in ("suite", "new")
    ]
    if not given:
        with context.database.reading() as session:
            return _configuration(session, context, find_suite(session, context.asker, request))
    with context.changing() as session:
        suite = open_suite(session, context.asker, request)
        judged = _configuration(session, context, suite).deciding
        Setter(session, context, suite).change(request)
        note_change(session, suite, say("set {settings}", settings=" ".join(given)))
        found = _configuration(session, context, suite)
    dropped = tuple(name for name in judged if found.main and name not in found.deciding)
    return replace(found, changed=True, no_longer_judged=dropped)


def _configuration(
    session: Session,
    context: Context,
    suite: SuiteRow,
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
        directions_of(suite),
        suite.quotes,
        suite.traffic,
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
