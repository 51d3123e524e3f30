"""Where a command came from, and so where its answer goes."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

from bot.slack.blocks import REPLACING, REPLACING_OPTION


@dataclass(frozen=True)
class Origin:
    user: str
    channel: str
    """On the Home tab, their DM with the bot."""
    receipt: str
    """The same for each delivery of one command."""
    response_url: str | None = None
    trigger_id: str | None = None
    clicked: bool = False
    on_private_card: bool = False
    replaces: bool = False
    team: str | None = None
    """The clicker's. Nobody from outside can type a command."""
    direct: bool = False
    """It is in a DM with the bot, where an ordinary message is private."""
    on_home: bool = False
    thread: str | None = None
    public_under: str | None = None
    """For a mention, the message in whose thread everyone sees the answer."""

    def privately(self) -> "Origin":
        return replace(self, public_under=None)


def short_key(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]


def command_origin(body: dict[str, Any]) -> Origin:
    trigger = body["trigger_id"]
    return Origin(
        body["user_id"], body["channel_id"], short_key(trigger), body["response_url"], trigger
    )


def clicked(body: dict[str, Any]) -> tuple[str, Origin]:
    """The command behind a button or a menu's option, and where it was."""
    action, view = body["actions"][0], body.get("view") or {}
    value = action.get("value") or action["selected_option"]["value"]
    replacing = action["action_id"].startswith(REPLACING) or value.startswith(REPLACING_OPTION)
    private = bool(body.get("container", {}).get("is_ephemeral"))
    on_home = view.get("type") == "home"
    return value.removeprefix(REPLACING_OPTION), Origin(
        body["user"]["id"],
        (body.get("channel") or {}).get("id") or view.get("private_metadata", ""),
        short_key(body["trigger_id"]),
        body.get("response_url"),
        body["trigger_id"],
        clicked=True,
        on_private_card=private,
        replaces=private and replacing,
        team=body["user"].get("team_id"),
        direct=on_home,
        on_home=on_home,
    )


def message_origin(event: dict[str, Any]) -> Origin:
    direct, thread = event["type"] == "message", event.get("thread_ts")
    return Origin(
        event["user"],
        event["channel"],
        short_key(event["channel"], event["ts"]),
        team=event.get("user_team") or event.get("team"),
        direct=direct,
        thread=thread,
        public_under=None if direct else thread or event["ts"],
    )
