"""Finding suites and evaluations. Every use case comes through here: it is the access check."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from sqlalchemy import ColumnElement, Select, bindparam, select, true
from sqlalchemy.orm import Session

from bot.commands.patterns import EVERY_SUITE, fits
from bot.commands.record_grammar import is_reserved
from bot.commands.requests import DEFAULT_SUITE, Configure, EditJudgments, Token, Watch
from bot.commands.suite_typos import MayMakeSuite, OfSuite, is_it_new, new_or_meant, suite_meant
from bot.errors import Conflict, Forbidden, NotFound, Refusal, Unavailable
from bot.phrases import listed, quoted
from bot.store.context import Context
from bot.store.journal import Change, How, note_rows, note_suite
from bot.store.patterns import follow_suite
from bot.translation import say
from bot.values.people import Asker, Role
from bot.values.suites import Suite
from models import WORKSPACE, AlertRow, EvaluationRow, SuiteRow, WatchRow
from models.engine import insert_if_new

HERE = "HERE"
"""In an address, the asker's channel: HERE/search, or HERE/HERE for the channel's own suite."""
_A_WATCH = select(WatchRow.id).filter_by(suite_id=bindparam("suite")).limit(1)


def visible(asker: Asker) -> ColumnElement[bool]:
    return _within_reach(asker) & SuiteRow.deleted_at.is_(None)


def _within_reach(asker: Asker) -> ColumnElement[bool]:
    match asker.role:
        case Role.TERMINAL:
            return true()
        case Role.TOKEN:
            return SuiteRow.id == asker.suite_id
        case Role.MEMBER:
            return (SuiteRow.scope == WORKSPACE) | (SuiteRow.scope == asker.channel)
    return (SuiteRow.scope == asker.channel) & (SuiteRow.scope != WORKSPACE)


def described(suite: SuiteRow, asker: Asker) -> Suite:
    private, own = suite.scope != WORKSPACE, suite.name == asker.channel
    may_be_hidden = asker.role is Role.MEMBER and suite.named_by_guest is not False and not own
    qualified = private and (asker.role is Role.TERMINAL or may_be_hidden)
    scratch = suite.is_a_channels_own and not _is_watched(suite)
    qualifier = f"{suite.scope}/" if qualified else ""
    return Suite(
        suite.name,
        private,
        own,
        qualifier,
        scratch,
        asker.private_place and not private,
        suite.about,
        suite.main_series_id,
    )


def _is_watched(suite: SuiteRow) -> bool:
    session = Session.object_session(suite)
    return (
        session is not None
        and session.connection().scalar(_A_WATCH, {"suite": suite.id}) is not None
    )


def look_up(session: Session, asker: Asker, name: str, lock: bool = False) -> SuiteRow | None:
    """With `lock`, other writers to the suite wait until this transaction ends."""
    return _unless_deleted(_meant(_by_scope(session, asker, name, lock), asker, name), name)


def look_up_deleted(session: Session, asker: Asker, name: str) -> SuiteRow | None:
    """It is locked."""
    found = _by_scope(session, asker, name, lock=True)
    return _meant({scope: each for scope, each in found.items() if each.deleted_at}, asker, name)


def look_up_deleted_or_not(session: Session, asker: Asker, name: str) -> SuiteRow | None:
    """It is locked."""
    return _meant(_by_scope(session, asker, name, lock=True), asker, name)


def _by_scope(session: Session, asker: Asker, name: str, lock: bool) -> dict[str, SuiteRow]:
    """With the deleted ones, whose names must not come to mean another suite."""
    return {suite.scope: suite for suite in session.scalars(_named(asker, name, lock))}


def _unless_deleted(suite: SuiteRow | None, name: str) -> SuiteRow | None:
    if suite and suite.deleted_at:
        raise NotFound(
            say("{name} was deleted. Restore it, or use another name.", name=name),
            f"restore {name}",
        )
    return suite


def _meant(found: Mapping[str, SuiteRow], asker: Asker, name: str) -> SuiteRow | None:
    if len(found) <= 1:
        return next(iter(found.values()), None)
    if (
        asker.channel
        and asker.channel in found
        and _hides(found[asker.channel], found[WORKSPACE], asker)
    ):
        return found[asker.channel]
    if WORKSPACE in found:
        return found[WORKSPACE]
    names = [f"{suite.scope}/{suite.name}" for suite in found.values()]
    raise Refusal(
        say(
            "Several channels have a suite named {name}. Name one: {names}.",
            name=name,
            names=listed(names),
        )
    )


def _hides(private: SuiteRow, shared: SuiteRow, asker: Asker) -> bool:
    """A name that a guest chose never draws members away from the workspace's suite."""
    if private.named_by_guest is None:
        # Members make private suites only in private places, and only where the name is free.
        return asker.private_place and private.id < shared.id
    return not private.named_by_guest


