"""The objects that only say that something was done."""

from bot.contract.objects import Json, json_for
from bot.results.notice import Download, Notice


@json_for.register
def _notice(notice: Notice) -> Json:
    return {"kind": notice.kind, "message": notice.message, **notice.facts}


@json_for.register
def _download(download: Download) -> Json:
    return {"kind": download.kind, "filename": download.filename, "content": download.content}
