"""Cards that only say that something was done."""

from bot.cards.card import Card, button, card_for
from bot.results.notice import Download, Notice


@card_for.register
def notice_card(notice: Notice) -> Card:
    undo = [button("Undo", notice.undo, replaces=True, in_terminal=True)] if notice.undo else []
    return Card(notice.message, buttons=undo)


@card_for.register
def download_card(download: Download) -> Card:
    return Card(f"I sent you {download.filename} in a direct message: {download.summary}.")
