"""The object of `configure`."""

from bot.contract.evaluation import series_json
from bot.contract.objects import Json
from bot.results.configure import Configuration


def configuration_json(found: Configuration) -> Json:
    every = [found.main, *found.others] if found.main else []
    return {
        "kind": "configuration",
        "suite": found.suite.name,
        "measures": list(found.conventions.measures),
        "judged": list(found.deciding),
        "k": found.conventions.k,
        "level": found.conventions.level,
        "chunks": found.conventions.chunks,
        "scores": list(found.conventions.own_scores),
        "series": found.main.id if found.main else None,
        "pinned": found.pinned,
        "all_series": [series_json(each) | {"evaluations": each.size} for each in every],
    }
