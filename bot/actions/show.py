"""One stored evaluation."""

from bot.commands.requests import Show
from bot.results.evaluation import Evaluation
from bot.store.access import find_evaluation
from bot.store.context import Context
from bot.store.rows import evaluation_of


def show(request: Show, context: Context) -> Evaluation:
    with context.database.reading() as session:
        row, _ = find_evaluation(session, context.asker, request.id, deleted=True)
        return evaluation_of(session, context, row)
