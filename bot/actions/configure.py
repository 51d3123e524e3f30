"""Showing and setting what a suite remembers."""

from dataclasses import replace

from sqlalchemy.orm import Session

from bot.commands.requests import AUTOMATIC, NO_CHUNKS, Configure
from bot.commands.write import option_values
from bot.errors import Refusal
from bot.metrics.measures import measure
from bot.results.configure import Configuration
from bot.results.scores import HEADLINE_MEASURES, Conventions, Kind
from bot.store.access import described, find_suite, note_change, open_suite
from bot.store.context import Context
from bot.store.conventions import deciding_measures, remember, remembered
from bot.store.main_series import choose, main_series
from bot.store.rows import scores_of
from bot.store.series import largest_first, newest_of, open_series, series_of
from models import SuiteRow


def configure(request: Configure, context: Context) -> Configuration:
    if (request.measures, request.k, request.level, request.series, request.chunks) == (None,) * 5:
        with context.database.reading() as session:
            suite = find_suite(session, context.asker, request)
            return _configuration(session, context, suite, changed=False)
    with context.changing() as session:
        suite = open_suite(session, context.asker, request)
        if request.measures is not None:
            _set_measures(session, suite, request.measures)
            suite.configured_at = context.now
        if request.k is not None or request.level is not None:
            _set_depth(session, suite, request)
        if request.chunks:
            usual = remembered(suite).get(Kind.RUN, Conventions())
            remember(
                suite,
                Kind.RUN,
                replace(usual, chunks=None if request.chunks == NO_CHUNKS else request.chunks),
            )
        if request.series == AUTOMATIC:
            suite.pinned = False
        elif request.series:
            suite.main_series_id = choose(session, suite, number=request.series).id
            suite.pinned = True
        options = [
            f"{n}={v}" for n, v in option_values(request).items() if n not in ("suite", "new")
        ]
        note_change(session, context, suite, f"set {' '.join(options)}")
        return _configuration(session, context, suite, changed=True)


def _set_measures(session: Session, suite: SuiteRow, names: tuple[str, ...]) -> None:
    """Each kind of input takes those that it can have. The main series must be able to have all."""
    if main := main_series(session, suite):
        newest = newest_of(session, main.id)
        scores = scores_of(session, newest)
        unfit = [name for name in names if not (_fits(name, scores.kind) and scores.can_have(name))]
        if unfit:
            lacking = "true negatives" if measure(unfit[0]).needs_tn else "a ranking"
            raise Refusal(
                f"{unfit[0]} needs {lacking}, which the evaluations of {suite.name} do not have.",
                "help measures",
            )
    for kind in Kind:
        usual = remembered(suite).get(kind, Conventions())
        fitting = tuple(name for name in names if _fits(name, kind))
        remember(suite, kind, replace(usual, measures=fitting))


def _fits(name: str, kind: Kind) -> bool:
    if kind is Kind.RUN:
        return not measure(name).needs_tn
    if measure(name).is_own:
        return False
    return kind is Kind.TYPED or name == "AP" or not measure(name).family.ranked


def _set_depth(session: Session, suite: SuiteRow, request: Configure) -> None:
    """Later runs fall in another series, which becomes the main one as soon as it has any."""
    usual = remembered(suite).get(Kind.RUN, Conventions())
    k, level = usual.k if request.k is None else request.k or None, request.level or usual.level
    remember(suite, Kind.RUN, replace(usual, k=k, level=level))
    if (main := main_series(session, suite)) and main.kind == Kind.RUN:
        following = replace(series_of(main), k=k, level=level)
        suite.main_series_id = open_series(session, suite, following).id


def _configuration(
    session: Session, context: Context, suite: SuiteRow, changed: bool
) -> Configuration:
    main, usual = main_series(session, suite), remembered(suite)
    of_runs = usual.get(Kind.RUN, Conventions())
    chosen = usual.get(Kind(main.kind), Conventions()) if main else usual.get(Kind.TYPED, of_runs)
    deciding = chosen.measures or HEADLINE_MEASURES
    if main and not chosen.measures:
        deciding = deciding_measures(session, newest_of(session, main.id))
    return Configuration(
        described(suite, context.asker),
        replace(of_runs, measures=chosen.measures),
        deciding,
        series_of(main) if main else None,
        suite.pinned,
        tuple(series_of(each) for each in largest_first(session, suite) if each is not main),
        changed,
    )
