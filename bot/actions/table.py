"""Which action answers each request, and who may ask it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from bot.actions.attached import score_attached
from bot.actions.baseline import baseline
from bot.actions.compare import compare
from bot.actions.configure import configure
from bot.actions.curve import curve
from bot.actions.delete import delete_evaluation, restore
from bot.actions.describe import describe
from bot.actions.export import export
from bot.actions.gate import gate
from bot.actions.help import help_on
from bot.actions.history import history
from bot.actions.inspect import inspect
from bot.actions.judge import grade, judge, relabel
from bot.actions.judgments import adopt, judgments
from bot.actions.leaderboard import leaderboard
from bot.actions.note import add_note
from bot.actions.overview import suites
from bot.actions.own_scores import check_names
from bot.actions.publish import publish, unpublish
from bot.actions.queries import queries
from bot.actions.rates import from_rates
from bot.actions.record import record
from bot.actions.rename import rename
from bot.actions.share import share
from bot.actions.show import show
from bot.actions.status import status
from bot.actions.tokens import revoke, token, tokens
from bot.actions.trend import trend
from bot.actions.upload import open_form, rerun, submit, upload
from bot.actions.watch import mute, take, unwatch, watch
from bot.actions.why import why
from bot.commands import requests as verbs
from bot.commands.verbs import Request
from bot.errors import Forbidden, Refusal
from bot.results.suites import Role
from bot.store.context import Context

R = TypeVar("R")

ANYONE = frozenset(Role)
PEOPLE = ANYONE - {Role.TOKEN}
IN_SLACK = PEOPLE - {Role.TERMINAL}
MEMBERS = frozenset({Role.MEMBER, Role.TERMINAL})
"""A role also decides which suites can be reached at all. That is in `store/access.py`."""


def answer(request: Request[R], context: Context) -> R:
    action, roles = ACTIONS[type(request)]
    if context.asker.role not in roles:
        raise _refusal(request.verb_name(), context.asker.role, roles)
    check_names(request, context)
    result: R = action(request, replace(context, per_query=request.display.per_query))
    return result


def _refusal(verb: str, role: Role, allowed: frozenset[Role]) -> Refusal:
    if role is Role.TOKEN:
        return Forbidden(f"A token can't use {verb}. A person can, in Slack.")
    if allowed == IN_SLACK:
        return Refusal(f"{verb} needs Slack. Type it in a channel there.")
    return Forbidden(f"Only a full member of the workspace can use {verb}.")


ACTIONS: dict[type[Request[Any]], tuple[Callable[[Any, Context], Any], frozenset[Role]]] = {
    kind: (action, roles)
    for (kind, action), roles in (
        (verbs.Record.answered_by(record), ANYONE),
        (verbs.FromRates.answered_by(from_rates), ANYONE),
        (verbs.Show.answered_by(show), ANYONE),
        (verbs.History.answered_by(history), ANYONE),
        (verbs.ListQueries.answered_by(queries), ANYONE),
        (verbs.Trend.answered_by(trend), ANYONE),
        (verbs.Compare.answered_by(compare), ANYONE),
        (verbs.Why.answered_by(why), ANYONE),
        (verbs.Inspect.answered_by(inspect), ANYONE),
        (verbs.Leaderboard.answered_by(leaderboard), ANYONE),
        (verbs.Curve.answered_by(curve), ANYONE),
        (verbs.Describe.answered_by(describe), ANYONE),
        (verbs.Gate.answered_by(gate), ANYONE),
        (verbs.ListJudgments.answered_by(judgments), ANYONE),
        (verbs.Help.answered_by(help_on), ANYONE),
        (verbs.Suites.answered_by(suites), PEOPLE),
        (verbs.Status.answered_by(status), PEOPLE),
        (verbs.Note.answered_by(add_note), PEOPLE),
        (verbs.Export.answered_by(export), PEOPLE),
        (verbs.Baseline.answered_by(baseline), PEOPLE),
        (verbs.Delete.answered_by(delete_evaluation), PEOPLE),
        (verbs.Restore.answered_by(restore), PEOPLE),
        (verbs.Configure.answered_by(configure), PEOPLE),
        (verbs.Rename.answered_by(rename), PEOPLE),
        (verbs.Adopt.answered_by(adopt), PEOPLE),
        (verbs.Judge.answered_by(judge), PEOPLE),
        (verbs.Grade.answered_by(grade), PEOPLE),
        (verbs.Relabel.answered_by(relabel), PEOPLE),
        (verbs.Tokens.answered_by(tokens), PEOPLE),
        (verbs.Unpublish.answered_by(unpublish), PEOPLE),
        (verbs.Publish.answered_by(publish), MEMBERS),
        (verbs.Token.answered_by(token), MEMBERS),
        (verbs.Revoke.answered_by(revoke), MEMBERS),
        (verbs.Share.answered_by(partial(share, answer)), IN_SLACK),
        (verbs.Upload.answered_by(upload), IN_SLACK),
        (verbs.SubmitUpload.answered_by(submit), IN_SLACK),
        (verbs.ScoreAttached.answered_by(score_attached), IN_SLACK),
        (verbs.OpenForm.answered_by(open_form), IN_SLACK),
        (verbs.Take.answered_by(take), IN_SLACK),
        (verbs.Rerun.answered_by(rerun), IN_SLACK),
        (verbs.Watch.answered_by(watch), IN_SLACK),
        (verbs.Unwatch.answered_by(unwatch), IN_SLACK),
        (verbs.Mute.answered_by(mute), IN_SLACK),
    )
}
