"""The object of `curve`."""

from bot.contract.objects import Json
from bot.results.curve import CutOff, PrecisionRecall


def curve_json(found: PrecisionRecall) -> Json:
    def point(each: CutOff) -> Json:
        at = {"k": int(each.at)} if found.by_rank else {"threshold": each.at}
        return {**at, "precision": each.precision, "recall": each.recall}

    return {
        "kind": "curve",
        "id": found.evaluation.id,
        "points": [point(each) for each in found.points],
        "interpolated": list(found.interpolated),
        "chosen": found.chosen and point(found.chosen),
    }
