"""Several runs that came together, each stored under its file's name."""

from dataclasses import dataclass

from bot.results.evaluation import Evaluation


@dataclass(frozen=True)
class Variants:
    evaluations: tuple[Evaluation, ...]
