"""Machine operations for kernels. `njit` runs the Python here, and `compiler` gives each one or two instructions."""

import numpy as np

from protdex.indexer.native.types import F32, U8

# Zero bytes after any text that kernels read, so that a wide load near its end stays inside the array.
PADDING = 64


def wide(number: int) -> int:
    """An element of a narrow array as int64, so that sums with it are signed."""
    return np.int64(number)  # type: ignore[return-value]


def load8(data: U8, at: int) -> int:
    """The eight bytes from `at` on, little-endian."""
    value = 0
    for i in range(8):
        value |= wide(data[at + i]) << 8 * i
    return value


def between(data: U8, at: int, low: int, high: int) -> int:
    """A mask whose bit i says whether low <= data[at + i] <= high, for 64 bytes."""
    mask = 0
    for i in range(64):
        mask |= wide(low <= data[at + i] <= high) << i
    return mask


def lowest_bit(mask: int) -> int:
    """The number of the lowest set bit, or 64 if none is set."""
    bit = 0
    while bit < 64 and not mask >> bit & 1:
        bit += 1
    return bit


def without_lowest(mask: int) -> int:
    """The mask with its lowest set bit cleared."""
    return mask & (mask - 1)


def add8(target: F32, at: int, source: F32, start: int) -> int:
    """Add eight floats of the source to eight of the target."""
    for i in range(8):
        target[at + i] += source[start + i]
    return 0
