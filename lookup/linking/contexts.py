"""How much the words around a span are those around a gene's name, whatever the span itself is."""

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.ranges import range_of
from protdex.indexer.native.types import F64, I64, U32
from protdex.lookup.tagger.hashing import feature
from protdex.lookup.tagger.token_features import TokenFeatures

BITS = 17  # there are 2**BITS rows of weights
STEP = 1 / 32  # of a stored weight
# Two linear models tell a gene's contexts from those of other abbreviations, and from those of English words.
AGAINST_ABBREVIATIONS, AGAINST_WORDS = range(2)
# t is a token and w a word, counted away from the span; `edges` says whether it starts and ends with a word.
_TEMPLATES = [
    "t-1.lower+edges",
    "t1.lower+edges",
    "t-2.lower+t-1.lower",
    "t1.lower+t2.lower",
    "t-1.lower+t1.lower",
    "t-1.shape+t1.shape",
    "t1.shape+t2.shape+edges",
    "t-2.shape+t-1.shape+edges",
    "w-2.lower",
    "w2.lower",
    "w-1.any_medium",
    "w1.any_medium",
    "w-2.any_medium",
    "w2.any_medium",
    "w-1.likeness",
    "w1.likeness",
    "t-1.lower+w-2.likeness",
    "t1.lower+w2.likeness",
    "w-3.likeness",
    "w3.likeness",
    "t1.lower+t2.likeness",
    "t-1.lower+t-2.likeness",
]


def context_rows(features: TokenFeatures, firsts: I64, ends: I64) -> U32:
    """For spans of tokens, a matrix of templates by spans with the row of weights that each picks."""
    tokens, strings, units = features.tokens, features.strings, features.unit_of_token
    sentences = range_of(tokens.sentences, firsts)
    opening, closing = tokens.sentences[sentences], tokens.sentences[sentences + 1] - 1
    slots = {}
    for kind, of, first, last, low, high in (
        ("t", strings.of_token, firsts, ends - 1, opening, closing),
        ("w", strings.of_unit, units[firsts], units[ends - 1], units[opening], units[closing]),
    ):
        for step in (-3, -2, -1, 1, 2, 3):
            at = (first if step < 0 else last) + step
            slots[f"{kind}{step}"] = of.take(at, mode="clip") * ((low <= at) & (at <= high))

    def column(name: str) -> NDArray[np.integer]:
        slot, _, fact = name.partition(".")
        return (
            features.columns[fact].take(slots[slot])
            if fact
            else features.word_edges[firsts] & 2 | features.word_edges[ends - 1] & 1
        )

    return np.array([feature(name, *map(column, name.split("+"))) >> np.uint32(32 - BITS) for name in _TEMPLATES])


def context_scores(weights: NDArray[np.int8], rows: U32) -> F64:
    """The log odds of a gene for each span, in a column for each of the two models."""
    totals = np.zeros((rows.shape[1], 2), np.int32)
    for picks in rows:
        totals += weights.take(picks, axis=0)
    return totals.astype(np.float64) * STEP
