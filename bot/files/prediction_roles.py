"""Which columns of a table hold a classifier's classes, scores and counts."""

from dataclasses import replace

from bot.files.columns import class_in, fit, key, words
from bot.files.layout import MOST_CHOICES, Layout
from bot.files.roles import Possible
from bot.metrics.labels import are_tags
from bot.metrics.predictions import class_named
from bot.translation import say

_FEWEST_IDS = 13
MOST_SEGMENTS = 200
_SEGMENTS = ("segment", "slice", "cohort", "subgroup")
_SENTENCES = {"sentence", "sent", "doc", "document", "kalimat"}
_NEW_EACH_TIME = {"run", "request", "response", "trace", "span", "prediction", "job", "session"}
_OF_A_TRUTH = {"target", "label", "class", "y", "outcome", "gt", "annotations"}
_OF_THE_NEGATIVE = {"0", "neg", "negative", "false", "no"}
_FEW_COLUMNS = 4


def prediction_readings(layout: Layout) -> list[Possible]:
    """Each way to find the true class, and the prediction or score, the likeliest first."""
    if named := layout.likeliest("actual", layout.named("actual")):
        return [each for actual in named for each in _with_truth(layout, actual)]
    return [
        replace(each, guessed=("actual",))
        for actual in _may_be_classes(layout, layout.free())
        for each in _with_truth(layout, actual)
        if each.place("predicted") is not None
        or each.place("score") is None
        or _is_binary(layout, actual)
    ]


def _with_truth(layout: Layout, actual: int) -> list[Possible]:
    def readings(predicted: int | None, scores: list[int], is_a_guess: bool) -> list[Possible]:
        roles = ("actual", actual), ("predicted", predicted)
        guessed = ("predicted",) if is_a_guess else ()
        scored = [Possible((*roles, ("score", place)), guessed) for place in scores]
        needs_no_score = predicted is not None or score_of_each_class(layout, actual)
        return scored or ([Possible(roles, guessed)] if needs_no_score else [])

    free = layout.free(actual)
    named = [
        p
        for p in layout.named("predicted", free)
        if not _are_fractions(layout, p) or _are_fractions(layout, actual)
    ]
    fitting = [
        p
        for p in named
        if layout.is_sure("predicted", p) or layout.holds_lists(p) or _shared(layout, actual, p)
    ]
    if found := layout.likeliest("predicted", fitting):
        return [each for p in found for each in readings(p, _scores(layout, actual, p), False)]
    candidates = [] if layout.is_stated("predicted") else _may_be_classes(layout, free)
    shares = {p: share for p in candidates if (share := _shared(layout, actual, p))}
    has_rivals = bool(candidates and named) or any(share >= 0.5 for share in shares.values())
    scored = readings(None, _scores(layout, actual, None), has_rivals)
    if scored and not has_rivals:
        return scored
    alike = [
        each for p in sorted(shares, key=lambda p: -shares[p]) for each in readings(p, [], True)
    ]
    unnamed = [p for p in free if _is_binary(layout, actual) and _are_fractions(layout, p)]
    return scored + alike if scored else alike + readings(None, unnamed, True)


def _classes_in(layout: Layout, place: int) -> set[str]:
    names = map(class_named, layout.distinct(place))
    return {{"true": "1", "false": "0"}.get(name, name) for name in names}


def _is_binary(layout: Layout, place: int) -> bool:
    return len(_classes_in(layout, place)) == 2


def _shared(layout: Layout, one: int, other: int) -> float:
    names, others = _classes_in(layout, one), _classes_in(layout, other)
    return len(names & others) / max(1, len(names | others))


def _are_fractions(layout: Layout, place: int) -> bool:
    return layout.has_fractions(place) and layout.is_numeric(place)


def _may_be_classes(layout: Layout, among: list[int]) -> list[int]:
    """The likeliest truth first. Among many features, it tends to come last."""
    found = [p for p in among if not (_are_ids(layout, p) or _are_fractions(layout, p))]
    found = found[::-1] if len(found) > _FEW_COLUMNS else found
    found.sort(key=lambda p: _OF_A_TRUTH.isdisjoint(words(layout.names[p])))
    found.sort(key=lambda p: not are_tags(layout.distinct(p)))
    return sorted(found, key=lambda p: fit("predicted", layout.names[p]))[:MOST_CHOICES]


