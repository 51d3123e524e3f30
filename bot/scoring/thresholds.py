"""What a classifier's scores mean: which class they speak for, and where they are cut."""

from dataclasses import replace

from bot.commands.requests import Record
from bot.commands.write import choice
from bot.errors import Question, Refusal
from bot.metrics.predictions import PLAIN_PAIRS, Predictions, class_named, plain_positive
from bot.phrases import listed, quoted
from bot.scoring.predictions import spelt_alike

USUAL_THRESHOLD = 0.5


def with_classes(given: Predictions, request: Record) -> tuple[Predictions, list[str]]:
    """Predictions that have classes, and scores for the positive one. Also says what was done."""
    if given.scores is None:
        if request.threshold is not None:
            raise Refusal("threshold= needs a score for each item, and one positive class.")
        return given, []
    scores = given.scores
    given = spelt_alike(given)
    classes = sorted({*given.actual, *given.predicted})
    positive = class_named(request.positive) if request.positive else plain_positive(classes)
    remarks = []
    if positive and len(classes) == 2 and _speak_for_the_prediction(given, positive):
        scores = [
            s if guess == positive else 1 - s
            for s, guess in zip(scores, given.predicted, strict=True)
        ]
        remarks.append(
            "Each score is the confidence in the class that was predicted, so it was turned into "
            f"that in {quoted(positive)}."
        )
    if given.predicted and request.threshold is None:
        return replace(given, scores=scores), remarks
    if positive is None:
        raise Question(
            "Which class do the scores speak for? Name it with positive=.",
            [choice(name, request, positive=name) for name in classes[:12]],
        )
    if positive not in classes and positive != plain_positive(classes):
        raise Refusal(f"No item has the class {quoted(positive)}. There are {listed(classes)}.")
    if request.threshold is None and not 0 <= min(scores) <= max(scores) <= 1:
        cuts = [0.0] if min(scores) < 0 else [50.0] if max(scores) <= 100 else []
        raise Question(
            f"The scores run from {min(scores):g} to {max(scores):g}, so they are no "
            "probabilities. From which is an item positive? Say it with threshold=.",
            [choice(f"From {cut:g} up", request, threshold=cut) for cut in cuts],
        )
    threshold = USUAL_THRESHOLD if request.threshold is None else request.threshold
    others = [name for name in classes if name != positive] or list(PLAIN_PAIRS.get(positive, ()))[
        :1
    ]
    negative = others[0] if len(others) == 1 else f"not {positive}"
    remarks.append(
        f"A score of {threshold:g} or more counts as {quoted(positive)}; threshold= changes that."
    )
    return replace(
        given, scores=scores, predicted=[positive if s >= threshold else negative for s in scores]
    ), remarks


def _speak_for_the_prediction(given: Predictions, positive: str) -> bool:
    """Then none is under a half, and no threshold on them gives the predictions."""
    scores = given.scores or ()
    if not given.predicted or not 0.5 <= min(scores) <= max(scores) <= 1:
        return False
    flagged, passed = (
        [s for s, guess in zip(scores, given.predicted, strict=True) if (guess == positive) is side]
        for side in (True, False)
    )
    return max(passed, default=0) > min(flagged, default=1)
