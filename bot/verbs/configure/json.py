"""The JSON of what a suite remembers."""

from collections.abc import Mapping, Sequence
from typing import Literal

from bot.metrics.direction import Direction
from bot.verbs.base.json import Answer
from bot.verbs.base.keys import SizedSeriesJson, sized_series_json
from bot.verbs.base.views import json_of
from bot.verbs.configure.result import Configuration


class ConfigurationJson(Answer):
    kind: Literal["configuration"]
    suite: str
    measures: Sequence[str]
    judged: Sequence[str]
    k: int | None
    level: float
    chunks: str | None
    scores: Sequence[str]
    directions: Mapping[str, Direction | None]
    threshold: float | None
    no_longer_judged: Sequence[str]
    about: str | None
    quote: bool
    traffic: bool | None
    classes: Sequence[str]
    series: int | None
    pinned: bool
    all_series: Sequence[SizedSeriesJson]


@json_of.register
def configuration_json(found: Configuration) -> ConfigurationJson:
    every = [found.main, *found.others] if found.main else []
    return ConfigurationJson(
        kind="configuration",
        suite=found.suite.name,
        measures=found.conventions.measures,
        judged=found.deciding,
        k=found.conventions.k,
        level=found.conventions.level,
        chunks=found.conventions.chunks,
        scores=found.conventions.own_scores,
        directions={name: found.directions.of(name) for name in found.conventions.own_scores},
        threshold=found.conventions.threshold,
        no_longer_judged=found.no_longer_judged,
        about=found.suite.about,
        quote=found.quotes,
        traffic=found.traffic,
        classes=found.conventions.classes,
        series=found.main.id if found.main else None,
        pinned=found.pinned,
        all_series=[sized_series_json(each) for each in every],
    )
