"""An article's most frequent terms (Shi and Campagne, Table 1), and where each occurs."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from protdex.indexer.native.ranges import owners, pack_pairs, range_of
from protdex.indexer.native.types import I64, U32
from protdex.indexer.text.batch import Batch
from protdex.indexer.text.vocabulary import GrowingVocabulary
from protdex.lookup.genes.trie import build_trie, match
from protdex.training.mining.context_model import context_words
from protdex.training.mining.parameters import ShiCampagne

_SPELLINGS_SEEN = 9
_SPACED_GAP = re.compile(r"[^\w.\-]*\s\W*|\s+")


class Term(NamedTuple):
    """A run of words that is frequent in one article of a batch."""

    article: int
    words: tuple[int, ...]
    frequency: int
    nested: bool  # it only occurs inside a longer term


class TermOccurrences(NamedTuple):
    """Where some terms occur: occurrence i is of terms[of[i]]. They are in the order of the terms."""

    positions: U32
    lengths: U32
    of: I64


class Terms:
    """The terms of a batch, over its own vocabulary."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.vocabulary = batch, GrowingVocabulary()
        self.stream = batch.stream(self.vocabulary.add(batch.words.keys()))

    @cached_property
    def keys(self) -> list[str]:
        """Each word's key, by id."""
        return self.vocabulary.strings()

    def frequent(self, parameters: ShiCampagne) -> list[Term]:
        """Each article's frequent terms. A run of n + 1 words can be frequent only where a run of n is."""
        articles, stream = owners(self.batch.article_positions), self.stream
        positions, runs, terms = np.arange(len(stream)), articles, list[Term]()
        for length in range(1, parameters.longest + 1):
            words = stream[positions + length - 1]
            positions, keys = positions[words > 0], pack_pairs(runs, words)[words > 0]
            distinct, counts = np.unique(keys, return_counts=True)
            distinct, counts = distinct[counts >= parameters.frequency], counts[counts >= parameters.frequency]
            if not len(distinct):
                break
            runs = np.searchsorted(distinct, keys) % len(distinct)
            positions, runs = positions[distinct[runs] == keys], runs[distinct[runs] == keys]
            examples = np.empty(len(distinct), np.int64)
            examples[runs] = positions
            spelled = stream[examples[:, None] + np.arange(length)].tolist()
            terms += [
                Term(a, tuple(w), n, False)
                for a, w, n in zip(articles[examples].tolist(), spelled, counts.tolist(), strict=True)
            ]
        inner = {(term.article, part, term.frequency) for term in terms for part in (term.words[1:], term.words[:-1])}
        return sorted(term._replace(nested=term[:3] in inner) for term in terms)

    def occurrences(self, terms: list[Term]) -> TermOccurrences:
        """Each term's occurrences in its own article, by one batch of strict phrase queries."""
        phrases = {words: number for number, words in enumerate(dict.fromkeys(term.words for term in terms))}
        words = np.array([word for phrase in phrases for word in phrase], np.uint32)
        trie = build_trie(len(self.vocabulary), words, np.cumsum([0, *map(len, phrases)], dtype=np.uint32))
        found = match(trie, self.stream, overlapping=True)
        numbers = np.full((len(self.batch.articles), len(phrases)), -1)
        for number, term in enumerate(terms):
            numbers[term.article, phrases[term.words]] = number
        of = numbers[range_of(self.batch.article_positions, found.positions), found.names]
        order = np.argsort(of, kind="stable")[np.count_nonzero(of < 0) :]
        return TermOccurrences(found.positions[order], found.lengths[order], of[order])

    def spellings(self, occurrences: TermOccurrences) -> list[str]:
        """Each term as its article most often writes it, judged from a few occurrences."""
        starts, ends = self.batch.spans(occurrences.positions, occurrences.lengths)
        bounds, utf8, spellings = (
            np.flatnonzero(np.diff(occurrences.of, prepend=-1, append=-1)).tolist(),
            self.batch.words.utf8,
            [],
        )
        for first, end in pairwise(bounds):
            seen = Counter(utf8[starts[i] : ends[i]] for i in range(first, end, (end - first) // _SPELLINGS_SEEN + 1))
            spellings.append(_SPACED_GAP.sub(" ", seen.most_common(1)[0][0].decode()))
        return spellings

    def contexts(self, occurrences: TermOccurrences, window: int) -> U32:
        """The words around each occurrence."""
        return context_words(self.stream, occurrences.positions, occurrences.lengths, window)