@lru_cache(maxsize=1024)
def _named(asker: Asker, name: str, lock: bool) -> Select[SuiteRow]:
    """Building a statement takes as long as running it, and nearly every command runs this one."""
    scope, _, bare = name.rpartition("/")
    if scope == HERE and asker.channel:
        scope = asker.channel
        if bare == HERE:
            name = bare = asker.channel
    query = select(SuiteRow).where(_within_reach(asker))
    if asker.role is not Role.TOKEN:
        query = query.where(SuiteRow.key == bare.casefold())
    if scope:
        query = query.where(SuiteRow.scope == scope)
    if name == asker.channel:
        # Or anyone could collect a channel's evaluations by naming a suite after its ID.
        query = query.where(SuiteRow.home == asker.channel)
    return _locked(query) if lock else query


def find_suite(session: Session, asker: Asker, request: OfSuite, lock: bool = False) -> SuiteRow:
    """The suite that a request names, which must exist."""
    name = request.suite
    if suite := look_up(session, asker, name, lock):
        return suite
    others = _names(session, asker)
    if name in (asker.channel, DEFAULT_SUITE):
        hint = say(" Name a suite: {others}.", others=listed(others)) if others else ""
        raise NotFound(
            say("Nothing has been recorded here without a suite's name.{hint}", hint=hint), "suites"
        )
    raise suite_meant(request, others) or NotFound(
        say("There is no suite named {name} here.", name=quoted(name)), "suites"
    )


def check_new_suite(session: Session, asker: Asker, request: MayMakeSuite) -> None:
    """Raises unless the suite that a request names, which does not exist, may be made."""
    name = request.suite
    shared = _in_scope(session, WORKSPACE, name)
    if shared and asker.role is Role.UNVERIFIED:
        raise Unavailable(
            say("Slack did not say whether you may use that suite. Try again shortly.")
        )
    if shared and asker.role is Role.GUEST and name == asker.channel == shared.home:
        raise Forbidden(
            say(
                "This channel's own suite has been published, and guests can't reach it. Name "
                "another."
            ),
            "mine tp=8 fp=10 fn=12",
        )
    if name in (asker.channel, DEFAULT_SUITE):
        return
    check_name(name)
    if request.new:
        return
    question = new_or_meant(request, _names(session, asker), asker.channel or DEFAULT_SUITE)
    if question:
        raise question
    if asker.channel and isinstance(request, Watch | Token | Configure | EditJudgments):
        raise is_it_new(request)


def _look_alike_warnings(asker: Asker, suite: SuiteRow, scopes: Collection[str]) -> Iterator[str]:
    """For a member who has reached one of two suites with the same name, or a guest's."""
    if asker.role is not Role.MEMBER or not asker.channel or suite.name == asker.channel:
        return
    if suite.scope == WORKSPACE:
        if asker.channel in scopes:
            yield say(
                "This is the workspace's {name}. The channel has a private one too: {other}.",
                name=suite.name,
                other=f"{asker.channel}/{suite.name}",
            )
    elif suite.named_by_guest:
        yield say(
            "This {name} was named by a guest. It is private to the channel, guests included.",
            name=suite.name,
        )
    elif WORKSPACE in scopes:
        yield say(
            "This channel's private {name} hides the workspace's. Rename one.", name=suite.name
        )


def is_guest(asker: Asker) -> bool:
    return asker.role in (Role.GUEST, Role.UNVERIFIED)


def check_name(name: str) -> None:
    if name.casefold() == EVERY_SUITE:
        raise Refusal(say("{name} stands for every suite. Choose another name.", name=quoted(name)))
    if "/" in name or is_reserved(name) or "*" in name:
        raise Refusal(
            say(
                "{name} can't name a suite: it is a verb, a label or a number, or has / or *.",
                name=quoted(name),
            )
        )


def open_suite(session: Session, asker: Asker, request: MayMakeSuite) -> SuiteRow:
    """The suite that a request names, locked, and made if it is new."""
    return open_with_warnings(session, asker, request)[0]


def open_with_warnings(
    session: Session, asker: Asker, request: MayMakeSuite
) -> tuple[SuiteRow, list[str]]:
    """`open_suite`, with a warning if the asker may have meant another of the same name."""
    found = _by_scope(session, asker, request.suite, lock=True)
    suite = _unless_deleted(_meant(found, asker, request.suite), request.suite)
    if suite is None:
        check_new_suite(session, asker, request)
        suite = make_suite(session, asker, request.suite)
    note_suite(session, suite.id)
    scopes = [scope for scope, each in found.items() if not each.deleted_at]
    return suite, [*_look_alike_warnings(asker, suite, scopes)]


