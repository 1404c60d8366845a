"""Array operations on consecutive ranges, such as the sentences of a text, and on spans that may overlap."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.kernels import kernel
from protdex.indexer.native.types import F64, I64, U32

Table = TypeVar("Table", bound=tuple[Any, ...])


def range_of(starts: U32 | I64, offsets: U32 | I64) -> I64:
    """The number of the range, such as a sentence or an article, that each offset is in."""
    return np.searchsorted(starts, offsets, side="right") - 1


def owners(starts: I64) -> I64:
    """The number of the range that each item is in. `starts` ends with the end of the last range."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


@kernel
def _count_before(starts: U32, cuts: U32, counts: I64) -> int:
    word = 0
    for cut in range(len(cuts)):
        while word < len(starts):
            below = 0
            for start in starts[word : word + 32]:
                below += start < cuts[cut]
            word += below
            if below < 32:
                break
        counts[cut] = word
    return 0


def count_before(starts: U32, cuts: U32) -> I64:
    """How many starts are below each cut. Both rise, which makes this several times as fast as `np.searchsorted`."""
    counts = np.empty(len(cuts), np.int64)
    _count_before(starts, cuts, counts)
    return counts


def first_come(spans: Iterable[Sequence[Any]]) -> Iterator[int]:
    """Of (start, end) spans whose starts rise, the numbers of those that overlap none that was kept before."""
    reached = 0
    for number, span in enumerate(spans):
        if reached <= span[0] < span[1]:
            reached = span[1]
            yield number


def leftmost_longest(spans: Sequence[Sequence[Any]]) -> list[int]:
    """The numbers of the (start, end) spans that stay when each clash goes to the leftmost and then the longest."""
    order = sorted(range(len(spans)), key=lambda number: (spans[number][0], -spans[number][1]))
    return [order[kept] for kept in first_come(spans[number] for number in order)]


def overlap(
    starts: NDArray[Any], ends: NDArray[Any], other_starts: NDArray[Any], other_ends: NDArray[Any]
) -> NDArray[np.bool_]:
    """Whether each of some spans overlaps any of some others, whose starts rise."""
    reach = np.append(-1, np.maximum.accumulate(other_ends.astype(np.int64)))
    return np.asarray(reach[np.searchsorted(other_starts, ends)] > starts)


def pack_pairs(firsts: NDArray[Any], seconds: NDArray[Any]) -> I64:
    """Pairs of numbers from 0 to 2**31 as one number each, which sorts by the first and then by the second."""
    return np.asarray(firsts.astype(np.int64, copy=False) << 32 | seconds)


def unpack_pairs(pairs: I64) -> tuple[I64, I64]:
    """The two arrays that `pack_pairs` was given."""
    return pairs >> 32, pairs & 0xFFFFFFFF


def spread(starts: NDArray[Any], ends: NDArray[Any]) -> tuple[I64, I64]:
    """Every number in some ranges, after the number of the range that it is from."""
    sizes = ends.astype(np.int64) - starts
    ranges = np.repeat(np.arange(len(sizes)), sizes)
    return ranges, np.arange(len(ranges)) + (starts - sizes.cumsum() + sizes)[ranges]


def run_starts(keys: I64) -> I64:
    """Where each run of equal numbers starts. None is negative."""
    return np.flatnonzero(np.diff(keys, prepend=-1))


def distinct(keys: I64) -> I64:
    """The distinct ones of some numbers, none negative, rising. `np.unique` hashes, and is several times as slow."""
    rising = np.sort(keys)
    return rising[run_starts(rising)]


def equal_runs(keys: NDArray[Any], wanted: NDArray[Any]) -> tuple[I64, I64]:
    """Each pair of an index into `wanted` and an index into rising keys at which the two are equal."""
    return spread(keys.searchsorted(wanted), keys.searchsorted(wanted, "right"))


def look_up_rows(keys: NDArray[Any], values: NDArray[Any], wanted: NDArray[Any]) -> NDArray[Any]:
    """The value, or the row of values, of each wanted key among distinct rising ones. A missing key has zeros."""
    found = np.zeros((len(wanted), *values.shape[1:]), values.dtype)
    if len(keys):
        at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        known = keys[at] == wanted
        found[known] = values[at[known]]
    return found


def group_max(groups: I64, values: NDArray[Any], count: int, least: float = 0) -> F64:
    """The highest value in each of `count` groups, or `least` where that is higher."""
    highest = np.full(count, least, np.float64)
    np.maximum.at(highest, groups, values.astype(np.float64))
    return highest


def best_of_each(groups: I64, values: NDArray[Any]) -> I64:
    """The index of the highest value in each group that has any, by rising group. The first wins a tie."""
    order = np.lexsort((-values, groups))
    return order[np.diff(groups[order], prepend=-1) > 0]


def pick_rows(columns: Table, kept: NDArray[Any] | slice) -> Table:
    """A named tuple whose arrays are cut to the rows that a mask, a slice or some numbers pick. The rest is kept."""
    return type(columns)(*(each[kept] if isinstance(each, np.ndarray) else each for each in columns))
