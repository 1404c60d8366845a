"""Gradient-boosted trees, stored as arrays and run by a kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.bits import wide
from protdex.indexer.native.kernels import kernel
from protdex.indexer.native.types import F32, F64, U8, Bundle
from protdex.indexer.segments.array_file import as_json, from_json

DEPTH = 6
LEAVES = 1 << DEPTH
_AT_ONCE = 8  # examples, whose walks down a tree the processor overlaps

Features = dict[str, NDArray[Any]]  # a value for each example, by feature


@dataclass(frozen=True)
class _Nodes(Bundle):
    """Full trees, with `LEAVES` cells each. The root is cell 1, and the children of cell i are 2i and 2i + 1."""

    features: U8
    thresholds: F32  # a greater value goes to the second child
    values: F32  # of the leaves


@kernel
def _add_trees(nodes: _Nodes, examples: F32, width: int, at: U8, totals: F64) -> int:
    for first in range(0, len(totals), _AT_ONCE):
        for tree in range(0, len(nodes.values), LEAVES):
            for example in range(_AT_ONCE):
                at[np.uint64(example)] = 1
            for _ in range(DEPTH):
                for example in range(_AT_ONCE):
                    node = wide(at[np.uint64(example)])
                    cell = np.uint64(tree + node)
                    value = examples[np.uint64((first + example) * width + nodes.features[cell])]
                    at[np.uint64(example)] = 2 * node + (value > nodes.thresholds[cell])
            for example in range(_AT_ONCE):
                totals[np.uint64(first + example)] += nodes.values[np.uint64(tree + at[np.uint64(example)] - LEAVES)]
    return 0


def feature_table(features: Features, wanted: Sequence[str], rows: int | None = None) -> F32:
    """Some features as a matrix with a row for each example, and rows of zeros up to `rows`."""
    columns = np.zeros((len(wanted), len(features[wanted[0]]) if rows is None else rows), np.float32)
    for column, name in zip(columns, wanted, strict=True):
        column[: len(features[name])] = features[name]
    return np.ascontiguousarray(columns.T)


class BoostedTrees(NamedTuple):
    """A classifier, with the names of the features that it takes."""

    inputs: list[str]
    features: U8
    thresholds: F32
    values: F32

    def probabilities(self, features: Features) -> F64:
        """The probability of a yes for each example."""
        count = len(features[self.inputs[0]])
        totals = np.zeros(count + -count % _AT_ONCE)
        examples = feature_table(features, self.inputs, len(totals)).reshape(-1)
        _add_trees(_Nodes(*self[1:]), examples, len(self.inputs), np.empty(_AT_ONCE, np.uint8), totals)
        return np.asarray(0.5 + 0.5 * np.tanh(totals[:count] / 2))

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        """The arrays to store, by name."""
        return {prefix + name: value for name, value in (self._asdict() | {"inputs": as_json(self.inputs)}).items()}

    @classmethod
    def read(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """The trees whose `arrays` these are, without their prefix."""
        return cls(from_json(arrays["inputs"]), arrays["features"], arrays["thresholds"], arrays["values"])
