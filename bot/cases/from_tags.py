"""A tagger's sentences as cases. An entity is right if its type and both its ends are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np

from bot.cases.cases import Cases
from bot.cases.tallies import FN, FP, TP, Tallies, one_of
from bot.cases.trials import cases_of_trials, grouped
from bot.metrics.arrays import Flags, Rows
from bot.metrics.class_column import ClassColumn
from bot.metrics.labels import NO_TAGS, digest_of, role_and_type
from bot.metrics.predictions import Predictions
from bot.metrics.units import Pooling, Unit

_STRETCH = 20


@dataclass(frozen=True, eq=False)
class _Entities:
    starts: Rows
    ends: Rows
    """The place of each one's last token."""
    types: Rows

    def are_among(self, others: "_Entities") -> Flags:
        """No two of one tagger's start at the same token."""
        if not len(others.starts):
            return np.zeros(len(self.starts), bool)
        nearest = np.searchsorted(others.starts, self.starts).clip(max=len(others.starts) - 1)
        same_ends = (others.starts[nearest] == self.starts) & (others.ends[nearest] == self.ends)
        return np.asarray(same_ends & (others.types[nearest] == self.types))


def from_tokens(given: Predictions) -> Cases:
    """From a row for each token."""
    ids = given.sentences or (None if given.ids_are_distinct else given.ids)
    given = replace(given, ids=ids, texts=None)
    actual, predicted = given.columns()
    if ids:
        keys = [ClassColumn.of(column).codes for column in (ids, given.trials) if column]
    else:
        keys = [_stretches(actual)]
    begins = np.any([np.append(True, key[1:] != key[:-1]) for key in keys], axis=0)
    starts, sentences = np.flatnonzero(begins), begins.cumsum() - 1
    return _sentences(given, starts, sentences, (actual, predicted), is_one_text=not ids)


def from_listed_tags(given: Predictions, lists: Mapping[str, Sequence[str]]) -> Cases:
    """From a row for each sentence. `lists` has each cell's tags, as many true as predicted."""
    actual, predicted = (
        ClassColumn.of([*chain.from_iterable(map(lists.__getitem__, column))])
        for column in given.columns()
    )
    every_row = np.arange(len(given.actual))
    sentences = np.repeat(every_row, [len(lists[cell]) for cell in given.actual])
    return _sentences(given, every_row, sentences, (actual, predicted))


def _stretches(actual: ClassColumn) -> Rows:
    """With nothing to tell sentences apart, a case is about 20 tokens, and cuts no true entity.
    Each token gets the number of the block of tokens in which its stretch began."""
    is_outside = actual.is_of("O")
    return np.maximum.accumulate(np.arange(len(actual)) // _STRETCH * is_outside)


def _sentences(
    given: Predictions,
    starts: Rows,
    sentences: Rows,
    columns: tuple[ClassColumn, ClassColumn],
    is_one_text: bool = False,
) -> Cases:
    """`starts` has each sentence's first row. `sentences` and the true and predicted `columns`
    have a cell for each token. In one text, an entity may go on into the next case."""
    actual, predicted = columns
    is_a_word = ~np.array([tag in NO_TAGS for tag in actual.names])[actual.codes]
    words = np.flatnonzero(is_a_word)
    sentences, actual, predicted = sentences[words], actual.at(words), predicted.at(words)
    parts = map(role_and_type, (*actual.names, *predicted.names))
    types = sorted({kind for role, kind in parts if role != "O"})
    texts = np.zeros_like(sentences) if is_one_text else sentences
    true, guessed = (_entities(tags, texts, types) for tags in (actual, predicted))

    is_wrong = ~guessed.are_among(true)
    owners = sentences[np.append(true.starts, guessed.starts[is_wrong])]
    labels = np.append(true.types, guessed.types[is_wrong])
    cells = np.append(np.where(true.are_among(guessed), TP, FN), np.full(is_wrong.sum(), FP))
    entries = owners, labels, one_of(cells)
    tallies = Tallies.of_entries(np.arange(len(starts)), entries, types, Pooling.MICRO)

    truth = _truth(true, sentences, len(starts), types)
    return cases_of_trials(
        given, Unit.SENTENCE, starts, grouped(given, starts).numbered(), truth, tallies
    )


def _entities(tags: ClassColumn, sentences: Rows, types: Sequence[str]) -> _Entities:
    """As in CoNLL, an I that follows no B begins an entity."""
    parts = [role_and_type(tag) for tag in tags.names]

    def has_role(roles: str) -> Flags:
        return np.take(np.array([role in roles for role, _ in parts], bool), tags.codes)

    place = {kind: number for number, kind in enumerate(types)}
    kinds = np.array([place.get(kind, -1) for _, kind in parts], np.intp)[tags.codes]
    is_inside = ~has_role("O")
    may_go_on = is_inside & ~has_role("ELSU")
    is_alike = (sentences[1:] == sentences[:-1]) & (kinds[1:] == kinds[:-1])
    is_joined = may_go_on[:-1] & has_role("IEL")[1:] & is_alike
    starts = np.flatnonzero(is_inside & np.append(True, ~is_joined))
    ends = np.flatnonzero(is_inside & np.append(~is_joined, True))
    return _Entities(starts, ends, kinds[starts])


def _truth(true: _Entities, sentences: Rows, size: int, types: Sequence[str]) -> ClassColumn:
    """A digest of each sentence's entities: their types, and their places within it."""
    owners = sentences[true.starts]
    offsets = np.searchsorted(sentences, owners)
    names = [types[kind] for kind in true.types.tolist()]
    spans = (true.starts - offsets).tolist(), (true.ends + 1 - offsets).tolist()
    entities = list(zip(names, *spans, strict=True))
    edges = np.searchsorted(owners, np.arange(size + 1)).tolist()
    return ClassColumn.of([digest_of(sorted(entities[a:b])) for a, b in pairwise(edges)])
