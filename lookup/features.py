"""The feature pipeline of every tagger: columns of hashed values, their conjunctions, and linear scores.

A *column* is a uint32 for each token or for each distinct string. A *feature* is a column's value mixed with the
column's name, and picks a row of weights by its high bits.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.bits import add8, wide
from protdex.indexer.native import F32, I64, U32, kernel

_MIXER = np.uint32(0x9E3779B1)
LANES = 8  # rows of weights and scores are padded to a multiple of this


@cache
def _salt(name: str) -> np.uint32:
    return np.uint32(zlib.crc32(name.encode()))


def hashed(strings: Iterable[str]) -> U32:
    """Strings as a column."""
    return np.array([zlib.crc32(each.encode()) for each in strings], np.uint32)


def feature(name: str, *columns: NDArray[Any]) -> U32:
    """The conjunction of columns under a name."""
    mixed: Any = _salt(name)
    for column in columns:
        mixed = (mixed ^ column.astype(np.uint32, copy=False)) * _MIXER
        mixed ^= mixed >> 15
    return np.asarray(mixed * _MIXER)


def shifted(column: NDArray[Any], runs: I64, offset: int) -> NDArray[Any]:
    """Each item's neighbour at an offset, or 0 where that is outside its run. Runs begin at `runs`, which ends with the end."""
    moved = np.roll(column, -offset)
    for step in range(abs(offset)):
        edges = runs[1:] - 1 - step if offset > 0 else runs[:-1] + step
        moved[edges[(edges >= runs[:-1]) & (edges < runs[1:])]] = 0
    return moved


class Group(NamedTuple):
    """Features that tokens share: token i has column rows[i] of `features`, or column i if `rows` is None.

    Those of a distinct string are thus summed once, however often it occurs.
    """

    features: U32  # two-dimensional
    rows: U32 | None = None


def group(prefix: str, columns: Mapping[str, NDArray[Any]], names: Sequence[str], rows: U32 | None = None) -> Group:
    """A feature for each name, which is that of a column or several joined by `+`."""
    return Group(
        np.array([feature(prefix + name, *(columns[each] for each in name.split("+"))) for name in names]), rows
    )


def by_token(groups: Sequence[Group], bits: int) -> U32:
    """The rows of weights of each token, as a matrix with a line for each."""
    parts = [features if rows is None else features[:, rows] for features, rows in groups]
    return np.ascontiguousarray(np.concatenate(parts).T >> np.uint32(32 - bits))


@kernel
def _add_rows(totals: F32, table: F32, width: int, picks: U32, shift: int) -> int:
    for item in range(len(picks)):
        row = (wide(picks[item]) >> shift) * width
        for lane in range(0, width, LANES):
            add8(totals, item * width + lane, table, row + lane)
    return 0


def scores(groups: Sequence[Group], weights: F32, tokens: int) -> F32:
    """The sum of each token's rows of weights, of which there are a power of two."""
    width, shift = weights.shape[1], 33 - len(weights).bit_length()
    totals = np.zeros(tokens * width, np.float32)
    for features, rows in groups:
        sums = totals if rows is None else np.zeros(features.shape[1] * width, np.float32)
        for picks in features:
            _add_rows(sums, weights.reshape(-1), width, picks, shift)
        if rows is not None:
            _add_rows(totals, sums, width, rows, 0)
    return totals.reshape(tokens, width)
