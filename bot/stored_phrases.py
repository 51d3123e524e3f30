"""A phrase as JSON, so that what was stored in English can be retold later."""

import math
from typing import Any

from bot.translation import ENGLISH, Phrase, Template, filled, speaking


def stored(words: str) -> Any:
    if not isinstance(words, Phrase):
        return words
    values = words.template.values
    if not all(map(_fits_in_json, values.values())):
        return words
    return {
        "text": words.template.text,
        "plural": words.template.plural,
        "values": {
            name: stored(value) if isinstance(value, str) else value
            for name, value in values.items()
        },
    }


def _fits_in_json(value: object) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))


def restored(kept: Any) -> Any:
    if not isinstance(kept, dict):
        return kept
    values = {name: restored(value) for name, value in kept["values"].items()}
    with speaking(ENGLISH):
        return filled(Template(kept["text"], values, kept["plural"]))
