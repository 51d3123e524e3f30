"""One stored evaluation."""

from bot.commands.requests import Show
from bot.results.evaluation import Evaluation
from bot.store.access import find_evaluation
from bot.store.context import Call, answer
from bot.store.rows import evaluation_of


@answer.register
def show(request: Show, call: Call) -> Evaluation:
    with call.database.reading() as session:
        row, _ = find_evaluation(session, call.asker, request.id, deleted=True)
        return evaluation_of(session, call, row)
