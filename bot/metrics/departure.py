"""The test behind drift: whether a measure's last few values depart from those before them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import asin, fsum, sin, sqrt
from statistics import NormalDist, fmean, median

from bot.metrics.intervals import deviation
from bot.metrics.significance import ROUNDING

ALPHA = 0.0012
SMALLEST_CHANGE = 0.01
NOISE_FLOOR = 0.001
MOST_EARLIER = 30
SPLITS = (1, 2, 3, 5, 8)
"""How many of the newest values are set against those before them."""
OWN_HISTORY = 7
"""From this many values on, a series is believed if it varies far less than samples would."""
SAMPLING_FREEDOM = 20
"""The degrees of freedom that a known sampling variance is trusted as."""
WEEKEND_EFFECT = 0.025
"""How much harder or easier fresh traffic may be at weekends, before the series has shown it."""
WANDER = 0.35
"""The share of a value's variance that may last for days, and so does not average out."""
SHORTEST_SLIDE = 6
_JUST_BEFORE = 4
_SUDDEN = 3
"""The longest split that counts as a sudden change."""
_CLEARLY = 3
"""How many variances better a slide must fit, to be called one as soon as it is found."""
_FEWEST_TO_TELL_A_STRAY = 4
_STRAY = 0.05
"""A stray is at least this far from the others, and many times their noise."""
_Z = NormalDist().inv_cdf(1 - ALPHA)


@dataclass(frozen=True)
class Value:
    """One evaluation's value of one measure."""

    id: int
    value: float
    era: int
    """It goes up wherever the usual level was reset."""
    size: float | None
    """For a proportion, out of how many."""
    variance: float | None
    """What the changes of its cases since the evaluation before say of its sampling variance."""
    weekend: bool


@dataclass(frozen=True)
class Departure:
    onset: int
    length: int
    usual: float
    change: float
    noise: float
    gradual: bool = False


@dataclass(frozen=True)
class Month:
    first: int
    mean: float
    noise: float


@dataclass(frozen=True)
class _Split:
    before: range
    recent: range
    scale: float
    """The variance of a value whose weight is 1."""
    freedom: float


def without_strays(values: Sequence[Value]) -> list[Value]:
    """One botched evaluation would pass for noise, and hide every drop for a month after it.

    The newest values are kept whatever they are, since they may be the drop.
    """
    kept: list[Value] = []
    for _, group in groupby(values, lambda each: each.era):
        era = list(group)
        is_stray = _strays_among(era)
        last_usual = max(place for place, stray in enumerate(is_stray) if not stray)
        kept += [
            each for place, each in enumerate(era) if place > last_usual or not is_stray[place]
        ]
    return kept


def _strays_among(era: Sequence[Value]) -> list[bool]:
    levels = [each.value for each in era]
    if len(era) < _FEWEST_TO_TELL_A_STRAY or max(levels) - min(levels) < _STRAY:
        return [False] * len(era)
    middle = median(levels)
    paired = [each.variance for each in era if each.variance is not None]
    spread = 1.4826 * median(abs(level - middle) for level in levels)

    def is_stray(each: Value) -> bool:
        sampling = median(paired or [0])
        if each.size and not paired:
            sampling = abs(middle * (1 - middle)) / each.size
        return abs(each.value - middle) > max(_STRAY, 5 * sqrt(sampling), 8 * spread)

    strays = [is_stray(each) for each in era]
    return strays if 4 * sum(strays) <= len(era) else [False] * len(era)


