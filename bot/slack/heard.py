"""What a person's message holds: words, pasted cells and files, wherever Slack has put them."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bot.slack.origin import short_key
from bot.slack.wording import passages_in, without_signature, words_in

_SLACKBOT = "USLACKBOT"
_FROM_A_PERSON = (None, "file_share", "thread_broadcast")
_MEDIA = ("image/", "video/", "audio/")
_MEDIA_NAMES = (".png", ".jpg", ".jpeg", ".gif", ".heic", ".webp", ".mov", ".mp4")


@dataclass(frozen=True)
class Heard:
    text: str
    """Its sender's own words, in Slack's markup."""
    passages: list[str]
    """All of its words, with those of its blocks and of what it forwards."""
    files: list[dict[str, Any]]
    """Those that may hold data."""
    tables: list[str]
    """Each as tab-separated text."""
    has_a_picture: bool
    is_an_edit: bool
    is_pointed_at: bool = False
    """It was not sent to the bot: someone chose the shortcut on it."""

    @classmethod
    def of(cls, message: dict[str, Any]) -> "Heard":
        own = list(_attachments(message))
        shared = [file for holder in (message, *own) for file in holder.get("files") or ()]
        uploaded = [file for file in shared if not file.get("is_external")]
        return cls(
            text=without_signature(message.get("text") or ""),
            passages=[passage for holder in (message, *own) for passage in passages_in(holder)],
            files=[file for file in uploaded if not _is_media(file)],
            tables=[
                *map(_as_text, _of_type("table", [message.get("blocks"), _outermost(message)]))
            ],
            has_a_picture=any(map(_is_media, uploaded)),
            is_an_edit="edited" in message,
        )


def message_for_us(event: dict[str, Any]) -> dict[str, Any] | None:
    """A DM or a mention that someone wrote or reworded, as it now stands."""
    if event.get("type") != "app_mention" and event.get("channel_type") != "im":
        return None
    if event.get("subtype") == "message_changed":
        message = event.get("message") or {}
        was_reworded = message.get("text") != (event.get("previous_message") or {}).get("text")
        if "edited" not in message or not was_reworded:  # A link's preview is a change too.
            return None
        event = {**message, "type": event["type"], "channel": event["channel"]}
    is_from_someone = event.get("user") not in (None, _SLACKBOT)
    return event if is_from_someone and event.get("subtype") in _FROM_A_PERSON else None


def delivery_key(payload: dict[str, Any]) -> str | None:
    """The same each time that one version of a message is delivered. None for anything else."""
    message = message_for_us(payload.get("event") or {})
    if message is None:
        return None
    version = [message["edited"].get("ts", "")] if "edited" in message else []
    return f"message:{short_key(message['channel'], message['ts'], *version)}"


def _outermost(message: dict[str, Any]) -> list[dict[str, Any]]:
    return [each for each in message.get("attachments") or () if not _is_a_preview(each)]


def _attachments(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A forwarded message may have attachments of its own."""
    for each in _outermost(message):
        yield each
        yield from _attachments(each)


def _is_a_preview(attachment: dict[str, Any]) -> bool:
    is_forwarded = attachment.get("is_share")
    return not is_forwarded and ("from_url" in attachment or "original_url" in attachment)


def _is_media(file: dict[str, Any]) -> bool:
    name = (file.get("name") or "").lower()
    return (file.get("mimetype") or "").startswith(_MEDIA) or name.endswith(_MEDIA_NAMES)


def _of_type(kind: str, node: object) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict) and node.get("type") == kind:
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _of_type(kind, child)


def _as_text(table: dict[str, Any]) -> str:
    text = io.StringIO()
    rows = (map(words_in, row) for row in table.get("rows") or ())
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()
