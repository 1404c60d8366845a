"""The tagger's second pass: an article's possible names, each with what all its mentions say about it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.bits import wide
from protdex.indexer.native.kernels import F32, F64, I64, U8, U32, kernel
from protdex.indexer.text.batch import unit_of
from protdex.indexer.text.tokens import owners
from protdex.lookup.genes.trie import build_trie, match
from protdex.lookup.tagger.lattice import Lattice, likely_spans, name_chances, span_chances
from protdex.lookup.tagger.token_features import Evidence

_LEAST = 0.04  # the probability that one mention needs for its name to be considered


@kernel
def _span_hashes(column: U32, starts: I64, ends: I64, hashes: I64) -> int:
    """Each hash goes on from the value that it has."""
    for span in range(len(starts)):
        for token in range(starts[span], ends[span]):
            hashes[span] = (hashes[span] ^ hashes[span] >> 29 ^ wide(column[token]) << 24) * 0x2545F4914F6CDD1D
    return 0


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


def _logit(chances: NDArray[Any]) -> F64:
    return np.asarray(np.log((chances + 0.002) / (1.002 - chances)))


class Candidates:
    """Mention i is the tokens from starts[i] to ends[i], of name names[i]. Mentions are in order and apart.

    A name is one spelling in one article. Once any mention of it is likely, all its other occurrences join it.
    """

    def __init__(self, evidence: Evidence, lattice: Lattice) -> None:
        self._evidence, self._lattice, tokens = evidence, lattice, evidence.tokens
        self._cased = evidence.columns["cased"].take(evidence.strings.of_token)
        self._taken = np.zeros(len(tokens), np.uint8)
        starts, ends, _, chances = likely_spans(lattice, tokens.sentences, _LEAST)
        # Marks alone are no name, whatever their place suggests.
        worded = np.searchsorted(tokens.batch.words.starts, tokens.ends[ends - 1]) > np.searchsorted(
            tokens.batch.words.ends, tokens.starts[starts], side="right"
        )
        starts, ends, chances = starts[worded], ends[worded], chances[worded]
        _, spellings = np.unique(self._hashes(self._cased, starts, ends), return_inverse=True)
        # Where boundaries are in doubt, those that the rest of the article uses win.
        elsewhere = np.bincount(spellings, chances)[spellings] - chances
        chosen = self._choose(starts, ends, -chances * (1 + np.log1p(np.maximum(elsewhere, 0))))
        starts, ends = np.hstack(
            [(starts[chosen], ends[chosen]), self._other_occurrences(starts[chosen], ends[chosen])]
        )
        order = np.argsort(starts)
        self.starts, self.ends = starts[order], ends[order]
        _, self.firsts, self.names = np.unique(
            self._hashes(self._cased, self.starts, self.ends), return_index=True, return_inverse=True
        )
        self.counts = np.bincount(self.names)
        by_kind = np.zeros((lattice.classes, len(order)))
        for kind, line in enumerate(by_kind):
            line[:] = span_chances(lattice, self.starts, self.ends, np.full(len(order), kind))
        self.chances = by_kind.sum(axis=0)
        # A name may be a gene in one sentence and its product in the next, so other mentions only lean on the class.
        leaning = np.array([self._mean(line) for line in by_kind])[:, self.names]
        self.classes: I64 = np.argmax(by_kind + 0.5 * leaning, axis=0)

    def _hashes(self, column: U32, starts: I64, ends: I64) -> I64:
        """Equal for spans of one article that are equal in a column of tokens."""
        hashes = unit_of(self._evidence.tokens.articles, starts) + 1
        _span_hashes(column, starts, ends, hashes)
        return hashes

    def _choose(self, starts: I64, ends: I64, ranks: NDArray[Any]) -> NDArray[np.bool_]:
        chosen = np.zeros(len(starts), np.uint8)
        _claim(starts, ends, np.argsort(ranks, kind="stable"), self._taken, chosen)
        return chosen.view(bool)

    def _other_occurrences(self, starts: I64, ends: I64) -> tuple[I64, I64]:
        """Where else their articles spell out these spans, between dashes or the ends of words."""
        evidence, tokens, strings = self._evidence, self._evidence.tokens, self._evidence.strings
        known, firsts = np.unique(self._hashes(self._cased, starts, ends), return_index=True)
        first_bytes = strings.first_bytes.take(strings.of_token)
        distinctive = (tokens.ends[ends[firsts] - 1] - tokens.starts[starts[firsts]] > 1) & (
            (first_bytes[starts[firsts]] > 57) | (ends - starts > 1)[firsts]
        )
        firsts = firsts[distinctive]
        bounds = np.cumsum([0, *(ends - starts)[firsts]])
        # NF‐κB and NF-kappaB are one spelling to the tagger, so they are one to the trie.
        ids = (
            (np.unique(evidence.columns["cased"], return_inverse=True)[1] + 1).astype(np.uint32).take(strings.of_token)
        )
        pieces = ids[(starts[firsts] - bounds[:-1])[owners(bounds)] + np.arange(bounds[-1])]
        free = np.append(ids * (self._taken == 0), np.uint32(0))
        found = match(build_trie(len(strings) + 1, pieces, bounds.astype(np.uint32)), free, overlapping=True)
        starts = found.positions.astype(np.int64)
        ends = starts + found.lengths
        kept = np.isin(self._hashes(self._cased, starts, ends), known)
        kept &= (evidence.place[starts] > 1) | (first_bytes[starts - 1] == ord("-"))
        kept &= (evidence.place[ends - 1] & 1 > 0) | (first_bytes[ends % len(tokens)] == ord("-"))
        kept &= unit_of(tokens.sentences, starts) == unit_of(tokens.sentences, ends - 1)
        starts, ends = starts[kept], ends[kept]
        chosen = self._choose(starts, ends, starts - ends)
        return starts[chosen], ends[chosen]

    def _mean(self, values: NDArray[Any]) -> F64:
        """Over each name's mentions."""
        return np.bincount(self.names, values) / self.counts

    def are_fragments(self) -> NDArray[np.bool_]:
        """Whether each name is a number or a single letter."""
        tokens, starts, ends = self._evidence.tokens, self.starts[self.firsts], self.ends[self.firsts]
        leads, size = tokens.batch.words.text[tokens.starts[ends - 1]], tokens.ends[ends - 1] - tokens.starts[ends - 1]
        one_piece = ends - starts == 1 + (tokens.batch.words.text[tokens.starts[starts]] == ord("-"))
        return np.asarray(one_piece & ((leads <= ord("9")) | (size <= 1 + (leads > 127))))

    def plain_confidence(self) -> F32:
        """For each mention, where a model has no second pass: its own probability, leaning to its name's mean."""
        return np.asarray(0.6 * self.chances + 0.4 * self._mean(self.chances)[self.names], np.float32)

    def _kin(self, column: str, values: F64) -> list[F64]:
        """The mean value of the article's other names that are like each in a column, and how many there are."""
        of_token = self._evidence.columns[column].take(self._evidence.strings.of_token)
        _, groups = np.unique(
            self._hashes(of_token, self.starts[self.firsts], self.ends[self.firsts]), return_inverse=True
        )
        others = np.bincount(groups)[groups] - 1
        return [(np.bincount(groups, values)[groups] - values) / (others + 0.5), np.log1p(others)]

    def _partners(self, inside: F64, strength: F64) -> list[F64]:
        """What its long form says of an abbreviation, and its abbreviation of a long form."""
        long_starts, long_ends, short_starts, _ = self._evidence.definitions
        lines, sums = np.zeros((5, len(self.counts))), np.append(0, np.cumsum(inside))
        if not len(self.starts):
            return list(lines)
        shorts = np.minimum(np.searchsorted(self.starts, short_starts), len(self.starts) - 1)
        longs = np.minimum(np.searchsorted(self.ends, long_ends), len(self.ends) - 1)
        is_short, is_long = self.starts[shorts] == short_starts, self.ends[longs] == long_ends
        share = (sums[long_ends] - sums[long_starts]) / np.maximum(long_ends - long_starts, 1)
        lines[:3, self.names[shorts[is_short]]] = np.array(
            [np.ones(len(share)), _logit(share), _logit(inside[long_ends - 1])]
        )[:, is_short]
        lines[3:, self.names[longs[is_long]]] = np.array(
            [np.ones(len(share)), np.where(is_short, strength[self.names[shorts]], -5)]
        )[:, is_long]
        return list(lines)

    def features(self) -> F32:
        """A line for each name."""
        evidence, tokens, strings, columns = (
            self._evidence,
            self._evidence.tokens,
            self._evidence.strings,
            self._evidence.columns,
        )
        inside = name_chances(self._lattice)
        sums = np.append(0, np.cumsum(inside))
        covered = (sums[self.ends] - sums[self.starts]) / (self.ends - self.starts)
        strength, best = _logit(self._mean(covered)), np.zeros(len(self.counts))
        np.maximum.at(best, self.names, covered)
        starts, ends = self.starts[self.firsts], self.ends[self.firsts]
        articles = unit_of(tokens.articles, starts)
        lengths = (tokens.ends[ends - 1] - tokens.starts[starts]).astype(np.int64)
        words = evidence.unit_of_token[ends - 1] - evidence.unit_of_token[starts] + 1
        first_bytes = strings.first_bytes.take(strings.of_token)
        opened = np.append(0, np.cumsum((first_bytes == ord("(")).astype(np.int64) - (first_bytes == ord(")"))))
        marks = evidence.name_marks[starts]
        listed = (marks >> 2) * (marks & 2 > 0) * (evidence.name_marks[ends - 1] & 1)
        lines = [
            *(
                strength,
                _logit(self._mean(self.chances)),
                self._mean(_logit(covered)),
                _logit(best),
                self._mean(covered > 0.5),
            ),
            *(np.log(self.counts), self.counts == 1, np.log1p(np.bincount(self.names, covered))),
            *(np.log(lengths), self.are_fragments(), lengths == 2, np.log(words), np.log(ends - starts)),
            self._mean(evidence.place[self.starts] < 2),
            self._mean(evidence.place[self.ends - 1] & 1 == 0),
            self._mean(inside[self.starts - 1] * (evidence.place[self.starts] < 2)),
            opened[ends] != opened[starts],
            *(
                first_bytes[starts] > 96,
                first_bytes[starts] < 58,
                first_bytes[ends - 1] > 96,
                first_bytes[ends - 1] < 58,
            ),
            *(listed >> bit & 1 for bit in range(4)),
            *self._kin("lower", strength),
            *self._kin("stem", strength),
            *self._kin("pattern", strength),
            *self._partners(inside, strength),
            np.log(np.bincount(articles, best > 0.5) + 1)[articles] - np.log(np.bincount(articles) + 3)[articles],
        ]
        lines.append(np.log(np.clip(np.diff(tokens.articles), 200, 5000))[articles])
        for token in (starts, ends - 1):
            word = strings.of_unit[evidence.unit_of_token[token]]
            lines += [
                columns[name][word] for name in ("likeness", "any_likeness", "articles", "contexts", "any_english")
            ]
            lines.append(columns["articles"][word] == 0)
        return np.array(lines, np.float32).T
