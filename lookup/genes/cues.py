"""The words of a text that point to an organism: its names, and hints such as its cell lines."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import equal_runs, range_of
from protdex.indexer.native.types import F64, I64, U32
from protdex.indexer.text.strict_keys import strict_keys
from protdex.lookup.genes.dictionary import Dictionary
from protdex.lookup.genes.organisms import ORGANISMS
from protdex.lookup.genes.trie import Matches

_SHARE = 0.25  # of the cues of the article's main organism; antibodies and vectors bring a few of others


class Cues(NamedTuple):
    """The phrase at positions[i] points to organisms[i]. One such as `yeast` points to several."""

    positions: U32
    lengths: U32
    organisms: I64
    are_hints: NDArray[np.bool_]


@cache
def _table() -> tuple[Dictionary, I64]:
    """The phrases, and a row of phrase, organism and whether it is a hint for each thing that one points to."""
    phrases = []
    for number, each in enumerate(ORGANISMS):
        names = each.name, each.short_name, each.short_name.replace(". ", "."), *each.common_names
        for is_hint, its in enumerate((names, each.hints)):
            phrases += [(case, number, is_hint) for name in its for case in (name, name[0].upper() + name[1:])]
    numbers: dict[str, int] = {}
    keys = strict_keys([phrase for phrase, *_ in phrases])
    rows = {(numbers.setdefault(key, len(numbers)), *row[1:]) for key, row in zip(keys, phrases, strict=True)}
    return Dictionary(numbers), np.array(sorted(rows))


def cue_phrases() -> Dictionary:
    """The phrases to match for `cues_of`."""
    return _table()[0]


def cues_of(matches: Matches) -> Cues:
    """What the matches of `cue_phrases` point to."""
    rows = _table()[1]
    match, row = equal_runs(rows[:, 0], matches.names.astype(np.int64))
    return Cues(matches.positions[match], matches.lengths[match], rows[row, 1], rows[row, 2] > 0)


def count_cues(
    cues: Cues, article_positions: I64 | U32, weights: NDArray[np.floating] | NDArray[np.bool_] | None = None
) -> F64:
    """A matrix of articles by organisms with the number of cues, or the sum of their weights."""
    cells = range_of(article_positions, cues.positions) * len(ORGANISMS) + cues.organisms
    counts = np.bincount(cells, weights, (len(article_positions) - 1) * len(ORGANISMS))
    return counts.reshape(-1, len(ORGANISMS)).astype(np.float64)


def are_about(counts: F64) -> NDArray[np.bool_]:
    """Whether each article is about each organism, from `count_cues`."""
    return np.asarray((counts > 0) & (counts >= _SHARE * counts.max(axis=1, keepdims=True)))