def make_suite(session: Session, asker: Asker, name: str) -> SuiteRow:
    check_name(name)
    private = asker.private_place or asker.role is not Role.MEMBER or name == asker.channel
    home = asker.channel if private else None
    scope = home or WORKSPACE
    naming = {"key": name.casefold(), "name": name, "named_by_guest": is_guest(asker)}
    is_new = insert_if_new(session, SuiteRow, scope=scope, home=home, conventions={}, **naming)
    made = select(SuiteRow).where(SuiteRow.scope == scope, SuiteRow.key == name.casefold())
    suite = session.scalars(_locked(made)).one()
    if suite.deleted_at:
        raise Conflict(say("The name {name} is taken. Use another.", name=name))
    if is_new:
        note_rows(session, suite.id, [Change(SuiteRow, (suite.id,), How.MADE, {})])
        follow_suite(session, suite)
    return suite


def find_evaluation(
    session: Session, asker: Asker, number: int, *, lock: bool = False, deleted: bool = False
) -> tuple[EvaluationRow, SuiteRow]:
    """With `deleted`, a deleted evaluation is found too."""
    query = (
        select(SuiteRow)
        .where(SuiteRow.id.in_(select(EvaluationRow.suite_id).where(EvaluationRow.id == number)))
        .where(visible(asker))
    )
    if (suite := session.scalar(_locked(query) if lock else query)) is None:
        raise NotFound(say("There is no evaluation #{number} here.", number=number), "history")
    row = session.get_one(EvaluationRow, number)
    if row.deleted_at and not deleted:
        raise NotFound(say("Evaluation #{number} was deleted.", number=number), f"restore {number}")
    return row, suite


def lock_within_reach(session: Session, asker: Asker, suite_id: int) -> SuiteRow:
    """It may be deleted."""
    suite = session.scalar(
        _locked(select(SuiteRow).filter_by(id=suite_id).where(_within_reach(asker)))
    )
    if suite is None:
        raise NotFound(say("That was in a suite which you can no longer reach."))
    return suite


def suites_that_fit(
    session: Session, asker: Asker, pattern: str, is_for_elsewhere: bool
) -> list[SuiteRow]:
    """By name. What will be posted in another channel has no private ones."""
    reachable = select(SuiteRow).where(visible(asker)).order_by(SuiteRow.key, SuiteRow.scope)
    if is_for_elsewhere:
        reachable = reachable.filter_by(scope=WORKSPACE)
    fitting = [each for each in session.scalars(reachable) if fits(each.name, pattern)]
    if not fitting and pattern != EVERY_SUITE:
        raise NotFound(say("No suite here fits {pattern}.", pattern=quoted(pattern)), "suites")
    return fitting


def deleted_suites(session: Session, asker: Asker) -> Sequence[SuiteRow]:
    deleted = select(SuiteRow).where(_within_reach(asker), SuiteRow.deleted_at.is_not(None))
    return session.scalars(deleted.order_by(SuiteRow.key, SuiteRow.scope)).all()


def _locked(query: Select[SuiteRow]) -> Select[SuiteRow]:
    # The weaker lock lets others add rows that refer to the suite, such as grades, meanwhile.
    return query.with_for_update(key_share=True).execution_options(populate_existing=True)


def _names(session: Session, asker: Asker) -> Sequence[str]:
    return session.scalars(select(SuiteRow.name).where(visible(asker)).distinct()).all()


def _in_scope(session: Session, scope: str, name: str) -> SuiteRow | None:
    return session.scalar(select(SuiteRow).filter_by(scope=scope, key=name.casefold()))


def check_name_is_free(session: Session, suite: SuiteRow, scope: str, name: str) -> None:
    if _in_scope(session, scope, name) not in (None, suite):
        where = say("The workspace") if scope == WORKSPACE else say("That channel")
        raise Conflict(
            say(
                "{where} already has a suite named {name}. Give one of them another name.",
                where=where,
                name=name,
            ),
            f"rename {suite.name} {name}-2",
        )


def find_alert(session: Session, context: Context, number: int) -> tuple[AlertRow, SuiteRow]:
    query = select(AlertRow, SuiteRow).select_from(AlertRow).join(WatchRow).join(SuiteRow)
    here = query.where(WatchRow.channel == context.asker.channel, visible(context.asker))
    if (found := session.execute(here.where(AlertRow.id == number)).first()) is None:
        raise NotFound(say("There is no alert {number} here.", number=number))
    return found[0], found[1]
