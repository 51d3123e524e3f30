"""Finding the series that `why` means."""

from dataclasses import replace

from bot.analysis.overview import summaries
from bot.analysis.why import Explanation, explain, worst_in
from bot.commands.requests import Why
from bot.store.access import find_suite
from bot.store.context import Context
from bot.store.main_series import choose
from bot.store.series import newest_of
from bot.store.window import window_of
from bot.verbs.base.actions import ANYONE, action


@action(Why, ANYONE, route="/explanation")
def why(request: Why, context: Context) -> Explanation:
    with context.database.reading() as session:
        suite = find_suite(session, context.asker, request)
        chosen = choose(session, suite, request.tag, request.series)
        window = window_of(request, context.now)
        if window.is_given:
            found = explain(
                session, context, worst_in(session, chosen, window), request.slice, request.measures
            )
            return replace(found, request=replace(found.request, **request.days))
        found = explain(
            session, context, newest_of(session, chosen.id), request.slice, request.measures
        )
        [summary] = summaries(session, context, [suite])
    every = [summary.main, *summary.others_in_trouble] if summary.main else []
    others = [each for each in every if each.is_in_trouble and each.newest.series.id != chosen.id]
    is_of_the_suite = not (request.tag or request.series or request.slice)
    return replace(
        found,
        also_in_trouble=tuple(others),
        successor=summary.successor if is_of_the_suite else None,
        is_of_the_suite=is_of_the_suite,
    )
