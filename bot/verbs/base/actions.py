"""How a verb declares its work, who may ask for it and its route, and how a request reaches it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from bot.commands.verbs import Request
from bot.errors import Forbidden, Refusal
from bot.store.context import Context
from bot.translation import say
from bot.values.people import Role
from bot.verbs.base import families
from bot.verbs.base.last import with_last_known
from bot.verbs.base.own_scores import check_names

Asked = TypeVar("Asked", bound=Request)
Result = TypeVar("Result")

# A role also decides which suites can be reached at all. That is in `store/access.py`.
ANYONE = frozenset(Role)
PEOPLE = ANYONE - {Role.TOKEN}
IN_SLACK = PEOPLE - {Role.TERMINAL}
MEMBERS = frozenset({Role.MEMBER, Role.TERMINAL})


@dataclass(frozen=True)
class Action:
    work: Callable[[Any, Context], object]
    roles: frozenset[Role]
    route: str | None
    """Where the HTTP API answers it, to a GET."""

    @property
    def results(self) -> tuple[Any, ...]:
        """The types that it may answer with."""
        returned = get_type_hints(self.work)["return"]
        if get_origin(returned) in (Union, UnionType):
            return get_args(returned)
        return (returned,)


_ACTIONS: dict[type[Request], Action] = {}


def action(
    kind: type[Asked], roles: frozenset[Role], route: str | None = None
) -> Callable[[Callable[[Asked, Context], Result]], Callable[[Asked, Context], Result]]:
    """Declares the function that answers one kind of request."""

    def declare(work: Callable[[Asked, Context], Result]) -> Callable[[Asked, Context], Result]:
        _ACTIONS[kind] = Action(work, roles, route)
        return work

    return declare


def action_for(kind: type[Request]) -> Action:
    families.load(kind.family)
    return _ACTIONS[kind]


def answer(request: Request, context: Context) -> object:
    found = action_for(type(request))
    if context.asker.role not in found.roles:
        raise _refusal(request.verb_name(), context.asker.role, found.roles)
    request = with_last_known(request, context)
    check_names(request, context)
    return found.work(request, replace(context, per_query=request.display.per_query))


def _refusal(verb: str, role: Role, allowed: frozenset[Role]) -> Refusal:
    if role is Role.TOKEN:
        return Forbidden(say("A token can't use {verb}. A person can, in Slack.", verb=verb))
    if allowed == IN_SLACK:
        return Refusal(say("{verb} needs Slack. Type it in a channel there.", verb=verb))
    return Forbidden(say("Only a full member of the workspace can use {verb}.", verb=verb))
