"""Gradient-boosted trees, stored as arrays and run by a kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.bits import wide
from protdex.indexer.native.kernels import inline, kernel
from protdex.indexer.native.ranges import pack_pairs, unpack_pairs
from protdex.indexer.native.types import F32, F64, U8, Bundle
from protdex.indexer.segments.array_file import as_json, from_json

DEPTH = 6
LEAVES = 1 << DEPTH
_AT_ONCE = 1024  # examples, whose features then stay in the cache
_NO_SPLIT = 255  # the rank of an infinite threshold. Training gives a feature fewer others than that.

Features = dict[str, NDArray[Any]]  # a value for each example, by feature


@dataclass(frozen=True)
class _Forest(Bundle):
    """Trees with each threshold as its rank among its feature's, so that one instruction compares many examples."""

    features: U8
    ranks: U8
    values: F32
    cut_features: U8  # for each distinct threshold
    cuts: F32


@inline
def _rank_values(forest: _Forest, columns: F32, count: int, first: int, size: int, ranks: U8) -> None:
    """For each feature of some examples, count the thresholds that it is above."""
    for at in range(len(ranks)):
        ranks[at] = 0
    for cut in range(len(forest.cuts)):
        feature, threshold = wide(forest.cut_features[cut]), forest.cuts[cut]
        for example in range(size):
            ranks[np.uint64(feature * _AT_ONCE + example)] += (
                columns[np.uint64(feature * count + first + example)] > threshold
            )


@inline
def _find_leaves(forest: _Forest, tree: int, ranks: U8, size: int, leaves: U8) -> None:
    """Put each split to all examples. Each has the first leaf that it can still reach, which tells its node too."""
    for example in range(size):
        leaves[np.uint64(example)] = 0
    for depth in range(DEPTH):
        half = np.uint8(LEAVES >> depth + 1)
        for node in range(1 << depth):
            cell, leaf = tree + (1 << depth) + node, np.uint8(2 * half * node)
            rank, column = forest.ranks[cell], wide(forest.features[cell]) * _AT_ONCE
            for example in range(0 if rank == _NO_SPLIT else size):
                turns = (leaves[np.uint64(example)] == leaf) & (ranks[np.uint64(column + example)] > rank)
                leaves[np.uint64(example)] += half * turns


@kernel
def _add_trees(forest: _Forest, columns: F32, ranks: U8, leaves: U8, totals: F64) -> int:
    for first in range(0, len(totals), _AT_ONCE):
        size = min(_AT_ONCE, len(totals) - first)
        _rank_values(forest, columns, len(totals), first, size, ranks)
        for tree in range(0, len(forest.values), LEAVES):
            _find_leaves(forest, tree, ranks, size, leaves)
            for example in range(size):
                totals[np.uint64(first + example)] += forest.values[np.uint64(tree + leaves[np.uint64(example)])]
    return 0


def feature_table(features: Features, wanted: Sequence[str]) -> F32:
    """Some features as a matrix with a row for each example. A feature's values lie together in memory."""
    return np.array([features[name] for name in wanted], np.float32).T


@dataclass(frozen=True)
class BoostedTrees:
    """A classifier of full trees of `LEAVES` cells. The root is cell 1, and cell i has children 2i and 2i + 1."""

    inputs: list[str]  # the names of the features that it takes
    features: U8
    thresholds: F32  # a greater value goes to the second child
    values: F32  # of the leaves

    @cached_property
    def _forest(self) -> _Forest:
        is_split, ranks = np.isfinite(self.thresholds), np.full(len(self.features), _NO_SPLIT, np.uint8)
        thresholds, numbers = np.unique(self.thresholds[is_split], return_inverse=True)
        pairs, cuts = np.unique(pack_pairs(self.features[is_split], numbers), return_inverse=True)
        features, numbers = unpack_pairs(pairs)
        ranks[is_split] = cuts - features.searchsorted(features)[cuts]
        return _Forest(self.features, ranks, self.values, features.astype(np.uint8), thresholds[numbers])

    def probabilities(self, features: Features) -> F64:
        """The probability of a yes for each example."""
        columns = feature_table(features, self.inputs).T
        totals, room = np.zeros(columns.shape[1]), np.empty((len(columns) + 1, _AT_ONCE), np.uint8)
        _add_trees(self._forest, columns.reshape(-1), room[1:].reshape(-1), room[0], totals)
        return np.asarray(0.5 + 0.5 * np.tanh(totals / 2))

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        """The arrays to store, by name."""
        nodes = {prefix + name: getattr(self, name) for name in ("features", "thresholds", "values")}
        return {prefix + "inputs": as_json(self.inputs), **nodes}

    @classmethod
    def read(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """The trees whose `arrays` these are, without their prefix."""
        return cls(from_json(arrays["inputs"]), arrays["features"], arrays["thresholds"], arrays["values"])
