"""The possible names of an article, each with all its mentions, for the tagger's second pass to judge."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.bits import wide
from protdex.indexer.native.kernels import kernel
from protdex.indexer.native.ranges import owners, range_of
from protdex.indexer.native.types import F32, F64, I64, U8, U32
from protdex.indexer.text.tokens import Tokens
from protdex.lookup.genes.trie import build_trie, match
from protdex.lookup.tagger.background import ENDS_WORD, STARTS_WORD
from protdex.lookup.tagger.lattice import Lattice, likely_spans, span_probabilities
from protdex.lookup.tagger.token_features import TokenFeatures

_LEAST = 0.04  # the probability that one mention needs for its name to be considered


@kernel
def _span_hashes(column: U32, starts: I64, ends: I64, hashes: I64) -> int:
    """Mix the tokens of each span into the hash that it has so far."""
    for span in range(len(starts)):
        for token in range(starts[span], ends[span]):
            hashes[span] = (hashes[span] ^ hashes[span] >> 29 ^ wide(column[token]) << 24) * 0x2545F4914F6CDD1D
    return 0


def span_hashes(column: U32, starts: I64, ends: I64, hashes: I64) -> I64:
    """Some hashes, changed in place by each span's tokens in a column."""
    _span_hashes(column, starts, ends, hashes)
    return hashes


def stand_apart(features: TokenFeatures, starts: I64, ends: I64) -> NDArray[np.bool_]:
    """Whether each span lies between dashes or the ends of words."""
    is_dash = (features.strings.first_bytes == ord("-")).take(features.strings.of_token)
    opens = (features.word_edges[starts] & STARTS_WORD > 0) | is_dash[starts - 1]
    return np.asarray(opens & ((features.word_edges[ends - 1] & ENDS_WORD > 0) | is_dash[ends % len(is_dash)]))


def are_fragments(tokens: Tokens, starts: I64, ends: I64) -> NDArray[np.bool_]:
    """Whether each span is a number or a single letter."""
    leads, size = tokens.batch.words.text[tokens.starts[ends - 1]], tokens.ends[ends - 1] - tokens.starts[ends - 1]
    one_piece = ends - starts == 1 + (tokens.batch.words.text[tokens.starts[starts]] == ord("-"))
    return np.asarray(one_piece & ((leads <= ord("9")) | (size <= 1 + (leads > 127))))


@kernel
def _claim(starts: I64, ends: I64, order: I64, taken: U8, chosen: U8) -> int:
    """Choose spans in an order, each if its tokens are still free."""
    for span in order:
        busy = 0
        for token in range(starts[span], ends[span]):
            busy |= taken[token]
        if not busy:
            chosen[span] = 1
            for token in range(starts[span], ends[span]):
                taken[token] = 1
    return 0


def choose_apart(starts: I64, ends: I64, ranks: NDArray[Any], taken: U8) -> NDArray[np.bool_]:
    """Whether each span is chosen, when those of lower rank go first and each takes its tokens if they are free."""
    chosen = np.zeros(len(starts), np.uint8)
    _claim(starts, ends, np.argsort(ranks, kind="stable"), taken, chosen)
    return chosen.view(bool)


