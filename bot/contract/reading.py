"""How files were read."""

from collections.abc import Sequence

from bot.contract.objects import Json
from bot.files.hints import Reading


def readings_json(readings: Sequence[Reading]) -> list[Json]:
    return [
        {
            "file": each.file,
            "text": each.text,
            "columns": [{"role": role, "name": name} for role, name in each.columns],
            "ignored": list(each.ignored),
            "skipped": each.skipped,
        }
        for each in readings
    ]
