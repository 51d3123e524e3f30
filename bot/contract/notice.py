"""The objects that only say that something was done."""

from bot.contract.objects import Json
from bot.results.notice import Download, Notice


def notice_json(notice: Notice) -> Json:
    return {"kind": notice.kind, "message": notice.message, **notice.facts}


def download_json(download: Download) -> Json:
    return {"kind": download.kind, "filename": download.filename, "content": download.content}
