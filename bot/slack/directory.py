"""What Slack says of a person and a channel, which decides what they can reach."""

import logging
import time
from collections.abc import Callable
from typing import Any

from slack_sdk import WebClient

from bot.errors import Forbidden
from bot.results.asker import Asker
from bot.results.suites import Role
from bot.slack.client import FAILURES, Workspace, error_code

log = logging.getLogger(__name__)

_FRESH_SECONDS = 60
_USABLE_SECONDS = 3_600
_SILENCE_SECONDS = 3
_MOST_REMEMBERED = 10_000


class Outsider(Forbidden):
    """Someone from another organisation, who gets no answer at all."""


class Directory:
    def __init__(self, client: WebClient, workspace: Workspace) -> None:
        self._client, self._workspace = client, workspace
        self._silent_until = 0.0
        self._known: dict[str, tuple[float, dict[str, Any]]] = {}

    def could_be_ours(self, team: str | None) -> bool:
        """On Enterprise Grid a colleague may be of another team, and only `asker` can tell."""
        return team in (None, self._workspace.team) or self._workspace.enterprise is not None

    def asker(self, user: str, channel: str, team: str | None = None, fresh: bool = False) -> Asker:
        """With `fresh`, Slack is asked about the channel again."""
        if fresh:
            self._known.pop(channel, None)
        place = self._ask(channel, self._channel) if channel else {}
        private = not place or any(place.get(flag) for flag in ("is_private", "is_im", "is_mpim"))
        external = place is None or any(place.get(f"is_{f}ext_shared") for f in ("", "pending_"))
        role = self._role(user)
        if role is Role.UNVERIFIED and team not in (None, self._workspace.team):
            raise Outsider("Slack did not say that you are of this organisation.")
        return Asker(role, user, channel, private, external)

    def _role(self, user: str) -> Role:
        if (
            person := self._ask(user, lambda key: self._client.users_info(user=key)["user"])
        ) is None:
            return Role.UNVERIFIED
        enterprise = (person.get("enterprise_user") or {}).get("enterprise_id")
        colleague = enterprise is not None and enterprise == self._workspace.enterprise
        if person.get("is_stranger") or not (
            colleague or person.get("team_id") in (None, self._workspace.team)
        ):
            raise Outsider("Only this workspace's people can use evalbot.")
        guest = person.get("is_restricted") or person.get("is_ultra_restricted")
        return Role.GUEST if guest else Role.MEMBER

    def _channel(self, channel: str) -> dict[str, Any]:
        try:
            found: dict[str, Any] = self._client.conversations_info(channel=channel)["channel"]
        except FAILURES as error:
            if error_code(error) != "channel_not_found":
                raise
            return {"is_private": True}
        return found

    def _ask(self, key: str, fetch: Callable[[str], dict[str, Any]]) -> dict[str, Any] | None:
        """An answer is kept for a minute, and for an hour if Slack then gives no other."""
        now = time.monotonic()
        asked_at, known = self._known.get(key, (now, None))
        if known is not None and now - asked_at < _FRESH_SECONDS:
            return known
        stale = known if now - asked_at < _USABLE_SECONDS else None
        if now < self._silent_until:
            return stale
        try:
            known = fetch(key)
        except FAILURES as error:
            if isinstance(error, OSError):  # Or every command would wait out the same timeout.
                self._silent_until = time.monotonic() + _SILENCE_SECONDS
            log.warning("Slack did not describe %s: %s", key, error_code(error))
            return stale
        if len(self._known) >= _MOST_REMEMBERED:
            self._known.clear()
        self._known[key] = now, known
        return known