class Candidates:
    """A batch's candidate names. Mention i is the tokens from starts[i] to ends[i], of name names[i].

    Mentions are in order and do not overlap.
    A name is one spelling in one article. Once any mention of it is likely, all its other occurrences join it.
    """

    def __init__(self, features: TokenFeatures, lattice: Lattice) -> None:
        self.token_features, self.lattice, tokens = features, lattice, features.tokens
        self._cased = features.columns["cased"].take(features.strings.of_token)
        self._taken = np.zeros(len(tokens), np.uint8)
        starts, ends, _, probabilities = likely_spans(lattice, tokens.sentences, _LEAST)
        # Marks alone are no name, whatever their context suggests.
        worded = np.searchsorted(tokens.batch.words.starts, tokens.ends[ends - 1]) > np.searchsorted(
            tokens.batch.words.ends, tokens.starts[starts], side="right"
        )
        starts, ends, probabilities = starts[worded], ends[worded], probabilities[worded]
        _, spellings = np.unique(self.hashes(self._cased, starts, ends), return_inverse=True)
        # Where boundaries are in doubt, those that the rest of the article uses win.
        elsewhere = np.bincount(spellings, probabilities)[spellings] - probabilities
        chosen = choose_apart(starts, ends, -probabilities * (1 + np.log1p(np.maximum(elsewhere, 0))), self._taken)
        starts, ends = np.hstack(
            [(starts[chosen], ends[chosen]), self._other_occurrences(starts[chosen], ends[chosen])]
        )
        order = np.argsort(starts)
        self.starts, self.ends = starts[order], ends[order]
        _, self.firsts, self.names = np.unique(
            self.hashes(self._cased, self.starts, self.ends), return_index=True, return_inverse=True
        )
        self.counts = np.bincount(self.names)
        by_kind = np.zeros((lattice.classes, len(order)))
        for kind, line in enumerate(by_kind):
            line[:] = span_probabilities(lattice, self.starts, self.ends, np.full(len(order), kind))
        self.probabilities = by_kind.sum(axis=0)
        # A name may be a gene in one sentence and its product in the next, so other mentions only lean on the class.
        leaning = np.array([self.mean(line) for line in by_kind])[:, self.names]
        self.classes: I64 = np.argmax(by_kind + 0.5 * leaning, axis=0)

    def hashes(self, column: U32, starts: I64, ends: I64) -> I64:
        """A hash of each span, which is equal for spans of one article that are equal in a column of tokens."""
        return span_hashes(column, starts, ends, range_of(self.token_features.tokens.articles, starts) + 1)

    def _other_occurrences(self, starts: I64, ends: I64) -> tuple[I64, I64]:
        """Where else their articles spell out these spans, between dashes or the ends of words."""
        features, tokens, strings = self.token_features, self.token_features.tokens, self.token_features.strings
        known, firsts = np.unique(self.hashes(self._cased, starts, ends), return_index=True)
        first_bytes = strings.first_bytes.take(strings.of_token)
        distinctive = (tokens.ends[ends[firsts] - 1] - tokens.starts[starts[firsts]] > 1) & (
            (first_bytes[starts[firsts]] > ord("9")) | (ends - starts > 1)[firsts]
        )
        firsts = firsts[distinctive]
        bounds = np.cumsum([0, *(ends - starts)[firsts]])
        # NF‐κB and NF-kappaB are one spelling to the tagger, so they are one to the trie.
        ids = (
            (np.unique(features.columns["cased"], return_inverse=True)[1] + 1).astype(np.uint32).take(strings.of_token)
        )
        pieces = ids[(starts[firsts] - bounds[:-1])[owners(bounds)] + np.arange(bounds[-1])]
        free = np.append(ids * (self._taken == 0), np.uint32(0))
        found = match(build_trie(len(strings) + 1, pieces, bounds.astype(np.uint32)), free, overlapping=True)
        starts = found.positions.astype(np.int64)
        ends = starts + found.lengths
        kept = np.isin(self.hashes(self._cased, starts, ends), known) & stand_apart(features, starts, ends)
        kept &= range_of(tokens.sentences, starts) == range_of(tokens.sentences, ends - 1)
        starts, ends = starts[kept], ends[kept]
        chosen = choose_apart(starts, ends, starts - ends, self._taken)
        return starts[chosen], ends[chosen]

    def mean(self, values: NDArray[Any]) -> F64:
        """The mean of some values over each name's mentions."""
        return np.bincount(self.names, values) / self.counts

    def are_fragments(self) -> NDArray[np.bool_]:
        """Whether each name is a number or a single letter."""
        return are_fragments(self.token_features.tokens, self.starts[self.firsts], self.ends[self.firsts])

    def plain_confidence(self) -> F32:
        """Each mention's confidence where a model has no second pass: its probability, leaning to its name's mean."""
        return np.asarray(0.6 * self.probabilities + 0.4 * self.mean(self.probabilities)[self.names], np.float32)
