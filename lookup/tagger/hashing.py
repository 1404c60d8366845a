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

from protdex.indexer.native.bits import wide
from protdex.indexer.native.kernels import kernel
from protdex.indexer.native.types import I64, U32

_MIXER = np.uint32(0x9E3779B1)
_SIGNS = 0x0000800080008000  # of the lanes that borrow from the next when they are negative


@cache
def _salt(name: str) -> np.uint32:
    return np.uint32(zlib.crc32(name.encode()))


def hashed(strings: Iterable[str]) -> U32:
    """Strings as a column of their hashes."""
    return np.array([zlib.crc32(each.encode()) for each in strings], np.uint32)


def feature(name: str, *columns: NDArray[Any]) -> U32:
    """The conjunction of columns under a name."""
    mixed: Any = _salt(name)
    for column in columns:
        mixed = (mixed ^ column.astype(np.uint32, copy=False)) * _MIXER
        mixed ^= mixed >> 15
    return np.asarray(mixed * _MIXER)


def shifted(column: NDArray[Any], runs: I64, offset: int) -> NDArray[Any]:
    """Each item's neighbour at an offset, or 0 outside its run. `runs` has each run's start, and then the end."""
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
    """A group with a feature for each name, which is that of a column or of several joined by `+`."""
    return Group(
        np.array([feature(prefix + name, *(columns[each] for each in name.split("+"))) for name in names]), rows
    )


def by_token(groups: Sequence[Group], bits: int) -> U32:
    """The rows of weights of each token, as a matrix of tokens by features."""
    parts = [features if rows is None else features[:, rows] for features, rows in groups]
    return np.ascontiguousarray(np.concatenate(parts).T >> np.uint32(32 - bits))


def pack(steps: NDArray[np.int8]) -> I64:
    """Weights in 16-bit lanes, four to a number, so that one addition serves four labels."""
    lanes = steps.astype("<i2").view("<i8")
    return np.asarray(lanes - ((lanes & _SIGNS) << 1)).reshape(len(steps), -1)


@kernel
def _add_rows(totals: I64, table: I64, width: int, picks: U32, shift: int) -> int:
    if width == 1:
        for item in range(len(picks)):
            totals[item] += table[wide(picks[item]) >> shift]
    else:
        for item in range(len(picks)):
            row = (wide(picks[item]) >> shift) * width
            for lane in range(width):
                totals[item * width + lane] += table[row + lane]
    return 0


def scores(groups: Sequence[Group], packed: I64, tokens: int) -> NDArray[np.int16]:
    """The sum of each token's rows of weights, of which there are a power of two. A lane holds 258 features."""
    width, shift = packed.shape[1], 33 - len(packed).bit_length()
    totals = np.zeros(tokens * width, np.int64)
    for features, rows in groups:
        sums = totals if rows is None else np.zeros(features.shape[1] * width, np.int64)
        for picks in features:
            _add_rows(sums, packed.reshape(-1), width, picks, shift)
        if rows is not None:
            _add_rows(totals, sums, width, rows, 0)
    return np.asarray((totals + _SIGNS) ^ _SIGNS).view("<i2").reshape(tokens, 4 * width)
