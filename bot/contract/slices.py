"""The keys that say where a change is."""

from bot.contract.objects import Json
from bot.results.slices import Causes, SliceChange


def causes_json(causes: Causes) -> Json:
    word = causes.word
    return {
        "slices": [
            {"slice": each.name, **_change(each), "worse": each.worse, "mostly_to": each.mostly_to}
            for each in causes.slices
        ],
        "word": word and {"word": word.name, **_change(word)},
    }


def _change(each: SliceChange) -> Json:
    return {
        key: getattr(each, key) for key in ("size", "measure", "before", "after", "change", "p")
    }
