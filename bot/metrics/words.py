"""The word that the losing queries share, if chance would not give one as telling."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from bot.metrics.significance import ROUNDING

SHUFFLES, ALPHA = 999, 0.01
_FEWEST_QUERIES = 5
_SHUFFLES_AT_ONCE = 111


def shared_word(
    texts: Sequence[str], changes: Sequence[float]
) -> tuple[str, list[int], float] | None:
    """The word, the places of the queries that have it, and its p.

    Its standardised mean fall is set against the largest that any word has when the changes are
    shuffled, which allows for having tried every word.
    """
    holders: dict[str, list[int]] = defaultdict(list)
    for place, text in enumerate(texts):
        for word in {*re.findall(r"\w\w+", text.casefold())}:
            holders[word].append(place)
    words = sorted(
        word for word, places in holders.items() if _FEWEST_QUERIES <= len(places) <= len(texts) / 2
    )
    centred = np.array(changes) - np.mean(changes) if words else np.zeros(1)
    if not centred.any():
        return None
    sizes = np.array([len(holders[word]) for word in words])
    weights = np.repeat(1 / np.sqrt(sizes * (len(texts) - sizes)), sizes)
    columns = np.concatenate([holders[word] for word in words])
    standardise = sparse.csr_array(
        (weights, columns, np.append(0, sizes.cumsum())), shape=(len(words), len(texts))
    )
    observed = standardise @ centred
    chance, as_low = np.random.default_rng(0), 0
    for _ in range(SHUFFLES // _SHUFFLES_AT_ONCE):
        shuffled = chance.permuted(np.tile(centred, (_SHUFFLES_AT_ONCE, 1)), axis=1)
        as_low += int(((standardise @ shuffled.T).min(axis=0) <= observed.min() + ROUNDING).sum())
        if (p := (as_low + 1) / (SHUFFLES + 1)) > ALPHA:
            return None
    word = words[int(observed.argmin())]
    return (word, holders[word], p) if sum(changes[place] for place in holders[word]) < 0 else None
