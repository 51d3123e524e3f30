"""What an evaluation shows of its slices and of each case."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from bot.values.evaluation import Evaluation

if TYPE_CHECKING:
    from bot.cases.cases import Cases


def with_its_cases(
    evaluation: Evaluation,
    load: "Callable[[], Cases | None]",
    described: Mapping[str, Collection[str]],
    by_case: bool,
) -> Evaluation:
    """`described` are its suite's slices. The cases are loaded only if their scores don't say."""
    scores = evaluation.scores
    evaluation = replace(evaluation, slices=scores.cases.slices if scores.cases else {})
    cases = load() if described or by_case else None
    if cases is None:
        return evaluation
    from bot.cases import measuring, slices

    names = [*scores.measures]
    if described:
        found = slices.slice_scores(cases.with_slices(described), names)
        evaluation = replace(evaluation, slices=found)
    return replace(evaluation, by_case=measuring.by_case(cases, names) if by_case else None)
