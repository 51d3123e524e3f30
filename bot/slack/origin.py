"""Where a command came from, and so where its answer goes."""

import hashlib
from dataclasses import dataclass
from typing import Any

from bot.slack.blocks import REPLACING


@dataclass(frozen=True)
class Origin:
    user: str
    channel: str
    """Empty on the Home tab."""
    receipt: str
    """The same for each delivery of one command."""
    response_url: str | None = None
    trigger_id: str | None = None
    clicked: bool = False
    on_private_card: bool = False
    replaces: bool = False
    team: str | None = None
    """The clicker's. Nobody from outside can type a command."""


def short_key(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]


def command_origin(body: dict[str, Any]) -> Origin:
    trigger = body["trigger_id"]
    return Origin(
        body["user_id"], body["channel_id"], short_key(trigger), body["response_url"], trigger
    )


def click_origin(body: dict[str, Any]) -> Origin:
    private = bool(body.get("container", {}).get("is_ephemeral"))
    return Origin(
        body["user"]["id"],
        (body.get("channel") or {}).get("id", ""),
        short_key(body["trigger_id"]),
        body.get("response_url"),
        body["trigger_id"],
        clicked=True,
        on_private_card=private,
        replaces=private and body["actions"][0]["action_id"].startswith(REPLACING),
        team=body["user"].get("team_id"),
    )
