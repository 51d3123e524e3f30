"""The object of `inspect`."""

from bot.contract.objects import Json
from bot.results.inspect import Hit, Inspection


def inspection_json(found: Inspection) -> Json:
    def hits(side: tuple[Hit, ...]) -> list[Json]:
        return [
            {"document": each.document, **vars(each.about), "grade": each.grade} for each in side
        ]

    return {
        "kind": "inspection",
        "suite": found.suite.name,
        "query": found.request.query,
        "text": found.text,
        "slices": list(found.slices),
        "before_id": found.request.before,
        "after_id": found.request.after,
        "before": hits(found.before),
        "after": hits(found.after),
        **{key: list(getattr(found.change, key)) for key in ("lost", "gained", "demoted")},
        "points": [
            {"id": each.id, "at": each.at.isoformat(), "measures": dict(each.measures)}
            for each in found.points
        ],
    }
