"""Loading a family of verbs when it is first needed, so that a command loads no other's code."""

from functools import cache
from importlib import import_module
from pathlib import Path

from bot.commands.requests import REQUESTS

WORK, VIEWS, PICTURE = ("work",), ("card", "periods_card", "json"), ("picture",)
"""The parts of a family that is a package, by the names of their files."""


@cache
def load(family: str, parts: tuple[str, ...] = WORK + VIEWS) -> None:
    for module in _modules(family, parts):
        import_module(module)


def every_module() -> list[str]:
    """For a server, which answers every verb and draws no pictures."""
    families = dict.fromkeys(kind.family for kind in REQUESTS)
    return [module for family in families for module in _modules(family, WORK + VIEWS)]


def _modules(family: str, parts: tuple[str, ...]) -> list[str]:
    folder = Path(__file__).parents[1] / family
    if not (folder / "__init__.py").is_file():
        return [f"bot.verbs.{family}"]
    return [f"bot.verbs.{family}.{part}" for part in parts if (folder / f"{part}.py").is_file()]
