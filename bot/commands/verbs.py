"""How a verb is declared and looked up. The declarations themselves are in `requests.py`."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TypeVar, dataclass_transform

_NESTED = ("request", "record")


@dataclass(frozen=True)
class Request:
    pass


@dataclass(frozen=True)
class Verb:
    name: str
    request: type[Request]
    words: tuple[str, ...]
    """The fields that may be given as bare words."""
    example: str
    summary: str
    acts: bool
    """It changes or posts something, so its buttons need a nonce."""
    shareable: bool
    slow: bool
    """It may score runs again or wait on Slack, so it is kept from holding up quick commands."""

    @property
    def options(self) -> list[str]:
        return [field.name for field in fields(self.request) if field.name not in _NESTED]


_BY_REQUEST: dict[type[Request], Verb] = {}

R = TypeVar("R", bound=Request)


@dataclass_transform(frozen_default=True)
def verb(
    example: str, *words: str, acts: bool = False, shareable: bool = False, slow: bool = False
) -> Callable[[type[R]], type[R]]:
    """Declares the verb that `example` starts with. The class's docstring is its help."""

    def declare(request: type[R]) -> type[R]:
        name, summary = example.split()[0], " ".join((request.__doc__ or "").split())
        declared = Verb(name, request, words, example, summary, acts, shareable, slow)
        _BY_REQUEST[request] = declared
        return dataclass(frozen=True)(request)

    return declare


def declared_so_far() -> dict[str, Verb]:
    return {declared.name: declared for declared in _BY_REQUEST.values()}


def verb_of(request: Request) -> Verb | None:
    """None for a recording command, which has no verb."""
    return _BY_REQUEST.get(type(request))


def name_of(request: Request) -> str:
    declared = verb_of(request)
    return declared.name if declared else type(request).__name__.lower()


def acts(request: Request) -> bool:
    declared = verb_of(request)
    return declared is None or declared.acts
