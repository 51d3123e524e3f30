"""What Slack says of a person and a channel, which decides what they can reach."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from enum import Enum, auto
from typing import Any

from slack_sdk import WebClient

from bot.errors import EvalbotError, Forbidden
from bot.jobs.pools import ready
from bot.jobs.worker import Later
from bot.slack.client import FAILURES, Workspace, error_code, seconds_asked
from bot.slack.installation import Installation
from bot.translation import say
from bot.values.people import Asker, Role

log = logging.getLogger(__name__)

_FRESH_SECONDS = 60
_USABLE_SECONDS = 3_600
_MOST_REMEMBERED = 10_000
_API_PATIENCE = 1


class Outsider(Forbidden):
    """Someone from another organisation, or a bot, who gets no answer at all."""


class NoAnswer(Later):
    """Slack did not say who is asking, or where."""


class Readers(Enum):
    ONLY_THE_ASKER = auto()
    """It is their DM with the bot."""
    COLLEAGUES = auto()
    OUTSIDERS_TOO = auto()
    UNKNOWN = auto()
    """Slack says nothing of a private channel, or a DM, that the bot is not in."""


class Directory:
    def __init__(self, client: WebClient, installation: Installation) -> None:
        self._client, self._installation = client, installation
        self._known: dict[str, tuple[float, dict[str, Any]]] = {}
        self._asking: dict[str, Future[dict[str, Any] | None]] = {}
        self._quiet_until = 0.0
        self._pool, self._lock = ThreadPoolExecutor(32, "directory"), threading.Lock()

    def could_be_ours(self, team: str | None) -> bool:
        """On Enterprise Grid a colleague may be of another team, and only `asker` can tell."""
        workspace = self._installation.known
        return (
            workspace is None or team in (None, workspace.team) or workspace.enterprise is not None
        )

    def knows(self, user: str, channel: str) -> bool:
        """Whether `asker` would answer without asking Slack."""
        return all(self._recall(key, _FRESH_SECONDS) is not None for key in (user, channel) if key)

    def asker(self, user: str, channel: str, team: str | None = None, fresh: bool = False) -> Asker:
        """With `fresh`, Slack is asked about the channel again."""
        try:
            workspace = self._installation.workspace()
        except EvalbotError:
            raise NoAnswer(
                say("Slack is not answering me, so nothing was done. Try again shortly.")
            ) from None
        if fresh:
            self._known.pop(channel, None)
        of_person = self._ask(user, self._person)
        place = self._ask(channel, self._channel).result() if channel else {}
        person = of_person.result()
        if person is None and team not in (None, workspace.team):
            raise Outsider(say("Slack did not say that you are of this organisation."))
        role = None if person is None else _role(person, workspace)
        if role is None or place is None:
            lacking = say("who you are") if role is None else say("what kind of channel this is")
            raise NoAnswer(
                say(
                    "Slack did not answer when I asked {lacking}. Try again shortly.",
                    lacking=lacking,
                ),
                max(0, self._quiet_until - time.monotonic()),
            )
        private = not place or any(place.get(flag) for flag in ("is_private", "is_im", "is_mpim"))
        return Asker(role, user, channel, private, _readers(place) is Readers.OUTSIDERS_TOO)

    def who_will_read(self, channel: str) -> Readers:
        """Ask just before each post, since a channel can be shared at any time.

        Raises if Slack can't say, and the post must then wait.
        """
        place = self._channel(channel)
        self._known[channel] = time.monotonic(), place
        return _readers(place)

    def may_post(self, user: str, channel: str) -> bool:
        """A member may in any public channel. Otherwise they must be in it."""
        try:
            asker = self.asker(user, channel)
            if asker.role is Role.MEMBER and not asker.private_place:
                return True
            pages = self._client.conversations_members(channel=channel, limit=1_000)
            return any(user in page["members"] for page in pages)
        except (*FAILURES, NoAnswer):
            return False

    def has_left(self, person: str) -> bool:
        """The API works without Slack, so a slow or failed look-up counts as no."""

        def fetch(_: str) -> dict[str, Any]:
            try:
                return self._person(person)
            except FAILURES:
                return {}

        if self._installation.known is None:
            return False
        try:
            found = self._ask(f"the account of {person}", fetch).result(_API_PATIENCE)
        except TimeoutError:
            return False
        return bool(found and found.get("deleted"))

    def _person(self, user: str) -> dict[str, Any]:
        found: dict[str, Any] = self._client.users_info(user=user)["user"]
        return found

    def _channel(self, channel: str) -> dict[str, Any]:
        try:
            found: dict[str, Any] = self._client.conversations_info(channel=channel)["channel"]
        except FAILURES as error:
            if error_code(error) != "channel_not_found":
                raise
            return {}
        return found

    def _recall(self, key: str, seconds: float) -> dict[str, Any] | None:
        asked_at, known = self._known.get(key, (0.0, None))
        return known if time.monotonic() - asked_at < seconds else None

    def _ask(
        self, key: str, fetch: Callable[[str], dict[str, Any]]
    ) -> Future[dict[str, Any] | None]:
        """Commands that need the same answer wait for one call."""
        if (known := self._recall(key, _FRESH_SECONDS)) is not None:
            return ready(known)
        with self._lock:
            if key not in self._asking:
                self._asking[key] = self._pool.submit(self._fetch, key, fetch)
            return self._asking[key]

    def _fetch(self, key: str, fetch: Callable[[str], dict[str, Any]]) -> dict[str, Any] | None:
        """An answer is kept for a minute, and for an hour if Slack then gives no other."""
        try:
            known = fetch(key)
        except FAILURES as error:
            log.warning("Slack did not describe %s: %s", key, error_code(error))
            self._quiet_until = time.monotonic() + seconds_asked(error)
            return self._recall(key, _USABLE_SECONDS)
        else:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
            self._known[key] = time.monotonic(), known
            return known
        finally:
            with self._lock:
                del self._asking[key]


def _readers(place: dict[str, Any]) -> Readers:
    if not place:
        return Readers.UNKNOWN
    if place.get("is_ext_shared") or place.get("is_pending_ext_shared"):
        return Readers.OUTSIDERS_TOO
    return Readers.ONLY_THE_ASKER if place.get("is_im") else Readers.COLLEAGUES


def _role(person: dict[str, Any], workspace: Workspace) -> Role:
    enterprise = (person.get("enterprise_user") or {}).get("enterprise_id")
    colleague = enterprise is not None and enterprise == workspace.enterprise
    if person.get("is_stranger") or not (
        colleague or person.get("team_id") in (None, workspace.team)
    ):
        raise Outsider(say("Only this workspace's people can use evalbot."))
    if person.get("is_bot"):
        raise Outsider(say("Answering another bot could go on for ever."))
    guest = person.get("is_restricted") or person.get("is_ultra_restricted")
    return Role.GUEST if guest else Role.MEMBER