def score_of_each_class(layout: Layout, actual: int) -> dict[str, int]:
    """For each class, the column of its probability: p_cat, cat_score, or just cat."""
    classes = {key(class_named(value)): value for value in dict.fromkeys(layout.values(actual))}
    numbers = layout.stated("score") or filter(layout.is_numeric, layout.free(actual))
    named = {name: p for p in numbers if (name := class_in(layout.names[p], classes))}
    covers_all = len(named) > 1 and classes and named.keys() >= classes.keys()
    return {classes.get(name, name): p for name, p in named.items()} if covers_all else {}


def _scores(layout: Layout, actual: int, predicted: int | None) -> list[int]:
    """The columns that their names make the one score. Beside predictions, it is optional."""
    if score_of_each_class(layout, actual):
        return []
    free = layout.free(actual, predicted)
    named = [
        p
        for p in layout.named("score", free)
        if (layout.is_sure("score", p) or (layout.is_numeric(p) and not layout.holds_lists(p)))
        and _OF_THE_NEGATIVE.isdisjoint(words(layout.names[p]))
    ]
    if predicted is None:
        classes = {key(name) for name in _classes_in(layout, actual)}
        of_a_class = [
            p
            for p in free
            if class_in(layout.names[p], classes) in classes - {"", key(layout.names[p])}
        ]
        others = layout.named("predicted", free) or of_a_class
        named = named or [p for p in others if _are_fractions(layout, p)]
    elif len(named) > 1 and not layout.is_sure("score", named[0]):
        named = []
    return layout.likeliest("score", named)


def item_place(layout: Layout) -> int | None:
    """By a listed name, or else the one column of IDs, such as ticket_id, if none repeats."""
    named = [place for place in layout.named("item") if layout.is_sure("item", place)]
    others = [
        place
        for place in layout.free()
        if "id" in (name := words(layout.names[place]))
        and _NEW_EACH_TIME.isdisjoint(name)
        and _are_ids(layout, place)
    ]
    return layout.pick("item", named or (others if len(others) == 1 else []))


def _are_ids(layout: Layout, place: int) -> bool:
    """None repeats, in enough rows for that to be no chance."""
    return not layout.has_repeats(place) and len(layout.values(place)) >= _FEWEST_IDS


def count_place(layout: Layout, actual: int, predicted: int | None) -> int | None:
    """A confusion matrix in long form has each pair of classes once, with how often it came."""
    if layout.is_stated("count") or predicted is None:
        return layout.pick("count", [])
    free = layout.free()
    whole = [
        p
        for p in free
        if layout.values(p) and all(class_named(value).isdecimal() for value in layout.values(p))
    ]
    named = layout.named("count", whole)
    is_tally = not layout.sample.select(str(actual), str(predicted)).is_duplicated().any()
    if is_tally and named:
        return layout.pick("count", named)
    is_whole_matrix = is_tally and layout.sample.height == len(_classes_in(layout, actual)) ** 2
    if doubtful := named or (whole if is_whole_matrix and len(free) == 1 else []):
        name = layout.names[doubtful[0]]
        readings = [
            (
                say("Each row stands for {name} items", name=name),
                layout.pairs("count", doubtful[0]),
            ),
            (say("Each row is one item"), layout.pairs("count")),
        ]
        raise layout.ask(
            say("Does {name} count how many items each row stands for?", name=name), readings
        )
    return None


def segment_place(layout: Layout) -> int | None:
    """A category may be a feature or the class by another name, so only these names count."""
    named = [p for p in layout.free() if key(layout.names[p]) in _SEGMENTS]
    few = [
        p for p in named if len(layout.distinct(p)) <= MOST_SEGMENTS and not layout.holds_lists(p)
    ]
    return layout.pick("slice", few[:1])


def sentence_places(layout: Layout, actual: int) -> list[int]:
    """For a tagger's tokens. Sentences may be numbered anew in each document."""
    holds_tokens = are_tags(layout.distinct(actual)) and not layout.holds_lists(actual)
    named = [p for p in layout.free() if holds_tokens and _SENTENCES & {*words(layout.names[p])}]
    places = layout.stated_or("sentence", named)
    layout.take("sentence", *places)
    return places
