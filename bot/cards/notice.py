"""Cards that only say that something was done."""

from bot.cards.card import Card, button
from bot.results.notice import Download, Notice


def notice_card(notice: Notice) -> Card:
    undo = [button("Undo", notice.undo, replaces=True, in_terminal=True)] if notice.undo else []
    return Card(notice.message, buttons=undo)


def download_card(download: Download) -> Card:
    return Card(f"I sent you {download.filename} in a direct message: {download.summary}.")
