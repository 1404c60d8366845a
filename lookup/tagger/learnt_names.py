"""The names that a model was corrected on, which it then gets right whatever its two passes make of them."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from protdex.indexer.native.ranges import look_up_rows, pick_rows, range_of, spread
from protdex.indexer.native.types import F32, I64, U32
from protdex.indexer.text.words import CASELESS_FROM
from protdex.lookup.tagger.candidates import choose_apart, span_hashes, stand_apart
from protdex.lookup.tagger.token_features import TokenFeatures

NO_NAME = -1  # in place of a class, for a spelling that was deleted


class TokenSpans(NamedTuple):
    """Mention i is the tokens from starts[i] to ends[i], of class classes[i]. They are in order and apart."""

    starts: I64
    ends: I64
    classes: I64
    confidence: F32


def _spellings(features: TokenFeatures) -> U32:
    """A hash of each token. A long one has no case, so that it is the same at the start of a sentence."""
    columns = features.columns
    return np.where(columns["length"] >= CASELESS_FROM, columns["lower"], columns["cased"])[features.strings.of_token]


def spelling_keys(features: TokenFeatures, starts: I64, ends: I64) -> I64:
    """A hash of each span's tokens, which is the same in any article. Models store these."""
    return span_hashes(_spellings(features), starts, ends, np.ones(len(starts), np.int64))


def beginning_keys(features: TokenFeatures, starts: I64, ends: I64) -> I64:
    """The distinct `spelling_keys` of the first token of some spans, of their first two, and so on to the whole."""
    span, last = spread(starts, ends)
    return np.unique(spelling_keys(features, starts[span], last + 1))


def occurrences(features: TokenFeatures, keys: I64, beginnings: I64) -> tuple[I64, I64]:
    """The spans that have one of some keys, given their `beginning_keys`. They may overlap."""
    spellings, sentences = _spellings(features), features.tokens.sentences
    starts = np.arange(len(spellings))
    hashes, found, length = np.ones(len(starts), np.int64), [np.zeros((2, 0), np.int64)], 0
    while len(starts):
        length += 1
        span_hashes(spellings, starts + length - 1, starts + length, hashes)
        kept = np.isin(hashes, beginnings)
        starts, hashes = starts[kept], hashes[kept]
        whole = starts[np.isin(hashes, keys)]
        found.append(np.array([whole, whole + length]))
        kept = starts + length < sentences[range_of(sentences, starts) + 1]
        starts, hashes = starts[kept], hashes[kept]
    starts, ends = np.hstack(found)
    kept = stand_apart(features, starts, ends)
    return starts[kept], ends[kept]


class LearntNames(NamedTuple):
    """The spelling with the key keys[i] is a name of class classes[i], or is `NO_NAME`."""

    keys: I64  # rising
    classes: I64
    beginnings: I64  # the `beginning_keys` of the names

    @classmethod
    def of(cls, classes: Mapping[int, int], beginnings: I64) -> Self:
        """The table with a class for each of some keys."""
        keys = sorted(classes)
        return cls(np.array(keys, np.int64), np.array([classes[key] for key in keys], np.int64), beginnings)

    def corrected(self, features: TokenFeatures, mentions: TokenSpans) -> TokenSpans:
        """A model's mentions without those that are no names, and with every occurrence of the learnt names.

        Where two overlap, a likely one wins, and then the longer: `actin` does not break up `actin-related protein 2`.
        """
        mentions = pick_rows(mentions, ~np.isin(spelling_keys(features, mentions.starts, mentions.ends), self.keys))
        starts, ends = occurrences(features, self.keys[self.classes != NO_NAME], self.beginnings)
        classes = look_up_rows(self.keys, self.classes, spelling_keys(features, starts, ends))
        both = TokenSpans(
            np.append(starts, mentions.starts),
            np.append(ends, mentions.ends),
            np.append(classes, mentions.classes),
            np.append(np.ones(len(starts), np.float32), mentions.confidence),
        )
        ranks = (both.starts - both.ends) * (both.confidence >= 0.5)
        chosen = pick_rows(both, choose_apart(both.starts, both.ends, ranks, np.zeros(len(features.tokens), np.uint8)))
        return pick_rows(chosen, chosen.starts.argsort())
