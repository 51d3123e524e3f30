"""Where a command came from, and so where its answer goes."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

from bot.slack.blocks import REPLACING, REPLACING_OPTION
from bot.translation import ENGLISH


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

    picked: str | None = None
    """The channel that was picked from a menu, which only Slack can say."""

    language: str = ENGLISH

    def privately(self) -> "Origin":
        return replace(self, public_under=None)

    @property
    def in_a_channel(self) -> bool:
        """Rather than in a DM, with the bot or between two people."""
        return not self.channel.startswith("D")

    @property
    def on_shared_card(self) -> bool:
        return self.clicked and not self.on_private_card and self.in_a_channel

    @property
    def receipt_key(self) -> str:
        return f"slack:{self.receipt}"


def short_key(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]


def _thread_of(message: dict[str, Any]) -> str | None:
    """The thread that it is a reply in. A message that has replies names its own."""
    thread = message.get("thread_ts")
    return None if thread in (message.get("ts"), message.get("message_ts")) else thread


def _open_thread(message: dict[str, Any]) -> str | None:
    """The thread that someone must have open to see a message. Only then would they see a private
    answer there."""
    is_in_the_channel_too = message.get("subtype") == "thread_broadcast"
    return None if is_in_the_channel_too else _thread_of(message)


def command_origin(body: dict[str, Any]) -> Origin:
    trigger = body["trigger_id"]
    return Origin(
        body["user_id"], body["channel_id"], short_key(trigger), body["response_url"], trigger
    )


def clicked(body: dict[str, Any]) -> tuple[str, Origin]:
    """The command behind a button or a menu's option, and where it was."""
    action = body["actions"][0]
    view = body.get("view") or {}
    container = body.get("container") or {}
    picked = action.get("selected_conversation")
    value = (
        action["block_id"] if picked else action.get("value") or action["selected_option"]["value"]
    )
    replacing = action["action_id"].startswith(REPLACING) or value.startswith(REPLACING_OPTION)
    private = bool(container.get("is_ephemeral"))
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
        thread=_open_thread({**container, **(body.get("message") or {})}),
        picked=picked,
    )


def shortcut_origin(body: dict[str, Any]) -> Origin:
    return Origin(
        body["user"]["id"],
        body["channel"]["id"],
        short_key(body["trigger_id"]),
        body["response_url"],
        team=body["user"].get("team_id"),
        thread=_open_thread(body["message"]),
    )


def message_origin(event: dict[str, Any]) -> Origin:
    """An edit has the receipt of its message, so one message takes effect once."""
    direct, thread = event["type"] == "message", _thread_of(event)
    return Origin(
        event["user"],
        event["channel"],
        short_key(event["channel"], event["ts"]),
        team=event.get("user_team") or event.get("team"),
        direct=direct,
        thread=thread,
        public_under=None if direct else thread or event["ts"],
    )
