"""What every JSON object is built on. A key that has been released keeps its name and meaning."""

import datetime as dt
from collections.abc import Mapping
from typing import Annotated, Any, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, PlainSerializer, WithJsonSchema

Measures: TypeAlias = Mapping[str, float | None]
Moment: TypeAlias = Annotated[
    dt.datetime,
    PlainSerializer(lambda moment: moment.isoformat()),  # with +00:00, where pydantic writes Z
    WithJsonSchema({"type": "string", "format": "date-time"}),
]


class Json(BaseModel):
    """Each field is a key. One that has a default is sent only where it was given a value.

    `model_validate(value)` fills each key from the attribute of the same name.
    """

    model_config = ConfigDict(extra="forbid", from_attributes=True, defer_build=True)

    @classmethod
    def or_null(cls, value: object) -> Self | None:
        return None if value is None else cls.model_validate(value)

    def as_sent(self) -> dict[str, Any]:
        keys = self.model_dump(mode="json", exclude_unset=True)
        return {"kind": keys["kind"], **keys} if "kind" in keys else keys


class Answer(Json):
    """A whole answer, as `--json` prints it and the API sends it."""

    kind: str
    text: str | None = None
    """The card, if the API was asked for it with `text=yes`."""


def build_models(base: type[Json] = Json) -> None:
    """A terminal builds only those that it uses. A server's threads must not race to."""
    for model in base.__subclasses__():
        model.model_rebuild()
        build_models(model)
