"""The object of `why`."""

from bot.contract.cases import case_json, cases_json
from bot.contract.objects import Json
from bot.contract.slices import causes_json
from bot.results.why import Explanation


def explanation_json(found: Explanation) -> Json:
    onset = found.onset
    return {
        "kind": "explanation",
        "suite": found.newest.suite.name,
        "newest": found.newest.id,
        "state": found.drift.state.value,
        "onset": onset.id if onset else None,
        "onset_note": onset.note if onset else None,
        "onset_author": onset.author.name if onset else None,
        **{key: getattr(found, key) for key in ("measure", "usual", "system", "noise")},
        "labels": found.from_judgments[found.measure] if found.from_judgments else None,
        "judgments_changed_at": list(found.relabelled_at),
        "queries": [case_json(each) for each in found.queries],
        **cases_json(found.items),
        **causes_json(found.causes),
        "slice": found.request.slice or found.drift.slice,
        "gradual": bool(found.drift.episode and found.drift.episode.gradual),
        "mistakes": {cell: vars(each) for cell, each in found.mistakes.items()},
    }
