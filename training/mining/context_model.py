"""Shi and Campagne's context SVMs, run without their support vectors.

With binary features the RBF kernel of a context x and a support vector s is exp(-γ|x|) exp(-γ|s|) Π(1 + δ s_w) over
the words w of x, where δ = exp(2γ) - 1. Multiplied out, the score is a sum of weights for the subsets of x, and the
weight of a subset of k words is of the order δ^k, so few large subsets matter.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.errors import DamagedError
from protdex.indexer.native.ranges import pack_pairs
from protdex.indexer.native.types import F64, I64, U32
from protdex.indexer.segments.array_file import ArrayFile, as_json, save_compressed
from protdex.indexer.text.vocabulary import Vocabulary
from protdex.lookup.shipped import CONTEXTS

OTHER_CLASSES = ("cell", "process", "interaction")  # each SVM tells proteins from one of these
_KIND = ("context model", 1)
_NEGLIGIBLE = 2e-5  # a subset is left out if it and its extensions cannot add more to a score


def context_words(stream: U32, positions: U32, lengths: U32, window: int) -> U32:
    """A row for each phrase: the words on either side in its sentence, with 0 for a missing one or one of its own."""
    starts, padded = positions.astype(np.int64)[:, None], np.pad(stream, window)
    steps = np.arange(window)
    sides = padded[starts + window - 1 - steps], padded[starts + window + lengths[:, None] + steps]
    words = np.hstack([side * np.logical_and.accumulate(side > 0, axis=1) for side in sides])
    for step in range(int(lengths.max(initial=0))):
        words[words == stream[positions + np.minimum(step, lengths - 1)][:, None]] = 0
    return words


def as_sets(words: U32) -> U32:
    """Each row's distinct words, falling, and then zeros."""
    words = np.sort(words, axis=1)
    words[:, 1:][words[:, 1:] == words[:, :-1]] = 0
    return np.sort(words, axis=1)[:, ::-1]


@dataclass(frozen=True)
class ContextModel:
    """The three SVMs that tell a protein's contexts from others. A positive score says protein."""

    vocabulary: Vocabulary
    vectors: U32  # support vectors, as `as_sets` gives them
    coefficients: F64  # y α, with a row for each vector and a column for each SVM
    intercepts: F64
    gamma: float

    @property
    def window(self) -> int:
        """The number of context words on each side."""
        return int(self.vectors.shape[1]) // 2

    def save(self, path: Path) -> None:
        """Write the model as arrays and JSON."""
        about = as_json({"gamma": self.gamma, "window": self.window, "intercepts": self.intercepts.tolist()})
        arrays: dict[str, NDArray[Any]] = {"about": about, "vectors": self.vectors, "coefficients": self.coefficients}
        save_compressed(path, *_KIND, arrays | self.vocabulary.arrays("vocabulary."))

    @classmethod
    def load(cls, path: Path) -> Self:
        """A model that `save` wrote."""
        file = ArrayFile(Path(path), *_KIND)
        about, vocabulary = file.json("about"), Vocabulary(**file.group("vocabulary."))
        if not vocabulary.is_sound():
            raise DamagedError(path)
        vectors, coefficients = file.arrays["vectors"].reshape(-1, 2 * about["window"]), file.arrays["coefficients"]
        return cls(
            vocabulary, vectors, coefficients.reshape(len(vectors), -1), np.array(about["intercepts"]), about["gamma"]
        )

    @classmethod
    @cache
    def shipped(cls) -> Self:
        """The model that was trained on the 5,000 eLife articles."""
        return cls.load(CONTEXTS)

    @cached_property
    def _subsets(self) -> tuple[F64, list[tuple[I64, F64]]]:
        """The empty subset's weights; then for each size the subsets' keys, rising, and their weights."""
        delta, width = np.expm1(2 * self.gamma), self.vectors.shape[1]
        scaled = self.coefficients * np.exp(-self.gamma * np.count_nonzero(self.vectors, axis=1))[:, None]
        levels, reached = [], _Subsets(self.vectors)
        for size in range(1, width + 1):
            keys = reached.extensions()
            distinct, which = np.unique(keys, return_inverse=True)
            weights, sizes = (
                np.array([np.bincount(which, column[reached.lines], len(distinct)) for column in each.T]).T
                * delta**size
                for each in (scaled, abs(scaled))
            )
            kept = sizes.max(axis=1) * (1 + delta) ** (width - size) > _NEGLIGIBLE
            if not kept.any():
                break
            levels.append((distinct[kept], weights[kept]))
            reached.keep(kept[which], (np.cumsum(kept) - 1)[which])
        return scaled.sum(axis=0), levels

    def scores(self, words: U32) -> F64:
        """A row of scores for each context, whose words are ids in `vocabulary`."""
        sets, (constant, levels) = as_sets(words), self._subsets
        sums, reached = np.tile(constant, (len(sets), 1)), _Subsets(sets)
        for known, weights in levels:
            keys = reached.extensions()
            found = np.searchsorted(known, keys) % len(known)
            reached.keep(known[found] == keys, found)
            for column in range(sums.shape[1]):
                sums[:, column] += np.bincount(reached.lines, weights[reached.subsets, column], len(sets))
        return np.asarray(sums * np.exp(-self.gamma * np.count_nonzero(sets, axis=1))[:, None] + self.intercepts)


class _Subsets:
    """Subsets of each row's words, a size at a time. A key is the number of the subset before, and one more word."""

    def __init__(self, sets: U32) -> None:
        self._sets, self._sizes = sets, np.count_nonzero(sets, axis=1)
        self.lines, self.subsets, self._next = np.arange(len(sets)), *np.zeros((2, len(sets)), np.int64)

    def extensions(self) -> I64:
        """Go on to each subset with one later word more, and give their keys."""
        counts = self._sizes[self.lines] - self._next
        columns = np.repeat(self._next - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
        self.lines, self._next = np.repeat(self.lines, counts), columns + 1
        return pack_pairs(np.repeat(self.subsets, counts), self._sets[self.lines, columns])

    def keep(self, kept: NDArray[np.bool_], numbers: I64) -> None:
        """Number the extensions, and drop some."""
        self.lines, self._next, self.subsets = self.lines[kept], self._next[kept], numbers[kept]
