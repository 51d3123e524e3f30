"""The object of `judgments`."""

from bot.contract.objects import Json
from bot.contract.reading import readings_json
from bot.results.judgments import Versions


def versions_json(found: Versions) -> Json:
    versions = [
        {
            "version": each.number,
            "queries": each.queries,
            "grades": each.grades,
            "at": each.at.isoformat(),
            "author": each.author.name,
        }
        for each in found.versions
    ]
    return {
        "kind": "judgments",
        "suite": found.suite.name,
        "versions": versions,
        "pending": found.pending,
        "saved": found.saved,
        "reading": readings_json(found.readings),
    }