class Trail:
    """One measure's sound values, oldest first. `fixed` says that it is known never to vary."""

    def __init__(self, values: Sequence[Value], fixed: bool = False) -> None:
        self._values, self._fixed = values, fixed
        self._era_start = next(i for i, each in enumerate(values) if each.era == values[-1].era)
        paired = [each.variance for each in values if each.variance is not None]
        self._fresh = not paired and all(each.size for each in values)
        self._sampling: float | None = median(paired) if paired else None
        self._y = [each.value for each in values]
        self._weights = [1.0] * len(values)
        if self._fresh:
            # The arcsine of a proportion has a variance of 1 / 4n, however near it is to 0 or 1.
            self._y = [asin(sqrt(each.value)) for each in values]
            self._weights, self._sampling = [4.0 * (each.size or 1) for each in values], 1.0
        self._weighted = [w * y for w, y in zip(self._weights, self._y, strict=True)]
        self._weighted_raw = [w * each.value for w, each in zip(self._weights, values, strict=True)]

    def departure(self, alpha: float) -> Departure | None:
        """The most significant split, if any has a one-sided p under `alpha`."""
        found = [(p, split) for split in self._splits() if (p := self._p(split)) < alpha]
        if not found:
            return None
        _, split = min(found, key=lambda each: _as_an_onset(*each))
        if self._mean(split.recent) > self._mean(split.before):
            return self._described(split)
        if slide := self.slide_length(margin=_CLEARLY * split.scale):
            return replace(self._described(self._moved(split, slide)), gradual=True)
        lengths = range(1, len(split.recent) + 1)
        best = max(lengths, key=lambda length: self._fit(_step, length))
        return self._described(self._moved(split, best) if best < len(split.recent) else split)

    def first_change(self, alpha: float) -> Departure | None:
        """Two values of the same cases are all that is known, so this is `compare`'s own test."""
        split = self._against_all(1) if len(self._values) == 2 and not self._fresh else None
        if split is None or self._direction(split.before, split.recent) == 0:
            return None
        from scipy.special import stdtr

        t = -abs(self._y[1] - self._y[0]) / max(sqrt(2 * split.scale), NOISE_FLOOR)
        return self._described(split) if stdtr(split.freedom, t) < alpha else None

    def level(self, length: int) -> tuple[float, float] | None:
        """The usual value and its noise, before the last so many values."""
        if (split := self._against_all(length)) is None:
            return None
        found = self._described(split)
        return found.usual, found.noise

    def last_month(self) -> Month | None:
        """The newest values, once the present level has had a full window of them."""
        month = range(len(self._y) - MOST_EARLIER, len(self._y))
        if month.start < self._era_start:
            return None
        noise = deviation([self._values[place].value for place in month])
        return Month(self._values[month.start].id, self._raw_mean(month), noise)

    def slide_length(self, margin: float = 0) -> int | None:
        """If a straight decline fits this era better than any step down, how long it has lasted.

        It must explain at least `margin` more of the sum of squares.
        """
        count = len(self._y) - self._era_start
        lengths = range(1, count - 2)
        steps = [self._fit(_step, length) for length in lengths]
        ramps = {length: self._fit(_ramp, length) for length in lengths if length >= SHORTEST_SLIDE}
        best = max(ramps, key=ramps.__getitem__, default=None)
        if best is None or ramps[best] <= max(0, *steps):
            return None
        return best if ramps[best] ** 2 - max(steps) ** 2 > margin else None

    def _moved(self, split: _Split, length: int) -> _Split:
        start = len(self._y) - length
        return replace(
            split, before=range(self._era_start, start), recent=range(start, len(self._y))
        )

    def _fit(self, shape: Callable[[int], float], length: int) -> float:
        """How well a fall of this shape over the last so many values explains the era."""
        era, start = range(self._era_start, len(self._y)), len(self._y) - length
        mean, total = self._mean(era), self._weight(era)
        shaped = [
            (self._weights[i], shape(i - start + 1), self._y[i]) for i in range(start, era.stop)
        ]
        spread = (
            sum(w * x * x for w, x, _ in shaped) - sum(w * x for w, x, _ in shaped) ** 2 / total
        )
        return sum(w * x * (mean - y) for w, x, y in shaped) / sqrt(spread)

    def _splits(self) -> Iterator[_Split]:
        for length in SPLITS:
            if self._is_too_even(length):
                continue
            if split := self._against_all(length):
                yield split
                if length <= _SUDDEN and len(split.before) > OWN_HISTORY:
                    yield from self._against_those_just_before(split)

    def _is_too_even(self, length: int) -> bool:
        """Whether no split here can count, which is true of most and cheap to find out."""
        start = len(self._y) - length
        before = range(max(start - MOST_EARLIER, self._era_start), start)
        recent = range(start, len(self._y))
        return not before or all(
            self._direction(each, recent) == 0 for each in (before, before[-_JUST_BEFORE:])
        )

    def _direction(self, before: range, recent: range) -> int:
        """1 or -1 for a change that is large enough and still holds, and otherwise 0."""
        usual = self._raw_mean(before)
        change = self._raw_mean(recent) - usual
        direction = 1 if change > 0 else -1
        newest = (self._values[-1].value - usual) * direction
        if abs(change) < SMALLEST_CHANGE - ROUNDING or newest < abs(change) / 2:
            return 0
        return 0 if change > 0 and len(recent) > _SUDDEN else direction

    def _against_all(self, length: int) -> _Split | None:
        start = len(self._y) - length
        first = max(0, start - MOST_EARLIER)
        before, recent = range(max(first, self._era_start), start), range(start, len(self._y))
        if not before:
            return None
        eras = [
            list(group) for _, group in groupby(range(first, start), lambda i: self._values[i].era)
        ]
        residuals = [residual for era in eras for residual in self._residuals(era)]
        squares = fsum(each**2 for each in (*residuals, *self._residuals(recent)))
        freedom = len(residuals) - len(eras) + length - 1
        if (noise := self._noise(squares, freedom, len(residuals))) is None:
            return None
        return _Split(before, recent, *noise)

    def _against_those_just_before(self, split: _Split) -> Iterator[_Split]:
        """Where the level climbs or wanders, the mean of a month says little about yesterday's."""
        y, weights = self._y, self._weights
        steps = [
            (y[i] - y[i - 1]) ** 2 / (1 / weights[i] + 1 / weights[i - 1]) for i in split.before[1:]
        ]
        scale = max(fmean(steps), self._sampling or 0)
        if 2 * scale < split.scale:
            yield _Split(split.before[-_JUST_BEFORE:], split.recent, scale, len(steps))

    def _noise(self, squares: float, freedom: int, earlier: int) -> tuple[float, float] | None:
        """The series' own variance, blended with the sampling variance unless far from it."""
        own = squares / freedom if freedom else 0.0
        if self._fixed:
            return own, max(freedom, OWN_HISTORY)
        if self._sampling is None:
            return (own, freedom) if earlier >= OWN_HISTORY else None
        far_more = own > self._sampling * (1 + 3 * sqrt(2 / max(1, freedom)))
        if far_more or (earlier >= OWN_HISTORY and own < self._sampling / 8):
            return own, freedom
        both = freedom + SAMPLING_FREEDOM
        return (squares + SAMPLING_FREEDOM * self._sampling) / both, both

    def _p(self, split: _Split) -> float:
        if (direction := self._direction(split.before, split.recent)) == 0:
            return 1.0
        variance = sum(
            max(split.scale / self._weight(part), NOISE_FLOOR**2 / len(part))
            for part in (split.before, split.recent)
        )
        if not self._fresh:
            variance += WANDER * split.scale
        effect, doubt = self._weekend_effect(split)
        mix = self._weekend_share(split.recent) - self._weekend_share(split.before)
        difference = self._mean(split.recent) - self._mean(split.before) - mix * effect
        t = difference * direction / sqrt(variance + mix**2 * doubt)
        if t < _Z:  # true of most evaluations, which then never wait for SciPy to load
            return 1.0
        from scipy.special import stdtr

        return float(stdtr(split.freedom, -t))

    def _weekend_effect(self, split: _Split) -> tuple[float, float]:
        """How weekends have differed, and the variance of that estimate."""
        if not self._fresh or self._fixed:
            return 0.0, 0.0
        prior = WEEKEND_EFFECT**2
        kinds = self._by_kind_of_day(split.before)
        if len(kinds) < 2:
            return 0.0, prior
        error = sum(split.scale / self._weight(kind) for kind in kinds)
        trust = prior / (prior + error)
        return trust * (self._mean(kinds[1]) - self._mean(kinds[0])), trust * error

    def _by_kind_of_day(self, places: Sequence[int]) -> list[Sequence[int]]:
        if not self._fresh:
            return [places]
        kinds = (
            [i for i in places if self._values[i].weekend is weekend] for weekend in (False, True)
        )
        return [kind for kind in kinds if kind]

    def _residuals(self, places: Sequence[int]) -> list[float]:
        means = {
            i: mean
            for kind in self._by_kind_of_day(places)
            for mean in [self._mean(kind)]
            for i in kind
        }
        return [(self._y[i] - means[i]) * sqrt(self._weights[i]) for i in places]

    def _described(self, split: _Split) -> Departure:
        usual, now = self._raw_mean(split.before), self._raw_mean(split.recent)
        noise = sqrt(split.scale / median(self._weights[i] for i in split.before))
        if self._fresh:
            noise = usual - sin(asin(sqrt(usual)) - noise) ** 2
        onset = self._values[split.recent.start].id
        return Departure(onset, len(split.recent), usual, now - usual, max(noise, NOISE_FLOOR))

    def _weight(self, places: Sequence[int]) -> float:
        return sum(map(self._weights.__getitem__, places))

    def _mean(self, places: Sequence[int]) -> float:
        return fsum(map(self._weighted.__getitem__, places)) / self._weight(places)

    def _raw_mean(self, places: Sequence[int]) -> float:
        return fsum(map(self._weighted_raw.__getitem__, places)) / self._weight(places)

    def _weekend_share(self, places: Sequence[int]) -> float:
        return self._weight([i for i in places if self._values[i].weekend]) / self._weight(places)


def _as_an_onset(p: float, split: _Split) -> tuple[bool, float]:
    """Less is likelier. A change that began earlier would probably have been noticed earlier."""
    length = len(split.recent)
    return length > _SUDDEN, p * length**2


def _step(along: int) -> float:
    return 1.0


def _ramp(along: int) -> float:
    return along
