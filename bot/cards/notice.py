"""Cards that only say that something was done."""

from collections.abc import Sequence
from pathlib import PurePath

from bot.cards.card import Card, Line, button
from bot.files.hints import Reading
from bot.phrases import clipped
from bot.results.notice import Download, Notice


def notice_card(notice: Notice) -> Card:
    undo = [button("Undo", notice.undo, replaces=True, in_terminal=True)] if notice.undo else []
    return Card(notice.message, [], reading_lines(notice.readings), undo)


def reading_lines(readings: Sequence[Reading]) -> list[Line]:
    return [(f"{clipped(PurePath(each.file).name, 40)}: {each.text}",) for each in readings]


def download_card(download: Download) -> Card:
    return Card(f"I sent you {download.filename} in a direct message: {download.summary}.")
