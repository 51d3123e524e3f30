"""The object of `history`."""

from bot.contract.evaluation import evaluation_json
from bot.contract.objects import Json
from bot.contract.paging import page_json
from bot.results.history import HistoryPage


def history_json(history: HistoryPage) -> Json:
    return {
        "kind": "history",
        "suite": history.suite.name,
        **page_json(history.page),
        "evaluations": [evaluation_json(each) for each in history.evaluations],
        "changes": [
            {"at": change.at.isoformat(), "author": change.author.name, "what": change.what}
            for change in history.changes
        ],
    }
