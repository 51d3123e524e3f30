"""F1, from a precision and a recall that came with no counts."""

from bot.commands.requests import FromRates
from bot.metrics.classes import Threshold
from bot.phrases import percent
from bot.results.notice import Notice
from bot.store.context import Context


def from_rates(request: FromRates, context: Context) -> Notice:
    precision, recall = request.precision, request.recall
    f1 = Threshold(0, precision, recall).f1
    message = (
        f"F1 is {percent(f1)}: 2 × {precision:g} × {recall:g} / ({precision:g} + {recall:g}). "
        "Nothing was stored, since that needs the counts, as in tp=8 fp=10 fn=12."
    )
    return Notice(
        "rates",
        message,
        {"saved": False, "measures": {"precision": precision, "recall": recall, "f1": f1}},
    )
